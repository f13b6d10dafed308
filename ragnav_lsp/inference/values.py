"""What inference can know about a value. A type is known by the values that have it."""

from __future__ import annotations

import enum
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Final

from msgspec import Struct

from ragnav_lsp import limits
from ragnav_lsp.inference.symbols import SourceFile, Symbol, symbols_in

if TYPE_CHECKING:
    from ragnav_lsp.inference.semantics import Semantics


class Value(Struct, frozen=True, gc=False):
    pass


Values = tuple[Value, ...]
"""Any one of these. With none, the value is null or has no known source."""

Substitution = Mapping[Value, Values]
"""What each type variable stands for."""


class Reason(enum.IntEnum):
    """Why a value is unknown. Of several reasons, the greatest counts."""

    EXTERNAL = 1
    """A dependency made it. A use on it is possible, unless libraries have members of that name."""
    DYNAMIC = 2
    """The code does not say. A use on it is possible."""
    BUDGET = 3
    """Inference stopped at a bound. A use on it is possible, and the answer has a gap."""


class Unknown(Value, frozen=True):
    reason: Reason


UNKNOWN: Final = Unknown(Reason.DYNAMIC)
OVER_BUDGET: Final = Unknown(Reason.BUDGET)


class Reach(enum.IntEnum):
    """How the repository's own objects may turn up in something external."""

    NEVER = 0
    """Its members and results are external too, unless it is given one of ours."""
    INSIDE = 1
    """It is not ours, but its members and results may be."""
    ITSELF = 2
    """It may be one of ours, or a proxy for one."""


class External(Value, frozen=True):
    """The dotted `name` of a `module` outside the repository, or an instance of that."""

    module: str
    name: str
    reach: Reach
    is_instance: bool = False

    @property
    def last_name(self) -> str:
        return self.name.rpartition(".")[2]


class Module(Value, frozen=True):
    """`name` means something only to the language's module rules."""

    name: str
    semantics: Semantics


class Instance(Value, frozen=True, cache_hash=True):
    cls: Symbol
    arguments: tuple[Values, ...] = ()


class SelfInstance(Value, frozen=True):
    """The receiver inside `cls`, which may be of any subclass."""

    cls: Symbol


class Super(Value, frozen=True):
    cls: Symbol


class Literal(Value, frozen=True):
    """A constant, which tells alternatives or overloads apart. It has the members of `widened`."""

    text: str
    widened: Instance | None


class TypeVar(Value, frozen=True):
    """A type parameter, or a parameter with no type: each call or application fills it in."""

    symbol: Symbol


class ClassOf(Value, frozen=True):
    instance: Value


class Tuple(Value, frozen=True, cache_hash=True):
    items: tuple[Values, ...]
    semantics: Semantics


class Function(Value, frozen=True, cache_hash=True):
    """The definitions of a function. `is_bound` says that its first parameter is filled."""

    file: SourceFile
    indexes: tuple[int, ...]
    is_bound: bool = False
    substitution: tuple[tuple[Value, Values], ...] = ()

    def name(self) -> str:
        return self.file.facts.definition(self.indexes[0]).name

    def receiver(self) -> Instance | SelfInstance | None:
        """For a method, what it was read from."""
        for variable, values in self.substitution:
            for value in values if isinstance(variable, SelfInstance) else ():
                if isinstance(value, Instance | SelfInstance):
                    return value
        return None


class Signature(Value, frozen=True, cache_hash=True):
    parameters: tuple[Values, ...]
    result: Values


class Binding(Value, frozen=True, cache_hash=True):
    """What a name leads to: a symbol, and those of its definitions that can supply the value."""

    symbol: Symbol
    indexes: tuple[int, ...]

    def symbols(self) -> list[Symbol]:
        """More than one where the definitions are overloads that are each a symbol."""
        return symbols_in(self.symbol.file, self.indexes)


def union(values: Iterable[Value]) -> Values:
    """With too many alternatives none is kept, since a part of them would mislead narrowing."""
    distinct = tuple(dict.fromkeys(values))
    return distinct if len(distinct) <= limits.ALTERNATIVES else (OVER_BUDGET,)


def is_unknown(values: Values) -> bool:
    """Whether nothing at all is known."""
    return all(type(value) is Unknown for value in values)


def has_unknown(values: Values) -> bool:
    return any(type(value) is Unknown for value in values)


def as_unknown(value: Value) -> Unknown:
    """The result of an operation that the value does not support. A reason carries over."""
    return value if isinstance(value, Unknown) else UNKNOWN
