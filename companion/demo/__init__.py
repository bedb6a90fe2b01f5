"""The app shown off: a game that plays itself, and a gallery of every screen."""
