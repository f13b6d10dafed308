"""Finds the `impl` blocks of a type, and matches the type that each is for against a value."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ragnav_lsp.facts.model import Def, Kind, Token
from ragnav_lsp.inference import evaluate
from ragnav_lsp.inference.memo import cached, memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile, Symbol, site_of
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    External,
    Function,
    Instance,
    SelfInstance,
    Signature,
    Tuple,
    TypeVar,
    Unknown,
    Value,
    Values,
)

if TYPE_CHECKING:
    from ragnav_lsp.inference.semantics import Semantics

_NUMBERS = frozenset(
    {"number", "f32", "f64"}
    | {sign + size for sign in "iu" for size in ("8", "16", "32", "64", "128", "size")}
)


class Impl(NamedTuple):
    """`scope` holds the block's members."""

    file: SourceFile
    scope: int

    @property
    def definition(self) -> Def:
        return self.file.facts.definition(self.file.facts.scope(self.scope).owner)


def impl_around(member: Symbol) -> Impl | None:
    impl = Impl(member.file, member.scope)
    return impl if member.is_member() and impl.definition.kind == Kind.CLASS else None


@cached
def attached_to(resolver: Resolver, semantics: Semantics, name: str) -> list[Impl]:
    """The blocks for any type of that name, and the blanket ones of any trait of that name."""
    files = (semantics.prelude, *resolver.files_with(Token.ATTACHED, name, semantics))
    return [Impl(file, scope) for file in files for scope in file.facts.attached.get(name, ())]


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def type_of(resolver: Resolver, impl: Impl) -> Values:
    definition = impl.definition
    return evaluate.as_type(resolver, site_of(impl.file, definition), definition.type)


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def trait_of(resolver: Resolver, impl: Impl) -> Values:
    """Empty for an inherent block."""
    definition = impl.definition
    site = site_of(impl.file, definition)
    return tuple(v for base in definition.bases for v in evaluate.as_type(resolver, site, base))


@memoized(on_cycle=[], on_limit=[])
def of_class(resolver: Resolver, cls: Symbol) -> list[Impl]:
    return [
        impl
        for impl in attached_to(resolver, cls.file.semantics, cls.name)
        if any(isinstance(own, Instance) and own.cls == cls for own in type_of(resolver, impl))
    ]


def is_trait(value: Value) -> bool:
    """Whether the value is known only by a trait that it has."""
    return isinstance(value, (Instance, SelfInstance)) and value.cls.kind() == Kind.INTERFACE


def is_ours(value: Value) -> bool:
    return isinstance(value, (Instance, SelfInstance)) and not value.cls.file.is_stub


def is_same_type(first: Value, second: Value) -> bool:
    """Whether two values have one struct, enum or trait, whatever its arguments."""
    if isinstance(first, External) and isinstance(second, External):
        return first.last_name == second.last_name
    has_class = (Instance, SelfInstance)
    return (
        isinstance(first, has_class) and isinstance(second, has_class) and first.cls == second.cls
    )


def matches(pattern: Values, given: Values, filled: dict[Value, Values]) -> bool:
    """False only if the types plainly differ. Adds what the pattern's parameters stand for."""
    if len(pattern) == 1 and isinstance(pattern[0], TypeVar):
        filled.setdefault(pattern[0], given)
        return True
    return not given or any(_matches(shape, value, filled) for shape in pattern for value in given)


def _matches(shape: Value, value: Value, filled: dict[Value, Values]) -> bool:
    if isinstance(shape, Instance) and isinstance(value, Instance):
        if shape.cls == value.cls:
            pairs = zip(shape.arguments, value.arguments, strict=False)
            return all(matches(inner, given, filled) for inner, given in pairs)
        names = {shape.cls.name, value.cls.name}
        if "number" in names and names <= _NUMBERS:
            return True
    if isinstance(shape, Tuple) and isinstance(value, Tuple):
        pairs = zip(shape.items, value.items, strict=False)
        return len(shape.items) == len(value.items) and all(matches(*p, filled) for p in pairs)
    if isinstance(shape, Signature):
        return isinstance(value, (Signature, Function, Unknown, TypeVar))
    return is_open(shape) or is_open(value) or is_same_type(shape, value)


def is_open(value: Value) -> bool:
    """Whether it may be of any type, as what another crate's function returns may be."""
    is_result = isinstance(value, External) and not value.last_name[:1].isupper()
    return is_result or isinstance(value, (Unknown, TypeVar)) or is_trait(value)
