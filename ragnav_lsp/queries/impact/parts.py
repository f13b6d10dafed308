"""The parts of a file that impact tells apart: its module, and what no function holds."""

from __future__ import annotations

from bisect import bisect_right

from ragnav_lsp.facts.builder import is_listed
from ragnav_lsp.facts.model import Def, Flag, ScopeKind
from ragnav_lsp.resolve import Resolver, uses
from ragnav_lsp.resolve.values import Symbol, Unit


def parts_of(r: Resolver, unit: Unit) -> list[Def]:
    """In the order of the text, an outer one first. A test is a part wherever it stands."""
    return r.once(_parts_of, (unit,), [], [])


def _parts_of(r: Resolver, unit: Unit) -> list[Def]:
    facts = unit.facts
    found = [
        one
        for one in facts.definitions()
        if is_listed(one, facts.scope, facts.definition) and not one.flags & Flag.ON_INSTANCE
        if one.flags & Flag.TITLED or not in_function(unit, one.scope)
    ]
    return sorted(found, key=lambda one: (one.start, -one.end))


def in_function(unit: Unit, scope: int) -> bool:
    """Whether code in the scope waits for a call, instead of running on import."""
    while scope > 0 and unit.facts.scope(scope).kind != ScopeKind.FUNCTION:
        scope = unit.facts.scope(scope).parent
    return scope > 0


def holders(r: Resolver, unit: Unit, position: int) -> list[Symbol]:
    """The innermost part at a position: several for `a = b = f()`, and else the module."""
    parts = parts_of(r, unit)
    found: list[Def] = []
    for index in range(bisect_right(parts, position, key=lambda one: one.start) - 1, -1, -1):
        one = parts[index]
        if found and one.start != found[0].start:
            break
        if position < one.end and (not found or one.end == found[0].end):
            found.append(one)
    return [Symbol(unit, one.scope, one.name) for one in found] or [uses.module_symbol(r, unit)]
