"""The members that a type has by inheritance, and which of them override or hide others."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence

from ragnav_lsp.facts.model import FUNCTIONS, Def, Flag, Kind
from ragnav_lsp.inference import classes, evaluate
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.memo import memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.substitution import substitute
from ragnav_lsp.inference.symbols import Symbol, site_of, symbol_of
from ragnav_lsp.inference.values import (
    Binding,
    External,
    Instance,
    Literal,
    SelfInstance,
    Signature,
    TypeVar,
    Value,
    Values,
)
from ragnav_lsp.languages.csharp import keys, modifiers, namespaces
from ragnav_lsp.languages.csharp.keys import Key

_TUPLE_ITEM = re.compile(r"Item([1-9]\d*)")


def named(resolver: Resolver, cls: Symbol, name: str) -> Iterator[Symbol]:
    """The members of that name which any part of the type declares."""
    for binding in namespaces.declared(resolver, cls, name):
        yield from (symbol_of(binding.symbol.file, index) for index in binding.indexes)


def declared_type(resolver: Resolver, symbol: Symbol) -> Values:
    definition = symbol.first()
    return evaluate.as_type(resolver, site_of(symbol.file, definition), definition.type)


def parameters_of(function: Symbol) -> list[Symbol]:
    return [symbol_of(function.file, index) for index in function.first().parameters]


def constructors(resolver: Resolver, receiver: Value, cls: Symbol) -> Members:
    declared = [*named(resolver, cls, keys.CONSTRUCTORS), *named(resolver, cls, cls.name)]
    return tuple(
        Member(namespaces.binding_of(symbol), cls, receiver, is_exact=True)
        for symbol in declared
        if symbol.kind() == Kind.CONSTRUCTOR and modifiers.STATIC not in symbol.first().decorators
    )


def candidates(
    resolver: Resolver, receiver: Value, ancestors: Sequence[Symbol], text: str
) -> Members:
    """The nearest member that the key fits or, if that is a method, all its overloads."""
    key = keys.parse(text)
    if not isinstance(receiver, (Instance, SelfInstance)):
        return ()
    if key.name == keys.CONSTRUCTORS:
        return constructors(resolver, receiver, ancestors[0]) if ancestors else ()
    overloads: list[Member] = []
    for owner in _searched(receiver.cls, ancestors):
        below = list(overloads)
        for symbol in named(resolver, owner, key.name):
            definition = symbol.first()
            if not _fits(resolver, symbol, definition, key):
                continue
            if definition.kind in namespaces.NAMED_TYPES:
                symbol = namespaces.parts(resolver, symbol)[0]
            member = Member(namespaces.binding_of(symbol), owner, receiver)
            if definition.kind != Kind.METHOD and key.name != keys.INDEXER:
                return tuple(overloads) or (member,)
            if not any(_hides(resolver, each, symbol, receiver.cls) for each in below):
                overloads.append(member)
    return tuple(overloads) or _tuple_item(receiver, key.name)


def _searched(cls: Symbol, ancestors: Sequence[Symbol]) -> Iterator[Symbol]:
    """A class has an interface's members only by declaring them, but a stub leaves those out."""
    is_interface = cls.kind() == Kind.INTERFACE
    for ancestor in ancestors:
        if is_interface or ancestor.file.is_stub or ancestor.kind() != Kind.INTERFACE:
            yield ancestor
    if cls.name != "Object":
        yield Symbol(cls.file.semantics.prelude, 0, "Object")


def _fits(resolver: Resolver, symbol: Symbol, definition: Def, key: Key) -> bool:
    if definition.kind in namespaces.NAMED_TYPES:
        return not key.is_called and len(definition.type_parameters) == key.arity
    if key.is_type or definition.kind == Kind.CONSTRUCTOR or definition.bases:
        return False
    if key.is_called and definition.kind != Kind.METHOD:  # only a delegate can be called
        return not any(isinstance(type, Instance) for type in declared_type(resolver, symbol))
    return True


def _hides(resolver: Resolver, member: Member, above: Symbol, cls: Symbol) -> bool:
    assert isinstance(member.target, Binding)
    return have_one_signature(resolver, member.target.symbol, above, cls)


def _tuple_item(receiver: Instance | SelfInstance, name: str) -> Members:
    cls = receiver.cls
    if cls.has_flag(Flag.ANONYMOUS) and (item := _TUPLE_ITEM.fullmatch(name)):
        fields = parameters_of(cls)[int(item[1]) - 1 :][:1]
        return tuple(Member(namespaces.binding_of(field), cls, receiver) for field in fields)
    return ()


