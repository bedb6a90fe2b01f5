"""What any long-running program needs: the event loop, workers, and the tuning of the process."""
