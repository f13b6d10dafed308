"""Overload resolution: the applicable candidates, and of those the ones that no other beats.

A candidate is dropped only for another that is better and is sure to apply whenever it does. So
where an argument's type is unknown several may remain, and the call is a possible use of each.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Flag, Kind
from ragnav_lsp.inference import bindings, classes, generics, members, overloads
from ragnav_lsp.inference.arguments import Arguments, Key
from ragnav_lsp.inference.overloads import Overload
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.substitution import substitute, type_variables
from ragnav_lsp.inference.symbols import Symbol, symbol_of
from ragnav_lsp.inference.values import Function, Literal, TypeVar, Value, Values
from ragnav_lsp.languages.csharp import conversions, inheritance, keys, modifiers
from ragnav_lsp.languages.csharp.conversions import Fit

UNSEEN = "__Unseen"
"""The prelude's class, and its method, that stand for the overloads which a library may have."""


class _Argument(NamedTuple):
    values: Values
    is_by_reference: bool | None = False
    """None where the call does not show it."""
    written: expr.Expr = None

    @property
    def has_type(self) -> bool:
        """`null` and `out var` have none to infer a type argument from."""
        return self.written not in (expr.NULL, expr.Operation(None, keys.BY_REFERENCE))


class _Passed(NamedTuple):
    """How one argument suits the type of its parameter."""

    type: Values
    fit: Fit
    is_type_parameter: bool = False
    """The parameter was declared with a bare type parameter for its type."""


class _Applicable(NamedTuple):
    overload: Overload
    passed: list[_Passed]
    is_expanded: bool
    """Its `params` parameter takes the arguments one by one."""

    @property
    def symbol(self) -> Symbol:
        return symbol_of(self.overload.function.file, self.overload.def_index)


def choose(
    resolver: Resolver, candidates: Sequence[Overload], arguments: Arguments
) -> list[Overload]:
    """Extension methods count only if no method of the type itself applies."""
    seen = [each for each in candidates if each.definition.name != UNSEEN]
    given = _given(resolver, arguments)
    if given is None:
        return seen
    explicit = arguments.types()
    matches = (_match(resolver, each, given, explicit) for each in seen)
    applicable = [match for match in matches if match]
    own = [each for each in applicable if not each.overload.function.is_bound]
    if any(map(_is_trusted, own)):
        applicable = own
    if applicable:
        return [
            match.overload
            for match in applicable
            if not any(_beats(resolver, other, match) for other in applicable if other is not match)
        ] or [match.overload for match in applicable]
    if len(seen) < len(candidates):
        return [each for each in candidates if each not in seen]
    return [each for each in seen if overloads.fits_in_number(each, arguments)] or seen


def _is_trusted(match: _Applicable) -> bool:
    """A stub's method that only may apply leaves the extension methods in the running."""
    is_sure = all(each.fit >= Fit.IMPLICIT for each in match.passed)
    return is_sure or not match.overload.function.file.is_stub


def _given(resolver: Resolver, arguments: Arguments) -> dict[Key, _Argument] | None:
    """For a method that is passed as a delegate, the delegate's parameters, if they are known."""
    if arguments.call.has_spread:
        delegates = {conversions.delegate_of(resolver, each) for each in arguments[0]}
        if len(delegates) != 1 or (delegate := delegates.pop()) is None:
            return None
        return {number: _Argument(type, None) for number, type in enumerate(delegate.parameters)}
    return {
        key: _Argument(arguments[key], _is_by_reference(written), written)
        for key, written in arguments.expressions.items()
    }


def _is_by_reference(written: expr.Expr) -> bool:
    return isinstance(written, expr.Operation) and written.operator == keys.BY_REFERENCE


def _match(
    resolver: Resolver,
    overload: Overload,
    given: dict[Key, _Argument],
    explicit: tuple[Values, ...],
) -> _Applicable | None:
    """A `params` parameter is tried first for one whole collection."""
    file, definition = overload.function.file, overload.definition
    indexes = {key: overload.parameter_for(key) for key in given}
    filled = {key: symbol_of(file, index) for key, index in indexes.items() if index is not None}
    left_out = (file.facts.definition(i) for i in overload.parameters if i not in indexes.values())
    if (
        len(filled) < len(given)
        or any(not each.flags & (Flag.OPTIONAL | Flag.VARIADIC) for each in left_out)
        or (explicit and len(explicit) != len(definition.type_parameters))
    ):
        return None
    is_variadic = any(file.facts.definition(i).flags & Flag.VARIADIC for i in overload.parameters)
    rest = sum(parameter.has_flag(Flag.VARIADIC) for parameter in filled.values())
    forms = ([False] if rest == 1 or not is_variadic else []) + [True] * is_variadic
    for is_expanded in forms:
        passed = _pass(resolver, overload, given, filled, explicit, is_expanded)
        if passed is not None:
            return _Applicable(overload, passed, is_expanded)
    return None


