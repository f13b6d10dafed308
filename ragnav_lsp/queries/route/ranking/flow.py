"""The part of the call graph that a route may run through, worked out on demand.

Its vertices are passages. An edge is a call, a function that is handed on, or a base class, and for
"how do I" also a type. Names say which edges there may be, and inference confirms each before it
counts.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, Kind, Role, Use
from ragnav_lsp.facts.position import Position
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.meaning import is_library_member, meaning_of
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.symbols import SourceFile, Symbol
from ragnav_lsp.paths import folder_of
from ragnav_lsp.queries import describe, endpoints, targets
from ragnav_lsp.queries.route.ranking.files import own_code_among
from ragnav_lsp.queries.route.ranking.passages import FilePassages, Passage, Uses, passages_of
from ragnav_lsp.queries.route.ranking.question import Asks, Question
from ragnav_lsp.results import EndpointItem
from ragnav_lsp.search import Analysis, overrides
from ragnav_lsp.store import terms

_USES_PER_NAME = 2
_MAX_NAMES = 30
"""Of the names that one definition calls, so many are followed into further files."""
_MAX_GUESSES = 3
"""A call on an unknown receiver may mean any member of its name, if there are no more than this."""
_MAX_CALLERS, _MAX_CALLER_FILES = 5, 15
"""For one name, so many users are tried. So many files are searched beyond the given ones."""
_POSSIBLE = 0.7
_RUNNING = (Role.CALL, Role.READ, Role.INHERIT)


class Step(NamedTuple):
    """A definition that may become a stop."""

    file: SourceFile
    passage: Passage

    @property
    def name(self) -> str:
        return self.passage.listed.name

    @property
    def symbol(self) -> Symbol:
        listed = self.passage.listed
        return targets.defined_at(self.file, listed.name, listed.position)[0]


class Call(NamedTuple):
    """`certainty` is 1 if the use resolves to `callee`, and less if it only may reach it.

    If what is called is a field, `field` names it, and `callee` is a method that sets it.
    """

    caller: Step
    callee: Step
    position: Position
    role: int
    certainty: float
    field: str = ""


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


@cached
def _overridden(analysis: Analysis, step: Step) -> frozenset[Symbol]:
    return frozenset(overrides.overridden(analysis, step.symbol)[1:])


class Flow:
    """`steps` are the definitions of the given files. Overriding methods are sought among them.

    What the question has no use for, such as a test, is left out of the graph.
    """

    def __init__(self, analysis: Analysis, question: Question, paths: Iterable[str]) -> None:
        self._analysis, self._question = analysis, question
        self._roles = (*_RUNNING, Role.TYPE) if question.asks == Asks.INSTRUCTIONS else _RUNNING
        self._passages: dict[SourceFile, FilePassages] = {}
        self._calls: dict[tuple[Step, str], list[Call]] = {}
        self._files = [analysis.file(path) for path in paths]
        self.steps = [step for file in self._files for step in self.steps_in(file.path)]
        self._named: dict[str, list[Step]] = {}
        for step in self.steps:
            self._named.setdefault(step.name, []).append(step)

    def callees(self, step: Step) -> dict[Step, float]:
        """Each with the certainty of the call. For speed, only the likely names are followed."""
        names = (name for name in self._uses(step) if self._may_lead_on(step, name))
        return {
            call.callee: call.certainty
            for name in itertools.islice(names, _MAX_NAMES)
            for call in self._calls_of(step, name)
            if not call.field
        }

    def all_calls(self, step: Step) -> list[Call]:
        return [call for name in self._uses(step) for call in self._calls_of(step, name)]

    def callers_of(
        self, steps: Collection[Step], rank: Callable[[str], float]
    ) -> dict[Step, dict[Step, float]]:
        """For each step its callers, with their certainties. `rank` says which paths go first."""
        users: dict[str, list[Step]] = {}
        for name, paths in self.files_with({step.name for step in steps}, rank).items():
            files = dict.fromkeys([*self._files, *map(self._analysis.file, paths)])
            every = (Step(file, own) for file in files for own in self._users_in(file, name))
            users[name] = list(itertools.islice(filter(self._is_wanted, every), _MAX_CALLERS))
        return {
            step: {
                user: call.certainty for user in users[step.name] if (call := self.call(user, step))
            }
            for step in steps
        }

    def files_with(
        self, names: Collection[str], rank: Callable[[str], float]
    ) -> dict[str, list[str]]:
        """For each name, the best of the files that have all its terms.

        Terms need no parsing, so this stays quick on the live scan.
        """
        view = self._analysis.view
        holders, _ = view.term_counts({term for name in names for term in terms.of_name(name)})
        own_code, files = view.by_paths(own_code_among), {}
        for name in names:
            paths = own_code.intersection(*(holders[term] for term in terms.of_name(name)))
            files[name] = sorted(paths, key=lambda path: (-rank(path), path))[:_MAX_CALLER_FILES]
        return files

    def steps_in(self, path: str) -> list[Step]:
        file = self._analysis.file(path)
        steps = (Step(file, passage) for passage in self._passages_in(file).passages)
        return list(filter(self._is_wanted, steps))

    def call(self, caller: Step, callee: Step) -> Call | None:
        calls = self._calls_of(caller, callee.name)
        return next((call for call in calls if call.callee == callee), None)

    def path(self, start: Step, end: Step) -> list[Call]:
        """One call, or else two with a step between, or else nothing."""
        if call := self.call(start, end):
            return [call]
        for name in self._uses(start):
            if any(end.name in self._uses(between) for between in self._named.get(name, ())):
                for first in self._calls_of(start, name):
                    if second := self.call(first.callee, end):
                        return [first, second]
        return []

    def count_calls(self, step: Step) -> int:
        """How many different names it calls. It infers nothing."""
        return sum(Role.CALL in roles for roles in self._uses(step).values())

    def imports(self, file: SourceFile) -> list[str]:
        rules = file.semantics.rules
        modules = (rules.find(file.path, specifier) for specifier in file.facts.specifiers())
        paths = {path for module in modules if module is not None for path in rules.files(module)}
        return sorted(paths - {file.path})

    def endpoints(self, step: Step) -> list[EndpointItem]:
        return endpoints_of(self._analysis, step)

    def are_alternatives(self, step: Step, other: Step) -> bool:
        """Whether two of one name are variants, as for two platforms, or implement one member.

        An implementation is no alternative to the member that it implements.
        """
        is_beside = folder_of(step.file.path) == folder_of(other.file.path)
        if is_beside and step.passage.listed.container == other.passage.listed.container:
            return True
        is_method = step.passage.listed.kind == other.passage.listed.kind == Kind.METHOD
        if not is_method:
            return False
        above = _overridden(self._analysis, other)
        return bool(above) and not above.isdisjoint(
            {step.symbol, *_overridden(self._analysis, step)}
        )

    def _is_wanted(self, step: Step) -> bool:
        """Tests, examples, migrations and templates explain nothing, unless they are asked for."""
        file, question, position = step.file, self._question, step.passage.listed.position
        if question.asks == Asks.PLACE:
            return question.wants_tests or not file.facts.marks_as_test(position)
        if file.is_test_at(position):
            return question.wants_tests
        if step.passage in self._passages_in(file).async_twins and not question.wants_async:
            return False
        is_own = file.path in self._analysis.view.by_paths(own_code_among)
        return question.wants_side or (is_own and not file.language.host)

    def _users_in(self, file: SourceFile, name: str) -> list[Passage]:
        uses = (use for use in file.facts.uses(name) if use.role in self._roles)
        passages = (self._passages_in(file).around(use.position) for use in uses)
        return list(dict.fromkeys(filter(None, passages)))

    def _may_lead_on(self, step: Step, name: str) -> bool:
        """Beyond the given files, a name is not followed if it is only read, or is a library's."""
        if name in self._named:
            return True
        is_only_read = self._uses(step)[name] == {Role.READ}
        return not is_only_read and not step.file.semantics.prelude.facts.bindings(name)

    def _may_hand_on(self, reader: Step, target: Step) -> bool:
        """Whether reading a name may run it. A table of handlers is no step on the way to them."""
        kind = target.passage.listed.kind
        may_run = kind in FUNCTIONS or (kind not in CLASSES and self.count_calls(target) > 0)
        return may_run and reader.passage.listed.kind in FUNCTIONS

    def _passages_in(self, file: SourceFile) -> FilePassages:
        if file not in self._passages:
            self._passages[file] = passages_of(self._analysis.view, file.path)
        return self._passages[file]

    def _uses(self, step: Step) -> Uses:
        return self._passages_in(step.file).uses(self._roles).get(step.passage, {})

    def _calls_of(self, step: Step, name: str) -> list[Call]:
        if name not in self._uses(step):
            return []
        if (step, name) not in self._calls:
            calls: dict[Step, Call] = {}
            uses = self._passages_in(step.file).uses_of(step.passage, name, self._roles)
            # A decorator stands before the name. It wraps the code, and is no step of it.
            uses = [use for use in uses if use.position > step.passage.listed.position]
            for use in sorted(uses, key=lambda use: (use.role, use.position))[:_USES_PER_NAME]:
                for call in self._calls_at(step, name, use):
                    if use.role != Role.READ or self._may_hand_on(step, call.callee):
                        calls.setdefault(call.callee, call)
            self._calls[step, name] = [
                call for callee, call in calls.items() if callee != step and self._is_wanted(callee)
            ]
        return self._calls[step, name]

    def _calls_at(self, caller: Step, name: str, use: Use) -> Iterator[Call]:
        analysis, file = self._analysis, caller.file
        analysis.view.check()
        meaning = meaning_of(analysis, file, name, use)
        for symbol in meaning.symbols:
            if step := self._step_of(symbol):
                yield Call(caller, step, use.position, use.role, 1)
            elif use.role == Role.CALL and symbol.kind() == Kind.FIELD:
                for setter in self._setters(symbol):
                    yield Call(caller, setter, use.position, use.role, _POSSIBLE, name)
        if use.role != Role.CALL:
            return
        for symbol in meaning.name_matches[:1]:
            if step := self._step_of(symbol):
                yield Call(caller, step, use.position, use.role, _POSSIBLE)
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
            yield Call(caller, step, use.position, use.role, _POSSIBLE / len(overriding) ** 0.5)

    def _setters(self, field: Symbol) -> list[Step]:
        """The methods in a field's own file that assign to it, and so decide what it runs."""
        file = field.file
        if file.path not in self._analysis.view.snapshot.keys:
            return []
        writes = (use for use in file.facts.uses(field.name) if use.role == Role.WRITE)
        positions = [*(own.position for own in field.definitions()), *(w.position for w in writes)]
        passages = dict.fromkeys(map(self._passages_in(file).around, positions))
        return [Step(file, own) for own in passages if own and own.listed.kind == Kind.METHOD]

    def _step_of(self, symbol: Symbol) -> Step | None:
        file = symbol.file
        if (
            symbol.is_module()
            or symbol.is_local()
            or file.path not in self._analysis.view.snapshot.keys
        ):
            return None
        passage = self._passages_in(file).defined_at(describe.main_definition(symbol).position)
        return Step(file, passage) if passage else None
