"""Functions that a framework calls because a decorator or a call has registered them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, Link
from ragnav_lsp.inference import names
from ragnav_lsp.inference.meaning import symbols_of
from ragnav_lsp.inference.plugin import Registration
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, Symbol


def by_decorator(
    function: Symbol, kind: str, decorators: re.Pattern[str]
) -> Iterator[Registration]:
    """A link at each of the function's decorators whose last name matches."""
    for definition in function.definitions() if function.kind() in FUNCTIONS else ():
        for name in filter(decorators.fullmatch, map(expr.callee_name, definition.decorators)):
            for use in function.file.facts.uses(name):
                if definition.start <= use.position < definition.position:
                    link = Link(kind, name, use.position, use.scope)
                    yield Registration(function.file, link)


def by_call(resolver: Resolver, function: Symbol, kind: str) -> Iterator[Registration]:
    """The links of that kind which `python_calls.register` recorded for the function."""
    if function.kind() in FUNCTIONS:
        for file, link in resolver.links(kind, [function.name], ["python"]):
            site = Site(file, link.scope, link.position)
            named = names.resolve(resolver, site, link.attribute("callback"))
            if function in symbols_of(resolver, named):
                yield Registration(file, link)
