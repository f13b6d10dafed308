"""Structural typing: whether a class has the members that an interface requires."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, Def, Flag, Kind
from ragnav_lsp.inference import classes, members
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile, Symbol
from ragnav_lsp.inference.values import Binding, Instance

_NOT_REQUIRED = Flag.OPTIONAL | Flag.SYNTHETIC | Flag.ANONYMOUS | Flag.ON_INSTANCE


def required_members(resolver: Resolver, interface: Symbol) -> list[Symbol]:
    """What the interface and those that it extends declare.

    With no method among them there are none: a bare record of fields says too little of a class.
    """
    required = [
        member
        for ancestor in classes.hierarchy(resolver, interface).ancestors
        if ancestor.has_flag(Flag.STRUCTURAL)
        for member in classes.own_members(resolver, ancestor)
        if not member.has_flag(_NOT_REQUIRED) and member.kind() != Kind.CONSTRUCTOR
    ]
    return required if any(_is_method(member.first()) for member in required) else []


def _is_method(member: Def) -> bool:
    return member.kind in FUNCTIONS or _signature_of(member) is not None


def _signature_of(field: Def) -> expr.Signature | None:
    """The field's type, if it is written as that of a function."""
    type = field.type.inner if isinstance(field.type, expr.At) else field.type
    return type if isinstance(type, expr.Signature) else None


def has_members_of(resolver: Resolver, cls: Symbol, interface: Symbol) -> bool:
    required = required_members(resolver, interface)
    for wanted in required:
        member = member_of(resolver, cls, wanted.name)
        if member is None or not cls.file.semantics.implements(member, wanted):
            return False
    return bool(required)


def member_of(resolver: Resolver, cls: Symbol, name: str) -> Symbol | None:
    """What `name` means on an instance of just this class."""
    targets = (member.target for member in members.find(resolver, Instance(cls), name))
    return next((target.symbol for target in targets if isinstance(target, Binding)), None)


def takes_the_same_calls(member: Symbol, required: Symbol) -> bool:
    """Compares only the number of arguments: the member needs no more than callers will pass."""
    if member.kind() != Kind.METHOD:
        return True
    if required.kind() == Kind.METHOD:
        offered = max(len(arguments_taken(required.file, own)) for own in required.definitions())
    elif required.kind() == Kind.FIELD and (signature := _signature_of(required.first())):
        offered = len(signature.parameters)
    else:
        return True
    return any(
        sum(not parameter.flags & (Flag.OPTIONAL | Flag.VARIADIC) for parameter in taken) <= offered
        for taken in (arguments_taken(member.file, own) for own in member.definitions())
    )


def arguments_taken(file: SourceFile, method: Def) -> list[Def]:
    """A method's parameters, without its receiver."""
    has_receiver = bool(method.flags & (Flag.RECEIVER | Flag.CLASS_RECEIVER))
    return [file.facts.definition(index) for index in method.parameters[has_receiver:]]
