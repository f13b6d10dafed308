"""The fields of a struct and the methods of an interface. An embedded type becomes a base."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.extraction.syntax import first_part, parts
from ragnav_lsp.languages.go.extract import nodes, signatures, types
from ragnav_lsp.languages.go.extract.walk import GoWalk


def define_members(walk: GoWalk, node: Node, owner: int) -> None:
    """`node` is the `struct {...}` or `interface {...}` of the definition `owner`."""
    if node.type == "interface_type":
        walk.facts.defs[owner].flags |= Flag.STRUCTURAL
    body = walk.facts.add_scope(ScopeKind.MEMBERS, walk.scope, owner)
    embedded = []
    for member in parts(first_part(node) if node.type == "struct_type" else node):
        kind, name = member.type, member.child_by_field_name("name")
        if kind == "method_elem" and name:
            _define_method(walk, member, name, body)
        elif kind == "type_elem":
            embedded.append(walk.here(types.visit_type(walk, member, Role.INHERIT), member))
        elif kind == "field_declaration" and name:
            names = member.children_by_field_name("name")
            type = walk.here(types.declared_type(walk, member, len(names)), member)
            _define_fields(walk, member, names, type, body)
        elif kind == "field_declaration" and (declared := member.child_by_field_name("type")):
            # An embedded type is also a field, which has the name of that type.
            type = walk.here(types.visit_type(walk, declared, Role.INHERIT), member)
            _define_fields(walk, member, [nodes.type_name(declared)], type, body)
            embedded.append(type)
        else:
            walk.visit(member)
    walk.facts.defs[owner].bases = tuple(filter(None, embedded))


def _define_method(walk: GoWalk, member: Node, name: Node, body: int) -> None:
    method = walk.definition(name, Kind.METHOD, member)
    method.scope = body
    signatures.define_signature(walk, member, walk.facts.add(method))


def _define_fields(walk: GoWalk, member: Node, names: list[Node], type: Expr, body: int) -> None:
    for name in names:
        if not walk.is_blank(name):
            field = walk.definition(name, Kind.FIELD, member)
            field.scope, field.type = body, type
            walk.facts.add(field)
