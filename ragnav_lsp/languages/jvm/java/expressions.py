"""Java's names, literals and operators."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    first_part,
    has_keyword,
    operator_chain,
)
from ragnav_lsp.languages.jvm.java.lambdas import visit_expecting
from ragnav_lsp.languages.jvm.walk import (
    BOOLEAN,
    NULL,
    STRING,
    JvmWalk,
    variable_key,
)

handlers: Handlers[JvmWalk] = Handlers()

_GIVE_A_BOOLEAN = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_SHIFTS = frozenset({"<<", ">>", ">>>"})
_INT, _LONG, _FLOAT, _DOUBLE, _CHAR = (
    expr.InstanceOf(expr.Builtin(name)) for name in ("_int", "_long", "_float", "_double", "_char")
)
_MAX_KEPT_STRING = 200
"""A longer string is no endpoint's path, so only its type is kept."""


@handlers.on_name("identifier")
def name(walk: JvmWalk, node: Node, role: int = Role.READ) -> Expr:
    return variable_key(walk.use(node, role))


@handlers.on_name("field_access")
def field_access(walk: JvmWalk, node: Node, role: int = Role.READ) -> Expr:
    holder, field = node.child_by_field_name("object"), node.child_by_field_name("field")
    if holder is None or field is None:
        return walk.visit_children(node)
    receiver = walk.repeatable(walk.visit(holder), holder)
    if field.type == "this":
        return _enclosing_instance(walk, walk.text(holder).rpartition(".")[2])
    return expr.Attribute(receiver, variable_key(walk.use(field, role, receiver)))


def _enclosing_instance(walk: JvmWalk, name: str) -> Expr:
    """`Name.this`"""
    scope = walk.scope
    while scope > 0:
        around = walk.facts.scopes[scope]
        if around.kind == ScopeKind.MEMBERS and walk.facts.defs[around.owner].name == name:
            return expr.Self(around.owner)
        scope = around.parent
    return None


@handlers.on("this")
def this(walk: JvmWalk, node: Node) -> Expr:
    return expr.Self(walk.cls) if walk.cls >= 0 else None


@handlers.on("super")
def super_keyword(walk: JvmWalk, node: Node) -> Expr:
    return expr.Super(walk.cls) if walk.cls >= 0 else None


@handlers.on("string_literal")
def string(walk: JvmWalk, node: Node) -> Expr:
    is_short = node.end_byte - node.start_byte <= _MAX_KEPT_STRING
    return expr.Literal(walk.text(node).strip('"'), "String") if is_short else STRING


@handlers.on(*(f"{base}_integer_literal" for base in ("decimal", "hex", "octal", "binary")))
def integer(walk: JvmWalk, node: Node) -> Expr:
    return _LONG if walk.source[node.end_byte - 1] in b"lL" else _INT


@handlers.on("decimal_floating_point_literal", "hex_floating_point_literal")
def floating_point(walk: JvmWalk, node: Node) -> Expr:
    return _FLOAT if walk.source[node.end_byte - 1] in b"fF" else _DOUBLE


@handlers.on("character_literal")
def character(walk: JvmWalk, node: Node) -> Expr:
    return _CHAR


@handlers.on("true", "false")
def boolean(walk: JvmWalk, node: Node) -> Expr:
    return expr.Literal(node.type, "_boolean")


@handlers.on("null_literal")
def null(walk: JvmWalk, node: Node) -> Expr:
    return NULL


@handlers.on("class_literal")
def class_literal(walk: JvmWalk, node: Node) -> Expr:
    return expr.InstanceOf(expr.builtin_type("Class", walk.visit(first_part(node))))


@handlers.on(
    "lambda_expression",
    "method_reference",
    "array_initializer",
    "parenthesized_expression",
    "ternary_expression",
)
def with_nothing_expected(walk: JvmWalk, node: Node) -> Expr:
    return visit_expecting(walk, node, None)


@handlers.on("cast_expression")
def cast(walk: JvmWalk, node: Node) -> Expr:
    type = expr.union([walk.visit(each) for each in node.children_by_field_name("type")])
    visit_expecting(walk, node.child_by_field_name("value"), type)
    return expr.instance_of(type)


@handlers.on("array_access")
def array_access(walk: JvmWalk, node: Node) -> Expr:
    array = walk.visit(node.child_by_field_name("array"))
    walk.visit(node.child_by_field_name("index"))
    return expr.operation(array, expr.INDEXED)


@handlers.on("assignment_expression")
def assignment(walk: JvmWalk, node: Node) -> Expr:
    target = walk.visit_as(node.child_by_field_name("left"), Role.WRITE)
    visit_expecting(walk, node.child_by_field_name("right"), expr.type_of(target))
    return target


@handlers.on("update_expression")
def update(walk: JvmWalk, node: Node) -> Expr:
    return walk.visit_as(first_part(node), Role.WRITE)


@handlers.on("unary_expression")
def unary(walk: JvmWalk, node: Node) -> Expr:
    operand = walk.visit(node.child_by_field_name("operand"))
    return BOOLEAN if has_keyword(node, "!") else _arithmetic([operand])


@handlers.on("binary_expression")
def binary(walk: JvmWalk, node: Node) -> Expr:
    first, steps = operator_chain(node)
    operands = [walk.visit(first)]
    for step in steps:
        right = walk.visit(step.right)
        if step.operator in _GIVE_A_BOOLEAN:
            operands = [BOOLEAN]
        elif step.operator not in _SHIFTS:
            operands.append(right)
    return _arithmetic(operands)


def _is_string(value: Expr) -> bool:
    return value is STRING or (
        isinstance(value, (expr.Literal, expr.Joined)) and value.builtin == "String"
    )


def _arithmetic(operands: list[Expr]) -> Expr:
    """A string if any operand is one, and else the widest number."""
    if any(map(_is_string, operands)):
        return expr.Joined(tuple(operands), "String")
    distinct = tuple(dict.fromkeys(operands))
    if len(distinct) == 1 and distinct[0] in (BOOLEAN, _INT, _LONG, _FLOAT, _DOUBLE):
        return distinct[0]
    return expr.Call(expr.Builtin("_arithmetic"), distinct)
