"""Fills type variables in, and keeps types from growing without end."""

from __future__ import annotations

from collections.abc import Iterator

from ragnav_lsp import limits
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    ClassOf,
    Function,
    Instance,
    SelfInstance,
    Signature,
    Substitution,
    Tuple,
    TypeVar,
    Value,
    Values,
    union,
)


def substitute(values: Values, substitution: Substitution) -> Values:
    if not substitution:
        return values
    if len(values) == 1:
        return _substitute_in(values[0], substitution)
    return union([filled for value in values for filled in _substitute_in(value, substitution)])


def _substitute_each(parts: tuple[Values, ...], substitution: Substitution) -> tuple[Values, ...]:
    return tuple([substitute(part, substitution) for part in parts])


def _substitute_in(value: Value, substitution: Substitution) -> Values:
    if isinstance(value, Instance):
        if value.arguments:
            return (Instance(value.cls, _substitute_each(value.arguments, substitution)),)
    elif isinstance(value, (TypeVar, SelfInstance)):
        return substitution.get(value, (value,))
    elif isinstance(value, ClassOf):
        return tuple(map(ClassOf, _substitute_in(value.instance, substitution)))
    elif isinstance(value, Tuple):
        return (Tuple(_substitute_each(value.items, substitution), value.semantics),)
    elif isinstance(value, Function):
        # Its signature is read only when it is called, so the substitution waits with it.
        earlier = {name: substitute(filled, substitution) for name, filled in value.substitution}
        pairs = tuple({**substitution, **earlier}.items())
        return (Function(value.file, value.indexes, value.is_bound, pairs),)
    elif isinstance(value, Signature):
        parameters = _substitute_each(value.parameters, substitution)
        return (Signature(parameters, substitute(value.result, substitution)),)
    return (value,)


def parts_of(value: Value) -> tuple[Values, ...]:
    """The values that `value` is made of."""
    if isinstance(value, Instance):
        return value.arguments
    if isinstance(value, ClassOf):
        return ((value.instance,),)
    if isinstance(value, Tuple):
        return value.items
    if isinstance(value, Signature):
        return (*value.parameters, value.result)
    if isinstance(value, Function):
        return tuple([filled for _, filled in value.substitution])
    return ()


def all_parts(values: Values) -> Iterator[Value]:
    """The values and their parts at every depth, in the order in which they are written."""
    pending = list(reversed(values))
    while pending:
        yield (value := pending.pop())
        for part in reversed(parts_of(value)):
            pending += reversed(part)


def type_variables(values: Values) -> list[TypeVar]:
    return [value for value in all_parts(values) if isinstance(value, TypeVar)]


def bounded(values: Values) -> Values:
    """`values`, or if they have grown too deep or too large, the same without their parts."""
    if not any(map(parts_of, values)):
        return values
    level, size = list(values), 0
    for _ in range(limits.TYPE_DEPTH):
        level = [inner for value in level for part in parts_of(value) for inner in part]
        if not level:
            return values
        if (size := size + len(level)) > limits.TYPE_SIZE:
            break
    return union(map(_without_parts, values))


def _without_parts(value: Value) -> Value:
    lost = (OVER_BUDGET,)
    if isinstance(value, Instance):
        return Instance(value.cls, (lost,) * len(value.arguments))
    if isinstance(value, Function):
        pairs = tuple((variable, lost) for variable, _ in value.substitution)
        return Function(value.file, value.indexes, value.is_bound, pairs)
    if isinstance(value, ClassOf):
        return ClassOf(_without_parts(value.instance))
    return OVER_BUDGET if parts_of(value) else value
