"""Whether an argument can be passed for a parameter, and the type that arithmetic gives.

In the prelude a primitive type extends the next wider one, so widening is inheritance.
"""

from __future__ import annotations

import enum

from ragnav_lsp.facts.model import Flag, Kind
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.inference.values import External, Function, Instance, Literal, Value, Values
from ragnav_lsp.languages.jvm import KOTLIN, keys
from ragnav_lsp.languages.jvm.members import NOT_OURS, functional_method
from ragnav_lsp.languages.jvm.signatures import ARRAY, BOXES, built_in, erasure, is_built_in

_UNBOXED = {box: primitive for primitive, box in BOXES.items()}
_FINAL = (*BOXES, *_UNBOXED, ARRAY, "String", "StringBuilder", "Class", "Optional")
"""The library's types that have no subtypes, and whose supertypes the prelude has."""
_WIDEST_FIRST = ("_double", "_float", "_long")


class Fit(enum.IntEnum):
    NO = 0
    PERHAPS = 1
    YES = 2


def _surely(holds: bool) -> Fit:
    return Fit.YES if holds else Fit.NO


def converts(resolver: Resolver, argument: Values, parameter: Value, may_box: bool) -> Fit:
    """`parameter` is an erased type."""
    fits = {_converts(resolver, value, parameter, may_box) for value in argument}
    return fits.pop() if len(fits) == 1 else Fit.PERHAPS


def _converts(resolver: Resolver, argument: Value, parameter: Value, may_box: bool) -> Fit:
    if not isinstance(parameter, (Instance, External)):
        return Fit.PERHAPS
    is_primitive = is_built_in(parameter, *BOXES)
    if isinstance(argument, Literal):
        if argument.widened is None:  # null
            return _surely(not is_primitive)
        argument = argument.widened
    if isinstance(argument, Function):
        return _takes_function(resolver, argument, parameter)
    if isinstance(argument, External):
        return _takes_external(argument, parameter)
    if (instance := classes.as_instance(resolver, argument)) is None:
        return Fit.YES if may_box and is_built_in(parameter, "Object") else Fit.PERHAPS
    if is_built_in(instance, *BOXES) != is_primitive:
        other = (_UNBOXED if is_primitive else BOXES).get(instance.cls.name)
        if not may_box or not other or not instance.cls.file.is_stub:
            return Fit.NO
        instance = Instance(built_in(instance.cls, other))
    return _is_subtype(resolver, instance, parameter)


def _is_subtype(resolver: Resolver, argument: Instance, parameter: Instance | External) -> Fit:
    hierarchy = classes.hierarchy(resolver, argument.cls)
    is_complete = is_built_in(argument, *_FINAL)
    if isinstance(parameter, External):
        if any(base.last_name == parameter.last_name for base in hierarchy.externals):
            return Fit.YES
        stubs = (cls for cls in hierarchy.ancestors if cls.file.is_stub)
        is_open = hierarchy.externals or any(cls.name not in ("Object", "Enum") for cls in stubs)
        return Fit.PERHAPS if is_open and not is_complete else Fit.NO
    if is_built_in(argument, ARRAY) and is_built_in(parameter, ARRAY) and argument.arguments:
        element, wanted = erasure(resolver, argument.arguments[0]), parameter.arguments[0][0]
        if is_built_in(element, *BOXES):
            return _surely(element == wanted)
        return _converts(resolver, element, wanted, False)
    if parameter.cls in hierarchy.ancestors:
        return Fit.YES
    may_inherit = (
        not is_complete and parameter.cls.file.is_stub and not is_built_in(parameter, *_FINAL)
    )
    return (
        Fit.PERHAPS if hierarchy.is_cut_short or (may_inherit and hierarchy.externals) else Fit.NO
    )


def _takes_external(argument: External, parameter: Instance | External) -> Fit:
    """It is an instance of a class that we know by name, or else what a library's member gave."""
    name, namespace = keys.split(argument.last_name)
    is_named = argument.is_instance and namespace == keys.TYPE and name[:1].isupper()
    if isinstance(parameter, External):
        return Fit.YES if is_named and argument.last_name == parameter.last_name else Fit.PERHAPS
    if not parameter.cls.file.is_stub:  # a method such as `<T> T any()` gives what is asked for
        is_standard = argument == NOT_OURS or argument.module.startswith("java.")
        return Fit.NO if is_named or is_standard or not argument.is_instance else Fit.PERHAPS
    if is_named and is_built_in(parameter, *_FINAL):
        return Fit.NO
    return Fit.YES if is_named and is_built_in(parameter, "Object") else Fit.PERHAPS


def _takes_function(resolver: Resolver, argument: Function, parameter: Instance | External) -> Fit:
    if isinstance(parameter, External):
        return Fit.PERHAPS
    if (method := functional_method(resolver, parameter.cls)) is None:
        is_open = parameter.cls.kind() == Kind.INTERFACE
        return (
            Fit.PERHAPS
            if is_open and classes.hierarchy(resolver, parameter.cls).externals
            else Fit.NO
        )
    function = argument.file.facts.definition(argument.indexes[0])
    if not function.flags & Flag.ANONYMOUS or argument.file.language is KOTLIN:
        return Fit.PERHAPS
    return _surely(len(function.parameters) == len(method.first().parameters))


def arithmetic(near: Symbol, operands: list[Values]) -> Value:
    """A string if any operand is one, and else the widest number."""
    types = {_name(value) for operand in operands for value in operand}
    if "String" not in types and "" in types:
        return NOT_OURS
    names = (name for name in ("String", "_boolean", *_WIDEST_FIRST) if name in types)
    return Instance(built_in(near, next(names, "_int")))


def _name(value: Value) -> str:
    type = value.widened if isinstance(value, Literal) else value
    return _UNBOXED.get(type.cls.name, type.cls.name) if isinstance(type, Instance) else ""
