"""What can be set: one table, from which the file's comments, its checks and the screen are all made."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from companion.text.i18n import LANGUAGES, N_, _, ngettext
from hardware.stream.address import Address, is_meant_as_address

Value = bool | int | str
NO_PIN = 0
PIN_KEYS = ("button_pin", "led_pin", "buzzer_pin")  # of two parts on one pin, the earlier keeps it


@dataclass(frozen=True)
class Settings:
    """The value of every setting."""

    language: str = "en"
    sounds: bool = True
    theme: str = "dark"
    large_print: bool = False
    camera: str = field(default="auto", repr=False)  # an address may hold a password
    mains_hz: int = 50
    keep_corrections: bool = False
    button_pin: int = 17
    led_pin: int = NO_PIN
    buzzer_pin: int = NO_PIN
    rotation: int = 0
    touch: str = "mouse"
    dim_after_minutes: int = 5
    phones: bool = False
    port: int = 8036

    @property
    def pins(self) -> dict[str, int]:
        """The pins that are in use, by their keys."""
        return {name: pin for name in PIN_KEYS if (pin := getattr(self, name)) != NO_PIN}

    def public(self) -> dict[str, Value]:
        """Return every value as it may be logged: a stream's address ends at its port."""
        return vars(self) | {"camera": str(Address.parse(self.camera) or self.camera)}

    def changed(self, name: str, value: Value) -> "Settings":
        """Return these settings with another value for one key."""
        change: dict[str, Any] = {name: value}
        return replace(self, **change)


class Key(NamedTuple):
    """One setting. `label` and `help` are for `_`; `word(value)` comes translated."""

    name: str
    label: str
    help: str
    choices: tuple[Value, ...]
    word: Callable[[Any], str]
    is_wish: bool = False  # the players' own, as against the hardware's
    needs_restart: bool = False
    numbers: range | None = None  # the file may hold any of these, beyond the screen's choices
    takes_path: bool = False
    retired: tuple[Value, ...] = ()  # a file may still hold these, which count as the first choice

    def allows(self, value: object) -> bool:
        """Tell whether the file may hold this value."""
        if type(value) is not type(self.choices[0]):  # to Python, True is 1
            return False
        if self.takes_path and isinstance(value, str) and _names_a_source(value):
            return True
        return value in (*self.choices, *self.retired) or value in (self.numbers or ())

    def value_in(self, settings: Settings) -> Value:
        """Return the value that holds."""
        value: Value = getattr(settings, self.name)
        return self.choices[0] if value in self.retired else value

    def offered(self, settings: Settings) -> tuple[Value, ...]:
        """Return the screen's choices: the present value is among them, another part's pin is not."""
        present = self.value_in(settings)
        taken = settings.pins.values() if self.name in PIN_KEYS else ()
        choices = tuple(choice for choice in self.choices if choice == present or choice not in taken)
        return choices if present in choices else (*choices, present)


def kivy_input(settings: Settings) -> dict[str, str]:
    """Return the whole of Kivy's [input] section. With two providers, every touch would arrive twice."""
    if settings.touch == "mtdev":
        return {"%(name)s": "probesysfs,provider=mtdev"}
    return {"mouse": "mouse,disable_multitouch"}


def _names_a_source(text: str) -> bool:
    """Tell a path, a stream's address or a webcam's number from a mistyped word."""
    if is_meant_as_address(text):
        return Address.parse(text) is not None
    return text.isprintable() and (text.isdecimal() or any(mark in text for mark in "/\\."))


def _named(words: Mapping[Any, str]) -> Callable[[Any], str]:
    return lambda value: _(words[value]) if value in words else str(value)


def _camera(choice: str) -> str:
    return _named(_CAMERAS)(str(Address.parse(choice) or choice))


def _pin(number: int) -> str:
    return _("None") if number == NO_PIN else f"GPIO {number}"


def _minutes(count: int) -> str:
    if not count:
        return _("Never")
    return ngettext("{count} minute", "{count} minutes", count).format(count=count)


