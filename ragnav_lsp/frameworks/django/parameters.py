"""The values that Django passes to a parameter which declares no type."""

from __future__ import annotations

from ragnav_lsp.frameworks.django import placeholders
from ragnav_lsp.inference import bindings, classes, members
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Symbol, symbol_of
from ragnav_lsp.inference.values import Binding, SelfInstance, TypeVar, Values, is_unknown

_ADMIN_SHAPES = {2: "_column", 3: "_action"}
"""By the number of parameters, the stub's method that an admin's own methods are modelled on."""


def passed_to(resolver: Resolver, method: Symbol, parameter: Symbol) -> Values:
    """What the stub's method of the same name declares for the parameter in the same place."""
    owner, own = classes.owner_of(resolver, method), method.first().parameters
    if owner is None or parameter.indexes()[0] not in own:
        return ()
    place = own.index(parameter.indexes()[0])
    declared = stub_method(resolver, owner, method.name) or stub_method(
        resolver, owner, _ADMIN_SHAPES.get(len(own), "")
    )
    if declared is None:
        return ()
    for index in declared.first().parameters[place : place + 1]:
        if declared.file.facts.definition(index).type:
            type = bindings.value_of(resolver, Binding(symbol_of(declared.file, index), (index,)))
            values = placeholders.fill(resolver, type, SelfInstance(owner))
            is_open = is_unknown(values) or any(isinstance(value, TypeVar) for value in values)
            return () if is_open else values
    return ()


def stub_method(resolver: Resolver, cls: Symbol, name: str) -> Symbol | None:
    """The framework's method that one of this name overrides. `clean_` stands for `clean_x`."""
    stubs = [each for each in classes.hierarchy(resolver, cls).ancestors if each.file.framework]
    prefixes = [name[: end + 1] for end in range(1, len(name)) if name[end] == "_"]
    for spelling in (name, *prefixes) if stubs else ():
        for member in members.first_declared(resolver, SelfInstance(cls), stubs, spelling):
            if isinstance(member.target, Binding):
                return member.target.symbol
    return None
