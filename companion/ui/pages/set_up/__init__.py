"""Setting up the camera, step by step."""

from companion.ui.pages.set_up.page import SetUpPage

__all__ = ["SetUpPage"]
