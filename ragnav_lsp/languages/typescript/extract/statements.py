"""Blocks, loops and `catch`: the statements that open a scope."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import has_keyword
from ragnav_lsp.languages.typescript.extract import assignments, variables
from ragnav_lsp.languages.typescript.extract.walk import ScriptWalk

handlers = Handlers[ScriptWalk]()


@handlers.on("statement_block")
def statement_block(walk: ScriptWalk, node: Node) -> Expr:
    if not any(part.type.endswith("declaration") for part in node.named_children):
        return walk.visit_children(node)
    return scoped(walk, node)


@handlers.on("for_statement")
def scoped(walk: ScriptWalk, node: Node) -> Expr:
    with walk.block():
        return walk.visit_children(node)


@handlers.on("for_in_statement")
def for_each_statement(walk: ScriptWalk, node: Node) -> Expr:
    child = node.child_by_field_name
    collection = walk.visit(child("right"))
    element = expr.operation(collection, expr.ELEMENT) if has_keyword(node, "of") else None
    if has_keyword(node, "await"):
        element = expr.operation(element, expr.AWAITED)
    element = walk.here(element, node)
    with walk.block():
        if (keyword := child("kind")) is None:
            assignments.assign_pattern(walk, child("left"), element)
        else:
            scope = walk.frame.scope if keyword.type == "var" else walk.scope
            variables.bind_pattern(walk, child("left"), element, Kind.VARIABLE, scope)
        walk.visit(child("body"))
    return None


@handlers.on("catch_clause")
def catch_clause(walk: ScriptWalk, node: Node) -> Expr:
    child = node.child_by_field_name
    with walk.block() as scope:
        caught = expr.instance_of(walk.visit(child("type")))
        variables.bind_pattern(walk, child("parameter"), caught, Kind.VARIABLE, scope)
        walk.visit(child("body"))
    return None
