"""Records on disk."""

from pathlib import Path

from companion.rules import Record, RecordError, parse_record
from companion.rules.record import SIZE_LIMIT
from companion.runtime.errors import BadInput


def load_record(path: Path) -> Record:
    """Read and check a record, or raise `BadInput` with the file, the line and the cause."""
    try:
        with path.open("rb") as file:
            return parse_record(file.read(SIZE_LIMIT + 1))
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror or error}") from error
    except RecordError as error:
        raise BadInput(f"{path}: {error}") from error
