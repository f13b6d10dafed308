"""Cuts a source file into passages, one for each definition, and scores them against a question.

A passage has the definition's lines and the comment above it. That of a class leaves out its
methods, and that of a function includes the functions inside it. The score is BM25F over the
name, the container's name and the text.
"""

from __future__ import annotations

import functools
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from ragnav_lsp.facts.encoded import Facts, NamedUse
from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, Def, Flag, Kind, Listed, Role
from ragnav_lsp.facts.position import Position, line_of
from ragnav_lsp.queries.route.ranking.question import Asks, Question
from ragnav_lsp.store import terms

_NAME_POWER = 0.25
_CONTAINER = 0.6
_SATURATION = 1.5
_LENGTH_SHARE = 0.4
_USUAL_LINES = 25
_ABBREVIATED = 0.5
_NAMED = 1.5
"""The factor for a definition whose very name the question spells."""
_WHOLE_NAME = 1.25
"""The factor for one whose name has no other words than the question's."""
_CLASS_FACTORS = {Asks.EXPLANATION: 0.6, Asks.INSTRUCTIONS: 1.4}
"""For a class apart from its methods, or an interface."""
_DECLARATION = 0.36
"""The factor for a type alias or a constant."""
_SIZE_POWER = 0.15
_LOCAL_RARITY = 0.5
_MIN_CODE_LINES = 8
"""A variable of this many lines holds code, such as a table of handlers."""

_ABOVE = re.compile(rb"\s*(?:#|//|/\*|\*|@|\[\w)")
_REFERRING = (Role.CALL, Role.READ, Role.INHERIT)


class Passage(Struct, frozen=True, eq=False):
    """Lines count from 0. `first_line` is that of the comment above, if there is one."""

    listed: Listed
    first_line: int
    last_line: int
    size: int
    """The number of its own lines."""
    counts: dict[str, int]
    is_code: bool


class FilePassages:
    def __init__(self, facts: Facts, text: bytes) -> None:
        self._facts = facts
        lines = text.split(b"\n")
        definitions = _definitions(facts)
        spans = [_span(definition, lines) for _, definition in definitions]
        owners = [-1] * len(lines)
        for number in sorted(range(len(spans)), key=lambda number: -len(spans[number])):
            owners[spans[number].start : spans[number].stop] = [number] * len(spans[number])
        self.passages: list[Passage] = []
        for number, (listed, definition) in enumerate(definitions):
            span = spans[number]
            own = [lines[line] for line in span if owners[line] == number]
            is_function = listed.kind in FUNCTIONS and not definition.flags & Flag.SIGNATURE
            is_type = listed.kind in CLASSES or listed.kind == Kind.TYPE
            code_lines = line_of(definition.end) - line_of(definition.position) + 1
            is_code = is_function or (not is_type and code_lines >= _MIN_CODE_LINES)
            counts = terms.of_text(b"\n".join(own).decode(errors="replace"))
            self.passages.append(
                Passage(listed, span.start, span.stop - 1, len(own), counts, is_code)
            )
        self._owners = owners

    def at(self, position: Position) -> Passage | None:
        number = self._owners[min(line_of(position), len(self._owners) - 1)]
        return self.passages[number] if number >= 0 else None

    @functools.cached_property
    def uses(self) -> dict[Passage, dict[str, list[NamedUse]]]:
        """The names that each passage calls or reads, in the order of the text."""
        table: dict[Passage, dict[str, list[NamedUse]]] = {}
        for named in self._facts.all_uses():
            if named.use.role in _REFERRING and (passage := self.at(named.use.position)):
                table.setdefault(passage, {}).setdefault(named.name, []).append(named)
        return table


@functools.lru_cache(maxsize=200)
def passages_of(facts: Facts, text: bytes) -> FilePassages:
    return FilePassages(facts, text)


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


def _span(definition: Def, lines: list[bytes]) -> range:
    first = min(line_of(min(definition.start, definition.position)), len(lines) - 1)
    while first and _ABOVE.match(lines[first - 1]):
        first -= 1
    return range(first, min(line_of(max(definition.end, definition.position)) + 1, len(lines)))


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
        self._abbreviations = {
            term[:length]: term for term in question.spelling for length in range(3, len(term) - 1)
        }

    def score(self, passage: Passage) -> float:
        listed, worth = passage.listed, self._worth
        in_name = self._in_name(listed.name)
        in_container = self._in_name(listed.container)
        name_share = 1 / (len(terms.of_name(listed.name)) or 1) ** _NAME_POWER
        damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * passage.size / _USUAL_LINES)
        container_share = _CONTAINER / (len(terms.of_name(listed.container)) or 1) ** _NAME_POWER
        score = 0.0
        for term, value in worth.items():
            named = max(
                name_share * in_name.get(term, 0), container_share * in_container.get(term, 0)
            )
            count = passage.counts.get(term, 0)
            score += value * (named + count / (count + damping))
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
