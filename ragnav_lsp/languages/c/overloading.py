"""Chooses among C++ overloads by the number of arguments, and by their types where known."""

from __future__ import annotations

import enum
from collections.abc import Sequence

from ragnav_lsp.facts.model import Flag, Kind
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.overloads import Overload, fits_in_number
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Symbol, symbol_of
from ragnav_lsp.inference.values import Function, Instance, SelfInstance, Value, Values
from ragnav_lsp.languages.c import forms, linkage
from ragnav_lsp.languages.c.operators import pointee

_NUMBERS = (forms.INTEGER, forms.REAL, forms.CHARACTER, forms.BOOLEAN)


class _Fit(enum.IntEnum):
    """How an argument reaches a parameter, the best first."""

    EXACT = 0
    STANDARD_CONVERSION = 1
    USER_CONVERSION = 2
    ELLIPSIS = 3
    NONE = 4
    UNKNOWN = 5


def takes_as_many(resolver: Resolver, function: Symbol, arguments: Arguments) -> bool:
    """Defaults stand in only one of a function's declarations."""
    return function.has_flag(Flag.MACRO) or any(
        fits_in_number(Overload(Function(own.file, (index,)), index), arguments)
        for own in linkage.declarations(resolver, function)
        for index in own.indexes()
    )


def choose(
    resolver: Resolver, candidates: Sequence[Overload], arguments: Arguments
) -> Sequence[Overload]:
    """Those that no other surely beats."""
    viable = [
        each
        for each in candidates
        if takes_as_many(resolver, symbol_of(each.function.file, each.def_index), arguments)
    ]
    if len(viable) < 2:
        return viable or candidates
    fits = {each: _fits(resolver, each, arguments) for each in viable}
    viable = [each for each in viable if _Fit.NONE not in fits[each]] or viable
    return [each for each in viable if not any(_beats(fits[o], fits[each]) for o in viable)]


def _beats(better: list[_Fit], worse: list[_Fit]) -> bool:
    pairs = [(own, other) for own, other in zip(better, worse, strict=True) if own != other]
    if not pairs or (_Fit.UNKNOWN in better and _Fit.UNKNOWN in worse):
        return False
    return all(own < other and (other != _Fit.UNKNOWN or own == _Fit.EXACT) for own, other in pairs)


def _fits(resolver: Resolver, overload: Overload, arguments: Arguments) -> list[_Fit]:
    fits = []
    for key in arguments:
        index = overload.parameter_for(key)
        parameter = None if index is None else overload.function.file.facts.definition(index)
        if index is None or parameter is None:
            fits.append(_Fit.UNKNOWN)
        elif parameter.type == forms.ANY_ARGUMENTS and parameter.flags & Flag.VARIADIC:
            fits.append(_Fit.ELLIPSIS)
        else:
            fits.append(_fit(resolver, arguments[key], overload.parameter_type(resolver, index)))
    return fits


def _known(resolver: Resolver, values: Values) -> Instance | None:
    return classes.as_instance(resolver, values[0]) if len(values) == 1 else None


def _fit(resolver: Resolver, given: Values, declared: Values) -> _Fit:
    argument, parameter = _known(resolver, given), _known(resolver, declared)
    if argument is None or parameter is None or isinstance(given[0], SelfInstance):
        return _Fit.UNKNOWN
    source, target = pointee(argument), pointee(parameter)
    if source and target:
        return _pointer_fit(resolver, source, target)
    if argument.cls == parameter.cls:
        inner = map(_differ, argument.arguments, parameter.arguments)
        return _Fit.NONE if any(inner) else _Fit.EXACT
    if parameter.cls in classes.hierarchy(resolver, argument.cls).ancestors:
        return _Fit.STANDARD_CONVERSION
    if _is_number(parameter) and (_is_number(argument) or argument.cls.kind() == Kind.ENUM):
        return _Fit.STANDARD_CONVERSION
    if source and _is_number(parameter):
        return _Fit.STANDARD_CONVERSION if parameter.cls.name == forms.BOOLEAN else _Fit.NONE
    if target and _is_number(argument):
        return _Fit.NONE  # were it 0, and no other overload fitted, this one would still be chosen
    return _Fit.USER_CONVERSION if _may_convert(resolver, argument, parameter) else _Fit.NONE


def _pointer_fit(resolver: Resolver, source: Values, target: Values) -> _Fit:
    argument, parameter = _known(resolver, source), _known(resolver, target)
    if argument is None or parameter is None:
        return _Fit.UNKNOWN
    if argument.cls == parameter.cls:
        inner = map(_differ, argument.arguments, parameter.arguments)
        return _Fit.NONE if any(inner) else _Fit.EXACT
    is_base = parameter.cls in classes.hierarchy(resolver, argument.cls).ancestors
    return _Fit.STANDARD_CONVERSION if is_base or parameter.cls.name == forms.VOID else _Fit.NONE


def _differ(given: Values, declared: Values) -> bool:
    """Whether two type arguments are surely not the same."""
    own, other = (values[0] if len(values) == 1 else None for values in (given, declared))
    if not isinstance(own, Instance) or not isinstance(other, Instance):
        return False
    return own.cls != other.cls or any(map(_differ, own.arguments, other.arguments))


def _is_number(value: Value) -> bool:
    return isinstance(value, Instance) and value.cls.file.is_stub and value.cls.name in _NUMBERS


def _may_convert(resolver: Resolver, argument: Instance, parameter: Instance) -> bool:
    """Whether a constructor or a conversion operator may make the one of the other."""
    ancestors = classes.hierarchy(resolver, argument.cls).ancestors
    own = (member for cls in ancestors for member in classes.own_members(resolver, cls))
    if any(member.name.startswith("operator ") for member in own):
        return True
    if parameter.cls.file.is_stub:
        if parameter.cls.name.startswith("string"):
            pointed = _known(resolver, pointee(argument) or ())
            is_text = pointee(argument) and (not pointed or pointed.cls.name == forms.CHARACTER)
            return bool(is_text) or argument.cls.name.startswith("string")
        return not _is_number(parameter) and pointee(parameter) is None
    return bool(parameter.cls.file.semantics.constructors(parameter.cls))
