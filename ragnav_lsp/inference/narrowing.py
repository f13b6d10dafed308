"""Narrowing: which alternatives of a value are left after a test such as `isinstance`."""

from __future__ import annotations

from bisect import bisect_right

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Flag, Guard
from ragnav_lsp.inference import classes, evaluate, members, names
from ragnav_lsp.inference.memo import cached, memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    UNKNOWN,
    Binding,
    Function,
    Instance,
    Literal,
    SelfInstance,
    Signature,
    TypeVar,
    Unknown,
    Value,
    Values,
    union,
)


def guarded(resolver: Resolver, site: Site, subject: str | expr.Attribute) -> Values:
    """The type that the latest test has shown `subject` to have, unless it was assigned since."""
    name = expr.last_name(subject)
    guards = _guards(resolver, site.file, name)
    for index in reversed(range(bisect_right(guards, site.position, key=lambda g: g.start))):
        guard = guards[index]
        if guard.reach <= site.position:
            break
        if site.position < guard.end and guard.subject == subject:
            if subject == name and _is_assigned_since(site, name, guard):
                return ()
            before = Site(site.file, site.scope, guard.start - 1)
            narrowed = _guard_type(resolver, before, name, index)
            return () if narrowed == (UNKNOWN,) else narrowed
    return ()


@cached
def _guards(resolver: Resolver, file: SourceFile, name: str) -> list[Guard]:
    return file.facts.guards(name)


def _is_assigned_since(site: Site, name: str, guard: Guard) -> bool:
    if (binding := names.in_scope(site, name)) is None:
        return False
    definitions = map(site.file.facts.definition, binding.indexes)
    return all(guard.start <= own.position and own.end <= site.position for own in definitions)


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def _guard_type(resolver: Resolver, site: Site, name: str, index: int) -> Values:
    return evaluate.as_type(resolver, site, _guards(resolver, site.file, name)[index].type)


def by_type(resolver: Resolver, site: Site, test: expr.Narrowed) -> Values:
    values = evaluate.as_value(resolver, site, test.value)
    tested = evaluate.as_type(resolver, site, test.type)
    types = [type for type in tested if not isinstance(type, (Unknown, TypeVar))]
    if not test.holds:
        others = (v for v in values if not any(_is_a(resolver, v, type) for type in types))
        return tuple(others) or values
    left: list[Value] = []
    for type in types:
        left += [value for value in values if _is_a(resolver, value, type)] or [type]
    if len(values) == 1 and not any(_is_a(resolver, each, values[0]) for each in left):
        # Neither type derives from the other, so the value has both.
        left += [value for value in values if isinstance(value, (Instance, SelfInstance, TypeVar))]
    return union(left) or values


def _is_a(resolver: Resolver, value: Value, type: Value) -> bool:
    if isinstance(type, (Function, Signature)):
        return isinstance(value, (Function, Signature))
    if isinstance(value, Literal) and value.widened == type:
        return True
    if isinstance(value, (Instance, SelfInstance)) and isinstance(type, (Instance, SelfInstance)):
        return type.cls in classes.hierarchy(resolver, value.cls).ancestors
    return value == type


def by_tag(resolver: Resolver, site: Site, test: expr.Discriminated) -> Values:
    values = evaluate.as_value(resolver, site, test.value)
    if len(values) < 2:
        return values
    if not test.tags and not test.holds:
        return tuple(v for v in values if not _always_has(resolver, v, test.member)) or values
    if not test.tags:
        return tuple(each for each in values if members.find(resolver, each, test.member)) or values
    wanted = {value for tag in test.tags for value in evaluate.as_value(resolver, site, tag)}
    if not all(isinstance(tag, Literal) for tag in wanted):
        return values
    left = []
    for value in values:
        tags = _tags(resolver, value, test.member)
        if not tags or (tags & wanted if test.holds else tags - wanted):
            left.append(value)
    return tuple(left) or values


def _always_has(resolver: Resolver, value: Value, name: str) -> bool:
    targets = (member.target for member in members.find(resolver, value, name))
    symbols = (target.symbol for target in targets if isinstance(target, Binding))
    return any(not symbol.has_flag(Flag.OPTIONAL | Flag.ON_INSTANCE) for symbol in symbols)


@memoized(on_cycle=frozenset(), on_limit=frozenset())
def _tags(resolver: Resolver, value: Value, member: str) -> frozenset[Value]:
    """The constants that the member may be, or none if it may be anything else."""
    tags = members.read_named(resolver, value, member)
    return frozenset(tags if all(isinstance(tag, Literal) for tag in tags) else ())
