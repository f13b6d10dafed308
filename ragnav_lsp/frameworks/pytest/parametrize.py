"""Records the URLs that `@pytest.mark.parametrize` passes to a test, which may request them."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Kind
from ragnav_lsp.frameworks.endpoints import python_syntax as syntax
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.extraction.walk import Walk

_URL_OR_NAME = re.compile(r"(?i)url|uri|path|endpoint|route|view|method")


def read(walk: Walk, root: Node) -> None:
    for site in syntax.calls_of(walk, "parametrize"):
        listed = syntax.argument_node(walk, site.node, 0, "argnames")
        table = syntax.argument_node(walk, site.node, 1, "argvalues")
        decorated = site.node.parent and site.node.parent.parent
        if not (listed and table and decorated):
            continue
        names = re.findall(r"\w+", walk.text(listed))
        for column, name in enumerate(names):
            if _URL_OR_NAME.search(name):
                value = _column(walk, table, column if len(names) > 1 else None, site.scope)
                shared = walk.facts.share(value, site.scope, walk.start(table))
                for parameter in _parameters(walk, decorated, name):
                    at = syntax.place_at(walk.facts.defs[parameter])
                    record.argument(walk.facts, at, parameter, shared)


def _column(walk: Walk, table: Node, column: int | None, scope: int) -> expr.Expr:
    """Any of the values in one column. Without a `column`, each row is a value."""
    if table.type not in ("list", "tuple"):
        row = expr.operation(syntax.value_of(walk, table, scope), expr.ELEMENT)
        return row if column is None else expr.item(row, column)
    cells = []
    for node in parts(table):
        if node.type == "call" and walk.text(syntax.callee_node(node)) == "param":
            cells += parts(node.child_by_field_name("arguments"))[column or 0 :][:1]
        else:
            cells += [node] if column is None else parts(node)[column:][:1]
    return expr.union(syntax.value_of(walk, cell, scope) for cell in cells)


def _parameters(walk: Walk, decorated: Node, name: str) -> list[int]:
    """Those of that name in a test, or in the tests of a class."""
    start, end, defs = walk.start(decorated), walk.end(decorated), walk.facts.defs
    named = (index for each in walk.facts.bindings.get(name, {}).values() for index in each)
    return [i for i in named if defs[i].kind == Kind.PARAMETER and start < defs[i].position < end]
