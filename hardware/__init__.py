"""Cameras, button and LED. Knows neither dice nor the game."""
