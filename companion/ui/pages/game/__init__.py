"""The page on which the game is played."""
