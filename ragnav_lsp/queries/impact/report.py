"""Picks the best chain to each affected symbol, and puts the findings in order."""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from ragnav_lsp.knowledge import load
from ragnav_lsp.knowledge.model import plain_path
from ragnav_lsp.paths import folder_of, is_test, reading_order
from ragnav_lsp.queries import describe
from ragnav_lsp.queries.impact import suites
from ragnav_lsp.queries.impact.changes import Change
from ragnav_lsp.queries.impact.reach import Link
from ragnav_lsp.resolve import Resolver
from ragnav_lsp.resolve.values import Symbol
from ragnav_lsp.results import (
    Affected,
    Certainty,
    Changed,
    Definition,
    ImpactResult,
    ScopedRecord,
    SelectedTest,
    SkippedFile,
)

Describe = Callable[[Symbol], Definition]


class Chain(NamedTuple):
    """From a changed symbol to an affected one, which `link` reaches."""

    symbols: tuple[Symbol, ...]
    link: Link | None = None
    is_sure: bool = True

    def longer(self, link: Link) -> Chain:
        return Chain((*self.symbols, link.end), link, self.is_sure and link.is_sure)

    def rank(self) -> tuple[int, bool, tuple[int, str], int]:
        place = reading_order(self.symbols[-1].unit.path)
        return len(self.symbols), not self.is_sure, place, self.link.position if self.link else 0

    @property
    def certainty(self) -> Certainty:
        return "resolved" if self.is_sure else "possible"


def result(
    now: Resolver,
    before: Resolver,
    changed: list[Change],
    links: list[Link],
    is_cut: bool,
    limit: int,
) -> ImpactResult:
    @functools.cache
    def definition(symbol: Symbol) -> Definition:
        return describe.definition(now if now.has(symbol.unit) else before, symbol)

    broken = [link for link in links if link.via == "deleted"]
    starts = [one.now for one in changed if one.now]
    chains = _chains(starts + [link.start for link in links if not now.has(link.start.unit)], links)
    rows = [Chain((link.start,)).longer(link) for link in broken]
    rest = (chain for chain in chains.values() if chain.link and chain.link.via != "deleted")
    rows += sorted(rest, key=Chain.rank)
    return ImpactResult(
        changed=sorted(
            (_changed(one, definition) for one in changed), key=lambda c: (c.file, c.line)
        ),
        affected=[_affected(now, chain, definition) for chain in rows[:limit]],
        tests=_tests(now, (c for s, c in chains.items() if now.has(s.unit)), definition),
        total=len(rows),
        truncated=is_cut or len(rows) > limit,
    )


def _chains(starts: list[Symbol], links: list[Link]) -> dict[Symbol, Chain]:
    """The shortest sure chain to each symbol, or failing that a short one."""
    onward: dict[Symbol, list[Link]] = {}
    for link in links:
        onward.setdefault(link.start, []).append(link)
    found = {symbol: Chain((symbol,)) for symbol in starts}
    for only_sure in (True, False):
        pending = deque(sorted(found.values(), key=lambda chain: len(chain.symbols)))
        while pending:
            chain = pending.popleft()
            for link in onward.get(chain.symbols[-1], ()):
                if link.end not in found and (link.is_sure or not only_sure):
                    found[link.end] = chain.longer(link)
                    pending.append(found[link.end])
    return found


def _changed(change: Change, definition: Describe) -> Changed:
    symbol = change.now or change.before
    assert symbol
    it, was = definition(symbol), definition(change.before) if change.before else None
    previous = was.symbol if was and change.kind == "renamed" else None
    return Changed(
        it.id, it.symbol, it.name, it.kind, it.file, it.line, it.column, change.kind, previous
    )


def _affected(r: Resolver, chain: Chain, definition: Describe) -> Affected:
    link = chain.link
    assert link
    it = definition(link.end)
    line, column = describe.line_and_column(r.view, it.file, link.position)
    return Affected(
        symbol=it.symbol,
        kind=it.kind,
        definition=it.id,
        parent=definition(link.start).id,
        file=it.file,
        line=line,
        column=column,
        text=describe.place(r.view, it.file, line, column)["text"],
        via=link.via,
        certainty=chain.certainty,
        depth=len(chain.symbols) - 1,
        chain=[definition(symbol).symbol for symbol in chain.symbols],
        test=is_test(it.file),
    )


def _tests(r: Resolver, chains: Iterable[Chain], definition: Describe) -> list[SelectedTest]:
    """Nearest first. A test stays on the list when a farther entry covers its whole file."""
    found: dict[tuple[str, ...], SelectedTest] = {}
    for chain in sorted(chains, key=Chain.rank):
        for test in suites.tests_in(r, chain.symbols[-1]):
            it = definition(test.symbol)
            key = (it.file, *test.names)
            if not any(key[:length] in found for length in range(1, len(key) + 1)):
                found[key] = SelectedTest(
                    id=_test_id(test, it.file),
                    runner=test.runner,
                    names=list(test.names),
                    symbol=it.symbol,
                    file=it.file,
                    line=it.line,
                    column=it.column,
                    certainty=chain.certainty,
                    depth=len(chain.symbols) - 1,
                    chain=[definition(symbol).symbol for symbol in chain.symbols],
                )
    return list(found.values())


def _test_id(test: suites.Test, file: str) -> str:
    file = f"./{file}" if file.startswith(("-", "@")) else file  # or it would be read as an option
    if test.runner == "go":
        return f"./{folder_of(file.removeprefix('./'))}".rstrip("/")
    return "::".join((file, *test.names)) if test.runner == "pytest" else file


def records(r: Resolver, paths: Collection[str]) -> list[ScopedRecord]:
    """The records in force whose file, folder or room holds one of the paths."""
    knowledge = load(r.view)
    rooms = {room.name for path in paths if (room := knowledge.room_of(path))}

    def covers(scope: str, place: str) -> bool:
        if scope == "room":
            return place in rooms
        return scope == "file" and any(f"{p}/".startswith(f"{plain_path(place)}/") for p in paths)

    return [
        ScopedRecord(
            one.id, one.kind, one.title, one.scope, one.scope_path, one.file, one.fetch_ref
        )
        for one in sorted(knowledge.records, key=lambda one: (one.kind, one.scope, one.id))
        if one.authoritative and one.current and covers(one.scope, one.scope_path)
    ]


def skipped(reasons: dict[str, str]) -> list[SkippedFile]:
    return [SkippedFile(*pair) for pair in sorted(reasons.items())]
