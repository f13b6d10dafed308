"""Statements: the variables that they declare, and the scopes of those."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.languages.csharp.extract import nodes, patterns, types
from ragnav_lsp.languages.csharp.extract.walk import CSharpWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import has_keyword, parts

handlers = Handlers[CSharpWalk]()


@handlers.on(
    "block",
    "for_statement",
    "while_statement",
    "using_statement",
    "fixed_statement",
    "catch_clause",
)
def block(walk: CSharpWalk, node: Node) -> None:
    outer = walk.open_scope()
    walk.visit_children(node)
    walk.scope = outer


@handlers.on("if_statement")
def if_statement(walk: CSharpWalk, node: Node) -> None:
    """A chain of `else if` nests a level for each link, so it is read in a loop."""
    link: Node | None = node
    while link is not None and link.type == "if_statement":
        walk.visit(link.child_by_field_name("condition"))
        walk.visit(link.child_by_field_name("consequence"))
        link = link.child_by_field_name("alternative")
    walk.visit(link)


@handlers.on("variable_declaration")
def variable_declaration(walk: CSharpWalk, node: Node) -> None:
    type = types.visit_type(walk, node.child_by_field_name("type"))
    for declarator in nodes.children(node, "variable_declarator"):
        value = walk.visit_expecting(nodes.after(declarator, "="), expr.instance_of(type))
        if name := declarator.child_by_field_name("name"):
            walk.define_local(name, type, value)


@handlers.on("foreach_statement")
def foreach(walk: CSharpWalk, node: Node) -> None:
    field = node.child_by_field_name
    element = expr.operation(walk.visit(field("right")), expr.ELEMENT)
    outer, left = walk.open_scope(), field("left")
    if left is not None and left.type == "identifier":
        walk.define_local(left, types.visit_type(walk, field("type")), element)
    elif left is not None:
        patterns.deconstruct(walk, left, element)
    walk.visit(field("body"))
    walk.scope = outer


@handlers.on("catch_declaration")
def catch_declaration(walk: CSharpWalk, node: Node) -> None:
    type = types.visit_type(walk, node.child_by_field_name("type"))
    if name := node.child_by_field_name("name"):
        walk.define_local(name, type)


@handlers.on("return_statement")
def return_statement(walk: CSharpWalk, node: Node) -> None:
    if returned := nodes.last_operand(node):
        value = walk.visit_expecting(returned, walk.result)
        if walk.returned is not None:
            walk.returned.append(walk.here(value, returned))


@handlers.on("yield_statement")
def yield_statement(walk: CSharpWalk, node: Node) -> None:
    walk.visit_expecting(nodes.last_operand(node), expr.operation(walk.result, expr.ELEMENT))


@handlers.on("labeled_statement")
def labeled(walk: CSharpWalk, node: Node) -> None:
    """A label is no use of a name."""
    for statement in parts(node)[1:]:
        walk.visit(statement)


@handlers.on("goto_statement")
def goto(walk: CSharpWalk, node: Node) -> None:
    if has_keyword(node, "case"):
        walk.visit_children(node)


@handlers.on("switch_statement")
def switch(walk: CSharpWalk, node: Node) -> None:
    value = node.child_by_field_name("value")
    subject = walk.shared(walk.visit(value), node)
    outer = walk.open_scope()
    for section in parts(node.child_by_field_name("body")):
        for part in parts(section):
            walk.visit_expecting(part, subject if patterns.is_pattern(part) else None)
    walk.scope = outer
