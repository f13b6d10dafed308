"""Symbols, and what the resolver can know about a value."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Final, NamedTuple

from msgspec import Struct

from ragnav_lsp.facts.model import Def, Facts, Kind, ScopeKind
from ragnav_lsp.languages.base import PRELUDE, Language

_MOST_ALTERNATIVES = 12


class Unit:
    """A file with its facts. A resolver makes one for each path."""

    __slots__ = ("facts", "is_prelude", "language", "path")

    def __init__(self, path: str, facts: Facts, language: Language) -> None:
        self.path, self.facts, self.language = path, facts, language
        self.is_prelude = path == PRELUDE


class Symbol(NamedTuple):
    """All the definitions of one name in one scope. Scope -1 stands for the file itself."""

    unit: Unit
    scope: int
    name: str

    def indexes(self) -> tuple[int, ...]:
        return self.unit.facts.bindings(self.name).get(self.scope, ())

    def definitions(self) -> list[Def]:
        """Without the imports that bind the same name, unless there is nothing else."""
        found = [self.unit.facts.definition(index) for index in self.indexes()]
        return found if len(found) < 2 else [d for d in found if d.kind != Kind.ALIAS] or found

    def kind(self) -> int:
        return self.definitions()[0].kind if self.scope >= 0 else Kind.MODULE

    def is_member(self) -> bool:
        return self.scope > 0 and self.unit.facts.scope(self.scope).kind == ScopeKind.MEMBERS

    def is_local(self) -> bool:
        kind = self.unit.facts.scope(self.scope).kind if self.scope > 0 else ScopeKind.MODULE
        return kind in (ScopeKind.FUNCTION, ScopeKind.BLOCK)

    def order(self) -> tuple[str, int, str]:
        return self.unit.path, self.scope, self.name


def symbol_of(unit: Unit, index: int) -> Symbol:
    found = unit.facts.definition(index)
    return Symbol(unit, found.scope, found.name)


class Site(NamedTuple):
    """Where an expression is read."""

    unit: Unit
    scope: int
    position: int


class Value(Struct, frozen=True, gc=False):
    pass


Values = tuple[Value, ...]
"""Any one of these. With none, the value is null or has no known source."""


class Unknown(Value, frozen=True):
    pass


UNKNOWN: Final = Unknown()
NOT_KNOWN: Final[Values] = (UNKNOWN,)


class Outside(Value, frozen=True):
    """Something imported from outside the repository, or with `made`, an instance of it."""

    name: str
    made: bool = False
    closed: bool = False
    """Its members and results are all outside things too."""


class Literal(Value, frozen=True):
    """A constant that tells the alternatives of a union, or overloads, apart."""

    text: str


class Module(Value, frozen=True):
    name: str
    language: Language


class Instance(Value, frozen=True, cache_hash=True):
    cls: Symbol
    arguments: tuple[Values, ...] = ()


class OwnInstance(Value, frozen=True):
    """The receiver inside `cls`, which may be of any subclass."""

    cls: Symbol


class Super(Value, frozen=True):
    cls: Symbol


class Variable(Value, frozen=True):
    """A type parameter, or a parameter with no type: each call or application fills it in."""

    symbol: Symbol


class ClassOf(Value, frozen=True):
    instance: Value


class Tuple(Value, frozen=True):
    items: tuple[Values, ...]
    language: Language


class Function(Value, frozen=True, cache_hash=True):
    """`bound` says that the first parameter is filled. `known` fills variables in its types."""

    unit: Unit
    indexes: tuple[int, ...]
    bound: bool = False
    known: tuple[tuple[Value, Values], ...] = ()


class Signature(Value, frozen=True):
    parameters: tuple[Values, ...]
    result: Values


class Binding(Value, frozen=True):
    """What a name leads to: a symbol, and those of its definitions that can supply the value."""

    symbol: Symbol
    indexes: tuple[int, ...]


Known = Mapping[Value, Values]


def merged(values: Iterable[Value]) -> Values:
    found = tuple(dict.fromkeys(values))
    return found if len(found) <= _MOST_ALTERNATIVES else (*found[:_MOST_ALTERNATIVES], UNKNOWN)


def substituted(values: Values, known: Known) -> Values:
    """`values` with the variables that are `known` filled in."""
    if not known:
        return values
    if len(values) == 1:
        return _substituted(values[0], known)
    return merged(found for value in values for found in _substituted(value, known))


def _substituted(value: Value, known: Known) -> Values:
    if isinstance(value, Instance):
        if value.arguments:
            return (Instance(value.cls, tuple(substituted(a, known) for a in value.arguments)),)
    elif isinstance(value, Variable | OwnInstance):
        return known.get(value, (value,))
    elif isinstance(value, ClassOf):
        return tuple(map(ClassOf, _substituted(value.instance, known)))
    elif isinstance(value, Tuple):
        return (Tuple(tuple(substituted(item, known) for item in value.items), value.language),)
    elif isinstance(value, Function):
        earlier = {variable: substituted(filled, known) for variable, filled in value.known}
        pairs = tuple({**known, **earlier}.items())[-_MOST_ALTERNATIVES:]
        return (Function(value.unit, value.indexes, value.bound, pairs),)
    elif isinstance(value, Signature):
        parameters = tuple(substituted(parameter, known) for parameter in value.parameters)
        return (Signature(parameters, substituted(value.result, known)),)
    return (value,)


def parts_of(value: Value) -> tuple[Values, ...]:
    """The values that `value` is made of."""
    if isinstance(value, Instance):
        return value.arguments
    if isinstance(value, ClassOf):
        return ((value.instance,),)
    if isinstance(value, Tuple):
        return value.items
    if isinstance(value, Signature):
        return (*value.parameters, value.result)
    if isinstance(value, Function):
        return tuple(filled for _, filled in value.known)
    return ()


def variables_in(values: Values) -> list[Variable]:
    found = []
    for value in values:
        if isinstance(value, Variable):
            found.append(value)
        for part in parts_of(value):
            found += variables_in(part)
    return found


def trimmed(values: Values, room: int = 60) -> Values:
    """Types that grow with each step of a recursion lose their parts once they get this large."""
    pending = list(values)
    while pending and room > 0:
        room -= 1
        for part in parts_of(pending.pop()):
            pending += part
    if not pending:
        return values
    return merged(map(_without_parts, values))


def _without_parts(value: Value) -> Value:
    if isinstance(value, Instance):
        return Instance(value.cls)
    if isinstance(value, Function):
        return Function(value.unit, value.indexes, value.bound)
    if isinstance(value, ClassOf):
        return ClassOf(_without_parts(value.instance))
    return UNKNOWN if parts_of(value) else value
