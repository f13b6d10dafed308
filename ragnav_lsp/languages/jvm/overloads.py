"""Chooses among overloads as the compiler does, where some types may be unknown.

There are three phases: without boxing, with it, and with variable arguments. The first in which a
method applies decides, and of those that apply the most specific wins. An unknown type makes a
method apply only perhaps. It then stays a candidate, and never rules another one out.
"""

from __future__ import annotations

import enum
from collections.abc import Sequence
from typing import NamedTuple

from ragnav_lsp.facts.model import Flag
from ragnav_lsp.inference import calls, evaluate
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.memo import memoized
from ragnav_lsp.inference.overloads import Overload, fits_in_number
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.substitution import substitute
from ragnav_lsp.inference.symbols import Site, symbol_of
from ragnav_lsp.inference.values import (
    UNKNOWN,
    ClassOf,
    Function,
    Instance,
    SelfInstance,
    TypeVar,
    Value,
    Values,
)
from ragnav_lsp.languages.jvm import keys, signatures
from ragnav_lsp.languages.jvm.conversions import Fit, converts
from ragnav_lsp.languages.jvm.members import UNSEEN_OVERLOAD, functional_method

_MANY = 8
"""With more overloads than this, as a visitor has, an exact match is sought first."""


class _Phase(enum.IntEnum):
    STRICT = 0
    BOXING = 1
    VARIADIC = 2


class _Match(NamedTuple):
    overload: Overload
    phase: _Phase
    fit: Fit
    types: list[Value]
    """The erased type of the parameter that takes each argument."""


def choose(
    resolver: Resolver, candidates: Sequence[Overload], arguments: Arguments
) -> Sequence[Overload]:
    unseen = [each for each in candidates if each.definition.name == UNSEEN_OVERLOAD]
    declared = [each for each in candidates if each not in unseen]
    visible = [each for each in declared if _is_accessible(each, arguments.site)] or declared
    if keys.REFERENCE in arguments.expressions:
        return _for_reference(resolver, visible, arguments) or visible
    if len(visible) > _MANY and (exact := _exact(resolver, visible, arguments)):
        return exact
    fitting = [each for each in visible if fits_in_number(each, arguments)]
    if len(fitting) == 1 and not unseen:
        return fitting
    if arguments.call.keywords or arguments.call.has_spread:
        return fitting or unseen or visible
    given = [_static_type(resolver, arguments.site, arguments[key]) for key in arguments]
    return _most_specific(resolver, fitting, given) or unseen or fitting or visible


def _exact(resolver: Resolver, candidates: list[Overload], arguments: Arguments) -> list[Overload]:
    """Those whose parameters have the arguments' very types, which no other can beat."""
    given = [arguments[key] for key in arguments]
    is_known = all(
        len(values) == 1 and isinstance(values[0], Instance | SelfInstance) for values in given
    )
    if not is_known or arguments.call.keywords or arguments.call.has_spread:
        return []
    types = tuple([signatures.erasure(resolver, values) for values in given])
    return [each for each in candidates if _parameter_types(resolver, each) == types]


def _is_accessible(overload: Overload, site: Site) -> bool:
    return overload.function.file is site.file or not overload.definition.flags & Flag.PRIVATE


def _static_type(resolver: Resolver, site: Site, values: Values) -> Values:
    """A type parameter that is not in scope is one that inference left open."""
    return tuple(
        (signatures.erasure(resolver, (value,)) if _is_in_scope(value, site) else UNKNOWN)
        if isinstance(value, TypeVar)
        else value
        for value in values
    )


def _is_in_scope(variable: TypeVar, site: Site) -> bool:
    scope = site.scope
    while scope > variable.symbol.scope:
        scope = site.file.facts.scope(scope).parent
    return variable.symbol.file is site.file and scope == variable.symbol.scope


