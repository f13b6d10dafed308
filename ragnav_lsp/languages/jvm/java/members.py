"""Java's fields, methods, constructors and record components."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Flag, Kind, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    parts,
)
from ragnav_lsp.languages.jvm.java import types
from ragnav_lsp.languages.jvm.java.lambdas import parameter, visit_expecting
from ragnav_lsp.languages.jvm.walk import (
    JvmWalk,
    accessor,
)

handlers: Handlers[JvmWalk] = Handlers()


@handlers.on("field_declaration", "constant_declaration")
def field(walk: JvmWalk, node: Node) -> Expr:
    """A string keeps its value, which may be the path of an endpoint."""
    modifiers = types.modifiers_of(walk, node)
    type = walk.visit(node.child_by_field_name("type"))
    is_constant = node.type == "constant_declaration"
    kind = Kind.CONSTANT if is_constant else Kind.FIELD
    declarators = node.children_by_field_name("declarator")
    for declarator in declarators:
        if name := declarator.child_by_field_name("name"):
            extent = node if len(declarators) == 1 else declarator
            own = walk.define(name, kind, extent, modifiers.flags | Flag.STATIC * is_constant)
            own.type = types.with_dimensions(type, declarator)
            own.decorators = modifiers.annotations
            walk.facts.add(own)
            value = visit_expecting(walk, declarator.child_by_field_name("value"), own.type)
            own.value = value if own.type == "String" else None
    return None


@handlers.on(
    "method_declaration",
    "annotation_type_element_declaration",
    "constructor_declaration",
    "compact_constructor_declaration",
)
def method(walk: JvmWalk, node: Node) -> Expr:
    if (name := node.child_by_field_name("name")) is None:
        return walk.visit_children(node)
    modifiers, body = types.modifiers_of(walk, node), node.child_by_field_name("body")
    kind = Kind.METHOD if walk.in_class_body() else Kind.FUNCTION
    if node.type.endswith("constructor_declaration"):
        kind = Kind.CONSTRUCTOR
    own = walk.define(name, kind, node, modifiers.flags | (0 if body else Flag.SIGNATURE))
    own.decorators = modifiers.annotations
    outer = walk.result, walk.returned
    with walk.in_scope(ScopeKind.FUNCTION, walk.facts.add(own)):
        own.type_parameters = types.type_parameters(
            walk, node.child_by_field_name("type_parameters")
        )
        result = types.with_dimensions(walk.visit(node.child_by_field_name("type")), node)
        own.type = walk.here(result, name)
        declared = (parameter(walk, each) for each in parts(node.child_by_field_name("parameters")))
        own.parameters = tuple([index for index in declared if index is not None])
        if node.type == "compact_constructor_declaration":
            own.parameters = walk.components
        walk.result, walk.returned = own.type, None
        for part in node.named_children:
            if part.type == "throws":
                walk.visit(part)
        walk.visit(node.child_by_field_name("value"))
        if body:
            walk.visit_children(body)
    walk.result, walk.returned = outer
    return None


def record_components(walk: JvmWalk, components: Node | None) -> tuple[int, ...]:
    """Each is a field."""
    indexes = [parameter(walk, component, Kind.FIELD) for component in parts(components)]
    return tuple([index for index in indexes if index is not None])


def add_record_accessors(walk: JvmWalk) -> None:
    """Adds those that the body, which has been visited, does not declare."""
    facts = walk.facts
    for field in map(facts.definition, walk.components):
        same_name = (facts.defs[index] for index in facts.bindings[field.name][walk.scope])
        if not any(own.kind == Kind.METHOD and not own.parameters for own in same_name):
            signature = expr.Signature((), field.type)
            facts.add(accessor(field, field.name, walk.scope, walk.cls, signature))
