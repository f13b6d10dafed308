"""The type hierarchy, and what implements a type or a member."""

from __future__ import annotations

from collections.abc import Iterable

from ragnav_lsp.facts.model import FUNCTIONS, Flag, Kind, Role, Token
from ragnav_lsp.resolve import classes, family, method_sets, search
from ragnav_lsp.resolve.resolver import Resolver
from ragnav_lsp.resolve.values import Instance, Symbol


def supertypes(r: Resolver, cls: Symbol) -> list[Symbol]:
    """The direct bases, or where methods decide, every interface that the type satisfies."""
    if not cls.unit.language.structural:
        return _named(_bases(r, cls))
    offered = method_sets.method_names(r, cls)
    declaring = _owners(r, sorted(offered), cls, Kind.INTERFACE)
    candidates = with_heirs(r, declaring, Kind.INTERFACE)
    return _named(c for c in candidates if c != cls and method_sets.satisfies(r, cls, c))


def subtypes(r: Resolver, cls: Symbol) -> list[Symbol]:
    """The direct subclasses, or where methods decide, every type that satisfies the interface."""
    if not cls.unit.language.structural:
        return _named(heirs(r, cls))
    wanted = method_sets.required(r, cls) if cls.kind() == Kind.INTERFACE else []
    if not wanted:
        return []
    family_name = cls.unit.language.family
    rarest = min(
        sorted({method.name for method in wanted}),
        key=lambda name: len(list(r.view.files_with(Token.MEMBER, name, family_name))),
    )
    candidates = with_heirs(r, _owners(r, [rarest], cls))
    return _named(c for c in candidates if c != cls and method_sets.satisfies(r, c, cls))


def descendants(r: Resolver, cls: Symbol) -> list[Symbol]:
    """The subtypes at every depth."""
    return subtypes(r, cls) if cls.unit.language.structural else with_heirs(r, [cls])[1:]


def implementations(r: Resolver, member: Symbol) -> list[Symbol]:
    """The members that stand in for this one in the subtypes of its class."""
    owner = classes.owner_of(r, member)
    if owner is None:
        return []
    if not owner.unit.language.structural:
        above = tuple(family.twins(r, owner))
        return family.overrides(r, above, member.name)
    found = (method_sets.method_of(r, cls, member.name) for cls in subtypes(r, owner))
    return [m for m in dict.fromkeys(found) if m and not family.is_abstract(r, m)]


def may_run(r: Resolver, member: Symbol, receiver: Symbol) -> bool:
    """Whether a use of the name on a value declared as `receiver` may reach `member` instead."""
    owner = classes.owner_of(r, member)
    if owner is None or owner == receiver:
        return False
    if not owner.unit.language.structural:
        return classes.is_subtype(r, owner, receiver)
    interface = method_sets.interface_behind(r, receiver, member.name)
    if interface is None or member.kind() not in FUNCTIONS:
        return False
    declared = method_sets.method_of(r, interface, member.name)
    if declared is None or not method_sets.same_signature(r, member, declared):
        return False
    # A type that lacks some of the methods may be embedded in one that has them all.
    return method_sets.satisfies(r, owner, interface) or any(
        method_sets.method_of(r, cls, member.name) == member
        and method_sets.satisfies(r, cls, interface)
        for cls in with_heirs(r, [owner])[1:]
    )


def heirs(r: Resolver, cls: Symbol) -> list[Symbol]:
    """The classes that list this one among their bases."""
    if cls not in r.heirs:
        same = set(family.twins(r, cls))
        as_base = search.uses_in_role(r, [cls], Role.INHERIT)
        found = (family.heir(hit.unit, hit.use) for hit, _ in as_base)
        r.heirs[cls] = [h for h in dict.fromkeys(found) if h and same.intersection(_bases(r, h))]
    return r.heirs[cls]


def with_heirs(r: Resolver, start: Iterable[Symbol], kind: int | None = None) -> list[Symbol]:
    """These classes, then those of the `kind` that inherit from them at any depth."""
    found = list(dict.fromkeys(start))
    seen = set(found)
    for cls in found:  # it grows
        for heir in heirs(r, cls):
            if heir not in seen and kind in (None, heir.kind()):
                seen.add(heir)
                found.append(heir)
    return found


def _bases(r: Resolver, cls: Symbol) -> list[Symbol]:
    return [base.cls for base in classes.ancestry(r, cls).bases if isinstance(base, Instance)]


def _owners(r: Resolver, names: list[str], near: Symbol, kind: int | None = None) -> list[Symbol]:
    """The types in the language of `near` that declare a member with one of the names."""
    declared = (
        m for name in names for m in family.members_named(r, name, near.unit.language.family)
    )
    owners = (classes.owner_of(r, member) for member in declared)
    return [owner for owner in owners if owner and kind in (None, owner.kind())]


def _named(found: Iterable[Symbol]) -> list[Symbol]:
    return [
        cls
        for cls in dict.fromkeys(found)
        if not cls.unit.is_prelude and not cls.definitions()[0].flags & Flag.NAMELESS
    ]
