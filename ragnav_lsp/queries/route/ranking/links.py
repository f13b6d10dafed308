"""Says how a stop connects to an earlier one."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from ragnav_lsp.facts.model import Role
from ragnav_lsp.queries import describe
from ragnav_lsp.resolve import Resolver, names, uses
from ragnav_lsp.resolve.values import Module, Symbol, Unit, Value

_MOST_USES = 6
_FORWARD = {Role.CALL: "called by", Role.INHERIT: "extended by"}
_BACKWARD = {Role.CALL: "calls", Role.INHERIT: "extends"}


class Stop(NamedTuple):
    """A file, with its best symbols first."""

    unit: Unit
    symbols: list[Symbol]


def link(r: Resolver, stop: Stop, earlier: list[Stop]) -> str:
    """A clause for the closest connection that resolves, or nothing."""
    for other in earlier:
        if found := _use(r, other.unit, stop.symbols[:1]):
            user, _, role = found
            return f"{_FORWARD.get(role, 'used by')} {user} in {other.unit.path}"
    for other in earlier:
        if found := _use(r, stop.unit, _with_holders(other.symbols)):
            _, used, role = found
            return f"{_BACKWARD.get(role, 'uses')} {used} in {other.unit.path}"
    for other in earlier:
        if _imports(r, other.unit, stop.unit):
            return f"imported by {other.unit.path}"
        if _imports(r, stop.unit, other.unit):
            return f"imports {other.unit.path}"
    return ""


def _with_holders(symbols: list[Symbol]) -> list[Symbol]:
    """The symbols, and the class of the best one."""
    if not symbols or not symbols[0].is_member():
        return symbols
    facts = symbols[0].unit.facts
    owner = facts.scope(symbols[0].scope).owner
    if owner < 0:
        return symbols
    return [
        *symbols,
        Symbol(symbols[0].unit, facts.definition(owner).scope, facts.definition(owner).name),
    ]


def _use(r: Resolver, unit: Unit, symbols: list[Symbol]) -> tuple[str, str, int] | None:
    """The user, the symbol used and the role of the first use of any of `symbols` in `unit`."""
    for symbol in symbols:
        if symbol.unit.language.family != unit.language.family:
            continue
        found = [use for use in unit.facts.uses(symbol.name) if use.role != Role.IMPORT]
        for use in sorted(found, key=lambda use: use.role not in _FORWARD)[:_MOST_USES]:
            if symbol in uses.meaning(r, unit, symbol.name, use).symbols:
                user = uses.container(r, unit, use.scope)
                name = describe.local_name(r, user) if user.scope >= 0 else "top-level code"
                return name, describe.local_name(r, symbol), use.role
    return None


def importers(r: Resolver, units: list[Unit]) -> list[int]:
    """For each file, how many of the others import it."""
    imported = Counter(module for unit in units for module in _imported(r, unit))
    return [imported[_module(r, unit)] for unit in units]


def _imports(r: Resolver, importer: Unit, unit: Unit) -> bool:
    return _module(r, unit) in _imported(r, importer)


def _imported(r: Resolver, unit: Unit) -> frozenset[Value]:
    return r.once(_list_imported, (unit,), frozenset(), frozenset())


def _list_imported(r: Resolver, unit: Unit) -> frozenset[Value]:
    return frozenset(names.module(r, unit, specifier) for specifier in unit.facts.specifiers())


def _module(r: Resolver, unit: Unit) -> Module:
    return Module(r.view.rules(unit.language).module_of(unit.path), unit.language)
