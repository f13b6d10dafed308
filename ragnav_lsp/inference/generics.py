"""Matches the type that a parameter declares against the argument that it is given."""

from __future__ import annotations

from collections.abc import Set
from typing import NamedTuple

from ragnav_lsp import limits
from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Kind
from ragnav_lsp.inference import calls, classes, members
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.substitution import all_parts, type_variables
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    UNKNOWN,
    ClassOf,
    Function,
    Instance,
    Literal,
    SelfInstance,
    Signature,
    Tuple,
    Value,
    Values,
    has_unknown,
    union,
)


class _Pair(NamedTuple):
    """A part of a declared type, and the part of the argument that stands in its place."""

    declared: Values
    given: Values


def may_mention(declared: Values, variables: Set[Value]) -> bool:
    """A function's signature is read only when it is called, so it may mention any."""
    return any(part in variables or isinstance(part, Function) for part in all_parts(declared))


def unify(
    resolver: Resolver,
    declared: Values,
    given: Values,
    wanted: Set[Value],
    inferred: dict[Value, Values],
) -> None:
    """Adds to `inferred` what `given` shows about the `wanted` type variables in `declared`."""
    level = [_Pair(declared, given)]
    seen = set(level)
    for _ in range(limits.TYPE_DEPTH):
        inner = [part for pair in level for part in _unify_top(resolver, pair, wanted, inferred)]
        level = [
            p for p in dict.fromkeys(inner) if p not in seen and may_mention(p.declared, wanted)
        ]
        if not level:
            return
        seen.update(level)
    for variable in wanted:
        inferred.setdefault(variable, (OVER_BUDGET,))


def _unify_top(
    resolver: Resolver, pair: _Pair, wanted: Set[Value], inferred: dict[Value, Values]
) -> list[_Pair]:
    """A bare type variable takes the arguments that match no other alternative."""
    inner, unmatched = [], []
    for argument in pair.given:
        parts = [part for shape in pair.declared for part in _parts(resolver, shape, argument)]
        inner += parts
        if not parts:
            unmatched.append(argument)
    for variable in pair.declared:
        if variable in wanted and (unmatched or not pair.given):
            both = union([*inferred.get(variable, ()), *unmatched])
            inferred[variable] = tuple(value for value in both if value != UNKNOWN) or both
    return inner


def _parts(resolver: Resolver, shape: Value, argument: Value) -> list[_Pair]:
    if argument == OVER_BUDGET:
        inside = [variable for variable in type_variables((shape,)) if variable != shape]
        return [_Pair((variable,), (argument,)) for variable in inside]
    if isinstance(shape, ClassOf) and isinstance(argument, ClassOf):
        return [_Pair((shape.instance,), (argument.instance,))]
    if isinstance(shape, Tuple) and isinstance(argument, Tuple):
        return list(map(_Pair, shape.items, argument.items))
    is_nominal = isinstance(shape, Instance) and isinstance(argument, Instance)
    if not is_nominal and _is_callable(resolver, shape):
        if not _is_callable(resolver, argument) and not isinstance(argument, ClassOf):
            return []
        return [_Pair(calls.results(resolver, (shape,)), calls.results(resolver, (argument,)))]
    if not isinstance(shape, Instance) or not shape.arguments:
        return []
    if not isinstance(argument, (Instance, SelfInstance, Tuple, ClassOf)):
        return []
    if (given := classes.arguments_as(resolver, argument, shape.cls)) is not None:
        return list(map(_Pair, shape.arguments, given.values()))
    if shape.cls.file.is_stub and members.find(resolver, shape, expr.ELEMENT):
        elements = (members.operate(resolver, (each,), expr.ELEMENT) for each in (shape, argument))
        return [_Pair(*elements)]
    return []


def _is_callable(resolver: Resolver, value: Value) -> bool:
    return isinstance(value, (Function, Signature)) or bool(members.call_targets(resolver, value))


def accepts(resolver: Resolver, declared: Values, given: Values) -> bool:
    """False only when the argument plainly cannot have the declared type."""
    if not declared:
        return not given or has_unknown(given)
    return not given or any(_may_be(resolver, each, shape) for each in given for shape in declared)


def _may_be(resolver: Resolver, argument: Value, shape: Value) -> bool:
    if isinstance(argument, Literal):
        if isinstance(shape, Instance):
            if argument.widened and shape.cls.file.is_stub and not shape.arguments:
                return _may_be(resolver, argument.widened, shape)
            return shape.cls.file.is_stub and (not shape.arguments or shape == argument.widened)
        return argument == shape or not isinstance(shape, (Literal, Function, Signature, Tuple))
    if isinstance(shape, Literal):
        is_ours = isinstance(argument, Instance) and not argument.cls.file.is_stub
        return not is_ours and not isinstance(argument, Function)
    if isinstance(argument, Function):
        return not isinstance(shape, (Instance, Tuple)) or _is_callable(resolver, shape)
    if not isinstance(argument, (Instance, SelfInstance)):
        return True
    if isinstance(shape, (Function, Signature)):
        return _is_callable(resolver, argument)
    if not isinstance(shape, Instance):
        return True
    if shape.cls in classes.hierarchy(resolver, argument.cls).ancestors:
        return True
    # A class of ours or a built-in type must be inherited from. Any other may fit by its shape.
    if shape.cls.file.is_stub or argument.cls.file.is_stub:
        return not argument.cls.file.is_stub and bool(shape.arguments)
    return (
        shape.cls.kind() != Kind.CLASS or classes.hierarchy(resolver, shape.cls).leaves_repository
    )
