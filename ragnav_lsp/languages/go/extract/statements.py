"""The statements that open a scope."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts.model import Kind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import first_part, parts
from ragnav_lsp.languages.go.extract import types, variables
from ragnav_lsp.languages.go.extract.walk import GoWalk

handlers = Handlers[GoWalk]()


@handlers.on("block", "for_statement", "expression_switch_statement")
@handlers.on("expression_case", "default_case", "communication_case")
def block(walk: GoWalk, node: Node) -> None:
    outer = walk.current_block()
    walk.open_block(node)
    walk.visit_children(node)
    walk.return_to(outer)


@handlers.on("if_statement")
def if_statement(walk: GoWalk, node: Node) -> None:
    """Each `else if` nests one level deeper, so a loop follows the chain, and not recursion."""
    outer = walk.current_block()
    clause: Node | None = node
    while clause and clause.type == "if_statement":
        if clause.child_by_field_name("initializer"):
            walk.open_block(clause)
        alternative = clause.child_by_field_name("alternative")
        for child in clause.named_children:
            if child != alternative:
                walk.visit(child)
        clause = alternative
    walk.visit(clause)
    walk.return_to(outer)


@handlers.on("type_switch_statement")
def type_switch(walk: GoWalk, node: Node) -> None:
    """The `v` of `switch v := x.(type)` is one symbol, which each case narrows to its type."""
    outer, name = walk.current_block(), None
    walk.open_block(node)
    walk.visit(node.child_by_field_name("initializer"))
    subject = node.child_by_field_name("value")
    value = walk.visit(subject)
    if alias := first_part(node.child_by_field_name("alias")):
        walk.open_block(node)
        variable = walk.definition(alias, Kind.VARIABLE, alias)
        variable.end, variable.value = walk.end(subject or alias), value
        variables.declare(walk, variable)
        name = variable.name
    for case in parts(node):
        if case.type in ("type_case", "default_case"):
            _type_case(walk, case, name)
    walk.return_to(outer)


def _type_case(walk: GoWalk, case: Node, name: str | None) -> None:
    listed = [node for node in case.children_by_field_name("type") if node.is_named]
    for node in listed:
        type = types.visit_type(walk, node)
        if len(listed) == 1 and type != "nil":
            walk.facts.add_guard(name, walk.here(type, node), walk.end(node), walk.end(case))
    outer, visited = walk.current_block(), set(listed)
    walk.open_block(case)
    for child in case.named_children:
        if child not in visited:
            walk.visit(child)
    walk.return_to(outer)
