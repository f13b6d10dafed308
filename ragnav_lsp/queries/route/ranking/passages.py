"""Cuts a source file into passages, one for each definition.

A passage has the definition's lines and the comment above it. That of a class leaves out its
methods, that of a function includes the functions inside it, and overloads share one.
"""

from __future__ import annotations

import functools
from collections.abc import Collection
from typing import NamedTuple

from msgspec import Struct

from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, Def, Flag, Kind, Listed, Use
from ragnav_lsp.facts.position import Position, line_of
from ragnav_lsp.queries.declarations import line_range
from ragnav_lsp.store import terms
from ragnav_lsp.workspace.facts_cache import LruCache
from ragnav_lsp.workspace.view import View

_MIN_CODE_LINES = 8
"""A variable of this many lines holds code, such as a table of handlers."""
_CACHED_TEXT_BYTES = 4_000_000

Uses = dict[str, frozenset[int]]
"""The roles in which a passage uses each name."""


class Passage(Struct, eq=False, dict=True):
    listed: Listed
    text: str
    size: int
    """The number of its own lines."""
    is_code: bool

    @functools.cached_property
    def counts(self) -> dict[str, int]:
        return terms.of_text(self.text)


class _Part(NamedTuple):
    """One definition in the text. `lines` count from 0, and start at the comment above it."""

    listed: Listed
    definition: Def
    lines: range

    @property
    def key(self) -> tuple[str, str]:
        return self.listed.container, self.listed.name

    @property
    def code_lines(self) -> int:
        return line_of(self.definition.end) - line_of(self.definition.position) + 1

    @property
    def is_code(self) -> bool:
        kind = self.listed.kind
        if kind in FUNCTIONS and not self.definition.flags & Flag.SIGNATURE:
            return True
        return kind not in CLASSES and kind != Kind.TYPE and self.code_lines >= _MIN_CODE_LINES


class FilePassages:
    def __init__(self, facts: Facts, text: bytes) -> None:
        self._facts, self.size = facts, len(text)
        self._uses: dict[tuple[int, ...], dict[Passage, Uses]] = {}
        lines = text.decode(errors="replace").split("\n")
        parts = [_Part(listed, own, line_range(lines, own)) for listed, own in _definitions(facts)]
        overloads: dict[tuple[str, str], list[_Part]] = {}
        for part in parts:
            overloads.setdefault(part.key, []).append(part)
        keys: list[tuple[str, str] | None] = [None] * len(lines)
        for part in sorted(parts, key=lambda part: -len(part.lines)):
            keys[part.lines.start : part.lines.stop] = [part.key] * len(part.lines)
        by_key = {}
        for key, group in overloads.items():
            own = [lines[line] for part in group for line in part.lines if keys[line] == key]
            main = max(group, key=lambda part: (part.is_code, part.code_lines))
            by_key[key] = Passage(main.listed, "\n".join(own), max(len(own), 1), main.is_code)
        self.passages = list(by_key.values())
        names = {_full_name(passage) for passage in self.passages}
        self.async_twins = {
            passage for passage in self.passages if not names.isdisjoint(_sync_names(passage))
        }
        """Those that repeat another passage for asynchronous callers, as `save_async` does."""
        self._by_line = [by_key[key] if key else None for key in keys]
        self._by_position = {part.listed.position: by_key[part.key] for part in parts}

    def defined_at(self, position: Position) -> Passage | None:
        return self._by_position.get(position)

    def around(self, position: Position) -> Passage | None:
        return self._by_line[min(line_of(position), len(self._by_line) - 1)]

    def uses(self, roles: tuple[int, ...]) -> dict[Passage, Uses]:
        """The names that each passage uses in one of these roles, in the order of the text."""
        if roles not in self._uses:
            table: dict[Passage, Uses] = {}
            for name, use in self._facts.all_uses():
                if use.role in roles and (passage := self.around(use.position)):
                    names = table.setdefault(passage, {})
                    names[name] = _with_role(names.get(name, frozenset()), use.role)
            self._uses[roles] = table
        return self._uses[roles]

    def uses_of(self, passage: Passage, name: str, roles: Collection[int]) -> list[Use]:
        """Uses take much room, so they are read again and not kept."""
        uses = (use for use in self._facts.uses(name) if use.role in roles)
        return [use for use in uses if self.around(use.position) is passage]


def _full_name(passage: Passage) -> str:
    return f"{passage.listed.container}.{passage.listed.name}".lower().replace("_", "")


def _sync_names(passage: Passage) -> set[str]:
    """What its synchronous twin may be called. `amount` is no twin of `mount`."""
    own = _full_name(passage)
    without_prefix = own.replace(".a", ".") if "async " in passage.text else own
    return {own.replace("async", ""), without_prefix} - {own}


@functools.cache
def _with_role(roles: frozenset[int], role: int) -> frozenset[int]:
    """There are few such sets, and all names share them."""
    return roles | {role}


_recent: LruCache[FilePassages] = LruCache(_CACHED_TEXT_BYTES, lambda passages: passages.size)


def passages_of(view: View, path: str) -> FilePassages:
    key = view.snapshot.keys[path]
    return _recent.get_or_make(key, lambda: FilePassages(view.facts(path), view.text(path)))


def _definitions(facts: Facts) -> list[tuple[Listed, Def]]:
    """Without short fields, and without what is defined inside a function or a variable."""
    definitions, code_end = [], -1
    for listed in sorted(facts.listed(), key=lambda listed: listed.position):
        if listed.position < code_end or listed.kind == Kind.NAMESPACE:
            continue
        indexes = (index for scope in facts.bindings(listed.name).values() for index in scope)
        at_position = (
            own for own in map(facts.definition, indexes) if own.position == listed.position
        )
        if (definition := next(at_position, None)) is None:
            continue
        is_short = line_of(definition.end) - line_of(definition.position) < _MIN_CODE_LINES
        if listed.kind not in CLASSES:
            code_end = definition.end
            if listed.kind not in FUNCTIONS and listed.container and is_short:
                continue
        definitions.append((listed, definition))
    return definitions
