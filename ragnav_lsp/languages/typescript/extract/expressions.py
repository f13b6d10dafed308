"""Names, members, indexing and casts: the uses in each, and where its value comes from."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.typescript.extract import types
from ragnav_lsp.languages.typescript.extract.walk import ScriptWalk

handlers = Handlers[ScriptWalk]()

_MAX_INDEX_DIGITS = 9
"""A longer number is no place in a tuple, and is read like any computed index."""


@handlers.on_name("identifier")
def identifier(walk: ScriptWalk, node: Node, role: int = Role.READ) -> Expr:
    if walk.inline_imports and (specifier := walk.inline_imports.get(node.start_point)):
        return walk.facts.module(specifier)
    if walk.source.startswith(b"exports", node.start_byte) and walk.is_global(node, "exports"):
        return expr.OWN_MODULE
    return walk.use(node, role)


@handlers.on("this")
def this(walk: ScriptWalk, node: Node) -> Expr:
    return walk.frame.this


@handlers.on("super")
def super_receiver(walk: ScriptWalk, node: Node) -> Expr:
    own = walk.frame.this
    own = own.value if isinstance(own, expr.ClassOf) else own
    return expr.Super(own.cls) if isinstance(own, expr.Self) else None


@handlers.on_name("member_expression", "nested_identifier")
def member_expression(walk: ScriptWalk, node: Node, role: int = Role.READ) -> Expr:
    children = node.children  # inside a type, the fields lead to an inner name
    holder, name = children[0], children[-1]
    if walk.source.startswith(b"exports", name.start_byte) and walk.is_module_exports(node):
        return expr.OWN_MODULE
    return member_of(walk, walk.repeatable(walk.visit(holder), holder), name, role)


def member_of(walk: ScriptWalk, receiver: Expr, name: Node, role: int) -> Expr:
    word = walk.text(name)
    if word == "prototype":
        return expr.instance_of(receiver)
    if word == "constructor":
        return expr.ClassOf(receiver) if receiver else None
    return expr.attribute(receiver, walk.use(name, role, receiver))


def reference(walk: ScriptWalk, node: Node | None) -> Expr:
    """The expression for a name or a chain of members, with no use recorded."""
    names = []
    while node and node.type == "member_expression":
        names.append(walk.text(node.children[-1]))
        node = node.child_by_field_name("object")
    if node is None or node.type not in ("this", "identifier"):
        return None
    value = walk.frame.this if node.type == "this" else walk.text(node)
    for name in reversed(names):
        value = expr.attribute(value, name)
    return value


@handlers.on_name("subscript_expression")
def subscript_expression(walk: ScriptWalk, node: Node, role: int = Role.READ) -> Expr:
    holder, index = node.child_by_field_name("object"), node.child_by_field_name("index")
    receiver = walk.repeatable(walk.visit(holder), holder or node)
    return indexed(walk, receiver, index, role) if index else None


def indexed(walk: ScriptWalk, holder: Expr, index: Node, role: int) -> Expr:
    """`holder[index]`, in which a string names a member."""
    if index.type == "number":
        digits = walk.text(index)
        if digits.isdecimal() and len(digits) <= _MAX_INDEX_DIGITS:
            return expr.item(holder, int(digits))
    if index.type == "string" and (name := walk.member_name(index)):
        return expr.attribute(holder, walk.use(name, role, holder))
    walk.visit(index)
    return expr.operation(holder, expr.INDEXED)


@handlers.on_name("non_null_expression")
def non_null_expression(walk: ScriptWalk, node: Node, role: int = Role.READ) -> Expr:
    expected = walk.expected(node)
    while node.type == "non_null_expression":
        node = node.children[0]
    if role == Role.READ:
        return walk.visit_expecting(node, expected)
    return walk.visit_as(node, role)


@handlers.on("parenthesized_expression", "sequence_expression", "jsx_expression")
def last_operand(walk: ScriptWalk, node: Node) -> Expr:
    expected, operands = walk.expected(node), parts(node)
    for operand in operands[:-1]:
        walk.visit(operand)
    return walk.visit_expecting(operands[-1], expected) if operands else None


@handlers.on("as_expression", "satisfies_expression", "type_assertion")
def cast(walk: ScriptWalk, node: Node) -> Expr:
    """A cast to `any` or `const` hides nothing from us."""
    operands, expected = parts(node), walk.expected(node)
    if not operands:
        return None
    if node.type == "type_assertion":
        type, operand = types.wrapped(walk, operands[0]), operands[-1]
    else:
        type, operand = walk.visit(operands[1]) if len(operands) > 1 else None, operands[0]
    value = walk.visit_expecting(operand, expr.instance_of(type) or expected)
    return value if node.type == "satisfies_expression" else walk.annotated(value, type, node)


@handlers.on("instantiation_expression")
def instantiation_expression(walk: ScriptWalk, node: Node) -> Expr:
    values = [walk.visit(part) for part in parts(node)]
    return values[0] if values else None


@handlers.on("await_expression")
def await_expression(walk: ScriptWalk, node: Node) -> Expr:
    match value := types.wrapped(walk, node):
        case expr.InstanceOf(expr.Subscript(expr.Builtin("Promise"), [expr.TypeOf(result)])):
            return result  # so that `await import("x")` is seen to be the module
    return expr.operation(value, expr.AWAITED)


@handlers.on("spread_element")
def spread_element(walk: ScriptWalk, node: Node) -> Expr:
    return expr.operation(types.wrapped(walk, node), expr.ELEMENT)
