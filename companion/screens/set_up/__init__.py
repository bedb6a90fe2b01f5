"""Setting up the camera, step by step."""

from companion.screens.set_up.page import SetUpPage

__all__ = ["SetUpPage"]
