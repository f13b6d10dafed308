"""Java's blocks, local variables, patterns and switches."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role, ScopeKind
from ragnav_lsp.facts.receiver import KeyOf
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    first_part,
    ignore,
    parts,
)
from ragnav_lsp.languages.jvm.java import types
from ragnav_lsp.languages.jvm.java.lambdas import either, visit_expecting
from ragnav_lsp.languages.jvm.walk import (
    BOOLEAN,
    JvmWalk,
)

handlers: Handlers[JvmWalk] = Handlers()
handlers.on("break_statement", "continue_statement")(ignore)

_NEGATED_TEST = re.compile(rb"!\s*\([^&|]*instanceof")


@handlers.on("block", "for_statement", "catch_clause")
def block(walk: JvmWalk, node: Node) -> Expr:
    outer = walk.scope
    walk.scope = walk.facts.add_scope(ScopeKind.BLOCK, outer)
    walk.visit_children(node)
    walk.scope = outer
    return None


@handlers.on("labeled_statement")
def labeled(walk: JvmWalk, node: Node) -> Expr:
    for statement in parts(node)[1:]:
        walk.visit(statement)
    return None


@handlers.on("local_variable_declaration")
def local_variables(walk: JvmWalk, node: Node) -> Expr:
    types.modifiers_of(walk, node)
    type = walk.visit(node.child_by_field_name("type"))
    for declarator in node.children_by_field_name("declarator"):
        _declare(walk, declarator, type)
    return None


def _declare(walk: JvmWalk, declarator: Node, type: Expr) -> None:
    type = types.with_dimensions(type, declarator)
    value = visit_expecting(walk, declarator.child_by_field_name("value"), type)
    if name := declarator.child_by_field_name("name"):
        walk.add_local(name, declarator, type, value)


@handlers.on("try_with_resources_statement")
def try_with_resources(walk: JvmWalk, node: Node) -> Expr:
    """The resources are not in scope in `catch` and `finally`."""
    with walk.in_scope():
        for part in parts(node)[:2]:
            walk.visit(part)
    for part in parts(node)[2:]:
        walk.visit(part)
    return None


@handlers.on("resource")
def resource(walk: JvmWalk, node: Node) -> Expr:
    if (type := node.child_by_field_name("type")) is None:
        return walk.visit_children(node)
    types.modifiers_of(walk, node)
    _declare(walk, node, walk.visit(type))
    return None


@handlers.on("catch_formal_parameter")
def caught(walk: JvmWalk, node: Node) -> Expr:
    types.modifiers_of(walk, node)
    written = next((part for part in parts(node) if part.type == "catch_type"), None)
    type = expr.union([walk.visit(each) for each in parts(written)])
    if name := node.child_by_field_name("name"):
        walk.add_local(name, node, type)
    return None


@handlers.on("enhanced_for_statement")
def for_each(walk: JvmWalk, node: Node) -> Expr:
    types.modifiers_of(walk, node)
    type = types.with_dimensions(walk.visit(node.child_by_field_name("type")), node)
    collection = walk.here(walk.visit(node.child_by_field_name("value")), node)
    with walk.in_scope():
        if name := node.child_by_field_name("name"):
            walk.add_local(name, name, type, expr.operation(collection, expr.ELEMENT))
        walk.visit(node.child_by_field_name("body"))
    return None


@handlers.on("return_statement")
def return_statement(walk: JvmWalk, node: Node) -> Expr:
    value = visit_expecting(walk, first_part(node), walk.result)
    if walk.returned is not None:
        walk.returned.append(walk.shared(value, node))
    return None


@handlers.on("if_statement", "while_statement")
def conditional(walk: JvmWalk, node: Node) -> Expr:
    """A pattern's variables hold in the first branch. Under a negation, they hold from there on."""
    condition, *branches = parts(node)
    tested = walk.source[condition.start_byte : condition.end_byte]
    if b"instanceof" not in tested or _NEGATED_TEST.search(tested):
        return walk.visit_children(node)
    with walk.in_scope():
        for part in (condition, *branches[:1]):
            walk.visit(part)
    for part in branches[1:]:
        walk.visit(part)
    return None


@handlers.on("instanceof_expression")
def instance_test(walk: JvmWalk, node: Node) -> Expr:
    walk.visit(node.child_by_field_name("left"))
    type = walk.visit(node.child_by_field_name("right"))
    walk.visit(node.child_by_field_name("pattern"))
    if name := node.child_by_field_name("name"):
        walk.add_local(name, name, type)
    return BOOLEAN


@handlers.on("type_pattern", "record_pattern_component")
def type_pattern(walk: JvmWalk, node: Node) -> Expr:
    if len(written := parts(node)) > 1:
        walk.add_local(written[-1], node, walk.visit(written[-2]))
    return None


@handlers.on("record_pattern")
def record_pattern(walk: JvmWalk, node: Node) -> Expr:
    for part in parts(node):
        if part.type == "identifier":
            walk.use(part, Role.TYPE)
        else:
            walk.visit(part)
    return None


@handlers.on("switch_expression")
def switch(walk: JvmWalk, node: Node) -> Expr:
    subject = walk.shared(walk.visit(node.child_by_field_name("condition")), node)
    with walk.in_scope():
        arms = [_case(walk, case, subject) for case in parts(node.child_by_field_name("body"))]
    return either([value for values in arms for value in values] or [None])


def _case(walk: JvmWalk, node: Node, subject: Expr) -> list[Expr]:
    """The values that the case gives. Cases with a colon share one scope."""
    outer, values = walk.scope, []
    if node.type == "switch_rule":
        walk.scope = walk.facts.add_scope(ScopeKind.BLOCK, outer)
    for part in parts(node):
        if part.type == "switch_label":
            _labels(walk, part, subject)
        elif node.type == "switch_rule" and part.type == "expression_statement":
            values.append(walk.here(walk.visit(first_part(part)), part))
        else:
            walk.visit(part)
    walk.scope = outer
    return values


def _labels(walk: JvmWalk, node: Node, subject: Expr) -> None:
    for label in parts(node):
        if label.type == "identifier":
            walk.use(label, Role.READ, KeyOf(subject))
        else:
            walk.visit(label)
