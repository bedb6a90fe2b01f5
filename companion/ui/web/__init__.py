"""Phones as sheets. Each has a viewer of its own, whose scenes its page draws."""
