"""A packed table of symbol names, and the ranking of names against a query.

Rows lie in the order of their rank, so a search can stop as soon as it has enough.
"""

from __future__ import annotations

import functools
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from msgspec import Struct, msgpack

from ragnav_lsp.facts.model import FUNCTIONS, VARIABLES, Kind, Listed
from ragnav_lsp.facts.position import column_of, line_of, position_at
from ragnav_lsp.paths import TEST, standing

EXACT, SAME_LETTERS, PREFIX, INITIALS, SUBSTRING, HUMPS, SCATTERED = range(7)
"""How well a name matches, best first."""
CLOSE = (EXACT, SAME_LETTERS, PREFIX, INITIALS, SUBSTRING)
LOOSE = (HUMPS, SCATTERED)
MAX_INITIALS = 6

_MAX_SORTED = 2000
"""With more matches than this, a scan finds the first of them sooner than sorting does."""
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_WEIGHT = {Kind.NAMESPACE: 1, **dict.fromkeys(FUNCTIONS, 2), **dict.fromkeys(VARIABLES, 3)}


class Match(NamedTuple):
    """A symbol whose name matches. The fields are in the order by which matches are ranked."""

    standing: int
    length: int
    name: str
    weight: int
    path: str
    position: int
    kind: int
    container: str


def fold(name: str) -> bytes:
    """A name without its letter case and underscores."""
    return (name.replace("_", "") or name).lower().encode(errors="replace")


def initials(name: str) -> bytes:
    return "".join(word[0] for word in _WORD.findall(name)).lower().encode()


def humped(name: str) -> bytes:
    """A folded name, with a capital where each word starts."""
    return b"".join(fold(word).capitalize() for word in _WORD.findall(name))


class Query:
    def __init__(self, text: str) -> None:
        self.text, self.folded = text, fold(text)

    @functools.cached_property
    def scattered(self) -> re.Pattern[bytes]:
        """Finds the query's letters in order on one line, without backtracking."""
        first, *rest = (re.escape(bytes([letter])) for letter in self.folded)
        return re.compile(first + b"".join(b"[^\\n%s]*+%s" % (letter, letter) for letter in rest))

    @functools.cached_property
    def humps(self) -> re.Pattern[bytes]:
        """Finds, among humped names, those that the query's first letters may follow."""
        letters = [bytes([letter]) for letter in self.folded[:4]]
        first, *rest = ((re.escape(letter), re.escape(letter.upper())) for letter in letters)
        return re.compile(first[1] + b"".join(b"(?:%s|[^\\n]*?%s)" % pair for pair in rest))

    def grade(self, name: str) -> int | None:
        folded = fold(name)
        if folded == self.folded:
            return EXACT if name == self.text else SAME_LETTERS
        if folded.startswith(self.folded):
            return PREFIX
        if 1 < len(self.folded) <= MAX_INITIALS and initials(name).startswith(self.folded):
            return INITIALS
        if self.folded in folded:
            return SUBSTRING
        if self.scattered.search(folded):
            return HUMPS if self._follows_humps(name) else SCATTERED
        return None

    def _follows_humps(self, name: str) -> bool:
        """Whether the query is made of the beginnings of the name's words."""
        reached = {0}
        for word in map(fold, _WORD.findall(name)):
            for start in list(reached):
                for length in range(1, len(word) + 1):
                    if self.folded[start : start + length] != word[:length]:
                        break
                    reached.add(start + length)
        return len(self.folded) in reached


class _Lines(Struct, array_like=True):
    """Each line has a line end on both sides; `starts` holds where the one before it stands."""

    text: bytes
    starts: bytes

    @classmethod
    def of(cls, lines: Sequence[bytes]) -> _Lines:
        starts = array("I", accumulate((len(line) + 1 for line in lines), initial=0))
        return cls(b"\n" + b"\n".join(lines) + b"\n", starts.tobytes())

    def line(self, row: int) -> bytes:
        starts = memoryview(self.starts).cast("I")
        return self.text[starts[row] + 1 : starts[row + 1]]

    def reader(self) -> Callable[[int], str]:
        text, starts = self.text, memoryview(self.starts).cast("I")
        return lambda row: text[starts[row] + 1 : starts[row + 1]].decode()

    def rows(self, find: Callable[[bytes, int], int]) -> Iterator[int]:
        """The rows in which `find`, given the text and an offset, finds something."""
        starts, offset = memoryview(self.starts).cast("I"), 0
        while (offset := find(self.text, offset)) >= 0:
            row = bisect_right(starts, offset) - 1
            if row >= len(starts) - 1:
                return
            yield row
            offset = starts[row + 1]


