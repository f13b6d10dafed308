"""Calls and conversions, which the grammar cannot always tell apart."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.go.extract import types
from ragnav_lsp.languages.go.extract.walk import GoWalk

handlers = Handlers[GoWalk]()


@handlers.on("call_expression")
def call(walk: GoWalk, node: Node) -> Expr:
    callee = _callee(walk, node.child_by_field_name("function"))
    if type_arguments := node.child_by_field_name("type_arguments"):
        callee = expr.Subscript(callee, types.visit_types(walk, type_arguments))
    arguments = parts(node.child_by_field_name("arguments"))
    if arguments and isinstance(callee, str) and callee in ("new", "make", "append"):
        return _builtin_call(walk, callee, arguments)
    value = _call_of(callee, tuple([walk.visit(argument) for argument in arguments]))
    if value:
        walk.note_call(expr.last_name(callee), node, value)
    return value


@handlers.on("type_conversion_expression")
def conversion(walk: GoWalk, node: Node) -> Expr:
    """`[]byte(x)`. The grammar also reads `f[T](x)` so, and calling a type converts to it."""
    target = node.child_by_field_name("type")
    may_be_call = target is not None and target.type == "generic_type"
    type = types.visit_type(walk, target, Role.CALL if may_be_call else Role.TYPE)
    operand = walk.visit(node.child_by_field_name("operand"))
    return _call_of(type, (operand,)) if may_be_call else expr.instance_of(type)


def _callee(walk: GoWalk, function: Node | None) -> Expr:
    if function and function.type == "index_expression":  # `f[T]`, or an item of a table
        base = walk.visit_as(function.child_by_field_name("operand"), Role.CALL)
        return expr.Subscript(base, (walk.visit(function.child_by_field_name("index")),))
    return walk.visit_as(function, Role.CALL)


def _builtin_call(walk: GoWalk, name: str, arguments: list[Node]) -> Expr:
    """`new(T)` and `make(T, n)` give a T. `append(x, y)` gives an `x`, and so does `new(x)`."""
    first, *others = arguments
    if name == "append" or first.type.endswith(("call_expression", "literal")):
        value = walk.visit(first)
    else:
        value = expr.instance_of(types.visit_type(walk, first))
    for argument in others:
        walk.visit(argument)
    return value


def _call_of(callee: Expr, arguments: tuple[Expr, ...]) -> expr.Call | None:
    if isinstance(callee, expr.Subscript):
        return expr.Call(callee, arguments, type_arguments=callee.arguments)
    return expr.Call(callee, arguments) if callee else None
