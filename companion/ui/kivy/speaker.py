"""Tunes on a desktop's speaker. Kivy plays them, so its window must be open first."""

import math
import os
import tempfile
import wave
from array import array
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from hardware.buzzer import Note

_RATE = 44_100
_LOUDNESS = 7000  # of 32767
_FADE = 0.006  # seconds at each end of a note, or it would click


def play(notes: Sequence[Note]) -> None:
    """Start a tune, and return at once. A computer without sound stays silent."""
    if sound := _loaded(tuple(notes)):
        sound.play()


@cache
def _loaded(notes: tuple[Note, ...]) -> Any:
    os.environ["KIVY_AUDIO"] = "sdl2"
    from kivy.core.audio import SoundLoader

    with tempfile.TemporaryDirectory() as folder:  # Kivy loads only from files
        path = str(Path(folder, "tune.wav"))
        with wave.open(path, "wb") as file:
            file.setparams((1, 2, _RATE, 0, "NONE", ""))
            for hertz, seconds in notes:
                file.writeframes(_samples(hertz, seconds))
        return SoundLoader.load(path)


def _samples(hertz: int, seconds: float) -> bytes:
    times = (index / _RATE for index in range(round(seconds * _RATE)))
    levels = (min(1, t / _FADE, (seconds - t) / _FADE) * math.sin(math.tau * hertz * t) for t in times)
    return array("h", (round(_LOUDNESS * level) for level in levels)).tobytes()