def _pass(
    resolver: Resolver,
    overload: Overload,
    given: dict[Key, _Argument],
    filled: dict[Key, Symbol],
    explicit: tuple[Values, ...],
    is_expanded: bool,
) -> list[_Passed] | None:
    """How each argument suits its parameter. None if one does not."""
    declared = {key: inheritance.declared_type(resolver, each) for key, each in filled.items()}
    for key, parameter in filled.items():
        if is_expanded and parameter.has_flag(Flag.VARIADIC):
            declared[key] = members.operate(resolver, declared[key], expr.ELEMENT)
    substitution = _type_arguments(resolver, overload, given, declared, explicit)
    if substitution is None:
        return None
    passed = []
    if overload.function.is_bound:  # the receiver of an extension method, which is known to suit
        first = symbol_of(overload.function.file, overload.definition.parameters[0])
        type = inheritance.declared_type(resolver, first)
        passed.append(_Passed(substitute(type, substitution), Fit.IMPLICIT, _is_bare(type)))
    for key, argument in given.items():
        type = substitute(declared[key], substitution)
        if (fit := _fit(resolver, argument, filled[key], type)) == Fit.NO:
            return None
        passed.append(_Passed(type, fit, _is_bare(declared[key])))
    return passed


def _is_bare(type: Values) -> bool:
    return any(isinstance(each, TypeVar) for each in type)


def _type_arguments(
    resolver: Resolver,
    overload: Overload,
    given: dict[Key, _Argument],
    declared: dict[Key, Values],
    explicit: tuple[Values, ...],
) -> dict[Value, Values] | None:
    """Those of the class and the method. None if one breaks a constraint or cannot be inferred.

    Lambdas are left out, since their parameters wait for the choice that is being made.
    """
    file, known = overload.function.file, dict(overload.function.substitution)
    own = [TypeVar(symbol_of(file, index)) for index in overload.definition.type_parameters]
    inferred: dict[Value, Values] = dict(zip(own, explicit, strict=False))
    wanted: set[Value] = {each for each in own if each not in known and each not in inferred}
    typed = (declared[key] for key, argument in given.items() if argument.has_type)
    if not wanted <= {each for type in typed for each in type_variables(type)}:
        is_for_a_delegate = any(argument.is_by_reference is None for argument in given.values())
        return known if is_for_a_delegate or file.is_stub else None
    for key, argument in given.items() if wanted else ():
        values = tuple(widened(each) for each in argument.values if type(each) is not Function)
        if values:
            generics.unify(resolver, declared[key], values, wanted, inferred)
    for variable in own:
        bounds = bindings.upper_bound(resolver, variable) if variable in inferred else ()
        for bound in substitute(bounds, known | inferred):
            if conversions.of(resolver, inferred[variable], (bound,), True) == Fit.NO:
                return None
    return known | inferred


def widened(value: Value) -> Value:
    return value.widened or value if isinstance(value, Literal) else value


def _fit(resolver: Resolver, argument: _Argument, parameter: Symbol, type: Values) -> Fit:
    written = parameter.first().decorators
    if argument.is_by_reference not in (None, modifiers.BY_REFERENCE in written):
        return Fit.NO
    if argument.written == expr.NULL:
        is_nullable = modifiers.NULLABLE in written
        return Fit.IMPLICIT if is_nullable else conversions.of_null(resolver, type)
    return conversions.of(resolver, argument.values, type, bool(argument.is_by_reference))


def _beats(resolver: Resolver, winner: _Applicable, loser: _Applicable) -> bool:
    if winner.overload.function.is_bound != loser.overload.function.is_bound:
        return False
    pairs = [
        (own, other)
        for own, other in zip(winner.passed, loser.passed, strict=False)
        if inheritance.identity(own.type) != inheritance.identity(other.type)
        or own.fit != other.fit
    ]
    if any(own.fit < Fit.IMPLICIT for own, _ in pairs):
        return False
    if _is_more_derived(resolver, winner, loser):
        return True
    if _is_more_derived(resolver, loser, winner):
        return False
    if pairs:
        return all(_converts_better(resolver, own, other) for own, other in pairs)
    is_declared_again = loser.symbol in inheritance.redeclarations(resolver, winner.symbol)
    return not is_declared_again and _tie_break(winner) < _tie_break(loser)


def _is_more_derived(resolver: Resolver, match: _Applicable, other: _Applicable) -> bool:
    """A method that applies hides all those of its base classes, unless it is an override."""
    definition = match.overload.definition
    if definition.kind != Kind.METHOD or modifiers.OVERRIDE in definition.decorators:
        return False
    owner, above = (classes.owner_of(resolver, each.symbol) for each in (match, other))
    if owner is None or owner == above:
        return False
    return above in classes.hierarchy(resolver, owner).ancestors


def _converts_better(resolver: Resolver, own: _Passed, other: _Passed) -> bool:
    if Fit.EXACT in (own.fit, other.fit):
        return other.fit != Fit.EXACT
    is_delegate = any(conversions.delegate_of(resolver, type) for type in own.type)
    if is_delegate and other.fit == Fit.MAYBE:  # a lambda's result is used rather than dropped
        return True
    is_narrower = conversions.of(resolver, own.type, other.type) >= Fit.IMPLICIT
    return is_narrower and conversions.of(resolver, other.type, own.type) < Fit.IMPLICIT


def _tie_break(match: _Applicable) -> tuple[bool, bool, int, int, bool]:
    """Where the parameters have the same types, the lowest wins."""
    overload = match.overload
    count = len(overload.parameters)
    return (
        bool(overload.definition.type_parameters),
        match.is_expanded,
        -count if match.is_expanded else count,
        sum(each.is_type_parameter for each in match.passed),
        overload.function.file.is_stub,
    )
