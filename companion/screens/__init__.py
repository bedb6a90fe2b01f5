"""What each screen shows and decides, for the touchscreen and for phones alike. No Kivy."""
