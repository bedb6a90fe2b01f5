"""The app's log, which goes to standard error, and on a box from there to the journal."""

import faulthandler
import logging
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from companion.settings import BadLine, Settings
from hardware.system import pi_model

_log = logging.getLogger(__name__)
_LIBRARIES = ("clever-companion", "kivy", "numpy", "opencv-python-headless", "picamera2", "gpiozero", "lgpio")
_PRIORITIES = {logging.INFO: 6, logging.WARNING: 4}  # syslog's; anything worse is 3


class _JournalFormatter(logging.Formatter):
    """Marks each line with its priority, which the journal shows and filters by."""

    def format(self, record: logging.LogRecord) -> str:
        priority = _PRIORITIES.get(record.levelno, 3)
        return "\n".join(f"<{priority}>{line}" for line in super().format(record).splitlines())


def start() -> None:
    """Log what our own packages have to say, and only the warnings of libraries."""
    handler = logging.StreamHandler()
    timed = logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S")
    handler.setFormatter(_JournalFormatter() if _writes_to_journal() else timed)
    logging.basicConfig(handlers=[handler])
    for package in ("companion", "hardware", "vision"):
        logging.getLogger(package).setLevel(logging.INFO)
    if sys.__stderr__:  # a crash in a driver, or the watchdog's signal, then leaves each thread's stack
        faulthandler.enable(sys.__stderr__)


def describe_system(settings: Settings, mistakes: Sequence[BadLine]) -> None:
    """Log the versions, the input devices and the settings. Screen, camera and pins log themselves."""
    import platform
    from importlib import metadata

    from hardware.touch import find_touch_panels

    versions = [f"Python {platform.python_version()}"]
    for name in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions.append(f"{name} {metadata.version(name)}")
    _log.info("versions: %s", ", ".join(versions))
    system = platform.system()
    with suppress(OSError):
        system = platform.freedesktop_os_release()["PRETTY_NAME"]
    _log.info("system: %s, %s, kernel %s", pi_model() or platform.machine(), system, platform.release())
    panels = [f"{panel.name} ({panel.device})" for panel in find_touch_panels()]
    _log.info("touchscreen: %s", ", ".join(panels) or "none so far")
    _log.info("settings: %s", ", ".join(f"{name} = {value!r}" for name, value in settings.public().items()))
    for mistake in mistakes:
        _log.warning("%s", mistake)


def _writes_to_journal() -> bool:
    """A desktop's terminal may have inherited the variable, so it is compared with the stream."""
    with suppress(OSError):
        stream = os.fstat(2)
        return os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}"
    return False