class _Packed(Struct, array_like=True):
    names: _Lines
    folded: _Lines
    initials: _Lines
    humped: _Lines
    containers: _Lines
    alphabetical: bytes
    """The rows in the order of their folded names."""
    standings: bytes
    first_entry: bytes
    entries: bytes
    """Five numbers each: file, line, column, kind and container."""


def pack(files: Iterable[tuple[str, list[Listed]]]) -> bytes:
    """The table for these files, which are in the order of their paths."""
    rows: dict[tuple[int, int, str], list[tuple[int, int, int, int, int]]] = {}
    containers: dict[str, int] = {}
    for number, (path, symbols) in enumerate(files):
        of_file = standing(path)
        for s in symbols:
            container = containers.setdefault(s.container, len(containers))
            entry = (_WEIGHT.get(s.kind, 0), number, s.position, s.kind, container)
            place = TEST if s.is_test else of_file
            rows.setdefault((place, len(s.name), s.name), []).append(entry)
    order, entries = sorted(rows), array("I")
    for row in order:
        for _, number, position, kind, container in sorted(rows[row]):
            entries.extend((number, line_of(position), column_of(position), kind, container))
    names = [name.replace("\n", " ") for _, _, name in order]
    folded = [fold(name) for name in names]
    return msgpack.encode(
        _Packed(
            _Lines.of([name.encode() for name in names]),
            _Lines.of(folded),
            _Lines.of([initials(name) for name in names]),
            _Lines.of([humped(name) for name in names]),
            _Lines.of([container.encode() for container in containers]),
            array("I", sorted(range(len(folded)), key=folded.__getitem__)).tobytes(),
            bytes(place for place, _, _ in order),
            array("I", accumulate((len(rows[row]) for row in order), initial=0)).tobytes(),
            entries.tobytes(),
        )
    )


class NameTable:
    """`paths` are those of the files that were packed."""

    def __init__(self, data: bytes | memoryview, paths: Sequence[str]) -> None:
        packed = self._packed = msgpack.decode(data, type=_Packed)
        self._paths = paths
        self._name, self._container = packed.names.reader(), packed.containers.reader()
        self._first = memoryview(packed.first_entry).cast("I")
        self._entries = memoryview(packed.entries).cast("I")

    def __bool__(self) -> bool:
        return bool(self._packed.standings)

    def names(self) -> list[str]:
        return [name for name, _ in groupby(self._packed.names.text.decode().split("\n")) if name]

    def matches(self, query: Query, grade: int) -> Iterator[Match]:
        """The symbols whose names match just so well, in order."""
        entries, paths = self._entries, self._paths
        for row in self._rows(query, grade):
            if query.grade(name := self._name(row)) != grade:
                continue
            place = self._packed.standings[row]
            for at in range(self._first[row] * 5, self._first[row + 1] * 5, 5):
                file, line, column, kind, container = entries[at : at + 5]
                weight, position = _WEIGHT.get(kind, 0), position_at(line, column)
                yield Match(
                    place,
                    len(name),
                    name,
                    weight,
                    paths[file],
                    position,
                    kind,
                    self._container(container),
                )

    def _rows(self, query: Query, grade: int) -> Iterable[int]:
        lines, wanted = self._packed.folded, query.folded
        if grade in LOOSE:
            lines = self._packed.humped if grade == HUMPS else lines
            search = (query.humps if grade == HUMPS else query.scattered).search
            return lines.rows(lambda text, at: m.start() if (m := search(text, at)) else -1)
        if grade == INITIALS:
            if not 1 < len(wanted) <= MAX_INITIALS:
                return ()
            lines = self._packed.initials
        elif grade <= PREFIX:
            order, name = memoryview(self._packed.alphabetical).cast("I"), lines.line
            first = bisect_left(order, wanted, key=name)
            last = bisect_left(order, wanted + (b"\xff" if grade == PREFIX else b"\0"), key=name)
            if last - first <= _MAX_SORTED:
                return sorted(order[first:last])
        needle = b"\n" * (grade != SUBSTRING) + wanted + b"\n" * (grade <= SAME_LETTERS)
        return lines.rows(lambda text, at: text.find(needle, at))
