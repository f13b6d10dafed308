"""Compares the parameter types of methods after erasure, to tell an override from an overload."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Flag, Kind
from ragnav_lsp.inference import bindings, classes, evaluate
from ragnav_lsp.inference.memo import memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.substitution import substitute
from ragnav_lsp.inference.symbols import Symbol, site_of
from ragnav_lsp.inference.values import UNKNOWN, External, Instance, Reach, TypeVar, Value, Values
from ragnav_lsp.languages.jvm import KOTLIN

ARRAY = "_Array"
BOXES = {
    "_boolean": "Boolean",
    "_char": "Character",
    "_byte": "Byte",
    "_short": "Short",
    "_int": "Integer",
    "_long": "Long",
    "_float": "Float",
    "_double": "Double",
}


def object_class(near: Symbol) -> Symbol:
    return built_in(near, "Object")


def built_in(near: Symbol, name: str) -> Symbol:
    """A class of the prelude."""
    return Symbol(near.file.semantics.prelude, 0, name)


def is_built_in(value: Value, *names: str) -> bool:
    return isinstance(value, Instance) and value.cls.file.is_stub and value.cls.name in names


def erasure(resolver: Resolver, type: Values) -> Value:
    """Without type arguments, but for an array's, and with a type parameter as its bound."""
    value = type[0] if type else UNKNOWN
    if isinstance(value, TypeVar):
        if value.symbol.first().type is None:
            return Instance(object_class(value.symbol))
        return erasure(resolver, bindings.upper_bound(resolver, value))
    if isinstance(value, External):
        return External("", value.last_name, Reach.NEVER, is_instance=True)
    if (instance := classes.as_instance(resolver, value)) is None:
        return UNKNOWN
    if is_built_in(instance, ARRAY) and instance.arguments:
        return Instance(instance.cls, ((erasure(resolver, instance.arguments[0]),),))
    return Instance(instance.cls)


@memoized(on_cycle=(), on_limit=())
def parameter_types(resolver: Resolver, method: Symbol) -> tuple[Values, ...]:
    """Those of a method or an accessor, as they are declared."""
    file, own = method.file, method.first()
    if isinstance(own.type, expr.Signature) and own.kind == Kind.ALIAS:
        return tuple(
            [evaluate.as_type(resolver, site_of(file, own), t) for t in own.type.parameters]
        )
    parameters = map(file.facts.definition, own.parameters)
    return tuple(
        [evaluate.as_type(resolver, site_of(file, each), each.type) for each in parameters]
    )


def overrides(resolver: Resolver, cls: Symbol, method: Symbol, other: Symbol) -> bool:
    """Whether the two have the same signature as members of `cls`."""
    own, others = parameter_types(resolver, method), parameter_types(resolver, other)
    if len(own) != len(others):
        return False
    is_mixed = KOTLIN in (method.file.language, other.file.language)
    for mine, theirs in zip(own, others, strict=True):
        left, right = (
            _erasures(resolver, cls, method, mine),
            _erasures(resolver, cls, other, theirs),
        )
        if is_mixed:  # Kotlin's `Int` is both `int` and `Integer`
            left, right = {_boxed(each) for each in left}, {_boxed(each) for each in right}
        if left.isdisjoint(right):
            return False
    return True


def override_keys(resolver: Resolver, cls: Symbol, method: Symbol) -> set[Value | None]:
    """Two methods of `cls` can have the same signature only if they share one of these."""
    types = parameter_types(resolver, method)
    return set(map(_boxed, _erasures(resolver, cls, method, types[0]))) if types else {None}


def _erasures(resolver: Resolver, cls: Symbol, method: Symbol, type: Values) -> set[Value]:
    """That of the type as it is declared, and that of the type as `cls` inherits it."""
    owner = classes.owner_of(resolver, method)
    given = classes.hierarchy(resolver, cls).ancestors.get(owner, {}) if owner else {}
    return {erasure(resolver, type), erasure(resolver, substitute(type, given))}


def _boxed(type: Value) -> Value:
    if isinstance(type, Instance) and is_built_in(type, *BOXES):
        return Instance(built_in(type.cls, BOXES[type.cls.name]))
    return type


def can_be_overridden(method: Symbol) -> bool:
    return not method.first().flags & (Flag.STATIC | Flag.PRIVATE)
