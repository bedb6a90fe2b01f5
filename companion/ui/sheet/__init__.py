"""The score sheet's layout and drawing."""
