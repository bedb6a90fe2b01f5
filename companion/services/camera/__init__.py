"""The camera above the tray: choosing it, reading its pictures, and learning from corrections."""