_SWITCH = {False: N_("Off"), True: N_("On")}
_CAMERAS = {
    "auto": N_("Automatic"),
    "pi": N_("Pi camera"),
    "usb": N_("USB webcam"),
    "virtual": N_("Virtual tray"),
    "none": N_("No camera"),
}
_THEMES = {"dark": N_("Dark"), "light": N_("Light")}
_TOUCH = {"mouse": N_("Standard"), "mtdev": "mtdev"}
# GPIO 0 and 1 belong to the EEPROM of add-on boards. The screen offers the pins that have no second job.
_PINS = range(2, 28)
_FREE_PINS = (NO_PIN, 5, 6, 16, 17, 22, 23, 24, 25, 26, 27)

KEYS = (
    Key(
        "language",
        N_("Language"),
        N_("The language of the touchscreen."),
        tuple(LANGUAGES),
        LANGUAGES.__getitem__,
        is_wish=True,
    ),
    Key(
        "sounds",
        N_("Sounds"),
        N_("Short tones for “read”, “look at the screen” and “your turn”. Each phone has its own switch."),
        tuple(_SWITCH),
        _named(_SWITCH),
        is_wish=True,
    ),
    Key(
        "theme",
        N_("Theme"),
        N_("The light theme has the higher contrast. Each phone chooses for itself."),
        tuple(_THEMES),
        _named(_THEMES),
        is_wish=True,
    ),
    Key(
        "large_print",
        N_("Large print"),
        N_("Larger letters, and one area of the sheet at a time. Each phone chooses for itself."),
        tuple(_SWITCH),
        _named(_SWITCH),
        is_wish=True,
    ),
    Key(
        "camera",
        N_("Camera"),
        N_("Automatic finds the camera of a Raspberry Pi, and switches on none on other computers."),
        tuple(_CAMERAS),
        _camera,
        takes_path=True,
    ),
    Key(
        "mains_hz",
        N_("Mains frequency"),
        N_("Keeps lamps from flickering in the picture: 50 Hz in Europe, 60 Hz in North America."),
        (50, 60),
        "{} Hz".format,
    ),
    Key(
        "keep_corrections",
        N_("Keep pictures of corrected throws"),
        N_("Saves the camera's picture in the data folder whenever you correct a die."),
        tuple(_SWITCH),
        _named(_SWITCH),
        is_wish=True,
    ),
    Key(
        "button_pin",
        N_("Button pin"),
        N_("The button joins this GPIO pin to ground."),
        _FREE_PINS,
        _pin,
        numbers=_PINS,
    ),
    Key(
        "led_pin",
        N_("LED pin"),
        N_("The LED and its resistor join this GPIO pin to ground."),
        _FREE_PINS,
        _pin,
        numbers=_PINS,
    ),
    Key(
        "buzzer_pin",
        N_("Buzzer pin"),
        N_("A passive piezo buzzer and its resistor join this GPIO pin to ground."),
        _FREE_PINS,
        _pin,
        numbers=_PINS,
    ),
    Key(
        "rotation",
        N_("Screen rotation"),
        N_("Turns picture and touch together. Touch Display 2 needs 90° or 270°."),
        (0, 90, 180, 270),
        "{}°".format,
    ),
    Key(
        "touch",
        N_("Touch input"),
        N_("How touches are read. Change it only if they are missed or land in the wrong place."),
        tuple(_TOUCH),
        _named(_TOUCH),
        needs_restart=True,
        retired=("hidinput",),  # it waits for a report that today's panels never send
    ),
    Key(
        "dim_after_minutes",
        N_("Dim the screen after"),
        N_("The touch that wakes the screen makes no move."),
        (0, 1, 2, 5, 10, 30),
        _minutes,
        is_wish=True,
        numbers=range(24 * 60 + 1),
    ),
    Key(
        "phones",
        N_("Phones as sheets"),
        N_("While this is off, nothing listens on the network."),
        tuple(_SWITCH),
        _named(_SWITCH),
        is_wish=True,
    ),
    Key(
        "port",
        N_("Port for phones"),
        N_("Change it only if another program uses this port."),
        (8036, 8000, 8080, 8888),
        str,
        numbers=range(1024, 65536),
    ),
)
