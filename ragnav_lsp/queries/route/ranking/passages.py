"""Cuts a source file into passages, one for each definition, and scores them against a question.

A passage has the definition's lines and the comment above it. That of a class leaves out its
methods, that of a function includes the functions inside it, and overloads share one. The score is
BM25F over the name, the container's name and the text.
"""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, Def, Flag, Kind, Listed, Use
from ragnav_lsp.facts.position import Position, line_of
from ragnav_lsp.queries.declarations import line_range
from ragnav_lsp.queries.route.ranking.question import Asks, Question
from ragnav_lsp.store import terms
from ragnav_lsp.workspace.facts_cache import LruCache
from ragnav_lsp.workspace.view import View

_NAME_POWER = 0.25
_CONTAINER = 0.6
_SATURATION = 1.5
_LENGTH_SHARE = 0.4
_USUAL_LINES = 25
_ABBREVIATED = 0.5
_PART_OF_COMPOUND = 0.5
_NAMED = 1.5
"""The factor for a definition whose very name the question spells."""
_WHOLE_NAME = 1.25
"""The factor for one whose name has no other words than the question's."""
_CLASS_FACTORS = {Asks.EXPLANATION: 0.5, Asks.INSTRUCTIONS: 1.4}
"""For a class apart from its methods, or an interface."""
_DECLARATION = 0.36
"""The factor for a type alias or a constant."""
_SIZE_POWER = 0.15
_LOCAL_RARITY = 0.5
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


@functools.cache
def _with_role(roles: frozenset[int], role: int) -> frozenset[int]:
    """There are few such sets, and all names share them."""
    return roles | {role}


_recent: LruCache[FilePassages] = LruCache(_CACHED_TEXT_BYTES, lambda passages: passages.size)


def passages_of(view: View, path: str) -> FilePassages:
    key = view.snapshot.keys[path]
    if (passages := _recent.get(key)) is None:
        passages = FilePassages(view.facts(path), view.text(path))
        _recent.put(key, passages)
    return passages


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


class PassageScorer:
    """`rarity` is by files. A term that few of the `rivals` have is worth more still."""

    def __init__(
        self, question: Question, rarity: Mapping[str, float], rivals: Sequence[Passage]
    ) -> None:
        self._question = question
        holders = Counter(term for rival in rivals for term in rarity if term in rival.counts)
        self._names: dict[str, dict[str, float]] = {}
        self._worth = {}
        for term, by_files in rarity.items():
            local = question.weights[term] * math.log(1 + len(rivals) / (holders[term] + 3))
            self._worth[term] = by_files ** (1 - _LOCAL_RARITY) * local**_LOCAL_RARITY
        # Where the code says `login`, the "logging" of "logging in" is not about logs.
        for verb, compound in question.compounds.items():
            if any(compound in terms.of_name(rival.listed.name) for rival in rivals):
                self._worth[verb] *= _PART_OF_COMPOUND
        self._abbreviations = {
            term[:length]: term for term in question.spelling for length in range(3, len(term) - 1)
        }

    def score(self, passage: Passage) -> float:
        listed, counts = passage.listed, passage.counts
        in_name = self._in_name(listed.name)
        in_container = self._in_name(listed.container)
        matched = [
            term
            for term in self._worth
            if term in counts or term in in_name or term in in_container
        ]
        if not matched:
            return 0
        name_share = 1 / (len(terms.of_name(listed.name)) or 1) ** _NAME_POWER
        damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * passage.size / _USUAL_LINES)
        container_share = _CONTAINER / (len(terms.of_name(listed.container)) or 1) ** _NAME_POWER
        score = 0.0
        for term in matched:
            named = max(
                name_share * in_name.get(term, 0), container_share * in_container.get(term, 0)
            )
            count = counts.get(term, 0)
            score += self._worth[term] * (named + count / (count + damping))
        if listed.name in self._question.names:
            score *= _NAMED
        elif in_name and self._question.spells(listed.name):
            score *= _WHOLE_NAME
        return score * self.prior(passage)

    def prior(self, passage: Passage) -> float:
        """Longer code does more of the work. Someone who will extend the code needs its types."""
        if passage.is_code:
            factor = 1.0
        elif passage.listed.kind in CLASSES:
            factor = _CLASS_FACTORS.get(self._question.asks, 1)
        else:
            factor = _DECLARATION
        return float(factor * min(passage.size / _USUAL_LINES, 3) ** _SIZE_POWER)

    def _in_name(self, name: str) -> dict[str, float]:
        """Names abbreviate: `env` stands for "environment"."""
        if name in self._names:
            return self._names[name]
        shares = self._names[name] = {}
        for term in terms.of_name(name):
            if term in self._worth:
                shares[term] = 1
            elif term in self._abbreviations:
                shares.setdefault(self._abbreviations[term], _ABBREVIATED)
        return shares
