"""The part of the call graph that a route may run through, worked out on demand.

Its vertices are passages. An edge is a call, a function that is handed on, or a base class. Names
say which edges there may be, and inference confirms each before it counts.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ragnav_lsp.facts.encoded import NamedUse
from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, Kind, Role
from ragnav_lsp.facts.position import Position
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.meaning import is_library_member, meaning_of
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.symbols import SourceFile, Symbol
from ragnav_lsp.queries import describe, endpoints, targets
from ragnav_lsp.queries.route.ranking.passages import FilePassages, Passage, passages_of
from ragnav_lsp.results import EndpointItem
from ragnav_lsp.search import Analysis, overrides

_USES_PER_NAME = 2
_MAX_NAMES = 60
"""Of the names that one definition calls, so many are followed into further files."""
_MAX_GUESSES = 3
"""A call on an unknown receiver may mean any member of its name, if there are no more than this."""
_MAX_CALLERS = 8
_POSSIBLE = 0.7


class Step(NamedTuple):
    """A definition that may become a stop."""

    file: SourceFile
    passage: Passage

    @property
    def symbol(self) -> Symbol:
        listed = self.passage.listed
        return targets.defined_at(self.file, listed.name, listed.position)[0]


class Call(NamedTuple):
    """`certainty` is 1 if the use resolves to `callee`, and less if it only may reach it."""

    caller: Step
    callee: Step
    position: Position
    role: int
    certainty: float


@cached
def endpoints_of(analysis: Analysis, step: Step) -> list[EndpointItem]:
    """Of a function or a decorated method. To rule out any other costs a search of subclasses."""
    symbol = step.symbol
    if symbol.kind() in CLASSES or (symbol.is_member() and not symbol.first().decorators):
        return []
    return endpoints.handled_by(analysis, symbol)


@cached
def _overrides_in(analysis: Analysis, member: Step, receiver: Symbol) -> bool:
    """Whether it is a method of a strict subtype of `receiver`."""
    if (
        member.passage.listed.kind == Kind.CONSTRUCTOR
        or (owner := _owner(analysis, member)) is None
    ):
        return False
    return owner != receiver and member.file.semantics.is_subtype(owner, receiver)


@cached
def _owner(analysis: Analysis, member: Step) -> Symbol | None:
    return classes.owner_of(analysis, member.symbol)


def _may_hand_on(reader: Step, target: Step) -> bool:
    """A table that lists handlers, or code that mentions a class, is no step on the way to them."""
    return reader.passage.listed.kind in FUNCTIONS and target.passage.listed.kind not in CLASSES


@cached
def _overridden(analysis: Analysis, step: Step) -> frozenset[Symbol]:
    return frozenset(overrides.overridden(analysis, step.symbol)[1:])


class Flow:
    """Callers, and the callees that need a search, are only looked for in the given files."""

    def __init__(self, analysis: Analysis, paths: Iterable[str]) -> None:
        self._analysis = analysis
        self._passages: dict[SourceFile, FilePassages] = {}
        self._calls: dict[tuple[Step, str], list[Call]] = {}
        self.steps = [
            Step(file, passage)
            for file in map(analysis.file, paths)
            for passage in self._passages_in(file).passages
        ]
        self._named: dict[str, list[Step]] = {}
        for step in self.steps:
            self._named.setdefault(step.passage.listed.name, []).append(step)

    def callees(self, step: Step) -> list[Call]:
        names = [
            name
            for name, uses in self._uses(step).items()
            if name in self._named or any(named.use.role == Role.CALL for named in uses)
        ]
        return [call for name in names[:_MAX_NAMES] for call in self._calls_of(step, name)]

    def callers(self, step: Step, likeliest_first: Iterable[Step]) -> list[Call]:
        name = step.passage.listed.name
        users = (other for other in likeliest_first if name in self._uses(other))
        calls = (self.call(user, step) for user in itertools.islice(users, _MAX_CALLERS))
        return [call for call in calls if call]

    def call(self, caller: Step, callee: Step) -> Call | None:
        calls = self._calls_of(caller, callee.passage.listed.name)
        return next((call for call in calls if call.callee == callee), None)

    def path(self, start: Step, end: Step) -> list[Call]:
        """One call, or else two with a step between, or else nothing."""
        if call := self.call(start, end):
            return [call]
        for name in self._uses(start):
            for between in self._named.get(name, ()):
                if end.passage.listed.name in self._uses(between):
                    first = self.call(start, between)
                    if first and (second := self.call(between, end)):
                        return [first, second]
        return []

    def endpoints(self, step: Step) -> list[EndpointItem]:
        return endpoints_of(self._analysis, step)

    def are_alternatives(self, step: Step, other: Step) -> bool:
        """Whether `step` implements the same member as `other`, which is not that member."""
        is_method = step.passage.listed.kind == other.passage.listed.kind == Kind.METHOD
        if not is_method:
            return False
        above = _overridden(self._analysis, other)
        return bool(above) and not above.isdisjoint(
            {step.symbol, *_overridden(self._analysis, step)}
        )

    def _passages_in(self, file: SourceFile) -> FilePassages:
        if file not in self._passages:
            self._passages[file] = passages_of(file.facts, self._analysis.view.text(file.path))
        return self._passages[file]

    def _uses(self, step: Step) -> dict[str, list[NamedUse]]:
        return self._passages_in(step.file).uses.get(step.passage, {})

    def _calls_of(self, step: Step, name: str) -> list[Call]:
        if (uses := self._uses(step).get(name)) is None:
            return []
        if (step, name) not in self._calls:
            calls: dict[Step, Call] = {}
            for named in sorted(uses, key=lambda named: named.use.role)[:_USES_PER_NAME]:
                for callee, certainty in self._reached(step.file, named):
                    if named.use.role == Role.READ and not _may_hand_on(step, callee):
                        continue
                    call = Call(step, callee, named.use.position, named.use.role, certainty)
                    calls.setdefault(callee, call)
            self._calls[step, name] = [call for call in calls.values() if call.callee != step]
        return self._calls[step, name]

    def _reached(self, file: SourceFile, named: NamedUse) -> Iterator[tuple[Step, float]]:
        analysis, (name, use) = self._analysis, named
        analysis.view.check()
        meaning = meaning_of(analysis, file, name, use)
        for symbol in meaning.symbols:
            if step := self._step_of(symbol):
                yield step, 1
        if use.role != Role.CALL:
            return
        for symbol in meaning.name_matches[:1]:
            if step := self._step_of(symbol):
                yield step, _POSSIBLE
        members = [
            step
            for step in self._named.get(name, ())
            if step.passage.listed.container and step.file.language.group == file.language.group
        ]
        declared = [each for each in meaning.receivers if isinstance(each, Symbol)]
        overriding = [
            step
            for step in members
            if any(_overrides_in(analysis, step, each) for each in declared)
        ]
        may_guess = meaning.unknown and not use.is_bare and len(members) <= _MAX_GUESSES
        if may_guess and not is_library_member(file.semantics.prelude, name):
            overriding = members
        for step in overriding:
            yield step, _POSSIBLE / len(overriding) ** 0.5

    def _step_of(self, symbol: Symbol) -> Step | None:
        file = symbol.file
        if (
            symbol.is_module()
            or symbol.is_local()
            or file.path not in self._analysis.view.snapshot.keys
        ):
            return None
        position = describe.main_definition(symbol).position
        passage = self._passages_in(file).at(position)
        return Step(file, passage) if passage and passage.listed.position == position else None
