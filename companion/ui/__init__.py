"""The Kivy window: it draws a viewer's scenes and hands back touches and keys."""
