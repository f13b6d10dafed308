"""`new` in all its forms, initialisers, collection expressions and `with`.

An expression that takes its type from its place gives no value. The place knows the type already,
and an argument must not choose the overload that it takes its type from.
"""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.facts.receiver import Denotes
from ragnav_lsp.languages.csharp import intrinsics, keys
from ragnav_lsp.languages.csharp.extract import calls, nodes, types
from ragnav_lsp.languages.csharp.extract.walk import CSharpWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import parts

handlers = Handlers[CSharpWalk]()


@handlers.on("object_creation_expression")
def object_creation(walk: CSharpWalk, node: Node) -> Expr:
    slot, field = walk.reserve(node), node.child_by_field_name
    type = types.visit_type(walk, field("type"), Role.CALL, slot)
    call = calls.complete_call(walk, slot, type, parts(field("arguments")))
    walk.note_call(keys.parse(expr.last_name(type)).name, node, call)
    walk.visit_expecting(field("initializer"), expr.instance_of(type))
    return slot if types.may_hold_url(type) else expr.instance_of(type)


@handlers.on("implicit_object_creation_expression")
def target_typed_creation(walk: CSharpWalk, node: Node) -> Expr:
    """In `Ticket ticket = new(2)`, the keyword is the use of the constructor."""
    expected = walk.expected(node)
    created, slot = walk.shared(expected, node), walk.reserve(node)
    callee = expr.Attribute(created, keys.CONSTRUCTORS)
    walk.use_name(node.children[0], Role.CALL, Denotes(callee), slot)
    call = calls.complete_call(walk, slot, callee, parts(nodes.child(node, "argument_list")))
    walk.visit_expecting(nodes.child(node, "initializer_expression"), created)
    if isinstance(expected, expr.InstanceOf) and types.may_hold_url(expected.type):
        return expr.Call(expected.type, call.arguments)
    return None


@handlers.on("initializer_expression")
def initializer(walk: CSharpWalk, node: Node) -> None:
    """`{ Name = x }`, `{ [key] = x }`, `{ x, y }` or `{ { key, x } }`."""
    created = walk.shared(walk.expected(node), node)
    for item in nodes.operands(node):
        left = item.child_by_field_name("left") if item.type == "assignment_expression" else None
        if left is not None:
            walk.visit_expecting(item.child_by_field_name("right"), _target(walk, left, created))
        elif item.type == "initializer_expression":
            _visit_addition(walk, item, created)
        else:
            walk.visit_expecting(item, expr.operation(created, expr.ELEMENT))


def _target(walk: CSharpWalk, left: Node, created: Expr) -> Expr:
    if left.type == "identifier":
        return expr.attribute(created, walk.use_name(left, Role.WRITE, created))
    walk.conditional_receiver = created  # `[key]` is the same node as that of `a?[key]`
    return walk.visit(left)


def _visit_addition(walk: CSharpWalk, item: Node, collection: Expr) -> None:
    """`{ key, value }` gives the arguments of the collection's `Add`."""
    add = expr.attribute(collection, keys.of_call("Add"))
    for number, argument in enumerate(nodes.operands(item)):
        walk.visit_expecting(argument, expr.ParameterOf(add, number) if add else None)


@handlers.on("array_creation_expression", "stackalloc_expression")
def array_creation(walk: CSharpWalk, node: Node) -> Expr:
    array = expr.instance_of(types.visit_type(walk, node.child_by_field_name("type")))
    walk.visit_expecting(nodes.child(node, "initializer_expression"), array)
    return array


@handlers.on("implicit_array_creation_expression", "implicit_stackalloc_expression")
def implicit_array(walk: CSharpWalk, node: Node) -> Expr:
    items = nodes.operands(nodes.child(node, "initializer_expression"))
    return expr.builtin_instance("__Array", intrinsics.common_type(map(walk.visit, items)))


@handlers.on("collection_expression")
def collection(walk: CSharpWalk, node: Node) -> None:
    element = expr.operation(walk.shared(walk.expected(node), node), expr.ELEMENT)
    for item in parts(node):
        for inner in parts(item):
            is_spread = inner.type == "spread_element"
            walk.visit_expecting(nodes.last_operand(inner), None if is_spread else element)


@handlers.on("anonymous_object_creation_expression")
def anonymous_object(walk: CSharpWalk, node: Node) -> Expr:
    """In `new { Sum = x, order.Id }`, the second property takes the name that it ends in."""
    fields, name = [], None
    for item in nodes.operands(node):
        if (following := item.next_sibling) is not None and following.type == "=":
            name = item
            continue
        implied = item if item.type == "identifier" else item.child_by_field_name("name")
        field = types.anonymous_field(walk, name or implied, item if name is None else name)
        field.value, name = walk.visit(item), None
        fields.append(field)
    return expr.instance_of(types.anonymous_type(walk, node, fields))


@handlers.on("with_expression")
def with_expression(walk: CSharpWalk, node: Node) -> Expr:
    original, *changes = nodes.operands(node)
    record = walk.shared(walk.visit(original), node)
    for name, *values in filter(None, map(nodes.operands, changes)):
        target = _target(walk, name, record)
        for value in values:
            walk.visit_expecting(value, target)
    return record
