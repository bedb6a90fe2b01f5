"""The rule engine and the record. Pure: no files, clock or chance.

The names below are the public ones. The modules behind them may change.
"""

from companion.rules.events import (
    AREAS,
    DICE,
    HALF,
    LEFT,
    RIGHT,
    STAR,
    Area,
    Bonus,
    Die,
    Event,
    Mark,
    Move,
    Throw,
)
from companion.rules.game import Game
from companion.rules.notation import UnreadableEvent, parse_event
from companion.rules.record import Record, RecordError, parse_record
from companion.rules.refusals import IllegalMove
from companion.rules.sheet import Sheet
from companion.rules.state import Setup

__all__ = [
    "AREAS",
    "DICE",
    "HALF",
    "LEFT",
    "RIGHT",
    "STAR",
    "Area",
    "Bonus",
    "Die",
    "Event",
    "Game",
    "IllegalMove",
    "Mark",
    "Move",
    "Record",
    "RecordError",
    "Setup",
    "Sheet",
    "Throw",
    "UnreadableEvent",
    "parse_event",
    "parse_record",
]
