"""A place in a file, packed into one number so that places compare and store cheaply.

Lines and columns count from 0, and columns are in UTF-16 units. No other module knows the packing.
"""

from typing import Final, TypeAlias

Position: TypeAlias = int

_COLUMN_BITS: Final = 21  # room for a line as long as the largest source file that we read
_COLUMN_MASK: Final = (1 << _COLUMN_BITS) - 1

END_OF_FILE: Final[Position] = 1 << 62


def position_at(line: int, column: int) -> Position:
    """Adding `n` to a position moves it `n` columns to the right."""
    return line << _COLUMN_BITS | column


def line_of(position: Position) -> int:
    return position >> _COLUMN_BITS


def column_of(position: Position) -> int:
    return position & _COLUMN_MASK


def width(text: str) -> int:
    """The length of `text` in UTF-16 units."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def position_after(start: Position, text: str) -> Position:
    """Where `text` ends if it starts at `start`. It may span lines."""
    breaks, last_line = text.count("\n"), text.rpartition("\n")[2]
    return position_at(line_of(start) + breaks, width(last_line)) if breaks else start + width(text)
