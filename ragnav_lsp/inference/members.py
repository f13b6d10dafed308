"""Finds a member on a receiver, reads its value, and applies the operators that classes define."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Flag, Kind
from ragnav_lsp.inference import bindings, calls, classes, externals, names
from ragnav_lsp.inference.memo import memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.substitution import bounded, substitute
from ragnav_lsp.inference.symbols import Site, Symbol, symbol_of
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    UNKNOWN,
    Binding,
    ClassOf,
    External,
    Function,
    Instance,
    Literal,
    Module,
    Reach,
    SelfInstance,
    Signature,
    Super,
    Tuple,
    TypeVar,
    Unknown,
    Value,
    Values,
    as_unknown,
    union,
)


class Member(NamedTuple):
    """`target` is what the name leads to. In a class, `owner` declares it and `receiver` has it."""

    target: Value
    owner: Symbol | None = None
    receiver: Value = UNKNOWN
    through_class: bool = False
    is_exact: bool = False
    """No subclass's member can stand in for it."""
    value: Values | None = None
    """Its value, for a member that a framework makes out of `target`."""


Members = tuple[Member, ...]


def find(resolver: Resolver, receiver: Value, name: str) -> Members:
    """With nothing found, the receiver is known and has no such member that we can see."""
    return (Member(receiver),) if type(receiver) is Unknown else _find(resolver, receiver, name)


def find_at(resolver: Resolver, site: Site, receiver: Value, name: str) -> Members:
    """Like `find`, with what the imports at a call site add to the receiver or hide."""
    return site.file.semantics.members_in_scope(
        site, receiver, name, find(resolver, receiver, name)
    )


@memoized(on_cycle=(), on_limit=(Member(OVER_BUDGET),))
def _find(resolver: Resolver, receiver: Value, name: str) -> Members:
    match receiver:
        case Instance() | SelfInstance():
            return _in_hierarchy(resolver, receiver, name, skipped=0)
        case Module():
            return tuple(map(Member, receiver.semantics.module_member(receiver, name)))
        case External():
            return (Member(externals.member_of(receiver, name), receiver=receiver),)
        case ClassOf():
            is_exact = isinstance(receiver.instance, Instance)
            inner = find(resolver, receiver.instance, name)
            return tuple(member._replace(through_class=True, is_exact=is_exact) for member in inner)
        case Super():
            inner = _in_hierarchy(resolver, SelfInstance(receiver.cls), name, skipped=1)
            return tuple(member._replace(is_exact=True) for member in inner)
        case Tuple():
            return find(resolver, classes.tuple_instance(receiver), name)
        case TypeVar():
            bounds = bindings.upper_bound(resolver, receiver)
            return tuple([member for bound in bounds for member in find(resolver, bound, name)])
        case Literal(widened=Instance() as widened):
            return find(resolver, widened, name)
    return (Member(External("", name, Reach.INSIDE, is_instance=True)),)  # a function's property


def _in_hierarchy(
    resolver: Resolver, receiver: Instance | SelfInstance, name: str, skipped: int
) -> Members:
    hierarchy = classes.hierarchy(resolver, receiver.cls)
    ancestors = list(hierarchy.ancestors)[skipped:]
    found = receiver.cls.file.semantics.member_candidates(receiver, ancestors, name)
    for framework in hierarchy.frameworks:
        found = resolver.plugin(framework).members(receiver, name, found)
    return found or ((Member(OVER_BUDGET),) if hierarchy.is_cut_short else ())


def first_declared(
    resolver: Resolver, receiver: Value, ancestors: Sequence[Symbol], name: str
) -> Members:
    """The first declaration. Assigning to a field of the receiver also writes an inherited one."""
    found: list[Member] = []
    for owner in ancestors:
        is_declared = False
        for binding in classes.declared(resolver, owner, name):
            found += [Member(target, owner, receiver) for target in names.follow(resolver, binding)]
            definitions = map(binding.symbol.file.facts.definition, binding.indexes)
            is_declared |= not all(own.flags & Flag.ON_INSTANCE for own in definitions)
        if is_declared:
            break
    return tuple(found)


def read_at(
    resolver: Resolver, site: Site, receivers: Values, name: str, is_type: bool = False
) -> Values:
    """The value of `name` on any of `receivers`, as code at `site` sees it."""
    if len(receivers) > 1:  # code that reads a member has ruled out the alternatives that lack it
        having = [each for each in receivers if find_at(resolver, site, each, name)]
        receivers = tuple(having) or receivers
    values: list[Value] = []
    for receiver in receivers:
        found = find_at(resolver, site, receiver, name)
        values += _read_all(resolver, found or find(resolver, receiver, expr.UNDECLARED), is_type)
    return union(values)


def read_named(resolver: Resolver, receiver: Value, name: str) -> Values:
    """The value of one of the receiver's own members."""
    return _read_all(resolver, find(resolver, receiver, name), False)


