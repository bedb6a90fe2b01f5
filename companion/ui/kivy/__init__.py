"""The touchscreen: a Kivy window that shows scenes and hands back touches."""