def overrides(resolver: Resolver, member: Symbol, above: Symbol) -> bool:
    """Whether a call of `above` runs `member`: by `override`, or by implementing an interface."""
    owner, declarer = classes.owner_of(resolver, member), classes.owner_of(resolver, above)
    if member == above or owner is None or declarer is None:
        return member == above
    definition = member.first()
    if definition.kind not in FUNCTIONS:  # an event, or a record's property
        return declarer.kind() == Kind.INTERFACE or modifiers.OVERRIDE in definition.decorators
    if definition.bases:
        site = site_of(member.file, definition)
        explicit = evaluate.as_type(resolver, site, definition.bases[0])
        is_meant = any(isinstance(each, Instance) and each.cls == declarer for each in explicit)
    elif declarer.kind() == Kind.INTERFACE:
        is_meant = modifiers.PRIVATE not in definition.decorators and not any(
            other.first().bases and overrides(resolver, other, above)
            for other in named(resolver, owner, member.name)
        )
    else:
        is_meant = modifiers.OVERRIDE in definition.decorators
    return is_meant and have_one_signature(resolver, member, above, owner)


def redeclarations(resolver: Resolver, member: Symbol) -> list[Symbol]:
    """The two halves of a partial method, or the same member in other `#if` branches."""
    if (owner := classes.owner_of(resolver, member)) is None:
        return [member]
    return _by_declaration(resolver, owner, member.name).get(member, [member])


@memoized(on_cycle={}, on_limit={})
def _by_declaration(resolver: Resolver, cls: Symbol, name: str) -> dict[Symbol, list[Symbol]]:
    namesakes = list(named(resolver, cls, name))
    groups: dict[Hashable, list[Symbol]] = {}
    for member in namesakes if len(namesakes) > 1 else ():
        groups.setdefault((_form(member), _signature(resolver, member, cls)), []).append(member)
    return {member: group for group in groups.values() for member in group}


def _form(member: Symbol) -> Hashable:
    """What tells members apart, besides the types of their parameters."""
    definition = member.first()
    is_unique = definition.bases or definition.name.endswith(" operator")
    is_static = modifiers.STATIC in definition.decorators
    written = (parameter.first().decorators for parameter in parameters_of(member))
    nullable = tuple(modifiers.NULLABLE in decorators for decorators in written)
    return (
        member
        if is_unique
        else (definition.kind, is_static, len(definition.type_parameters), nullable)
    )


def have_one_signature(resolver: Resolver, first: Symbol, second: Symbol, cls: Symbol) -> bool:
    """Whether two members take the same parameters, as `cls` fills in their classes' own."""
    own, other = first.first(), second.first()
    if (len(own.parameters), len(own.type_parameters)) != (
        len(other.parameters),
        len(other.type_parameters),
    ):
        return False
    return _signature(resolver, first, cls) == _signature(resolver, second, cls)


@memoized(on_cycle=(), on_limit=())
def _signature(resolver: Resolver, function: Symbol, cls: Symbol) -> tuple[Hashable, ...]:
    owner = classes.owner_of(resolver, function) or cls
    filled = dict(classes.hierarchy(resolver, cls).ancestors.get(owner, {}))
    for number, index in enumerate(function.first().type_parameters):
        filled[TypeVar(symbol_of(function.file, index))] = (Literal(str(number), None),)
    signature = []
    for parameter in parameters_of(function):
        type = substitute(declared_type(resolver, parameter), filled)
        signature.append((identity(type), modifiers.BY_REFERENCE in parameter.first().decorators))
    return tuple(signature)


def is_value_type(value: Value) -> bool:
    return isinstance(value, Instance) and value.cls.kind() in (Kind.STRUCT, Kind.ENUM)


def identity(type: Values) -> Hashable:
    """Equal for two spellings of one type, such as `Stream` and `System.IO.Stream`."""
    return tuple(map(_identity, type))


def _identity(value: Value) -> Hashable:
    if isinstance(value, External):
        return value.last_name
    if isinstance(value, Instance):
        if value.cls.has_flag(Flag.ANONYMOUS):
            return len(value.cls.first().parameters)
        return value.cls, *map(identity, value.arguments)
    if isinstance(value, Signature):
        return identity(value.result), *map(identity, value.parameters)
    if isinstance(value, TypeVar):  # each part of a partial class has its own
        return value.symbol.name
    return value
