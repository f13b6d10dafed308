"""Matches the type that a parameter declares against the argument that it is given."""

from __future__ import annotations

from collections.abc import Set

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Kind
from ragnav_lsp.resolve import calls, classes, members
from ragnav_lsp.resolve.resolver import Resolver
from ragnav_lsp.resolve.values import (
    UNKNOWN,
    ClassOf,
    Function,
    Instance,
    Literal,
    OwnInstance,
    Signature,
    Tuple,
    Value,
    Values,
    merged,
)

_MOST_DEPTH = 4


def unify(
    r: Resolver,
    declared: Values,
    given: Values,
    wanted: Set[Value],
    found: dict[Value, Values],
    depth: int = 0,
) -> None:
    """Adds to `found` what `given` shows about the `wanted` variables in `declared`."""
    if depth > _MOST_DEPTH:
        return
    unmatched = []
    for argument in given:
        pairs = [pair for shape in declared for pair in _pairs(r, shape, argument)]
        for inner, values in pairs:
            unify(r, inner, values, wanted, found, depth + 1)
        if not pairs:
            unmatched.append(argument)
    for variable in declared:
        if variable in wanted and (unmatched or not given):
            both = merged([*found.get(variable, ()), *unmatched])
            found[variable] = tuple(v for v in both if v is not UNKNOWN) or both


def _pairs(r: Resolver, shape: Value, argument: Value) -> list[tuple[Values, Values]]:
    """The parts of `shape`, each with the part of `argument` that stands in its place."""
    if isinstance(shape, ClassOf) and isinstance(argument, ClassOf):
        return [((shape.instance,), (argument.instance,))]
    if isinstance(shape, Tuple) and isinstance(argument, Tuple):
        return list(zip(shape.items, argument.items, strict=False))
    nominal = isinstance(shape, Instance) and isinstance(argument, Instance)
    if not nominal and _is_callable(r, shape):
        called = _is_callable(r, argument) or isinstance(argument, ClassOf)
        return [(calls.results(r, (shape,)), calls.results(r, (argument,)))] if called else []
    if not isinstance(shape, Instance) or not shape.arguments:
        return []
    if isinstance(argument, Tuple):
        argument = classes.tuple_instance(r, argument)
    elif isinstance(argument, OwnInstance):
        argument = classes.own_instance(r, argument.cls)
    if not isinstance(argument, Instance):
        return []
    if (known := classes.seen_as(r, argument, shape.cls)) is not None:
        return list(zip(shape.arguments, known.values(), strict=False))
    if shape.cls.unit.is_prelude and members.find(r, shape, expr.ELEMENT):
        wanted, given = (members.operate(r, (one,), expr.ELEMENT) for one in (shape, argument))
        return [(wanted, given)]
    return []


def _is_callable(r: Resolver, value: Value) -> bool:
    return isinstance(value, Function | Signature) or bool(members.callables(r, value))


def accepts(r: Resolver, declared: Values, given: Values) -> bool:
    """False only when the argument plainly cannot have the declared type."""
    if not declared:
        return not given or UNKNOWN in given
    return not given or any(_may_be(r, one, shape) for one in given for shape in declared)


def _may_be(r: Resolver, argument: Value, shape: Value) -> bool:
    if isinstance(argument, Literal):
        if isinstance(shape, Instance):
            return shape.cls.unit.is_prelude and not shape.arguments
        return argument == shape or not isinstance(shape, Literal | Function | Signature | Tuple)
    if isinstance(shape, Literal):
        ours = isinstance(argument, Instance) and not argument.cls.unit.is_prelude
        return not ours and not isinstance(argument, Function)
    if isinstance(argument, Function):
        return not isinstance(shape, Instance | Tuple) or _is_callable(r, shape)
    if not isinstance(argument, Instance | OwnInstance):
        return True
    if isinstance(shape, Function | Signature):
        return _is_callable(r, argument)
    if not isinstance(shape, Instance) or shape.cls in classes.ancestry(r, argument.cls).classes:
        return True
    # A class of ours or a built-in type must be inherited from. Any other may fit by its shape.
    if shape.cls.unit.is_prelude or argument.cls.unit.is_prelude:
        return not argument.cls.unit.is_prelude and bool(shape.arguments)
    return shape.cls.kind() != Kind.CLASS or classes.ancestry(r, shape.cls).foreign
