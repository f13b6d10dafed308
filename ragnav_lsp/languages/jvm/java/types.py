"""Java's types, type parameters, modifiers and annotations."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Flag, Kind, Role
from ragnav_lsp.facts.receiver import BARE, Denotes
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    parts,
)
from ragnav_lsp.languages.jvm.walk import (
    JvmWalk,
    Modifiers,
)

handlers: Handlers[JvmWalk] = Handlers()

_FLAGS = {"static": Flag.STATIC, "private": Flag.PRIVATE, "abstract": Flag.ABSTRACT}


@handlers.on("integral_type", "floating_point_type", "boolean_type", "void_type")
def primitive(walk: JvmWalk, node: Node) -> Expr:
    return expr.Builtin("_" + walk.text(node))


@handlers.on_name("type_identifier")
def type_name(walk: JvmWalk, node: Node, role: int = Role.TYPE) -> Expr:
    if (name := walk.text(node)) == "var":
        return None
    return walk.use(node, role, Denotes(name) if role == Role.CALL else BARE)


@handlers.on_name("scoped_type_identifier")
def qualified_type(walk: JvmWalk, node: Node, role: int = Role.TYPE) -> Expr:
    first, *annotations, name = parts(node)
    holder = walk.visit(first)
    for annotation in annotations:
        walk.visit(annotation)
    type = expr.Attribute(holder, walk.text(name))
    walk.use(name, role, Denotes(type) if role == Role.CALL else holder)
    return type


@handlers.on_name("generic_type")
def generic_type(walk: JvmWalk, node: Node, role: int = Role.TYPE) -> Expr:
    generic, *_, given = parts(node)
    base, arguments = walk.visit_as(generic, role), type_arguments(walk, given)
    return expr.Subscript(base, arguments) if arguments else base


def type_arguments(walk: JvmWalk, node: Node | None) -> tuple[Expr, ...]:
    return tuple([walk.visit(argument) for argument in parts(node)])


@handlers.on("wildcard")
def wildcard(walk: JvmWalk, node: Node) -> Expr:
    """It is read as its bound, upper or lower."""
    bounds = [walk.visit(part) for part in parts(node) if part.type != "super"]
    return bounds[-1] if bounds else None


@handlers.on_name("annotated_type")
def annotated_type(walk: JvmWalk, node: Node, role: int = Role.TYPE) -> Expr:
    *annotations, type = parts(node)
    for annotation in annotations:
        walk.visit(annotation)
    return walk.visit_as(type, role)


@handlers.on("array_type")
def array_type(walk: JvmWalk, node: Node) -> Expr:
    return with_dimensions(walk.visit(node.child_by_field_name("element")), node)


def with_dimensions(type: Expr, holder: Node) -> Expr:
    """The type with the brackets that follow it, or that follow a declared name."""
    for dimensions in holder.children_by_field_name("dimensions"):
        for bracket in dimensions.children:
            if bracket.type == "[":
                type = array_of(type)
    return type


def array_of(element: Expr) -> Expr:
    return expr.builtin_type("_Array", element)


def type_parameters(walk: JvmWalk, node: Node | None) -> tuple[int, ...]:
    """Defines them in the current scope."""
    indexes = []
    for parameter in parts(node):
        bounds: list[Expr] = []
        name = None
        for part in parts(parameter):
            if part.type == "type_identifier":
                name = part
            elif part.type == "type_bound":
                bounds += map(walk.visit, parts(part))
            else:
                walk.visit(part)
        if name:
            definition = walk.define(name, Kind.TYPE_PARAMETER, parameter)
            definition.type = expr.union(bounds) if bounds else None
            indexes.append(walk.facts.add(definition))
    return tuple(indexes)


def modifiers_of(walk: JvmWalk, declaration: Node) -> Modifiers:
    node = declaration.child(0)
    if node is None or node.type != "modifiers":
        return Modifiers()
    flags, annotations = 0, []
    for child in node.children:
        if not child.is_named:
            flags |= _FLAGS.get(child.type, 0)
        elif not child.is_extra:
            annotations.append(walk.visit(child))
    return Modifiers(flags, tuple(annotations))


@handlers.on("annotation", "marker_annotation")
def annotation(walk: JvmWalk, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    type = dotted_type(walk, name)
    arguments, keywords = [], []
    for part in parts(node.child_by_field_name("arguments")):
        if key := part.child_by_field_name("key"):
            value = walk.visit(part.child_by_field_name("value"))
            keywords.append(expr.Keyword(walk.use(key, Role.CALL, expr.InstanceOf(type)), value))
        else:
            arguments.append(walk.visit(part))
    call = expr.Call(type, tuple(arguments), tuple(keywords))
    walk.note_call(expr.last_name(type), node, call)
    return call


@handlers.on("element_value_array_initializer")
def annotation_array(walk: JvmWalk, node: Node) -> Expr:
    return expr.Tuple(tuple([walk.visit(part) for part in parts(node)]))


def dotted_type(walk: JvmWalk, node: Node | None) -> Expr:
    """A type's name where the grammar has plain identifiers for it."""
    type: Expr = None
    for name in dotted_names(node):
        spelled = walk.use(name, Role.TYPE, type or BARE)
        type = expr.Attribute(type, spelled) if type else spelled
    return type


def dotted_names(node: Node | None) -> list[Node]:
    names = []
    while node and (name := node.child_by_field_name("name")):
        names.append(name)
        node = node.child_by_field_name("scope")
    return [node, *reversed(names)] if node else []
