"""Parts that several pages draw. They get values and callbacks, and know no service."""
