"""The expressions that say where a value or a type comes from, in terms that all languages share.

An `Expr` is None (nothing is known), a string (a name, looked up where the expression stands) or
one of the structs below. Inference reads one either as a value or as a type. Read as a type, it
gives the values that have that type.

An expression that would be repeated, such as the receiver of each link of a chain, is stored once
in the file's table and referred to by `Shared`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, TypeAlias

from msgspec import Struct

from ragnav_lsp.facts.position import Position


class Node(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False, tag_field="tag"):
    """The base of every expression that is more than a name."""


class Attribute(Node, frozen=True, tag=1):
    """`base.name`"""

    base: Expr
    name: str


class Keyword(Struct, frozen=True, array_like=True, gc=False):
    """An argument that is passed by name."""

    name: str
    value: Expr


class Call(Node, frozen=True, tag=2):
    """Calling a class constructs it. `has_spread` says that more arguments may follow these."""

    callee: Expr
    arguments: tuple[Expr, ...] = ()
    keywords: tuple[Keyword, ...] = ()
    type_arguments: tuple[Expr, ...] = ()
    has_spread: bool = False


class InstanceOf(Node, frozen=True, tag=3):
    """A value of this type."""

    type: Expr


class TypeOf(Node, frozen=True, tag=4):
    """The type of this value."""

    value: Expr


class Subscript(Node, frozen=True, tag=5):
    """A generic type with its arguments or, where `base` is no type, an indexed value."""

    base: Expr
    arguments: tuple[Expr, ...]


class Union(Node, frozen=True, tag=6):
    """Any one of the alternatives. With none it is the null value."""

    alternatives: tuple[Expr, ...] = ()


class Tuple(Node, frozen=True, tag=7):
    items: tuple[Expr, ...]


class Item(Node, frozen=True, tag=8):
    """A tuple's item, or any element of another collection."""

    base: Expr
    index: int


class Operation(Node, frozen=True, tag=9):
    """The result of ELEMENT, INDEXED or AWAITED on a value, as its language defines them."""

    operand: Expr
    operator: str


class Module(Node, frozen=True, tag=10):
    """What an import of this specifier finds. With an empty one, this file's own module."""

    specifier: str


class Builtin(Node, frozen=True, tag=11):
    """A name of the language's prelude, even where the file has its own of that name."""

    name: str


class Defined(Node, frozen=True, tag=12):
    """A definition of this file by its index, often an anonymous function or type."""

    index: int


class Self(Node, frozen=True, tag=13):
    """The receiver (`self`, `this`) inside the class whose definition has this index."""

    cls: int


class Super(Node, frozen=True, tag=14):
    """The same receiver, with the search for members starting past that class."""

    cls: int


class ClassOf(Node, frozen=True, tag=15):
    """The class object of a value."""

    value: Expr


class At(Node, frozen=True, tag=16):
    """An expression as it reads at another place in the file."""

    scope: int
    position: Position
    inner: Expr


class Shared(Node, frozen=True, tag=17):
    """An entry of the file's table of expressions. It is read where it was made, and only once."""

    index: int


class ExpectedArgument(Node, frozen=True, tag=18):
    """A value of the type that a call expects for the argument with this number or keyword."""

    call: Expr
    key: int | str


class ParameterOf(Node, frozen=True, tag=19):
    """A value of the type of one parameter of a function."""

    function: Expr
    index: int


class Signature(Node, frozen=True, tag=20):
    """The type of a function."""

    parameters: tuple[Expr, ...]
    result: Expr


class Dotted(Node, frozen=True, tag=21):
    """What a string such as `pkg.mod.Class` names."""

    text: str


class Literal(Node, frozen=True, tag=22):
    """A constant, as a value and as a type. `builtin` is its class in the prelude, if any."""

    text: str
    builtin: str = ""


class Narrowed(Node, frozen=True, tag=23):
    """The alternatives of a value that have the type or, unless `holds`, those that lack it."""

    value: Expr
    type: Expr
    holds: bool


