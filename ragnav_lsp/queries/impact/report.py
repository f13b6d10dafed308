"""Picks the best chain to each affected symbol, and puts the findings in order."""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from msgspec import UNSET

from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.knowledge import load
from ragnav_lsp.languages.testing import Test, TestConventions, relative
from ragnav_lsp.paths import reading_order
from ragnav_lsp.queries import describe, endpoints
from ragnav_lsp.queries.impact.changes import Change
from ragnav_lsp.queries.impact.conventions import conventions_of
from ragnav_lsp.queries.impact.links import Link
from ragnav_lsp.queries.impact.reach import Reach
from ragnav_lsp.queries.records import bearing_on
from ragnav_lsp.results import (
    Affected,
    Certainty,
    Changed,
    Definition,
    EndpointItem,
    ImpactResult,
    ScopedRecord,
    SelectedTest,
    SkippedFile,
    TestCommand,
)
from ragnav_lsp.search import Analysis

Describe = Callable[[Symbol], Definition]


class Chain(NamedTuple):
    """From a changed symbol to an affected one, which `link` reaches."""

    symbols: tuple[Symbol, ...]
    link: Link | None = None
    is_sure: bool = True

    def longer(self, link: Link) -> Chain:
        return Chain((*self.symbols, link.end), link, self.is_sure and link.is_sure)

    def rank(self) -> tuple[int, bool, tuple[int, str], int]:
        place = reading_order(self.symbols[-1].file.path)
        return len(self.symbols), not self.is_sure, place, self.link.position if self.link else 0

    @property
    def certainty(self) -> Certainty:
        return "resolved" if self.is_sure else "possible"


def result(
    now: Analysis,
    before: Analysis,
    changed: list[Change],
    reach: Reach,
    limit: int,
    only: str | None,
) -> ImpactResult:
    links = reach.links

    @functools.cache
    def definition(symbol: Symbol) -> Definition:
        return describe.definition((now if now.owns(symbol.file) else before).view, symbol)

    broken = [link for link in links if link.via == "deleted"]
    starts = [each.now for each in changed if each.now]
    chains = _chains(
        starts + [link.start for link in links if not now.owns(link.start.file)], links
    )
    rows = [Chain((link.start,)).longer(link) for link in broken]
    rest = (chain for chain in chains.values() if chain.link and chain.link.via != "deleted")
    rows += sorted(rest, key=Chain.rank)
    tests = _tests(now, (chain for symbol, chain in chains.items() if now.owns(symbol.file)))
    if only is not None:
        tests = {test: chain for test, chain in tests.items() if _is_under(test, only)}
    return ImpactResult(
        changed=sorted(
            (_changed(each, definition) for each in changed), key=lambda c: (c.file, c.line)
        ),
        affected=[_affected(now, chain, definition) for chain in rows[:limit]],
        tests=[_selected(now, test, chain, definition) for test, chain in tests.items()],
        commands=_commands(now, tests),
        untested=[definition(symbol) for symbol in reach.untested if not symbol.is_test()],
        endpoints=_endpoints(now, chains.values()),
        gaps=reach.gaps,
        only=UNSET if only is None else only,
        total=len(rows),
        truncated=reach.is_cut or len(rows) > limit,
    )


def _chains(starts: list[Symbol], links: list[Link]) -> dict[Symbol, Chain]:
    """The shortest sure chain to each symbol, or failing that a short one."""
    onward: dict[Symbol, list[Link]] = {}
    for link in links:
        onward.setdefault(link.start, []).append(link)
    best = {symbol: Chain((symbol,)) for symbol in starts}
    for only_sure in (True, False):
        pending = deque(sorted(best.values(), key=lambda chain: len(chain.symbols)))
        while pending:
            chain = pending.popleft()
            for link in onward.get(chain.symbols[-1], ()):
                if link.end not in best and (link.is_sure or not only_sure):
                    best[link.end] = chain.longer(link)
                    pending.append(best[link.end])
    return best


