"""Blocks, `let`, and the expressions that branch or loop."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import first_part, parts
from ragnav_lsp.languages.rust import forms
from ragnav_lsp.languages.rust.extract import attributes, patterns
from ragnav_lsp.languages.rust.extract.walk import RustWalk

handlers = Handlers[RustWalk]()

_MAY_HAVE_ITEMS = re.compile(
    rb"\b(?:use|fn|struct|enum|union|const|static|type|trait|impl|mod|macro_rules|extern)\b"
)
_HOLE = re.compile(r"\b_\b")


@handlers.on("block")
def block(walk: RustWalk, node: Node) -> Expr:
    """Only a block that declares items needs a scope."""
    mark = walk.mark_locals()
    if _MAY_HAVE_ITEMS.search(walk.source, node.start_byte, node.end_byte):
        with walk.in_scope(ScopeKind.BLOCK):
            value = walk.shared(attributes.visit_list(walk, node), node)
    else:
        value = attributes.visit_list(walk, node)
    walk.drop_locals(mark)
    return value


@handlers.on("expression_statement")
def statement(walk: RustWalk, node: Node) -> Expr:
    """The grammar takes an `if` or a `match` at the end of a block for a statement."""
    value = None
    for child in node.named_children:
        value = walk.visit(child) or value
    return None if walk.source[node.end_byte - 1 : node.end_byte] == b";" else value


@handlers.on(
    "unsafe_block", "async_block", "const_block", "parenthesized_expression", "else_clause"
)
def enclosed(walk: RustWalk, node: Node) -> Expr:
    return forms.same_type([walk.visit(inner) for inner in parts(node)])


@handlers.on("let_declaration", "let_condition")
def let(walk: RustWalk, node: Node) -> None:
    field = node.child_by_field_name
    pattern, annotation = field("pattern"), field("type")
    declared = walk.visit(annotation)
    value = walk.visit_expecting(field("value"), expr.instance_of(declared))
    if annotation and value and _HOLE.search(walk.text(annotation)):
        value = expr.Computed(forms.ASCRIBED, (declared, value))
    elif annotation:
        value = expr.instance_of(declared)
    walk.visit(field("alternative"))
    if pattern and node.type == "let_declaration" and patterns.is_variable(walk, pattern):
        walk.add_local(pattern, Kind.VARIABLE, value)
    else:
        patterns.bind(walk, pattern, value)


@handlers.on("if_expression", "while_expression")
def conditional(walk: RustWalk, node: Node) -> Expr:
    """A chain of `else if` is followed in a loop, however long it is."""
    values = []
    branch: Node | None = node
    while branch is not None and branch.type == node.type:
        field, mark = branch.child_by_field_name, walk.mark_locals()
        walk.visit(field("condition"))
        values.append(walk.visit(field("consequence") or field("body")))
        walk.drop_locals(mark)
        branch = first_part(field("alternative"))
    return walk.shared(forms.same_type([*values, walk.visit(branch)]), node)


@handlers.on("match_expression")
def match(walk: RustWalk, node: Node) -> Expr:
    matched = walk.shared(walk.visit(node.child_by_field_name("value")), node)
    values = []
    for arm in parts(node.child_by_field_name("body")):
        pattern, mark = arm.child_by_field_name("pattern"), walk.mark_locals()
        if pattern is None:
            walk.visit(arm)
            continue
        patterns.bind(walk, pattern.child(0), matched)
        walk.visit(pattern.child_by_field_name("condition"))
        values.append(walk.visit(arm.child_by_field_name("value")))
        walk.drop_locals(mark)
    return walk.shared(forms.same_type(values), node)


@handlers.on("for_expression")
def for_loop(walk: RustWalk, node: Node) -> None:
    field = node.child_by_field_name
    element, mark = expr.operation(walk.visit(field("value")), expr.ELEMENT), walk.mark_locals()
    patterns.bind(walk, field("pattern"), element)
    walk.visit(field("body"))
    walk.drop_locals(mark)
