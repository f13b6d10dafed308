"""Finds a member on a receiver, and applies the operators that classes define."""

from __future__ import annotations

from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Flag, Kind
from ragnav_lsp.resolve import calls, classes, evaluate, names
from ragnav_lsp.resolve.resolver import Resolver
from ragnav_lsp.resolve.values import (
    NOT_KNOWN,
    UNKNOWN,
    Binding,
    ClassOf,
    Function,
    Instance,
    Module,
    Outside,
    OwnInstance,
    Signature,
    Super,
    Symbol,
    Tuple,
    Value,
    Values,
    Variable,
    merged,
    substituted,
)


class Member(NamedTuple):
    """`found` is what the name leads to. In a class, `owner` declares it and `receiver` has it."""

    found: Value
    owner: Symbol | None = None
    receiver: Value = UNKNOWN
    through_class: bool = False
    exact: bool = False
    """No subclass's member can stand in for it."""


_UNKNOWN = (Member(UNKNOWN),)


def find(r: Resolver, receiver: Value, name: str) -> tuple[Member, ...]:
    """With nothing found, the receiver is known and has no such member that we can see."""
    if receiver is UNKNOWN:
        return _UNKNOWN
    return r.once(_find, (receiver, name), _UNKNOWN, ())


def _find(r: Resolver, receiver: Value, name: str) -> tuple[Member, ...]:
    if isinstance(receiver, Instance | OwnInstance):
        return _in_classes(r, list(classes.ancestry(r, receiver.cls).classes), receiver, name)
    if isinstance(receiver, Module):
        return tuple(map(Member, names.exported(r, receiver, name)))
    if isinstance(receiver, Outside):
        return (Member(Outside(name, receiver.made, receiver.closed)),)
    if isinstance(receiver, ClassOf):
        inner = find(r, receiver.instance, name)
        exact = isinstance(receiver.instance, Instance)
        return tuple(member._replace(through_class=True, exact=exact) for member in inner)
    if isinstance(receiver, Super):
        above = list(classes.ancestry(r, receiver.cls).classes)[1:]
        inner = _in_classes(r, above, OwnInstance(receiver.cls), name)
        return tuple(member._replace(exact=True) for member in inner)
    if isinstance(receiver, Tuple):
        return find(r, classes.tuple_instance(r, receiver), name)
    if isinstance(receiver, Variable):
        return tuple(m for bound in evaluate.bound_of(r, receiver) for m in find(r, bound, name))
    return (Member(Outside(name, made=True)),)  # a property of a function or a constant


def _in_classes(
    r: Resolver, ancestors: list[Symbol], receiver: Value, name: str
) -> tuple[Member, ...]:
    """The first declaration. Assigning to a field of the receiver also writes an inherited one."""
    found: list[Member] = []
    for owner in ancestors:
        for binding in classes.declared(r, owner, name):
            found += [Member(one, owner, receiver) for one in names.followed(r, binding)]
            facts = binding.symbol.unit.facts
            if not all(facts.definition(i).flags & Flag.ON_INSTANCE for i in binding.indexes):
                ancestors = []
        if not ancestors:
            break
    return tuple(found)


def value_of(r: Resolver, receivers: Values, name: str, as_type: bool = False) -> Values:
    """The value of `name` on any of `receivers`."""
    if len(receivers) == 1:
        return (
            r.once(_value_of, (receivers[0], name, as_type), NOT_KNOWN, ())
            if receivers[0] is not UNKNOWN
            else NOT_KNOWN
        )
    # Code that reads a member has ruled out the alternatives that lack it.
    having = [receiver for receiver in receivers if find(r, receiver, name)] or receivers
    return merged(v for receiver in having for v in value_of(r, (receiver,), name, as_type))


def _value_of(r: Resolver, receiver: Value, name: str, as_type: bool) -> Values:
    found = find(r, receiver, name) or find(r, receiver, expr.UNDECLARED)
    if len(found) > 1 and found[-1].owner:  # a declared type holds for assignments in subclasses
        found = tuple(m for m in found if _has_type(m.found))[:1] or found
    return merged(v for member in found for v in read(r, member, as_type)) if found else NOT_KNOWN