def _changed(change: Change, definition: Describe) -> Changed:
    symbol = change.now or change.before
    assert symbol
    described, was = definition(symbol), definition(change.before) if change.before else None
    previous = was.symbol if was and change.kind == "renamed" else None
    return Changed(
        described.id,
        described.symbol,
        described.name,
        described.kind,
        described.file,
        described.line,
        described.column,
        change.kind,
        previous,
    )


def _affected(analysis: Analysis, chain: Chain, definition: Describe) -> Affected:
    link = chain.link
    assert link
    described = definition(link.end)
    line, column = describe.line_and_column(analysis.view, described.file, link.position)
    return Affected(
        symbol=described.symbol,
        kind=described.kind,
        definition=described.id,
        parent=definition(link.start).id,
        file=described.file,
        line=line,
        column=column,
        text=describe.place(analysis.view, described.file, line, column)["text"],
        via=link.via,
        certainty=chain.certainty,
        depth=len(chain.symbols) - 1,
        chain=[definition(symbol).symbol for symbol in chain.symbols],
        test=link.end.is_test(),
    )


def _tests(analysis: Analysis, chains: Iterable[Chain]) -> dict[Test, Chain]:
    """Nearest first. A test stays on the list when a farther entry covers its whole file."""
    tests: dict[Test, Chain] = {}
    listed: set[tuple[str, ...]] = set()
    for chain in sorted(chains, key=Chain.rank):
        for test in conventions_of(analysis, chain.symbols[-1].file).tests_in(chain.symbols[-1]):
            key = _key(test)
            if not any(key[:length] in listed for length in range(1, len(key) + 1)):
                listed.add(key)
                tests[test] = chain
    return tests


def _key(test: Test) -> tuple[str, ...]:
    return (test.symbol.file.path, *test.names)


def _is_under(test: Test, name: str) -> bool:
    return "::".join([*_key(test), ""]).startswith(f"{name}::")


def _selected(analysis: Analysis, test: Test, chain: Chain, definition: Describe) -> SelectedTest:
    described = definition(test.symbol)
    return SelectedTest(
        id=conventions_of(analysis, test.symbol.file).test_id(test, relative(described.file, "")),
        runner=test.runner,
        runners=list(test.runners or [test.runner]),
        names=list(test.names),
        symbol=described.symbol,
        file=described.file,
        line=described.line,
        column=described.column,
        certainty=chain.certainty,
        depth=len(chain.symbols) - 1,
        chain=[definition(symbol).symbol for symbol in chain.symbols],
    )


def _commands(analysis: Analysis, tests: Collection[Test]) -> list[TestCommand]:
    """A test is left out if its whole class or file is run."""
    keys = set(map(_key, tests))
    by_language: dict[TestConventions, list[Test]] = {}
    for test in tests:
        key = _key(test)
        if not any(key[:length] in keys for length in range(1, len(key))):
            by_language.setdefault(conventions_of(analysis, test.symbol.file), []).append(test)
    return [command for language, own in by_language.items() for command in language.commands(own)]


def _endpoints(analysis: Analysis, chains: Iterable[Chain]) -> list[EndpointItem]:
    """Nearest first. Those that only tests declare are left out."""
    reached = (chain.symbols[-1] for chain in sorted(chains, key=Chain.rank))
    ours = (symbol for symbol in reached if analysis.owns(symbol.file) and not symbol.is_test())
    items = (item for symbol in ours for item in endpoints.handled_by(analysis, symbol))
    return list({(item.id, item.path, *item.methods): item for item in items}.values())


def records(analysis: Analysis, paths: set[str]) -> list[ScopedRecord]:
    """The records in force whose file, folder or room holds one of the paths."""
    bearing = bearing_on(load(analysis.view), paths)
    return [
        ScopedRecord(
            each.id, each.kind, each.title, each.scope, each.scope_path, each.file, each.fetch_ref
        )
        for each in sorted(bearing, key=lambda each: (each.kind, each.scope, each.id))
        if each.scope != "palace"
    ]


def skipped(reasons: dict[str, str]) -> list[SkippedFile]:
    return [SkippedFile(*pair) for pair in sorted(reasons.items())]
