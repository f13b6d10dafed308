"""Matches a call's arguments to the parameters of each definition that it may run."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, Def, Flag
from ragnav_lsp.inference import bindings, generics, members
from ragnav_lsp.inference.arguments import Arguments, Key
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, Symbol, symbol_of
from ragnav_lsp.inference.values import Binding, Function, Values

_MAY_BE_LEFT_OUT = Flag.OPTIONAL | Flag.VARIADIC | Flag.KEYWORD_ONLY


class Overload(NamedTuple):
    """One definition of a function."""

    function: Function
    def_index: int

    @property
    def definition(self) -> Def:
        return self.function.file.facts.definition(self.def_index)

    @property
    def parameters(self) -> tuple[int, ...]:
        """The definitions of the parameters that the call has to fill."""
        return self.definition.parameters[self.function.is_bound :]

    def parameter_for(self, key: Key) -> int | None:
        number = -1
        for index in self.parameters:
            parameter = self.function.file.facts.definition(index)
            is_variadic = parameter.flags & Flag.VARIADIC
            if not parameter.flags & Flag.KEYWORD_ONLY:
                number += 1
                if key == number or (is_variadic and isinstance(key, int)):
                    return index
            if key == parameter.name and not is_variadic:
                return index
        return None

    def parameter_type(self, resolver: Resolver, index: int) -> Values:
        """The type of one argument for the parameter with this definition."""
        file = self.function.file
        declared = bindings.value_of(resolver, Binding(symbol_of(file, index), (index,)))
        is_variadic = file.facts.definition(index).flags & Flag.VARIADIC
        return members.operate(resolver, declared, expr.INDEXED) if is_variadic else declared


def choose(functions: Iterable[Function], arguments: Arguments | None) -> Sequence[Overload]:
    """The definitions that a call may run. Signatures hide the implementation behind them."""
    candidates: list[Overload] = []
    for function in functions:
        every = [Overload(function, index) for index in function.indexes]
        signatures = [each for each in every if _is_signature(each)] if len(every) > 1 else []
        candidates += signatures or every
    if arguments is None or len(candidates) < 2:
        return candidates
    return arguments.site.file.semantics.choose_overloads(candidates, arguments)


def _is_signature(overload: Overload) -> bool:
    return overload.definition.flags & (Flag.SIGNATURE | Flag.DISTINCT) == Flag.SIGNATURE


def first_that_fits(
    resolver: Resolver, candidates: Sequence[Overload], arguments: Arguments
) -> list[Overload]:
    """For each function, the first of its signatures that accepts the arguments, or else all."""
    chosen: list[Overload] = []
    for _, group in groupby(candidates, key=lambda candidate: candidate.function):
        own = list(group)
        signatures = filter(_is_signature, own) if len(own) > 1 else ()
        fitting = next((each for each in signatures if fits(resolver, each, arguments)), None)
        chosen += [fitting] if fitting else own
    return chosen


def may_take(resolver: Resolver, site: Site, call: expr.Expr, member: Symbol) -> bool:
    """False only if the member is a method that cannot take so many arguments."""
    arguments, first = Arguments.of(resolver, site, call), member.first()
    if arguments is None or first.kind not in FUNCTIONS:
        return True
    takes_receiver = first.flags & (Flag.RECEIVER | Flag.CLASS_RECEIVER)
    return any(
        fits_in_number(Overload(Function(member.file, (index,), is_bound), index), arguments)
        for index in member.indexes()
        for is_bound in ((True, False) if takes_receiver else (False,))
    )


def fits_in_number(overload: Overload, arguments: Arguments) -> bool:
    """Whether each argument has a parameter, and each required parameter an argument."""
    filled = {key: overload.parameter_for(key) for key in arguments}
    if any(index is None and isinstance(key, int) for key, index in filled.items()):
        return False
    facts = overload.function.file.facts
    for index in () if arguments.call.has_spread else overload.parameters:
        if index not in filled.values() and not facts.definition(index).flags & _MAY_BE_LEFT_OUT:
            return False
    return True


def fits(resolver: Resolver, overload: Overload, arguments: Arguments) -> bool:
    """False only if the call plainly cannot mean this overload."""
    return fits_in_number(overload, arguments) and all(
        generics.accepts(resolver, overload.parameter_type(resolver, index), arguments[key])
        for key in arguments
        if (index := overload.parameter_for(key)) is not None
    )
