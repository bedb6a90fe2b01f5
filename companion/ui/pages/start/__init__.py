"""The pages before a game: the first start, the home screen, the menu and a new game."""
