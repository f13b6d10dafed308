"""Structs, enums, type aliases, constants and statics."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.rust import forms
from ragnav_lsp.languages.rust.extract import attributes, types
from ragnav_lsp.languages.rust.extract.walk import RustWalk

handlers = Handlers[RustWalk]()


@handlers.on("struct_item", "union_item", "enum_item")
def data_type(walk: RustWalk, node: Node) -> None:
    """The `value` of a struct or a variant is what its name is in an expression, if anything."""
    if (name := node.child_by_field_name("name")) is None:
        walk.visit_children(node)
        return
    definition = walk.item(name, Kind.ENUM if node.type == "enum_item" else Kind.STRUCT, node)
    index = walk.facts.add(definition)
    definition.bases = attributes.derived_traits(walk)
    outer_self, body = walk.self_type, node.child_by_field_name("body")
    with walk.in_scope(ScopeKind.BLOCK):
        definition.type_parameters = types.define_generics(walk, node)
        parameters = tuple(map(expr.Defined, definition.type_parameters))
        own = expr.Defined(index)
        walk.self_type = expr.Subscript(own, parameters) if parameters else own
        if body and definition.kind == Kind.ENUM:
            _define_variants(walk, body, index)
        else:
            _define_fields(walk, body, index, expr.InstanceOf(own))
    walk.self_type = outer_self


def _define_variants(walk: RustWalk, body: Node, enum: int) -> None:
    with walk.in_scope(ScopeKind.MEMBERS, enum):
        for variant in attributes.attributed(walk, body):
            if name := variant.child_by_field_name("name"):
                definition = walk.item(name, Kind.CONSTANT, variant)
                definition.flags &= ~Flag.PRIVATE
                fields, instance = variant.child_by_field_name("body"), expr.Defined(enum)
                _define_fields(walk, fields, walk.facts.add(definition), expr.InstanceOf(instance))
                walk.visit(variant.child_by_field_name("value"))


def _define_fields(walk: RustWalk, body: Node | None, owner: int, unit: Expr) -> None:
    definition = walk.facts.defs[owner]
    if body is None:
        definition.value = unit
        return
    is_tuple = body.type == "ordered_field_declaration_list"
    fields: list[int] = []
    with walk.in_scope(ScopeKind.MEMBERS, owner):
        for child in attributes.attributed(walk, body):
            if is_tuple and child.type != "visibility_modifier":
                field = walk.hidden(str(len(fields)), Kind.FIELD, child)
                field.type = walk.visit(child)
            elif name := child.child_by_field_name("name"):
                field = walk.item(name, Kind.FIELD, child)
                field.type = walk.visit(child.child_by_field_name("type"))
            else:
                walk.visit(child)
                continue
            fields.append(walk.facts.add(field))
    if is_tuple:
        constructor = walk.anonymous(body, Kind.FUNCTION)
        constructor.parameters, constructor.type = tuple(fields), walk.self_type
        definition.value = expr.Defined(walk.facts.add(constructor))


@handlers.on("type_item", "associated_type")
def type_alias(walk: RustWalk, node: Node) -> None:
    """An associated type of a trait is taken for its bounds."""
    field = node.child_by_field_name
    if name := field("name"):
        definition = walk.item(name, Kind.TYPE, node)
        walk.facts.add(definition)
        with walk.in_scope(ScopeKind.BLOCK):
            definition.type_parameters = types.define_generics(walk, node)
            definition.type = walk.here(walk.visit(field("type") or field("bounds")), node)


@handlers.on("const_item", "static_item")
def constant(walk: RustWalk, node: Node) -> None:
    field = node.child_by_field_name
    kind = Kind.CONSTANT if node.type == "const_item" else Kind.VARIABLE
    if (name := field("name")) and walk.text(name) != "_":
        definition = walk.item(name, kind, node)
        walk.facts.add(definition)
        definition.type = walk.visit(field("type"))
    else:
        walk.visit(field("type"))
    walk.visit(field("value"))


def separate_namespaces(facts: FactsBuilder) -> None:
    """Definitions that share a name and a scope are one symbol only if they share a namespace."""
    for table in facts.bindings.values():
        for indexes in table.values():
            if len(indexes) > 1:
                _separate([facts.defs[index] for index in indexes])


def _separate(definitions: list[Def]) -> None:
    namespaces = {forms.namespace_of(definition) for definition in definitions}
    if len(namespaces - {forms.IMPORTS}) > 1:
        for definition in definitions:
            definition.flags |= Flag.DISTINCT
