"""Small questions about the grammar's nodes."""

from __future__ import annotations

from tree_sitter import Node


def child(node: Node, kind: str) -> Node | None:
    """The first child of a kind, for those that the grammar gives no field."""
    return next((each for each in node.children if each.type == kind), None)


def children(node: Node, kind: str) -> list[Node]:
    return [each for each in node.children if each.type == kind]


def after(node: Node, token: str) -> Node | None:
    """The part that follows a token such as `=`, if the node has that token."""
    is_past = False
    for each in node.children:
        if is_past and not each.is_extra:
            return each
        is_past = is_past or each.type == token
    return None


def operands(node: Node | None) -> list[Node]:
    """The named children without comments, and the keyword `this`, which is not named."""
    if node is None:
        return []
    return [
        each
        for each in node.children
        if (each.is_named and not each.is_extra) or each.type == "this"
    ]


def last_operand(node: Node) -> Node | None:
    return next(reversed(operands(node)), None)
