"""Patterns and deconstruction. What a pattern's place expects is the value that it tests."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.languages.csharp import intrinsics
from ragnav_lsp.languages.csharp.extract import nodes, types
from ragnav_lsp.languages.csharp.extract.walk import CSharpWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import operator_chain, parts

handlers = Handlers[CSharpWalk]()


def is_pattern(node: Node) -> bool:
    return node.type.endswith("_pattern")


@handlers.on("is_pattern_expression")
def is_pattern_expression(walk: CSharpWalk, node: Node) -> Expr:
    subject = walk.shared(walk.visit(node.child_by_field_name("expression")), node)
    walk.visit_expecting(node.child_by_field_name("pattern"), subject)
    return intrinsics.BOOLEAN


@handlers.on("switch_expression")
def switch_expression(walk: CSharpWalk, node: Node) -> Expr:
    expected = walk.expected(node)
    tested, *arms = nodes.operands(node)
    subject = walk.shared(walk.visit(tested), node)
    results = []
    for arm in filter(nodes.operands, arms):
        outer = walk.open_scope()
        *tests, result = nodes.operands(arm)
        for test in tests:
            walk.visit_expecting(test, subject)
        results.append(walk.here(walk.visit_expecting(result, expected), result))
        walk.scope = outer
    return intrinsics.common_type(results)


@handlers.on("negated_pattern", "parenthesized_pattern", "slice_pattern")
def wrapper(walk: CSharpWalk, node: Node) -> None:
    subject = walk.expected(node)
    for part in parts(node):
        walk.visit_expecting(part, subject)


@handlers.on("and_pattern", "or_pattern")
def combination(walk: CSharpWalk, node: Node) -> None:
    subject, chain = walk.expected(node), operator_chain(node)
    for part in (chain.first, *(step.right for step in chain.steps)):
        walk.visit_expecting(part, subject)


@handlers.on("type_pattern")
def type_pattern(walk: CSharpWalk, node: Node) -> None:
    types.visit_type(walk, node.child_by_field_name("type"))


@handlers.on("declaration_pattern", "declaration_expression", "var_pattern")
def declaration(walk: CSharpWalk, node: Node) -> Expr:
    """`Order order` or `var (a, b)`, in a pattern, after `out`, or before `=`."""
    value = walk.expected(node)
    type = types.visit_type(walk, node.child_by_field_name("type"))
    if name := node.child_by_field_name("name"):
        walk.define_local(name, type, value)
    elif designation := nodes.child(node, "parenthesized_variable_designation"):
        deconstruct(walk, designation, value)
    return expr.instance_of(type)


@handlers.on("list_pattern")
def list_pattern(walk: CSharpWalk, node: Node) -> None:
    subject, name = walk.expected(node), node.child_by_field_name("name")
    for part in parts(node):
        if part == name:
            walk.define_local(part, None, subject)
        else:
            is_slice = part.type == "slice_pattern"
            walk.visit_expecting(
                part, subject if is_slice else expr.operation(subject, expr.ELEMENT)
            )


@handlers.on("recursive_pattern")
def recursive_pattern(walk: CSharpWalk, node: Node) -> None:
    """`Order(var id) { Total: > 0 } order`, in which each piece may be left out."""
    subject = intrinsics.unwrapped(walk.expected(node))
    subject = expr.instance_of(types.visit_type(walk, node.child_by_field_name("type"))) or subject
    for number, item in enumerate(parts(nodes.child(node, "positional_pattern_clause"))):
        walk.visit_expecting(nodes.last_operand(item), intrinsics.part(subject, number))
    for item in filter(parts, parts(nodes.child(node, "property_pattern_clause"))):
        *path, pattern = parts(item)
        walk.visit_expecting(pattern, _property(walk, path[0], subject) if path else None)
    if name := node.child_by_field_name("name"):
        walk.define_local(name, None, subject)


def _property(walk: CSharpWalk, path: Node, subject: Expr) -> Expr:
    """The `Customer.Name` of `{ Customer.Name: "x" }`."""
    names = []
    while holder := path.child_by_field_name("expression"):
        names.append(path.child_by_field_name("name"))
        path = holder
    for name in filter(None, (path, *reversed(names))):
        subject = expr.attribute(subject, walk.use_name(name, Role.READ, subject))
    return subject


def deconstruct(walk: CSharpWalk, target: Node, value: Expr) -> None:
    """Visits the left side of `var (a, b) = value` or `(a, var b) = value`."""
    is_designation = target.type == "parenthesized_variable_designation"
    if target.type == "declaration_expression":
        walk.visit_expecting(target, value)
    elif is_designation or target.type == "tuple_expression":
        walk.descend()
        value = walk.shared(value, target)
        for number, item in enumerate(parts(target)):
            inner = nodes.last_operand(item) if item.type == "argument" else item
            if is_designation and item.type == "identifier":
                walk.define_local(item, None, intrinsics.part(value, number))
            elif inner is not None:
                deconstruct(walk, inner, intrinsics.part(value, number))
        walk.ascend()
    else:
        walk.visit_as(target, Role.WRITE)
