"""Reads a declarator such as `*(*table[4])(int)` from the outside in, down to its name."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import ScopeKind
from ragnav_lsp.languages.c import forms
from ragnav_lsp.languages.c.extract import functions
from ragnav_lsp.languages.c.extract.walk import CWalk
from ragnav_lsp.languages.extraction.syntax import parts


class Declarator(NamedTuple):
    name: Node | None
    type: Expr
    """For a function, that of its result."""
    function: Node | None = None
    """The node with the parameters, if it declares a function. They are not visited yet."""
    initializer: Node | None = None


def read(walk: CWalk, node: Node | None, type: Expr) -> Declarator:
    function = initializer = None
    while node and (kind := node.type).endswith("declarator"):
        if kind == "structured_binding_declarator":
            break
        inner = node.child_by_field_name("declarator")
        if kind == "init_declarator":
            initializer = node.child_by_field_name("value")
        elif "function" in kind or "pointer" in kind or "array" in kind:
            if function:
                type = _function_type(walk, function, type)
            function = node if "function" in kind else None
            if function is None:
                type = forms.pointer_to(type)
                _visit_others(walk, node, inner)
        else:  # parentheses, a reference or attributes
            own = [part for part in parts(node) if not part.type.startswith(("ms_", "attribute_"))]
            inner = next((part for part in reversed(own) if not part.is_error), None)
            _visit_others(walk, node, inner)
        node = inner
    if node and node.type == "operator_cast":
        type = walk.visit(node.child_by_field_name("type"))
        return read(walk, node.child_by_field_name("declarator"), type)._replace(name=node)
    return Declarator(node if node and not node.is_missing else None, type, function, initializer)


def read_variable(walk: CWalk, node: Node | None, type: Expr) -> Declarator:
    """For a place where a function's declarator gives only its type."""
    declarator = read(walk, node, type)
    if declarator.function is None:
        return declarator
    return Declarator(declarator.name, _function_type(walk, declarator.function, declarator.type))


def _function_type(walk: CWalk, function: Node, result: Expr) -> Expr:
    with walk.in_scope(ScopeKind.BLOCK):
        functions.define_parameters(walk, function)
    return expr.Signature((), result)


def _visit_others(walk: CWalk, node: Node, inner: Node | None) -> None:
    for part in node.named_children:
        if part != inner:
            walk.visit(part)
