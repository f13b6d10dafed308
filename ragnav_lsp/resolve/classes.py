"""Inheritance: a class's ancestors, its type parameters and the members that it declares itself."""

from __future__ import annotations

from msgspec import Struct

from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, Kind
from ragnav_lsp.resolve import evaluate, method_sets, names
from ragnav_lsp.resolve.resolver import Resolver
from ragnav_lsp.resolve.values import (
    NOT_KNOWN,
    Binding,
    ClassOf,
    Instance,
    Known,
    Outside,
    OwnInstance,
    Site,
    Symbol,
    Tuple,
    Value,
    Values,
    Variable,
    substituted,
    symbol_of,
    variables_in,
)

_MOST_ANCESTORS = 200


class Ancestry(Struct):
    """`classes` is the order in which members are sought, the class itself first.

    It gives the type arguments of each in terms of the class's own `parameters`.
    """

    classes: dict[Symbol, Known]
    parameters: tuple[Variable, ...] = ()
    bases: tuple[Value, ...] = ()
    depths: dict[Symbol, int] = {}
    foreign: bool = False
    """Some ancestor lies outside the repository."""


def ancestry(r: Resolver, cls: Symbol) -> Ancestry:
    return r.once(_ancestry, (cls,), _NONE, _NONE)


_NONE = Ancestry({})


def _ancestry(r: Resolver, cls: Symbol) -> Ancestry:
    unit = cls.unit
    bases: list[Value] = []
    declared: list[Variable] = []
    for one in cls.definitions():
        if one.kind in CLASSES:
            declared = declared or [Variable(symbol_of(unit, i)) for i in one.type_parameters]
            for base in one.bases:
                bases += evaluate.of_type(r, Site(unit, one.scope, one.position), base)
    parameters = tuple(declared or _implied_parameters(bases))
    found = Ancestry({cls: {}}, parameters, tuple(bases), {cls: 0})
    for base in bases:
        if isinstance(base, Tuple):
            base = tuple_instance(r, base)
        elif isinstance(base, OwnInstance):
            base = own_instance(r, base.cls)
        if isinstance(base, Outside):
            found.foreign = True
        elif isinstance(base, Instance) and len(found.classes) < _MOST_ANCESTORS:
            above, known = ancestry(r, base.cls), arguments_of(r, base)
            found.foreign = found.foreign or above.foreign or base.cls.unit.is_prelude
            for ancestor, inner in above.classes.items():
                if ancestor != cls:
                    # An ancestor that several bases share comes after the last of them.
                    filled = {v: substituted(values, known) for v, values in inner.items()}
                    earlier = found.classes.pop(ancestor, None)
                    found.classes[ancestor] = earlier or (known if ancestor == base.cls else filled)
                    found.depths.setdefault(ancestor, above.depths[ancestor] + 1)
    if unit.language.structural:  # the shallowest embedding wins
        found.classes = dict(sorted(found.classes.items(), key=lambda pair: found.depths[pair[0]]))
    return found


def _implied_parameters(bases: list[Value]) -> list[Variable]:
    """Those that a marker such as `Generic[K, V]` lists, or else all that the bases mention."""
    markers = [
        base
        for base in bases
        if isinstance(base, Instance)
        and base.cls.unit.is_prelude
        and not base.cls.definitions()[0].type_parameters
    ]
    found = variables_in(tuple(markers)) or variables_in(tuple(bases))
    return [v for v in dict.fromkeys(found) if v.symbol.kind() == Kind.TYPE_PARAMETER]


def arguments_of(r: Resolver, instance: Instance) -> Known:
    parameters, given = ancestry(r, instance.cls).parameters, instance.arguments
    known: dict[Value, Values] = dict(zip(parameters, given, strict=False))
    for left_out in parameters[len(given) :]:
        known[left_out] = substituted(unfilled(r, left_out), known)
    return known


def unfilled(r: Resolver, parameter: Variable) -> Values:
    """What a type parameter stands for when nothing says: its default, or else its bound."""
    return r.once(_unfilled, (parameter.symbol,), NOT_KNOWN, NOT_KNOWN)


def _unfilled(r: Resolver, parameter: Symbol) -> Values:
    one = parameter.definitions()[0]
    site = Site(parameter.unit, one.scope, one.position)
    return evaluate.value(r, site, one.value) if one.value else evaluate.of_type(r, site, one.type)


def own_instance(r: Resolver, cls: Symbol) -> Instance:
    """An instance as the class's own code sees it, with its type parameters still open."""
    return Instance(cls, tuple((parameter,) for parameter in ancestry(r, cls).parameters))


def tuple_instance(r: Resolver, value: Tuple) -> Instance:
    contents = tuple(dict.fromkeys(one for item in value.items for one in item))
    return Instance(Symbol(r.prelude(value.language), 0, value.language.tuple_class), (contents,))


def seen_as(r: Resolver, instance: Instance, ancestor: Symbol) -> Known | None:
    """The type arguments that `instance` has as an `ancestor`; None if it is not one."""
    inner = ancestry(r, instance.cls).classes.get(ancestor)
    if inner is None:
        return None
    known = arguments_of(r, instance)
    if ancestor == instance.cls:
        return known
    return {variable: substituted(values, known) for variable, values in inner.items()}


def declared(r: Resolver, cls: Symbol, name: str) -> list[Binding]:
    """The members of that name which the class declares itself."""
    found = []
    if table := cls.unit.facts.bindings(name):
        for one in cls.definitions():
            if one.body in table and one.kind not in FUNCTIONS:
                found.append(Binding(Symbol(cls.unit, one.body, name), table[one.body]))
    if cls.unit.language.shared_scope and cls.scope == 0:
        for unit in names.siblings(r, cls.unit):
            for scope, indexes in unit.facts.bindings(name).items():
                if unit.facts.scope(scope).attached_to == cls.name:
                    found.append(Binding(Symbol(unit, scope, name), indexes))
    return found


def owner_of(r: Resolver, member: Symbol) -> Symbol | None:
    """The class that declares `member`."""
    if not member.is_member():
        return None
    scope = member.unit.facts.scope(member.scope)
    if scope.owner >= 0:
        return symbol_of(member.unit, scope.owner)
    for found in names.lookup(r, Site(member.unit, 0, 0), scope.attached_to):
        if isinstance(found, Binding):
            return found.symbol
    return None


def type_parameter(r: Resolver, site: Site, generic: str, number: int) -> Values:
    """A type parameter of the class that is named `generic` at `site`."""
    for found in names.lookup(r, site, generic):
        if isinstance(found, Binding):
            return tuple(map(ClassOf, ancestry(r, found.symbol).parameters[number : number + 1]))
    return NOT_KNOWN


def is_subtype(r: Resolver, cls: Symbol, other: Symbol) -> bool:
    """Whether a value declared as `other` may be a `cls`."""
    if not cls.unit.language.structural:
        return other in ancestry(r, cls).classes
    return cls == other or (other.kind() == Kind.INTERFACE and method_sets.satisfies(r, cls, other))