def _has_type(found: Value) -> bool:
    return isinstance(found, Binding) and any(d.type for d in found.symbol.definitions())


def read(r: Resolver, member: Member, as_type: bool = False) -> Values:
    """A member's value, in the receiver's terms."""
    found, owner, receiver = member.found, member.owner, member.receiver
    if isinstance(found, Outside) and found.made and not found.closed:
        return NOT_KNOWN  # an outside object may well hold one of ours
    values = evaluate.value_of_name(r, found, as_type)
    if owner is None or not isinstance(found, Binding):
        return values
    instance = receiver if isinstance(receiver, Instance) else None
    if isinstance(receiver, OwnInstance):
        instance = classes.own_instance(r, receiver.cls)
    known = dict(classes.seen_as(r, instance, owner) or {}) if instance else {}
    known[OwnInstance(owner)] = (receiver,)
    first = found.symbol.unit.facts.definition(found.indexes[0])
    if first.kind == Kind.PROPERTY:
        values = calls.results(r, values)
    elif not first.flags & Flag.ON_INSTANCE:
        values = merged(one for v in values for one in _from_class(r, v, member.through_class))
    return substituted(values, known)


def _from_class(r: Resolver, value: Value, through_class: bool) -> Values:
    """A method gets its receiver, and a descriptor has its say."""
    if isinstance(value, Function) and not value.bound:
        flags = value.unit.facts.definition(value.indexes[0]).flags
        if flags & Flag.CLASS_RECEIVER or (flags & Flag.RECEIVER and not through_class):
            return (Function(value.unit, value.indexes, True, value.known),)
    elif isinstance(value, Instance) and (got := _by_method(r, value, expr.STORED)) is not None:
        return merged([*got, value]) if through_class else tuple(v for v in got if v != value)
    return (value,)


def operate(r: Resolver, operands: Values, operator: str) -> Values:
    """The element, indexed item or awaited result of any of `operands`."""
    return merged(v for one in operands for v in r.once(_operate, (one, operator), NOT_KNOWN, ()))


def _operate(r: Resolver, operand: Value, operator: str) -> Values:
    if isinstance(operand, Tuple):
        operand = classes.tuple_instance(r, operand)
    if isinstance(operand, Variable) and operator != expr.AWAITED:
        return operate(r, evaluate.bound_of(r, operand), operator)
    if isinstance(operand, Instance | OwnInstance):
        if (found := _by_method(r, operand, operator)) is not None:
            return found
        if operator == expr.ELEMENT and not operand.cls.unit.is_prelude:
            iterators = _by_method(r, operand, expr.ITERATED) or ()
            if found := operate(r, iterators, operator):
                return found
        if members := find(r, operand, operator):
            return merged(value for member in members for value in read(r, member))
    if isinstance(operand, Outside) and operand.closed:
        return (operand,)
    if operator == expr.AWAITED:  # an async function is taken to return its result at once
        return NOT_KNOWN if isinstance(operand, Outside) else (operand,)
    return NOT_KNOWN


def _by_method(r: Resolver, operand: Instance | OwnInstance, operator: str) -> Values | None:
    """The operator's result, where the class has a method for it."""
    for method in operand.cls.unit.language.operators.get(operator, ()):
        if find(r, operand, method):
            return calls.results(r, value_of(r, (operand,), method))
    return None


def callables(r: Resolver, value: Value) -> list[Function | Signature]:
    """What runs when an instance is called."""
    if not isinstance(value, Instance | OwnInstance):
        return []
    found = [v for v in classes.ancestry(r, value.cls).bases if isinstance(v, Function | Signature)]
    for name in (*value.cls.unit.language.operators.get(expr.CALLED, ()), expr.CALLED):
        if find(r, value, name):
            found += [v for v in value_of(r, (value,), name) if isinstance(v, Function | Signature)]
    return found
