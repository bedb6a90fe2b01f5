"""The states that a throw goes through, and the events between them."""

from enum import Enum, auto
from typing import Final


class State(Enum):
    """How far the players are with the next throw."""

    IDLE = auto()  # it is not yet certain which dice come next
    WATCHING = auto()  # whatever the camera reads is on offer
    PRESSED = auto()  # a press waits for a fresh frame of dice that lie still
    OVERDUE = auto()  # that press has waited so long that the screen says why
    ASKING = auto()  # the press met a doubt or a trouble, and the last answer takes the throw
    TYPING = auto()  # the keys are open
    CHECKING = auto()  # a press on keys that the camera filled in waits to see that the dice still lie so
    HELD = auto()  # the throw is confirmed, and waits until everyone has finished


class Trigger(Enum):
    """Something that happens to a throw. ("Event" is the engine's word for a throw or a move.)"""

    THROW_DUE = auto()  # the next dice are known, awaited yet or not; whatever was gathered is void
    NONE_DUE = auto()
    PRESS = auto()
    DELAY = auto()  # a press has waited for most of a second
    GIVE_UP = auto()  # a press comes to nothing
    ASK = auto()
    TYPE = auto()
    CLOSE_KEYS = auto()
    TAKE = auto()
    RELEASE = auto()  # the held throw is played, or dropped


_ALWAYS = {Trigger.THROW_DUE: State.WATCHING, Trigger.NONE_DUE: State.IDLE}
_OWN = {
    State.IDLE: {},
    State.WATCHING: {
        Trigger.PRESS: State.PRESSED,
        Trigger.ASK: State.ASKING,
        Trigger.TYPE: State.TYPING,
    },
    State.PRESSED: {
        Trigger.PRESS: State.PRESSED,
        Trigger.DELAY: State.OVERDUE,
        Trigger.GIVE_UP: State.WATCHING,
        Trigger.ASK: State.ASKING,
        Trigger.TYPE: State.TYPING,
        Trigger.TAKE: State.HELD,
    },
    State.OVERDUE: {  # a second press would take the reason off the screen
        Trigger.GIVE_UP: State.WATCHING,
        Trigger.ASK: State.ASKING,
        Trigger.TYPE: State.TYPING,
        Trigger.TAKE: State.HELD,
    },
    State.ASKING: {
        Trigger.PRESS: State.PRESSED,
        Trigger.TYPE: State.TYPING,
        Trigger.TAKE: State.HELD,
    },
    State.TYPING: {
        Trigger.PRESS: State.CHECKING,
        Trigger.TYPE: State.TYPING,
        Trigger.CLOSE_KEYS: State.WATCHING,
        Trigger.TAKE: State.HELD,
    },
    State.CHECKING: {
        Trigger.GIVE_UP: State.TYPING,
        Trigger.TYPE: State.TYPING,  # the press was meant for other numbers
        Trigger.CLOSE_KEYS: State.PRESSED,  # the dice were thrown anew, and the press is for those
        Trigger.TAKE: State.HELD,
    },
    State.HELD: {Trigger.RELEASE: State.WATCHING},
}
# A trigger that is not listed for a state does nothing there.
TRANSITIONS: Final = {state: _ALWAYS | own for state, own in _OWN.items()}
