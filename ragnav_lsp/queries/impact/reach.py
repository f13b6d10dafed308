"""What reaches some changed definitions: steps to a fixed point, widened where a chain ends.

A *dead end* is code that something outside calls, where we cannot tell which tests make it do so.
The search then goes on from a wider set, and a gap says which.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import NamedTuple

from ragnav_lsp import limits
from ragnav_lsp.inference.symbols import SourceFile, Symbol, module_symbol
from ragnav_lsp.languages import language_of
from ragnav_lsp.paths import is_test, name_of, reading_order
from ragnav_lsp.queries.describe import local_name
from ragnav_lsp.queries.impact import steps, web
from ragnav_lsp.queries.impact.changes import Change
from ragnav_lsp.queries.impact.conventions import conventions_of
from ragnav_lsp.queries.impact.links import Link, plugins_of
from ragnav_lsp.results import Gap
from ragnav_lsp.search import Analysis

_NAMES_IN_A_BATCH = 50
_NAMES_IN_A_GAP = 3


class Reach(NamedTuple):
    links: list[Link]
    is_cut: bool
    untested: list[Symbol]
    """The changed definitions that no test is seen to reach, though one may by a dead end."""
    gaps: list[Gap]


def spread(
    analysis: Analysis, changes: list[Change], first: list[Link], depth: int | None
) -> Reach:
    """`first` are links that are known already."""
    changed = [each.now for each in changes if each.now]
    added = {each.now for each in changes if each.now and each.kind == "added"}
    search = _Search(analysis, changed, added, first)
    search.run(changed, first, depth, is_first=True)
    tested = search.tested()
    if depth is None and not search.is_stopped:
        search.widen(changed)
    untested = [symbol for symbol in changed if symbol not in tested]
    return Reach(search.links, search.is_stopped, untested, search.gaps)


class _Search:
    def __init__(
        self, analysis: Analysis, changed: list[Symbol], added: set[Symbol], first: list[Link]
    ) -> None:
        self._analysis, self._added = analysis, added
        self.links: list[Link] = []
        self.gaps: list[Gap] = []
        self.is_stopped = False
        self._seen = dict.fromkeys(changed)
        self._running = {*changed, *(link.start for link in first)}
        # A class or module that has lost a decorator no longer runs it.
        self._running.update(link.end for link in first if link.via == "hook")
        self._onward: dict[Symbol, list[Link]] = {}
        self._reserve: list[Link] = []
        self._open_ends: list[Symbol] = []
        self._registered: list[Symbol] = []
        self._run_by_all: list[Symbol] = []
        """The symbols for which the whole suite is selected."""
        self._reached: set[Symbol] = set()
        self._origins = {symbol.file for symbol in (*changed, *(link.end for link in first))}
        """Where the chains start, and where one comes back from another process."""

    def run(
        self, frontier: list[Symbol], first: list[Link], depth: int | None, is_first: bool = False
    ) -> None:
        for level in itertools.count():
            new, first = list(first), []
            for batch in _batches(frontier):
                step = steps.step(self._analysis, batch, is_first and not level, self._added)
                new += step.links
                self._reserve += step.reserve
                self._open_ends += step.open_ends
                self._registered += step.registered
                self._reached.update(link.end for link in step.links)
                if depth is None and self._is_most_of_suite():
                    self._stop(frontier, self._accept(new))
                    return
            accepted = self._accept(new)
            frontier = list(dict.fromkeys(a.end for a in accepted if a.end not in self._seen))
            if level == depth:
                self.is_stopped = bool(frontier)
                return
            self.links += accepted
            self._seen.update(dict.fromkeys(frontier))
            if not frontier:
                break
        self._drop_unloaded()
        self._select_for_startup()

    def _drop_unloaded(self) -> None:
        """A call through an interface cannot reach code that the test's program lacks."""
        if self._run_by_all:
            return
        self._origins.update(link.end.file for link in self.links if link.via == "link")
        tests = {symbol.file for symbol in self._seen if symbol.file.is_test_at(0)}
        if apart := {test for test in tests if not self._may_load_origin(test)}:
            self.links = [link for link in self.links if link.end.file not in apart]
            self._seen = {symbol: None for symbol in self._seen if symbol.file not in apart}

    def _may_load_origin(self, test: SourceFile) -> bool:
        conventions = conventions_of(self._analysis, test)
        return any(conventions.may_load(test, origin) for origin in self._origins)

    def _accept(self, new: list[Link]) -> list[Link]:
        """`app = App()` brings in its module only if making an App runs changed code.

        If that merely gives an object with a changed method, the users of `app` are affected and
        the module's importers are not.
        """
        new.sort(key=lambda k: (reading_order(k.end.file.path), k.position, k.start.sort_key()))
        for link in new:
            self._onward.setdefault(link.start, []).append(link)
        accepted = [link for link in new if not link.beside_holder]
        pending = [link for link in new if link.start in self._running]
        for link in pending:  # it grows
            accepted += [link] * link.beside_holder
            if link.runs and link.end not in self._running:
                self._running.add(link.end)
                pending += self._onward.get(link.end, ())
        return accepted

    def _is_most_of_suite(self) -> bool:
        if len(self._reached) < limits.IMPACT_SYMBOLS:
            return False
        suite = self._analysis.view.by_paths(_count_test_files)
        return (
            _count_test_files({symbol.file.path for symbol in self._reached})
            > suite * limits.IMPACT_SUITE_SHARE
        )

    def _stop(self, frontier: list[Symbol], accepted: list[Link]) -> None:
        self.is_stopped = True
        self.links += accepted
        self._select_all(frontier)
        self._run_by_all += (link.end for link in accepted if link.end not in self._seen)
        message = "The change reaches so much that the search stopped, and every test is selected."
        self.gaps.append(Gap("budget", message, []))

    def _select_for_startup(self) -> None:
        """No test imports what a framework loads as it starts, and every test may depend on it."""
        loaded = [
            module
            for module in self._seen
            if module.is_module() and module not in self._run_by_all
            for plugin in plugins_of(self._analysis, module.file)
            if plugin.loads(module.file)
            if module in self._running or plugin.serves_all_code(module.file)
        ]
        if loaded and not self._run_by_all:
            self._note(loaded, "The framework loads {} as it starts, so every test is selected.")
        self._select_all(loaded)

    def _select_all(self, starts: list[Symbol]) -> None:
        """Selects each test file in the languages of `starts`."""
        analysis = self._analysis
        self._run_by_all += starts
        by_group = {s.file.language.host or s.file.language.group: s for s in reversed(starts)}
        for path in sorted(analysis.view.snapshot.keys) if starts else ():
            if (language := language_of(path)) and (start := by_group.get(language.group)):
                module = module_symbol(analysis.file(path))
                if module != start and self._is_test(module):
                    self.links.append(Link(start, module, "hook", 0, False))

    def widen(self, changed: list[Symbol]) -> None:
        """Goes on from the dead ends: by requests that we cannot read, then by the reserve."""
        self._widen_by_requests()
        tested = self.tested()
        stranded = self._onward_from(symbol for symbol in changed if symbol not in tested)
        while reserve := [link for link in self._reserve if link.start in stranded]:
            if self.is_stopped:
                return
            self._reserve = [link for link in self._reserve if link.start not in stranded]
            self._note(
                [link.start for link in reserve if not link.start.is_test()],
                "No test is seen to run {}, so those that may get to it are selected.",
            )
            self.run([], reserve, None)
            self._widen_by_requests()
            tested = self.tested()
            stranded = self._onward_from(symbol for symbol in changed if symbol not in tested)
        self._note(
            [symbol for symbol in self._registered if symbol in tested],
            "Only a decorator hands on {}, so the tests that load its module are selected.",
        )

    def _widen_by_requests(self) -> None:
        loaded = [
            module
            for module in self._seen
            if module.is_module() and module not in self._run_by_all
            if any(plugin.loads(module.file) for plugin in plugins_of(self._analysis, module.file))
        ]
        tested = self.tested()
        ends = [end for end in self._open_ends + loaded if end not in tested]
        self._open_ends = []
        if (
            ends
            and not self._run_by_all
            and (links := web.unmatched_requests(self._analysis, ends[0]))
        ):
            self._note(
                ends,
                "No test is seen to reach {}, so those that request unknown URLs are selected.",
            )
            self.run([], links + [links[0]._replace(start=end) for end in ends[1:]], None)

    def _note(self, ends: list[Symbol], message: str) -> None:
        names = [name_of(end.file.path) if end.is_module() else local_name(end) for end in ends]
        if names := list(dict.fromkeys(names)):
            shown = ", ".join(f"`{name}`" for name in names[:_NAMES_IN_A_GAP])
            shown += f" and {len(names) - _NAMES_IN_A_GAP} more" * (len(names) > _NAMES_IN_A_GAP)
            paths = sorted({end.file.path for end in ends})
            self.gaps.append(Gap("dead_end", message.format(shown), paths))

    def _is_test(self, symbol: Symbol) -> bool:
        return bool(conventions_of(self._analysis, symbol.file).tests_in(symbol))

    def tested(self) -> set[Symbol]:
        """The symbols from which some chain leads to a test."""
        earlier: dict[Symbol, list[Symbol]] = {}
        for link in self.links:
            earlier.setdefault(link.end, []).append(link.start)
        tests = filter(self._is_test, self._seen)
        return _closure([*tests, *self._run_by_all], earlier)

    def _onward_from(self, symbols: Iterable[Symbol]) -> set[Symbol]:
        later = {start: [link.end for link in links] for start, links in self._onward.items()}
        return _closure(symbols, later)


def _closure(starts: Iterable[Symbol], neighbours: dict[Symbol, list[Symbol]]) -> set[Symbol]:
    reached = set(starts)
    for symbol in (pending := list(reached)):
        new = set(neighbours.get(symbol, ())) - reached
        reached |= new
        pending += new
    return reached


def _batches(symbols: list[Symbol]) -> Iterable[list[Symbol]]:
    """Symbols of one name stay together, as they are sought together."""
    by_name: dict[str, list[Symbol]] = {}
    for symbol in symbols:
        by_name.setdefault(symbol.name, []).append(symbol)
    groups = list(by_name.values())
    for start in range(0, len(groups), _NAMES_IN_A_BATCH):
        yield [symbol for group in groups[start : start + _NAMES_IN_A_BATCH] for symbol in group]


def _count_test_files(paths: Iterable[str]) -> int:
    return sum(is_test(path) and not name_of(path).startswith("__") for path in paths)
