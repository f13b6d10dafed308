"""Strings, and composite literals such as `Point{X: 1}` and `[]Point{{X: 1}}`."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.facts.receiver import KeyOf
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import first_part, parts
from ragnav_lsp.languages.go.extract import types
from ragnav_lsp.languages.go.extract.walk import GoWalk

handlers = Handlers[GoWalk]()

_MAX_STRING_BYTES = 200
"""A longer string is prose or data, and no route, key or name."""


@handlers.on("interpreted_string_literal", "raw_string_literal")
def string(walk: GoWalk, node: Node) -> Expr:
    start, end = node.byte_range
    if end - start > _MAX_STRING_BYTES:
        return None
    text = walk.source[start + 1 : end - 1].decode("utf-8", "replace")
    return None if "\n" in text else expr.Literal(text)


@handlers.on("composite_literal")
def composite_literal(walk: GoWalk, node: Node) -> Expr:
    value = expr.instance_of(types.visit_type(walk, node.child_by_field_name("type")))
    if body := node.child_by_field_name("body"):
        _visit_elements(walk, body, value)
    return value


def _visit_elements(walk: GoWalk, body: Node, literal: Expr) -> None:
    """`body` is the `{...}` of the value `literal`."""
    walk.descend()
    for element in parts(body):
        if element.type != "keyed_element":
            _visit_element(walk, element, literal, expr.INDEXED)
        elif len(pair := parts(element)) == 2:
            key, value = pair
            _visit_key(walk, key, literal)
            _visit_element(walk, value, literal, expr.INDEXED)
    walk.ascend()


def _visit_key(walk: GoWalk, key: Node, literal: Expr) -> None:
    """A name is a field in a struct and a value in a map. Inference may have to say which."""
    name = first_part(key)
    if name and name.type in ("identifier", "iota") and not _collection_types(literal):
        walk.use(name, Role.WRITE, KeyOf(literal))
    else:
        _visit_element(walk, key, literal, expr.ELEMENT)


def _visit_element(walk: GoWalk, element: Node, literal: Expr, operator: str) -> None:
    """An element may leave out its type. `operator` gets that from the literal around it."""
    inner = first_part(element) if element.type == "literal_element" else element
    if inner is None or inner.type != "literal_value":
        walk.visit(inner)
    elif contents := _collection_types(literal):
        type = contents[0] if operator == expr.ELEMENT else contents[-1]
        _visit_elements(walk, inner, expr.instance_of(type))
    else:
        _visit_elements(walk, inner, walk.repeatable(expr.operation(literal, operator), inner))


def _collection_types(literal: Expr) -> tuple[Expr, ...]:
    """The key and element types, if the literal is spelled as a slice, an array or a map."""
    match literal:
        case expr.InstanceOf(expr.Subscript(expr.Builtin(), contents)):
            return contents
    return ()
