"""A game in progress: takes throws and moves, undoes and saves. No Kivy."""
