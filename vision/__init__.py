"""A picture in, dice out. Knows no device and no game."""
