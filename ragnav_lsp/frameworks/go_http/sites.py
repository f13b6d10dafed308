"""The constants of `net/http` that stand in routes and requests."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.frameworks.endpoints.sites import Sites


class GoSites(Sites):
    def imports(self, package: str) -> bool:
        return any(package in specifier for specifier in self.facts.specifiers)

    def value(self, node: Node | None, depth: int = 0) -> Expr:
        match value := super().value(node, depth):
            case expr.Attribute("http", name) if name.startswith("Method"):
                return record.literal(name.removeprefix("Method").upper())
            case expr.Attribute(_, "URL") if self.imports("httptest"):
                return record.EMPTY  # a test's server has the routes at its root
        return value
