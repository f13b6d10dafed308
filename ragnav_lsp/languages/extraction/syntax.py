"""Handling for the forms of syntax that most languages have."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind
from ragnav_lsp.languages.extraction.walk import Walk


class Step(NamedTuple):
    """One operator of a chain. `left` is all of the chain before it."""

    left: Node
    operator: str
    right: Node | None


class OperatorChain(NamedTuple):
    first: Node
    steps: list[Step]


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [part for part in node.named_children if not part.is_extra] if node else []


def first_part(node: Node | None) -> Node | None:
    return next(iter(parts(node)), None)


def has_keyword(node: Node, keyword: str) -> bool:
    """Whether a keyword such as `async` or `static` stands directly in the node."""
    return any(child.type == keyword and not child.is_named for child in node.children)


def ignore(walk: Walk, node: Node) -> Expr:
    """The handler for a node that says nothing, such as a comment."""
    return None


def operator_chain(node: Node) -> OperatorChain:
    """Flattens `a + b + c`, which nests one level for each term, so that it needs no recursion."""
    kind, steps = node.kind_id, []
    while node.kind_id == kind and (left := node.child_by_field_name("left")):
        operator = node.child_by_field_name("operator")
        steps.append(
            Step(left, operator.type if operator else "", node.child_by_field_name("right"))
        )
        node = left
    return OperatorChain(node, steps[::-1])


def member_access(walk: Walk, holder: Node, name: Node, role: int) -> Expr:
    """Visits `holder.name`, in which `name` has the role."""
    receiver = walk.repeatable(walk.visit(holder), holder)
    return expr.Attribute(receiver, walk.use(name, role, receiver))


def add_type_parameter(
    walk: Walk, name: Node, extent: Node, bound: Expr = None, default: Expr = None
) -> int:
    """Defines a type parameter in the current scope. `bound` and `default` are types."""
    parameter = walk.definition(name, Kind.TYPE_PARAMETER, extent)
    parameter.type, parameter.value = bound, expr.instance_of(default)
    return walk.facts.add(parameter)