def _for_reference(
    resolver: Resolver, candidates: list[Overload], arguments: Arguments
) -> list[Overload]:
    """`Type::method` may take its receiver from the first parameter of the expected function."""
    expected = arguments[keys.REFERENCE]
    shape = expected[0] if len(expected) == 1 and len(candidates) > 1 else None
    if not isinstance(shape, Instance) or not (method := functional_method(resolver, shape.cls)):
        return []
    numbers = range(len(method.first().parameters))
    taken = (calls.parameter_of(resolver, expected, number) for number in numbers)
    given = [_static_type(resolver, arguments.site, type) for type in taken]
    holder = getattr(arguments.call.callee, "base", None)
    holders = evaluate.as_value(resolver, arguments.site, holder)
    unbound = [each for each in candidates if _needs_receiver(each)]
    if not any(isinstance(each, ClassOf) for each in holders):
        unbound = []
    others = [each for each in candidates if each not in unbound]
    on_first = _most_specific(resolver, unbound, given[1:]) if given else []
    return _most_specific(resolver, others, given) + on_first


def _needs_receiver(overload: Overload) -> bool:
    own = overload.definition
    return not own.flags & Flag.STATIC and keys.namespace_of(own) == keys.METHOD


def _most_specific(
    resolver: Resolver, candidates: list[Overload], given: list[Values]
) -> list[Overload]:
    matches: list[_Match] = []
    for phase in _Phase:
        for overload in candidates:
            if match := _match(resolver, overload, given, phase):
                matches.append(match)
        if any(match.fit == Fit.YES for match in matches):
            break
    best = (m for m in matches if not any(_beats(resolver, other, m, given) for other in matches))
    return list(dict.fromkeys(match.overload for match in best))


def _match(
    resolver: Resolver, overload: Overload, given: list[Values], phase: _Phase
) -> _Match | None:
    types = list(_parameter_types(resolver, overload))
    flags = [overload.function.file.facts.definition(index).flags for index in overload.parameters]
    if phase == _Phase.VARIADIC:
        array = types[-1] if types and flags[-1] & Flag.VARIADIC else None
        if not isinstance(array, Instance) or len(given) < len(types) - 1:
            return None
        types[-1:] = [array.arguments[0][0]] * max(len(given) - len(types) + 1, 1)
    elif len(given) > len(types) or not all(own & Flag.OPTIONAL for own in flags[len(given) :]):
        return None
    may_box = phase != _Phase.STRICT
    pairs = zip(given, types, strict=False)
    fit = min((converts(resolver, value, type, may_box) for value, type in pairs), default=Fit.YES)
    return _Match(overload, phase, fit, types) if fit else None


@memoized(on_cycle=(), on_limit=())
def _parameter_types(resolver: Resolver, overload: Overload) -> tuple[Value, ...]:
    function = overload.function
    declared = signatures.parameter_types(resolver, symbol_of(function.file, overload.def_index))
    return tuple([_erased(resolver, type, function) for type in declared])


def _erased(resolver: Resolver, type: Values, function: Function) -> Value:
    """With the receiver's type arguments, or for a raw receiver with their bounds."""
    filled = signatures.erasure(resolver, substitute(type, dict(function.substitution)))
    return signatures.erasure(resolver, type) if filled == UNKNOWN else filled


def _beats(resolver: Resolver, match: _Match, other: _Match, given: list[Values]) -> bool:
    """Whether `match` applies whenever `other` does, and is then preferred."""
    if match.overload == other.overload or match.phase != other.phase:
        return False
    if not all(
        mine == theirs or converts(resolver, value, mine, match.phase != _Phase.STRICT) == Fit.YES
        for value, mine, theirs in zip(given, match.types, other.types, strict=False)
    ):
        return False
    as_specific = _is_as_specific(resolver, match, other, given)
    return as_specific and not _is_as_specific(resolver, other, match, given)


def _is_as_specific(resolver: Resolver, match: _Match, other: _Match, given: list[Values]) -> bool:
    """A parameter of the argument's very type is as specific as any that takes the argument."""
    exact = [signatures.erasure(resolver, value) for value in given] + [UNKNOWN] * len(match.types)
    return all(
        mine == theirs
        or mine == own != UNKNOWN
        or converts(resolver, (mine,), theirs, False) == Fit.YES
        for mine, theirs, own in zip(match.types, other.types, exact, strict=False)
    )
