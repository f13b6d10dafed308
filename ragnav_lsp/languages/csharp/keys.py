"""Lookup keys: a name together with what its place in the code lets it mean.

In `public Color Color { get; }` the first word can only be a type, and `Task` is not `Task<T>`. So
the extractor writes these keys in its expressions, and name lookup reads them:

    Total        anything
    Task`1       a type with one type parameter
    Red`0?       a type or, failing that, a constant
    [Slow`0      an attribute's class
    Total()      something that can be called
    Get`1()      the same, with one type argument
    Color.Red    anything, where its member `Red` is read
    .ctor        the constructors
"""

from __future__ import annotations

import functools
from typing import Final, NamedTuple

CONSTRUCTORS: Final = ".ctor"
"""Also the name of a primary constructor, which the text does not spell."""
INDEXER: Final = "this"
IMPLICIT_CONVERSION: Final = "implicit operator"
ATTRIBUTE_SUFFIX: Final = "Attribute"
BY_REFERENCE: Final = "ref"
"""The operator on an argument that is passed with `ref` or `out`."""
GLOBAL_USING: Final = "global"
"""A word of the specifier of each `global using`, by which other files find it."""


class Key(NamedTuple):
    name: str
    arity: int = 0
    is_type: bool = False
    """A namespace will do as well."""
    is_called: bool = False
    is_attribute: bool = False
    may_be_constant: bool = False
    member: str = ""


def of_type(name: str, arity: int = 0) -> str:
    return f"{name}`{arity}"


def of_type_or_constant(name: str, arity: int = 0) -> str:
    return f"{name}`{arity}?"


def of_attribute(name: str, arity: int = 0) -> str:
    return f"[{name}`{arity}"


def of_call(name: str, arity: int = 0) -> str:
    return f"{name}`{arity}()" if arity else f"{name}()"


def of_qualifier(name: str, member: str) -> str:
    return f"{name}.{member}"


def of_operator(symbol: str) -> str:
    return f"operator {symbol}"


@functools.lru_cache(maxsize=4096)
def parse(key: str) -> Key:
    if key == CONSTRUCTORS:
        return Key(key)
    spelled, _, member = key.strip("[?()").partition(".")
    name, _, arity = spelled.partition("`")
    is_called = key.endswith("()")
    is_type = arity.isdecimal() and not is_called
    count = int(arity) if arity.isdecimal() else 0
    return Key(name, count, is_type, is_called, key.startswith("["), key.endswith("?"), member)


def alternatives(key: str) -> tuple[str, ...]:
    """The plain keys to try in turn: `[Slow]` means `SlowAttribute`, or else `Slow`."""
    parsed = parse(key)
    if parsed.is_attribute:
        return of_type(parsed.name + ATTRIBUTE_SUFFIX, parsed.arity), key.removeprefix("[")
    return (key.removesuffix("?"), parsed.name) if parsed.may_be_constant else (key,)
