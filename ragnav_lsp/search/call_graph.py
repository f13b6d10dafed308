"""One step of the call graph, worked out on demand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ragnav_lsp.facts.encoded import NamedUse
from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, VARIABLES, Flag, Kind, Role, Use
from ragnav_lsp.inference import evaluate
from ragnav_lsp.inference.meaning import meaning_of, symbols_of
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.symbols import (
    Site,
    SourceFile,
    Symbol,
    enclosing_symbol,
    site_of,
    symbol_of,
)
from ragnav_lsp.inference.values import Function
from ragnav_lsp.search import links, overrides
from ragnav_lsp.search.aliased_calls import calls_through_variables
from ragnav_lsp.search.analysis import Analysis
from ragnav_lsp.search.references import (
    DISPATCHED,
    GUESSED,
    RESOLVED,
    Reference,
    as_use_of,
    references,
)

_MAX_NAME_MATCHES = 3
"""Of the definitions that a call may mean by its spelling, so many of the likeliest are given."""


class Edge(NamedTuple):
    """From `start` to its caller or callee `end`, by the call `site`."""

    start: Symbol
    end: Symbol
    site: Reference


def callers(analysis: Analysis, symbols: Sequence[Symbol], level: int) -> list[Edge]:
    """What is not called, such as a variable or a module, has its users for callers."""
    edges, uses = [], references(analysis, symbols, level)
    for reference in uses:
        symbol, use = reference.symbol, reference.use
        if (kind := symbol.kind()) in FUNCTIONS or kind == Kind.CLASS:
            is_wanted = is_call(use, symbol) or reference.is_registration
        else:
            is_wanted = kind == Kind.MODULE or use.role not in (Role.IMPORT, Role.STRING)
        if is_wanted:
            edges.append(Edge(symbol, enclosing_symbol(reference.file, use.scope), reference))
    for call in calls_through_variables(analysis, uses, level):
        edges.append(Edge(call.symbol, enclosing_symbol(call.file, call.use.scope), call))
    return edges


def _functions_held(analysis: Analysis, symbols: Sequence[Symbol]) -> Iterator[Symbol]:
    """The functions that any of these symbols which is a variable or a field may hold."""
    for symbol in symbols:
        if symbol.kind() in VARIABLES:
            for index in symbol.indexes():
                assignment = symbol.file.facts.definition(index)
                site = site_of(symbol.file, assignment)
                for value in evaluate.as_value(analysis, site, assignment.value):
                    if isinstance(value, Function) and not value.file.is_stub:
                        yield symbol_of(value.file, value.indexes[0])


def callees(analysis: Analysis, symbols: Sequence[Symbol], level: int) -> list[Edge]:
    """Calls of things outside the repository are left out. A class runs its constructor."""
    edges = []
    for symbol in symbols:
        semantics = symbol.file.semantics
        bodies = semantics.redeclarations(symbol)
        if symbol.kind() in CLASSES:
            bodies = [
                *bodies,
                *symbols_of(analysis, (m.target for m in semantics.constructors(symbol))),
            ]
        for body in bodies:
            for name, use in _possible_calls(analysis, body.file).get(body, ()):
                for site in _called(analysis, body.file, name, use, level):
                    edges.append(Edge(symbol, site.symbol, site))
            edges += (Edge(symbol, site.symbol, site) for site in _linked(analysis, body, level))
    return edges


def is_call(use: Use, symbol: Symbol) -> bool:
    """Whether the use runs the symbol's code, as reading a property does."""
    if use.role in (Role.CALL, Role.LINK):
        return True
    return _is_member_access(use) and symbol.kind() == Kind.PROPERTY


def _is_member_access(use: Use) -> bool:
    return use.role in (Role.READ, Role.WRITE) and not use.is_bare


@cached
def _possible_calls(analysis: Analysis, file: SourceFile) -> dict[Symbol, list[NamedUse]]:
    """The uses that may run code, by the symbol whose code they stand in."""
    enclosing: dict[int, Symbol] = {}
    table: dict[Symbol, list[NamedUse]] = {}
    for named in file.facts.all_uses():
        if named.use.role == Role.CALL or _is_member_access(named.use):
            if (scope := named.use.scope) not in enclosing:
                enclosing[scope] = enclosing_symbol(file, scope)
            table.setdefault(enclosing[scope], []).append(named)
    return table


def _linked(analysis: Analysis, body: Symbol, level: int) -> Iterator[Reference]:
    """Where the links in a symbol's code lead."""
    for link in body.file.facts.all_links():
        if enclosing_symbol(body.file, link.scope) == body:
            targets = links.link_targets(analysis, body.file, link)
            possible = targets.name_matches if level >= DISPATCHED else ()
            for own_level, symbols in ((RESOLVED, targets.symbols), (DISPATCHED, possible)):
                for symbol in symbols:
                    yield Reference(symbol, body.file, link.text, link.as_use(), own_level)


def _called(
    analysis: Analysis, file: SourceFile, name: str, use: Use, level: int
) -> Iterator[Reference]:
    analysis.view.check()
    meaning, semantics = meaning_of(analysis, file, name, use), file.semantics.host
    if meaning.symbols:
        use = as_use_of(meaning.symbols[0], file, use)
    candidates = [(symbol, RESOLVED) for symbol in meaning.symbols]
    if level >= DISPATCHED and (use.role == Role.CALL or any(_runs(use, s) for s, _ in candidates)):
        below = overrides.overriding(analysis, meaning.receivers, name, semantics)
        site = Site(file, use.scope, use.position)
        fitting = (each for each in below if overrides.fits_use(site, use, meaning, each))
        candidates += [(each, DISPATCHED) for each in fitting if each.kind() != Kind.CONSTRUCTOR]
    if use.role == Role.CALL:
        candidates += [(each, DISPATCHED) for each in _functions_held(analysis, meaning.symbols)]
        by_name = DISPATCHED if meaning.is_likely else GUESSED
        candidates += [(each, by_name) for each in meaning.name_matches[:_MAX_NAME_MATCHES]]
        if meaning.unknown and level >= GUESSED:
            guesses = overrides.sole_override_set(analysis, name, semantics)
            candidates += [(each, GUESSED) for each in guesses[:1]]
    given: set[Symbol] = set()
    for symbol, own_level in candidates:
        if own_level <= level and symbol not in given and _runs(use, symbol):
            given.update(symbol.file.semantics.redeclarations(symbol))
            yield Reference(symbol, file, name, use, own_level)


def _runs(use: Use, symbol: Symbol) -> bool:
    """Whether the use calls something that a reader can go to: no local, and no bare import."""
    if symbol.is_module() or not is_call(use, symbol):
        return False
    first = symbol.first()
    if first.kind in (*CLASSES, Kind.TYPE) and symbol.file.semantics.is_conversion(symbol):
        return False
    if first.kind in FUNCTIONS or first.kind in CLASSES:
        return not first.flags & Flag.ANONYMOUS
    return first.kind != Kind.ALIAS and not symbol.is_local()
