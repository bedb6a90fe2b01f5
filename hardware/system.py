"""The computer itself: what it is, systemd's watchdog, and switching it off."""

import math
import os
import socket
import subprocess
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path


class ShutdownError(Exception):
    """The computer stays on. The text is the system's reason."""


def pi_model(root: Path = Path("/")) -> str | None:
    """Return a name such as "Raspberry Pi 5 Model B Rev 1.0", or None on any other computer."""
    try:
        model = (root / "proc/device-tree/model").read_text(errors="replace").rstrip("\0\n")
    except OSError:
        return None
    return model if model.startswith("Raspberry Pi") else None


def is_mismatch(import_error: str) -> bool:
    """Tell from an import's error whether the system's packages are of versions that don't fit together."""
    gone = "libcamera" in import_error and "cannot open shared object" in import_error
    return gone or "undefined symbol" in import_error


def shut_down() -> None:
    """Ask systemd to switch the computer off, or raise `ShutdownError`."""
    command = ["systemctl", "--no-ask-password", "poweroff"]
    try:
        result = subprocess.run(command, capture_output=True, text=True, timeout=10, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ShutdownError(str(error)) from error
    if result.returncode:
        raise ShutdownError(" ".join(result.stderr.split()) or f"systemctl ended with {result.returncode}")


class Watchdog:
    """The watchdog, which is told that the app is alive. Outside a systemd service it does nothing."""

    def __init__(
        self, environment: Mapping[str, str] = os.environ, clock: Callable[[], float] = time.monotonic
    ) -> None:
        address = environment.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        limit = environment.get("WATCHDOG_USEC", "")
        self._interval = int(limit) / 1e6 / 4 if limit.isdecimal() else None
        self._clock = clock
        self._fed = math.inf  # a feed before `ready` would arm the watchdog against a slow start

    @property
    def supervised(self) -> bool:
        """Whether systemd runs the app, and so starts it again when it ends."""
        return bool(self._address) and self._interval is not None

    def ready(self) -> None:
        """Say that the first screen is up."""
        self._send(b"READY=1")
        self._fed = -math.inf

    def feed(self) -> None:
        """Call this from the screen's own loop, every second or more often: a frozen screen must starve."""
        if self._interval is not None and self._clock() - self._fed >= self._interval:
            self._fed = self._clock()
            self._send(b"WATCHDOG=1")

    def stopping(self) -> None:
        """Say that the app is ending on purpose."""
        self._send(b"STOPPING=1")

    def _send(self, message: bytes) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
                line.setblocking(False)
                line.sendto(message, self._address)
