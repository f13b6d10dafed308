"""Which types satisfy which interfaces, in a language where methods alone decide it."""

from __future__ import annotations

from ragnav_lsp.facts.model import FUNCTIONS, Kind
from ragnav_lsp.paths import folder_of
from ragnav_lsp.resolve import calls, classes, evaluate, members, names
from ragnav_lsp.resolve.resolver import Resolver
from ragnav_lsp.resolve.values import (
    Binding,
    Instance,
    Outside,
    Signature,
    Site,
    Symbol,
    Tuple,
    Value,
    Values,
)

_NONE: list[Symbol] = []


def satisfies(r: Resolver, cls: Symbol, interface: Symbol) -> bool:
    """An interface with no method of ours is satisfied by nothing, as it says nothing of a type."""
    wanted = required(r, interface)
    return bool(wanted) and all(
        (method := method_of(r, cls, one.name)) and same_signature(r, method, one) for one in wanted
    )


def required(r: Resolver, interface: Symbol) -> list[Symbol]:
    """The methods that the interface declares or embeds."""
    embedded = filter(_is_interface, classes.ancestry(r, interface).classes)
    return [method for one in embedded for method in r.once(_listed_methods, (one,), _NONE, _NONE)]


def method_names(r: Resolver, cls: Symbol) -> set[str]:
    """The methods that the type declares or has by embedding."""
    found = {method.name for method in required(r, cls)}
    for ancestor in classes.ancestry(r, cls).classes:
        for unit in names.siblings(r, ancestor.unit) if ancestor.scope == 0 else ():
            listed = unit.facts.listed()
            found.update(
                d.name for d in listed if d.container == ancestor.name and d.kind in FUNCTIONS
            )
    return found


def _listed_methods(r: Resolver, interface: Symbol) -> list[Symbol]:
    bodies = {one.body for one in interface.definitions()}
    return [
        Symbol(interface.unit, one.scope, one.name)
        for one in interface.unit.facts.definitions()
        if one.scope in bodies and one.kind in FUNCTIONS
    ]


def _is_interface(cls: Symbol) -> bool:
    return bool(cls.indexes()) and cls.kind() == Kind.INTERFACE


def method_of(r: Resolver, cls: Symbol, name: str) -> Symbol | None:
    """The method that a call on the type runs, which may be promoted from an embedded type."""
    for member in members.find(r, Instance(cls), name):
        if isinstance(member.found, Binding) and member.found.symbol.kind() in FUNCTIONS:
            return member.found.symbol
    return None


def interface_behind(r: Resolver, cls: Symbol, name: str) -> Symbol | None:
    """The interface through which a call of `name` on the type dispatches, if there is one."""
    if _is_interface(cls):
        return cls
    owners = (member.owner for member in members.find(r, Instance(cls), name))
    return next((owner for owner in owners if owner and _is_interface(owner)), None)


def same_signature(r: Resolver, one: Symbol, other: Symbol) -> bool:
    return one == other or _all_alike(_signature(r, one), _signature(r, other))


def _signature(r: Resolver, method: Symbol) -> tuple[Values, ...]:
    """The types of the parameters, then that of the result."""
    unit, index = method.unit, method.indexes()[0]
    parameters = map(unit.facts.definition, unit.facts.definition(index).parameters)
    takes = [evaluate.of_type(r, Site(unit, p.scope, p.position), p.type) for p in parameters]
    return (*takes, calls.returned(r, unit, index))


def _all_alike(ones: tuple[Values, ...], others: tuple[Values, ...]) -> bool:
    return len(ones) == len(others) and all(
        _alike(one[0], other[0]) if one and other else one == other
        for one, other in zip(ones, others, strict=True)
    )


def _alike(one: Value, other: Value) -> bool:
    """False only for types that plainly differ."""
    if isinstance(one, Tuple) or isinstance(other, Tuple):
        return (
            isinstance(one, Tuple)
            and isinstance(other, Tuple)
            and _all_alike(one.items, other.items)
        )
    if not _is_plain(one) or not _is_plain(other):
        return True
    if isinstance(one, Instance) and isinstance(other, Instance):
        same = _home(one.cls) == _home(other.cls)
        return same and _all_alike(one.arguments, other.arguments)
    if isinstance(one, Signature) and isinstance(other, Signature):
        return _all_alike((*one.parameters, one.result), (*other.parameters, other.result))
    return isinstance(one, Outside) and isinstance(other, Outside) and one.name == other.name


def _home(cls: Symbol) -> tuple[str, str]:
    """A type that is defined once for each platform is one type."""
    return folder_of(cls.unit.path), cls.name


def _is_plain(value: Value) -> bool:
    if isinstance(value, Instance):
        return not value.cls.name.startswith("<")  # two literal types may be spelt alike
    return isinstance(value, Outside | Signature)
