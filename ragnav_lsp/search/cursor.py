"""Finds the name under a cursor, and what it means."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ragnav_lsp.facts.position import Position, position_at, width
from ragnav_lsp.inference import names
from ragnav_lsp.inference.meaning import NOTHING, Meaning, meaning_of, symbols_of
from ragnav_lsp.inference.symbols import SourceFile, Symbol, symbol_of
from ragnav_lsp.inference.values import Binding
from ragnav_lsp.search import links
from ragnav_lsp.search.analysis import Analysis

_WORD = re.compile(r"(?:#|@@?|~)?(?:[\w$]|[^\x00-\x7f])+[?!]?")
_PART_OF_LOOKUP = re.compile(r"[^\W_]+(?:_[^\W_]+)*")
"""`author` or `first_name` in `author__first_name`."""
_OPERATOR = re.compile(r"\b(?:(?:im|ex)plicit operator|operator *(?:\(\)|[^\w\s(]+))")
_HYPHENATED = re.compile(r"\w+(?:-\w+)+")
_MODULE_NAME = re.compile(r"[\w.:-]+")


class NameAtCursor(NamedTuple):
    name: str
    meaning: Meaning


def name_at(analysis: Analysis, file: SourceFile, line: int, column: int) -> NameAtCursor:
    """A cursor just past a name is on it too."""
    lines = analysis.view.lines(file.path)
    text = lines[line] if line < len(lines) else ""
    column = min(column, width(text))
    cursor = position_at(line, column)
    linked = _link_at(analysis, file, cursor)
    for name in _spellings(text, column):
        if name and (meaning := _meaning_at(analysis, file, name, cursor)):
            if linked.meaning.symbols or (linked.meaning.name_matches and not meaning.symbols):
                both = dict.fromkeys([*linked.meaning.symbols, *meaning.symbols])
                meaning = replace(linked.meaning, symbols=tuple(both))
            return NameAtCursor(name, meaning)
    return linked


def _link_at(analysis: Analysis, file: SourceFile, cursor: Position) -> NameAtCursor:
    for link in file.facts.all_links():
        is_on_it = link.position <= cursor <= link.position + width(link.text)
        if (
            link.text
            and is_on_it
            and (targets := links.link_targets(analysis, file, link)) != NOTHING
        ):
            return NameAtCursor(link.text, targets)
    return NameAtCursor("", NOTHING)


def _spellings(text: str, column: int) -> Iterator[str]:
    """The names that may stand at the column, with and without sigils. A module's is not a word."""
    for word in _around(_WORD, text, column):
        if "__" in word.strip("_"):
            yield from _around(_PART_OF_LOOKUP, text, column)
        # PHP's `private int $size` is a field and a parameter. The field is what others use.
        yield from dict.fromkeys((word.lstrip("$"), word, word.rstrip("?!"), word.strip("#@~?!")))
    for operator in _around(_OPERATOR, text, column):
        sign = operator.removeprefix("operator").strip()
        yield from (operator, f"operator {sign}", f"operator{sign}")
    yield from _around(_HYPHENATED, text, column)
    for word in _around(_MODULE_NAME, text, column):
        yield from (word, word.rpartition(".")[0])


def _around(pattern: re.Pattern[str], text: str, column: int) -> Iterator[str]:
    for match in pattern.finditer(text):
        if width(text[: match.start()]) <= column <= width(text[: match.end()]):
            yield match[0]


def _meaning_at(
    analysis: Analysis, file: SourceFile, name: str, cursor: Position
) -> Meaning | None:
    """One place may hold both a use and a definition, as `from a import b` does."""
    start = cursor - width(name)
    uses = [use for use in file.facts.uses(name) if start <= use.position <= cursor]
    meanings = [meaning_of(analysis, file, name, use) for use in uses]
    defined: list[Symbol] = []
    for indexes in file.facts.bindings(name).values():
        for index in indexes:
            if start <= file.facts.definition(index).position <= cursor:
                binding = Binding(symbol_of(file, index), (index,))
                defined += symbols_of(analysis, names.follow(analysis, binding)) or [binding.symbol]
    if len(meanings) == 1 and not defined:
        return meanings[0]
    used = [symbol for meaning in meanings for symbol in meaning.symbols]
    return Meaning(tuple(dict.fromkeys([*defined, *used]))) if meanings or defined else None
