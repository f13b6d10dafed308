"""The calls that a C# file makes, as the readers need them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.frameworks.endpoints.record import Place


class Invocation(NamedTuple):
    """`at` is the name that is called."""

    at: Place
    call: expr.Call

    @property
    def receiver(self) -> Expr:
        return expr.receiver_of(self.call)


def call_of(facts: FactsBuilder, value: Expr) -> expr.Call | None:
    while isinstance(value, expr.Shared):
        value = facts.shared[value.index].inner
    return value if isinstance(value, expr.Call) else None


def invocations(facts: FactsBuilder, name: str) -> Iterator[Invocation]:
    for use in facts.uses.get(name, ()):
        if use.role == Role.CALL and (call := call_of(facts, use.call)):
            yield Invocation(Place(name, use.position, use.scope), call)


def argument(call: expr.Call, number: int, *names: str) -> Expr:
    """The argument in that place, or else the one that is passed by any of the names."""
    if number < len(call.arguments):
        return call.arguments[number]
    return next((each.value for each in call.keywords if each.name in names), None)
