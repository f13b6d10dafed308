"""Parameters that a framework fills with the result of a function: fixtures and dependencies."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.inference import calls, externals, members
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.values import OVER_BUDGET, Instance, Value, Values, union

_GENERATORS = ("Iterable", "Iterator", "Generator")


def provided_by(resolver: Resolver, providers: Values, is_annotated: bool) -> Values:
    """What they return or, for generators, yield. Only our own types add to an annotation."""
    values: list[Value] = []
    for result in calls.results(resolver, providers):
        if (
            isinstance(result, Instance)
            and result.cls.file.is_stub
            and result.cls.name in _GENERATORS
        ):
            values += members.operate(resolver, (result,), expr.ELEMENT)
        else:
            values.append(result)
    if is_annotated:
        values = [each for each in values if each == OVER_BUDGET or externals.holds_ours((each,))]
    return union(values)
