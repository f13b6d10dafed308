"""LINQ's query syntax: `from order in orders where ... select ...`."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.languages.csharp.extract import nodes, types
from ragnav_lsp.languages.csharp.extract.walk import CSharpWalk
from ragnav_lsp.languages.extraction.handlers import Handlers

handlers = Handlers[CSharpWalk]()


@handlers.on("query_expression")
def query(walk: CSharpWalk, node: Node) -> Expr:
    """Each clause gives the element that the query has so far, if it changes that."""
    outer, element = walk.open_scope(), None
    for clause in nodes.operands(node):
        if clause.type == "identifier":  # `into name` starts afresh with that one variable
            walk.scope = outer
            walk.open_scope()
            walk.define_local(clause, None, element)
        else:
            element = walk.shared(walk.visit(clause), clause) or element
    walk.scope = outer
    return expr.builtin_instance("__Sequence", element)


@handlers.on("from_clause", "join_clause")
def range_variable(walk: CSharpWalk, node: Node) -> None:
    source = nodes.after(node, "in")
    element = walk.shared(expr.operation(walk.visit(source), expr.ELEMENT), node)
    type = types.visit_type(walk, node.child_by_field_name("type"))
    walk.visit(nodes.after(node, "on"))
    if name := node.child_by_field_name("name"):
        walk.define_local(name, type, element)
    walk.visit(nodes.after(node, "equals"))
    into = nodes.child(node, "join_into_clause")
    if into is not None and (group := into.child_by_field_name("name")):
        matches = expr.builtin_instance("__Sequence", expr.instance_of(type) or element)
        walk.define_local(group, None, matches)


@handlers.on("let_clause")
def let(walk: CSharpWalk, node: Node) -> None:
    value = walk.visit(nodes.after(node, "="))
    if name := node.child_by_field_name("name"):
        walk.define_local(name, None, value)


@handlers.on("select_clause")
def select(walk: CSharpWalk, node: Node) -> Expr:
    return walk.visit(nodes.last_operand(node))


@handlers.on("group_clause")
def group(walk: CSharpWalk, node: Node) -> Expr:
    element = walk.visit(nodes.after(node, "group"))
    return expr.builtin_instance("IGrouping", walk.visit(nodes.after(node, "by")), element)
