"""Finds the parts of Go's syntax nodes. Nothing here records a fact."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.languages.extraction.syntax import first_part


def receiver_type(receiver: Node) -> Node | None:
    """`Stack[T]` in `(s *Stack[T])`."""
    parameter = first_part(receiver)
    declared = parameter.child_by_field_name("type") if parameter else None
    while declared and declared.type in ("pointer_type", "parenthesized_type"):
        declared = first_part(declared)
    return declared


def type_name(node: Node) -> Node:
    """`T` in `pkg.T[A]`."""
    while inner := node.child_by_field_name("type" if node.type == "generic_type" else "name"):
        node = inner
    return node


def extent(spec: Node) -> Node:
    """All of `var x = 1`, but only its own line for an entry of `var (...)`."""
    parent = spec.parent
    if parent and parent.child_count == 2 and parent.type.endswith("declaration"):
        return parent
    return spec
