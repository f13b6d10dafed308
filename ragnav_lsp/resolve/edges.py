"""One step of the call graph, worked out on demand."""

from __future__ import annotations

from typing import NamedTuple

from ragnav_lsp.facts.model import BARE, CLASSES, END_OF_FILE, FUNCTIONS, Flag, Kind, Role, Use
from ragnav_lsp.resolve import calls, family, search, uses
from ragnav_lsp.resolve.resolver import Resolver
from ragnav_lsp.resolve.search import DISPATCHED, GUESSED, RESOLVED, Hit
from ragnav_lsp.resolve.values import Binding, Instance, Symbol, Unit

_MOST_GUESSES = 3
"""Of the definitions that a call may mean by its spelling, so many of the likeliest are given."""


class Edge(NamedTuple):
    """From `start` to the caller or callee `end`, by the call site `hit`."""

    start: Symbol
    end: Symbol
    hit: Hit


def callers(r: Resolver, symbols: list[Symbol], level: int) -> list[Edge]:
    """What is not called, such as a variable or a module, has its users for callers."""
    edges = []
    for hit, symbol in search.uses_of_each(r, symbols, level):
        kind = symbol.kind()
        if kind in FUNCTIONS or kind == Kind.CLASS:
            wanted = uses.is_call(hit.use, symbol)
        else:
            wanted = kind == Kind.MODULE or hit.use.role not in (Role.IMPORT, Role.STRING)
        if wanted:
            edges.append(Edge(symbol, uses.container(r, hit.unit, hit.use.scope), hit))
    return edges


def callees(r: Resolver, symbols: list[Symbol], level: int) -> list[Edge]:
    """Calls of things outside the repository are left out. A class runs its constructor."""
    edges = []
    for symbol in symbols:
        bodies = family.twins(r, symbol)
        if symbol.kind() in CLASSES:
            found = (member.found for member in calls.constructors(r, Instance(symbol)))
            bodies += [
                b.symbol for b in found if isinstance(b, Binding) and not b.symbol.unit.is_prelude
            ]
        for body in bodies:
            for name, use in _own_uses(r, body):
                for end, sure in _called(r, body.unit, name, use, level):
                    edges.append(Edge(symbol, end, Hit(body.unit, name, use, sure)))
    return edges


def _own_uses(r: Resolver, symbol: Symbol) -> list[tuple[str, Use]]:
    defs, unit = symbol.definitions(), symbol.unit
    start, end = (defs[0].start, defs[-1].end) if defs else (0, END_OF_FILE)
    in_file: list[tuple[str, Use]] = r.once(_all_uses, (unit,), [], [])
    return [
        (name, use)
        for name, use in in_file
        if start <= use.position < end
        and (
            use.role == Role.CALL or (use.receiver != BARE and use.role in (Role.READ, Role.WRITE))
        )
        and uses.container(r, unit, use.scope) == symbol
    ]


def _all_uses(r: Resolver, unit: Unit) -> list[tuple[str, Use]]:
    return unit.facts.uses_between(0, END_OF_FILE)


def _called(r: Resolver, unit: Unit, name: str, use: Use, level: int) -> list[tuple[Symbol, int]]:
    r.view.check()
    meant = uses.meaning(r, unit, name, use)
    found: dict[Symbol, int] = {}
    for symbol in meant.symbols:
        if _runs(use, symbol) and not any(twin in found for twin in family.twins(r, symbol)):
            found[symbol] = RESOLVED
    if level >= DISPATCHED and (found or use.role == Role.CALL):
        for symbol in family.overrides(r, meant.receivers, name):
            if _runs(use, symbol) and symbol.kind() != Kind.CONSTRUCTOR:
                found.setdefault(symbol, DISPATCHED)
    sure = DISPATCHED if meant.likely else GUESSED
    if sure <= level and use.role == Role.CALL:
        for symbol in meant.spelt[:_MOST_GUESSES]:
            if _runs(use, symbol) and not any(twin in found for twin in family.twins(r, symbol)):
                found[symbol] = sure
    if level >= GUESSED and meant.unknown and use.role == Role.CALL:
        for symbol in family.sole_family(r, unit, name)[:1]:
            found.setdefault(symbol, GUESSED)
    return list(found.items())


def _runs(use: Use, symbol: Symbol) -> bool:
    """Whether the use calls something that a reader can go to: no local, and no bare import."""
    if not uses.is_call(use, symbol) or symbol.scope < 0:
        return False
    first = symbol.definitions()[0]
    if first.kind in (*CLASSES, Kind.TYPE) and symbol.unit.language.structural:
        return False  # a conversion
    if first.kind in FUNCTIONS or first.kind in CLASSES:
        return not first.flags & Flag.NAMELESS
    return first.kind != Kind.ALIAS and not symbol.is_local()
