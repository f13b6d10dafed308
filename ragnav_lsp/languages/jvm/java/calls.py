"""Java's calls of methods and constructors."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.receiver import BARE, Denotes
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    parts,
)
from ragnav_lsp.languages.jvm import keys
from ragnav_lsp.languages.jvm.java import classes, types
from ragnav_lsp.languages.jvm.java.lambdas import arguments_of, visit_expecting
from ragnav_lsp.languages.jvm.walk import (
    JvmWalk,
    method_key,
)

handlers: Handlers[JvmWalk] = Handlers()


def _slot(walk: JvmWalk, node: Node) -> expr.Shared:
    """A call is stored once, for its value, its name and its lambdas to refer to."""
    return walk.facts.share(None, walk.scope, walk.start(node))


@handlers.on("method_invocation")
def method_call(walk: JvmWalk, node: Node) -> Expr:
    holder, name = node.child_by_field_name("object"), node.child_by_field_name("name")
    if name is None:
        return walk.visit_children(node)
    spelled, receiver = walk.text(name), walk.visit(holder)
    slot = _slot(walk, name)
    callee = expr.Attribute(receiver, method_key(spelled)) if holder else method_key(spelled)
    walk.use_in_call(name, receiver if holder else BARE, slot)
    given = node.child_by_field_name("type_arguments")
    explicit = types.type_arguments(walk, given) if given else ()
    call = expr.Call(callee, arguments_of(walk, node, slot), (), explicit)
    walk.facts.fill(slot, call)
    walk.note_call(spelled, node, call)
    return slot


@handlers.on("object_creation_expression")
def creation(walk: JvmWalk, node: Node) -> Expr:
    written, slot = node.child_by_field_name("type"), _slot(walk, node)
    if written is None:
        return walk.visit_children(node)
    outer, body = None, None
    for part in parts(node):
        if part.type == "class_body":
            body = part
        elif part.end_byte <= written.start_byte:
            value = walk.visit(part)
            outer = value if part.start_byte == node.start_byte else outer
    type = _created_type(walk, written, outer, slot)
    cls, explicit = (type.base, type.arguments) if isinstance(type, expr.Subscript) else (type, ())
    walk.facts.fill(slot, expr.Call(cls, arguments_of(walk, node, slot), (), explicit))
    return classes.anonymous_class(walk, body, type) if body else slot


def _created_type(walk: JvmWalk, node: Node, outer: Expr, call: expr.Shared) -> Expr:
    """The type after `new`. In `outer.new Inner()` it is a member of `outer`."""
    if node.type == "generic_type":
        generic, *_, given = parts(node)
        base, arguments = (
            _created_type(walk, generic, outer, call),
            types.type_arguments(walk, given),
        )
        return expr.Subscript(base, arguments) if arguments else base
    if node.type == "scoped_type_identifier":
        first, *_, node = parts(node)
        outer = walk.visit(first)
    type = expr.Attribute(outer, walk.text(node)) if outer else walk.text(node)
    walk.use_in_call(node, Denotes(type), call)
    return type


@handlers.on("explicit_constructor_invocation")
def constructor_call(walk: JvmWalk, node: Node) -> Expr:
    """`this(...)` or `super(...)`."""
    if (word := node.child_by_field_name("constructor")) is None:
        return walk.visit_children(node)
    walk.visit(node.child_by_field_name("object"))
    walk.visit(node.child_by_field_name("type_arguments"))
    receiver, slot = walk.visit(word), _slot(walk, word)
    walk.use_in_call(word, receiver, slot)
    callee = expr.Attribute(receiver, keys.CONSTRUCTOR)
    walk.facts.fill(slot, expr.Call(callee, arguments_of(walk, node, slot)))
    return None


@handlers.on("array_creation_expression")
def array_creation(walk: JvmWalk, node: Node) -> Expr:
    type = types.with_dimensions(walk.visit(node.child_by_field_name("type")), node)
    for dimension in node.children_by_field_name("dimensions"):
        walk.visit(dimension)
    visit_expecting(walk, node.child_by_field_name("value"), type)
    return expr.instance_of(type)