class Discriminated(Node, frozen=True, tag=24):
    """The alternatives of a value whose `member` is one of `tags` or, unless `holds`, is not.

    With no tags, those that have the member or, unless `holds`, those that may lack it.
    """

    value: Expr
    member: str
    tags: tuple[Expr, ...]
    holds: bool


class TypeParameterOf(Node, frozen=True, tag=25):
    """One type parameter of the class that is named `generic`."""

    generic: str
    index: int


class Joined(Node, frozen=True, tag=39):
    """A string made by interpolation or concatenation. `builtin` is as for `Literal`."""

    parts: tuple[Expr, ...]
    builtin: str = ""
    typed_by: int = -1
    """The part whose type it has instead, in a language with named types of string."""


class Computed(Node, frozen=True, tag=40):
    """A value that a framework's plugin works out, if `rule` starts with its name and a dot.

    A rule with no dot is the language's own, for `Semantics.evaluate`.
    """

    rule: str
    operands: tuple[Expr, ...] = ()


Expr: TypeAlias = (
    str
    | Attribute
    | Call
    | InstanceOf
    | TypeOf
    | Subscript
    | Union
    | Tuple
    | Item
    | Operation
    | Module
    | Builtin
    | Defined
    | Self
    | Super
    | ClassOf
    | At
    | Shared
    | ExpectedArgument
    | ParameterOf
    | Signature
    | Dotted
    | Literal
    | Narrowed
    | Discriminated
    | TypeParameterOf
    | Joined
    | Computed
    | None
)

NULL: Final = Union()
OWN_MODULE: Final = Module("")

# A class gives the result of an operator by declaring a member of the operator's name.
ELEMENT: Final = "__element__"
"""What a loop over a collection gives."""
INDEXED: Final = "__indexed__"
AWAITED: Final = "__awaited__"
CALLED: Final = "__called__"
UNDECLARED: Final = "__undeclared__"
"""Reading a member that the class does not declare."""


def last_name(value: Expr) -> str:
    """The name that an expression ends in: `c` for `a.b.c`."""
    while type(value) is At:
        value = value.inner
    if type(value) is Attribute:
        return value.name
    return value if isinstance(value, str) else ""


def callee_name(value: Expr) -> str:
    """The name of a decorator or a call: `route` for both `app.route` and `app.route("/")`."""
    return last_name(value.callee if isinstance(value, Call) else value)


def receiver_of(call: Call) -> Expr:
    """What a method is called on: `a.b` for `a.b.c()`."""
    return call.callee.base if isinstance(call.callee, Attribute) else None


def union(alternatives: Iterable[Expr]) -> Expr:
    """One expression for any of `alternatives`, with no repeats and no union inside it."""
    distinct: dict[Expr, None] = {}
    for alternative in alternatives:
        if type(alternative) is Union:
            distinct.update(dict.fromkeys(alternative.alternatives))
        else:
            distinct[alternative] = None
    return next(iter(distinct)) if len(distinct) == 1 else Union(tuple(distinct))


# Each constructor below gives None for an unknown operand, which keeps the facts small.


def attribute(base: Expr, name: str) -> Expr:
    return Attribute(base, name) if base else None


def operation(operand: Expr, operator: str) -> Expr:
    return Operation(operand, operator) if operand else None


def item(base: Expr, index: int) -> Expr:
    return Item(base, index) if base else None


def instance_of(type: Expr) -> Expr:
    if isinstance(type, TypeOf):
        return type.value
    return InstanceOf(type) if type else None


def type_of(value: Expr) -> Expr:
    if isinstance(value, InstanceOf):
        return value.type
    return TypeOf(value) if value else None


def builtin_type(name: str, *arguments: Expr) -> Expr:
    """A class of the prelude with these type arguments."""
    return Subscript(Builtin(name), arguments)


def builtin_instance(name: str, *contents: Expr) -> Expr:
    """An instance of a prelude class whose type arguments are the types of the values given."""
    if any(contents):
        return InstanceOf(Subscript(Builtin(name), tuple(map(type_of, contents))))
    return InstanceOf(Builtin(name))
