"""Names, members and operators: the uses in each, and where its value comes from."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import member_access, operator_chain, parts
from ragnav_lsp.languages.go.extract import types
from ragnav_lsp.languages.go.extract.walk import GoWalk

handlers = Handlers[GoWalk]()

_GIVE_A_BOOL = {"==", "!=", "<", "<=", ">", ">=", "&&", "||"}
_SHIFTS = {"<<", ">>"}
_MAX_PIECES = 12
"""A string that is joined from more is no path."""


@handlers.on_name("identifier", "iota")
def identifier(walk: GoWalk, node: Node, role: int = Role.READ) -> Expr:
    return None if walk.is_blank(node) else walk.use(node, role)


@handlers.on_name("selector_expression")
def selector(walk: GoWalk, node: Node, role: int = Role.READ) -> Expr:
    """`operand.field`"""
    operand, field = node.child_by_field_name("operand"), node.child_by_field_name("field")
    if operand is None or field is None:
        return walk.visit_children(node)
    return member_access(walk, operand, field, role)


@handlers.on("parenthesized_expression", "literal_element", "slice_expression")
def first_operand(walk: GoWalk, node: Node) -> Expr:
    """`(x)` and `x[i:j]` have the type of `x`."""
    values = [walk.visit(part) for part in parts(node)]
    return values[0] if values else None


@handlers.on("variadic_argument")
def spread(walk: GoWalk, node: Node) -> Expr:
    """`items...` stands for any one of the items."""
    return expr.operation(first_operand(walk, node), expr.INDEXED)


@handlers.on("unary_expression")
def unary(walk: GoWalk, node: Node) -> Expr:
    """`<-channel` gives an element. `&x`, `*x` and `-x` have the members of `x`."""
    operand = walk.visit(node.child_by_field_name("operand"))
    is_receive = walk.source.startswith(b"<-", node.start_byte)
    return expr.operation(operand, expr.ELEMENT) if is_receive else operand


@handlers.on("binary_expression")
def binary(walk: GoWalk, node: Node) -> Expr:
    """Arithmetic keeps the type of its operands, and a constant takes that of the other one."""
    chain = operator_chain(node)
    value = walk.visit(chain.first)
    operands = [value]
    for step in chain.steps:
        operands.append(right := walk.visit(step.right))
        if step.operator in _GIVE_A_BOOL:
            value = None
        elif step.operator not in _SHIFTS and (value is None or isinstance(value, expr.Literal)):
            value = None if isinstance(right, expr.Literal) else right
    may_be_text = all(operands) or any(isinstance(each, expr.Literal) for each in operands)
    if may_be_text and len(operands) <= _MAX_PIECES and all(s.operator == "+" for s in chain.steps):
        return expr.Joined(tuple(operands), "", operands.index(value) if value else -1)
    return value


@handlers.on("index_expression")
def index(walk: GoWalk, node: Node) -> Expr:
    collection = walk.visit(node.child_by_field_name("operand"))
    walk.visit(node.child_by_field_name("index"))
    return expr.operation(collection, expr.INDEXED)


@handlers.on("type_assertion_expression")
def type_assertion(walk: GoWalk, node: Node) -> Expr:
    """`operand.(T)`"""
    walk.visit(node.child_by_field_name("operand"))
    return expr.instance_of(types.visit_type(walk, node.child_by_field_name("type")))


@handlers.on("type_instantiation_expression")
def instantiation(walk: GoWalk, node: Node) -> Expr:
    """`Map[K, V]`, of a generic function or type."""
    generic, *arguments = parts(node)
    base = types.visit_type(walk, generic, Role.READ)
    return expr.Subscript(base, tuple(types.visit_type(walk, argument) for argument in arguments))
