"""Training of the coach's net by self-play: `python -m training.coach`."""
