"""Links the methods that Spring runs around a controller's handlers to each of those handlers."""

from __future__ import annotations

from collections.abc import Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Kind, Link
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.inference.plugin import LinkUse, Plugin
from ragnav_lsp.inference.symbols import Symbol

_ALWAYS_RUN = "ModelAttribute"
_MAY_RUN = {_ALWAYS_RUN, "InitBinder", "ExceptionHandler"}


class SpringPlugin(Plugin):
    def links_to(self, symbol: Symbol) -> Iterator[LinkUse]:
        is_method = symbol.kind() == Kind.METHOD
        annotations = set(map(expr.callee_name, symbol.first().decorators)) if is_method else set()
        if annotations.isdisjoint(_MAY_RUN):
            return
        facts = symbol.file.facts
        for route in facts.links(record.ROUTE):
            handler = route.attribute("handler")
            if route.scope == symbol.scope and isinstance(handler, expr.Defined):
                body = facts.definition(handler.index).body
                link = Link("spring.around", route.text, route.position, body)
                yield LinkUse(symbol.file, link, _ALWAYS_RUN in annotations)
