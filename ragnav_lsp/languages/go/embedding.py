"""Finds a field or method among the types that a struct embeds, one depth at a time.

The shallowest wins. Two at one depth are ambiguous, and so is one that two paths lead to. Go then
promotes neither, so the member is unknown: a use of it is only possible, and it meets no interface.
"""

from __future__ import annotations

from typing import TypeAlias

from ragnav_lsp.facts.model import Kind
from ragnav_lsp.inference import classes, members
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.inference.values import UNKNOWN, Binding, Instance, Value

Path: TypeAlias = tuple[str, ...]
"""The names of the embedded types on the way to one. A type's variants by build tag share it."""


def select(resolver: Resolver, receiver: Value, cls: Symbol, name: str) -> Members:
    """What `name` means on `receiver`, which is a `cls`."""
    level: dict[Symbol, set[Path]] = {cls: {()}}
    shallower: set[Symbol] = set()
    while level:
        declared = {owner: _own_members(resolver, receiver, owner, name) for owner in level}
        if owners := [owner for owner in level if declared[owner]]:
            is_ambiguous = len({path for owner in owners for path in level[owner]}) > 1
            return (Member(UNKNOWN),) if is_ambiguous else declared[owners[0]]
        shallower.update(level)
        level = _next_level(resolver, level, shallower)
    return ()


def _next_level(
    resolver: Resolver, level: dict[Symbol, set[Path]], shallower: set[Symbol]
) -> dict[Symbol, set[Path]]:
    deeper: dict[Symbol, set[Path]] = {}
    for outer, paths in level.items():
        struct = _underlying(resolver, outer)
        for inner in _bases(resolver, struct) if struct.kind() == Kind.STRUCT else ():
            if inner not in shallower:
                # Two paths show an ambiguity as well as all of them would.
                deeper.setdefault(inner, set()).update((*p, inner.name) for p in sorted(paths)[:2])
    return deeper


def _own_members(resolver: Resolver, receiver: Value, cls: Symbol, name: str) -> Members:
    """`type A B` has the fields of B, but its methods only if B is an interface."""
    if own := members.first_declared(resolver, receiver, [cls], name):
        return own
    underlying = _underlying(resolver, cls)
    if underlying.kind() == Kind.INTERFACE:  # what it embeds adds no depth, and may overlap
        ancestors = list(classes.hierarchy(resolver, underlying).ancestors)
        return members.first_declared(resolver, receiver, ancestors, name)
    if underlying == cls:
        return ()
    return tuple(filter(_is_field, members.first_declared(resolver, receiver, [underlying], name)))


def _is_field(member: Member) -> bool:
    return isinstance(member.target, Binding) and member.target.symbol.kind() == Kind.FIELD


def _underlying(resolver: Resolver, cls: Symbol) -> Symbol:
    """The struct or interface at the end of a chain of `type A B`, if there is one."""
    seen = set()
    while cls.kind() == Kind.CLASS and cls not in seen and (bases := _bases(resolver, cls)):
        seen.add(cls)
        cls = bases[0]
    return cls


def _bases(resolver: Resolver, cls: Symbol) -> list[Symbol]:
    bases = classes.hierarchy(resolver, cls).bases
    return [base.cls for base in bases if isinstance(base, Instance)]
