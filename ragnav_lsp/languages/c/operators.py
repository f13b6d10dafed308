"""What `->`, `*`, `[]`, a loop or a place in an initialiser list gives, overloaded or not."""

from __future__ import annotations

from ragnav_lsp.facts.model import Flag, Kind
from ragnav_lsp.inference import calls, classes, members
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.values import (
    UNKNOWN,
    External,
    Function,
    Instance,
    Literal,
    SelfInstance,
    Signature,
    Value,
    Values,
    as_unknown,
    union,
)
from ragnav_lsp.languages.c import forms


def pointee(value: Value) -> Values | None:
    """None unless the value is a pointer or an array."""
    if isinstance(value, Instance) and value.cls.name == forms.POINTER and value.cls.file.is_stub:
        return value.arguments[0] if value.arguments else (UNKNOWN,)
    return None


def as_sum(first: Value) -> Value:
    """The other terms may widen a whole number, as in `letter - 'a'` or `count + 0.5`."""
    whole = first.widened if isinstance(first, Literal) else first
    if isinstance(whole, Instance) and whole.cls.file.is_stub:
        return (
            UNKNOWN if whole.cls.name in (forms.INTEGER, forms.CHARACTER, forms.BOOLEAN) else first
        )
    return UNKNOWN if isinstance(whole, Instance) and whole.cls.kind() == Kind.ENUM else first


def apply(resolver: Resolver, operands: Values, operator: str) -> Values:
    return union(value for each in operands for value in _apply(resolver, each, operator))


def _apply(resolver: Resolver, operand: Value, operator: str) -> Values:
    if (inner := pointee(operand)) is not None:
        return inner
    if isinstance(operand, (Function, Signature)):
        return (operand,)
    if isinstance(operand, SelfInstance) and operator in (forms.ARROW, forms.DEREFERENCE):
        return (operand,)  # `this`
    if isinstance(operand, External) and operator == forms.ARROW:
        return (UNKNOWN,)  # it may be a library's smart pointer
    if not isinstance(operand, (Instance, SelfInstance)):
        return (as_unknown(operand),)
    results = _call(resolver, operand, operator)
    if operator == forms.ARROW:
        return union(value for each in results for value in pointee(each) or (as_unknown(each),))
    return apply(resolver, results, forms.DEREFERENCE) if operator == forms.ITERATE else results


def _call(resolver: Resolver, receiver: Value, method: str) -> Values:
    return calls.results(resolver, members.read_named(resolver, receiver, method))


def nth(resolver: Resolver, whole: Value, number: int) -> Values:
    """An element of an array, or the field of a struct that is declared in that place."""
    if (inner := pointee(whole)) is not None:
        return inner
    if isinstance(whole, Instance):
        own = classes.own_members(resolver, whole.cls)
        fields = [each for each in own if each.kind() == Kind.FIELD]
        fields = [each for each in fields if not each.has_flag(Flag.STATIC)]
        if number < len(fields):
            return members.read_named(resolver, whole, fields[number].name)
    return (as_unknown(whole),)
