"""Symbols that belong together: overrides of one member, and one name declared in several files."""

from __future__ import annotations

from collections.abc import Iterator

from ragnav_lsp.facts.model import Kind, ScopeKind, Token, Use
from ragnav_lsp.resolve import classes, spelling, subtypes
from ragnav_lsp.resolve.resolver import Resolver
from ragnav_lsp.resolve.values import Symbol, Unit, symbol_of


def twins(r: Resolver, symbol: Symbol) -> list[Symbol]:
    """The symbol, and the same one in its stub or in a file for another platform."""
    unit = symbol.unit
    if unit.language.by_name:
        return spelling.twins(r, symbol)
    if symbol.scope == 0:
        rules = r.view.rules(unit.language)
        others = [r.unit(path) for path in rules.files(rules.module_of(unit.path))]
        if unit in others:
            package = unit.facts.file.package
            same = [Symbol(o, 0, symbol.name) for o in others if o.facts.file.package == package]
            return [
                symbol,
                *(s for s in same if s != symbol and s.indexes() and s.kind() == symbol.kind()),
            ]
    elif owner := classes.owner_of(r, symbol):
        found = [b.symbol for cls in twins(r, owner) for b in classes.declared(r, cls, symbol.name)]
        return list(dict.fromkeys([symbol, *found]))
    return [symbol]


def members_named(r: Resolver, name: str, family: str) -> Iterator[Symbol]:
    for path in r.view.files_with(Token.MEMBER, name, family):
        yield from _members_in(r.unit(path), name)


def _members_in(unit: Unit, name: str) -> list[Symbol]:
    scopes = [s for s in unit.facts.bindings(name) if unit.facts.scope(s).kind == ScopeKind.MEMBERS]
    return [Symbol(unit, scope, name) for scope in scopes]


def overridden(r: Resolver, member: Symbol) -> list[Symbol]:
    """The member, and those of its name in its class's supertypes."""
    owner = classes.owner_of(r, member)
    if owner and owner.unit.language.structural:
        return [member, *_interface_methods(r, owner, member)]
    return inherited(r, member)


def inherited(r: Resolver, member: Symbol) -> list[Symbol]:
    """The member, and those of its name in the classes that its class derives from."""
    owner = classes.owner_of(r, member)
    ancestors = classes.ancestry(r, owner).classes if owner else {}
    found = [b.symbol for cls in ancestors for b in classes.declared(r, cls, member.name)]
    return list(dict.fromkeys([member, *found]))


def _interface_methods(r: Resolver, owner: Symbol, member: Symbol) -> Iterator[Symbol]:
    for other in members_named(r, member.name, member.unit.language.family):
        interface = classes.owner_of(r, other)
        if interface and interface != owner and classes.is_subtype(r, owner, interface):
            yield other


def is_abstract(r: Resolver, symbol: Symbol) -> bool:
    """Whether it is an interface or one of an interface's members."""
    return (classes.owner_of(r, symbol) or symbol).kind() == Kind.INTERFACE


def overrides(r: Resolver, classes_above: tuple[Symbol, ...], name: str) -> list[Symbol]:
    """The members of that name in the strict subtypes of any of these classes."""
    found = []
    family = classes_above[0].unit.language.family if classes_above else ""
    for member in members_named(r, name, family) if family else ():
        if any(subtypes.may_run(r, member, cls) for cls in classes_above):
            found.append(member)
    return found


def sole_family(r: Resolver, unit: Unit, name: str) -> list[Symbol]:
    """The members of that name, the overridden ones first, if the name is distinctive.

    It is when they all override one member, and no built-in type has a member of that name.
    """
    if _members_in(r.prelude(unit.language), name):
        return []
    found: dict[Symbol, int] = {}
    shared: set[Symbol] | None = None
    for member in members_named(r, name, unit.language.family):
        above = overridden(r, member)
        kin = {twin for one in above for twin in twins(r, one)}
        shared = kin if shared is None else shared & kin
        if not shared:
            return []
        found[member] = len(above)
    return sorted(found, key=found.__getitem__)


def is_distinctive(r: Resolver, symbol: Symbol) -> bool:
    """Whether a mere match of its name is worth following."""
    if symbol.unit.language.by_name:
        return True
    if (key := (symbol.name, symbol.unit.language.family)) not in r.distinctive:
        r.distinctive[key] = bool(sole_family(r, symbol.unit, symbol.name))
    return r.distinctive[key]


def heir(unit: Unit, base: Use) -> Symbol | None:
    """The class whose list of bases holds the use."""
    around = [
        index
        for index, one in enumerate(unit.facts.definitions())
        if one.bases and one.start <= base.position < one.end
    ]
    return symbol_of(unit, around[-1]) if around else None
