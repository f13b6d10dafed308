"""The arguments of one call. Each is evaluated only if something needs it."""

from __future__ import annotations

from collections.abc import Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.inference import evaluate
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site
from ragnav_lsp.inference.values import Values

Key = int | str
"""An argument's number or keyword."""


class Arguments:
    def __init__(self, resolver: Resolver, site: Site, call: expr.Call) -> None:
        self.site, self.call = site, call
        self.expressions: dict[Key, Expr] = dict(enumerate(call.arguments))
        for keyword in call.keywords:
            self.expressions[keyword.name] = keyword.value
        self._resolver = resolver
        self._values: dict[Key, Values] = {}

    @classmethod
    def of(cls, resolver: Resolver, site: Site, call: Expr) -> Arguments | None:
        """Those of an expression that is a call, once it is followed to where it was made."""
        while isinstance(call, (expr.At, expr.Shared)):
            place = site.file.facts.shared(call.index) if isinstance(call, expr.Shared) else call
            site, call = Site(site.file, place.scope, place.position), place.inner
        return cls(resolver, site, call) if isinstance(call, expr.Call) else None

    def __iter__(self) -> Iterator[Key]:
        return iter(self.expressions)

    def __getitem__(self, key: Key) -> Values:
        if key not in self._values:
            self._values[key] = evaluate.as_value(self._resolver, self.site, self.expressions[key])
        return self._values[key]

    def types(self) -> tuple[Values, ...]:
        """The explicit type arguments."""
        given = self.call.type_arguments
        return tuple([evaluate.as_type(self._resolver, self.site, type) for type in given])

    def all_values(self) -> tuple[Values, ...]:
        return (*[self[key] for key in self], *self.types())
