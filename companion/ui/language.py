"""Which language a screen speaks."""

from companion.services.live_settings import LiveSettings
from companion.table.role import Role


class ScreenLanguage:
    """The language of one screen: the box's setting on the touchscreen, and its own choice on a phone."""

    def __init__(self, settings: LiveSettings, role: Role) -> None:
        self._settings, self._role = settings, role
        self._own: str | None = None

    @property
    def code(self) -> str:
        return self._own or self._settings.current.language

    def choose(self, code: str) -> None:
        if self._role.is_box:
            self._settings.change("language", code)
        else:
            self._own = code
