"""Which alternatives of a value are left after a test."""

from __future__ import annotations

from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.resolve import classes, evaluate, members
from ragnav_lsp.resolve.resolver import Resolver
from ragnav_lsp.resolve.values import (
    UNKNOWN,
    Function,
    Instance,
    Literal,
    OwnInstance,
    Signature,
    Site,
    Value,
    Values,
    Variable,
    merged,
)


def refined(r: Resolver, values: Values, types: Values, holds: bool) -> Values:
    """The alternatives that have one of `types`, or with `holds` false, those that do not."""
    types = tuple(one for one in types if one is not UNKNOWN and not isinstance(one, Variable))
    if not holds:
        return tuple(v for v in values if not any(_is_a(r, v, one) for one in types)) or values
    found: list[Value] = []
    for one in types:
        found += [value for value in values if _is_a(r, value, one)] or [one]
    if len(values) == 1 and not any(_is_a(r, one, values[0]) for one in found):
        found += [v for v in values if isinstance(v, Instance | OwnInstance | Variable)]  # both
    return merged(found) or values


def _is_a(r: Resolver, value: Value, other: Value) -> bool:
    if isinstance(other, Function | Signature):
        return isinstance(value, Function | Signature)
    if isinstance(value, Instance | OwnInstance) and isinstance(other, Instance | OwnInstance):
        return other.cls in classes.ancestry(r, value.cls).classes
    return value == other


def tagged(
    r: Resolver, site: Site, subject: Expr, name: str, tags: list[Expr], holds: bool
) -> Values:
    """The alternatives of `subject` whose member `name` may be one of `tags`, or may be another."""
    values = evaluate.value(r, site, subject)
    if len(values) < 2:
        return values
    if not tags:
        return tuple(one for one in values if members.find(r, one, name)) or values
    wanted = {one for tag in tags for one in evaluate.value(r, site, tag)}
    if not all(isinstance(one, Literal) for one in wanted):
        return values
    left = []
    for one in values:
        own = set(members.value_of(r, (one,), name))
        is_tag = own and all(isinstance(tag, Literal) for tag in own)
        if not is_tag or (own & wanted if holds else own - wanted):
            left.append(one)
    return tuple(left) or values