def _read_all(resolver: Resolver, found: Members, is_type: bool) -> Values:
    if len(found) == 1:
        return read(resolver, found[0], is_type)
    if found and found[-1].owner:  # a declared type holds for assignments in subclasses
        found = tuple(member for member in found if _is_typed_field(member.target))[:1] or found
    values = [value for member in found for value in read(resolver, member, is_type)]
    return union(values) if found else (UNKNOWN,)


def _is_typed_field(target: Value) -> bool:
    if not isinstance(target, Binding) or target.symbol.first().flags & Flag.DISTINCT:
        return False
    return any(definition.type for definition in target.symbol.definitions())


def read(resolver: Resolver, member: Member, is_type: bool = False) -> Values:
    """A member's value, in the receiver's terms."""
    if member.value is not None:
        return member.value
    target = member.target
    if isinstance(target, External) and target.is_instance and target.reach != Reach.NEVER:
        return (UNKNOWN,)  # an external object may well hold one of ours
    if member.owner is None or not isinstance(target, Binding):
        return bindings.value_of(resolver, target, is_type)
    return _read_from_class(resolver, member, is_type)


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def _read_from_class(resolver: Resolver, member: Member, is_type: bool) -> Values:
    target, owner, receiver = member.target, member.owner, member.receiver
    assert isinstance(target, Binding) and owner
    values, file = bindings.value_of(resolver, target, is_type), target.symbol.file
    definition = file.facts.definition(target.indexes[0])
    if definition.kind == Kind.PROPERTY:
        values = calls.results(resolver, values)
    elif not definition.flags & Flag.ON_INSTANCE:
        bind = file.semantics.bind_class_attribute
        values = union([bound for value in values for bound in bind(value, member.through_class)])
    substitution = dict(classes.arguments_as(resolver, receiver, owner) or {})
    part = file.facts.scope(definition.scope).owner
    if part >= 0 and symbol_of(file, part) != owner:  # a part has its own names for the parameters
        parameters = file.facts.definition(part).type_parameters
        renamed = [TypeVar(symbol_of(file, index)) for index in parameters]
        substitution.update(zip(renamed, list(substitution.values()), strict=False))
        substitution[SelfInstance(symbol_of(file, part))] = (receiver,)
    substitution[SelfInstance(owner)] = (receiver,)
    values = substitute(values, substitution)
    if isinstance(receiver, (Instance, SelfInstance)):
        for framework in classes.hierarchy(resolver, receiver.cls).frameworks:
            values = resolver.plugin(framework).member_value(member, values)
    return bounded(values)


def bind_method(value: Value, through_class: bool) -> Value:
    """Fills the first parameter of a method that takes its receiver there."""
    if isinstance(value, Function) and not value.is_bound:
        flags = value.file.facts.definition(value.indexes[0]).flags
        if flags & Flag.CLASS_RECEIVER or (flags & Flag.RECEIVER and not through_class):
            return Function(value.file, value.indexes, True, value.substitution)
    return value


def operate(resolver: Resolver, operands: Values, operator: str) -> Values:
    """The element, indexed item or awaited result of any of `operands`."""
    return union([value for each in operands for value in _operate(resolver, each, operator)])


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def _operate(resolver: Resolver, operand: Value, operator: str) -> Values:
    if isinstance(operand, Tuple):
        operand = classes.tuple_instance(operand)
    elif isinstance(operand, Literal) and operand.widened:
        operand = operand.widened
    if isinstance(operand, TypeVar) and operator != expr.AWAITED:
        return operate(resolver, bindings.upper_bound(resolver, operand), operator)
    if isinstance(operand, (Instance, SelfInstance)):
        if (values := operand.cls.file.semantics.operate(operand, operator)) is not None:
            return values
        if find(resolver, operand, operator):
            return read_named(resolver, operand, operator)
    if (
        isinstance(operand, ClassOf)
        and isinstance(cls := operand.instance, (Instance, SelfInstance))
        and (values := cls.cls.file.semantics.operate_on_class(cls, operator)) is not None
    ):
        return values
    if isinstance(operand, External):
        if operand.reach != Reach.NEVER:
            return (UNKNOWN,)
        return (externals.member_of(operand, operator) if operand.is_instance else operand,)
    # An async function is taken to return its result at once.
    return (operand,) if operator == expr.AWAITED else (as_unknown(operand),)


def call_targets(resolver: Resolver, value: Value) -> list[Function | Signature]:
    """What runs when an instance is called."""
    if not isinstance(value, (Instance, SelfInstance)):
        return []
    targets = list(classes.hierarchy(resolver, value.cls).bases)
    targets += value.cls.file.semantics.operate(value, expr.CALLED) or ()
    if find(resolver, value, expr.CALLED):
        targets += read_named(resolver, value, expr.CALLED)
    return [target for target in targets if isinstance(target, (Function, Signature))]
