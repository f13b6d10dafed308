"""Java's packages, imports, and classes of every kind."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    first_part,
    ignore,
    parts,
)
from ragnav_lsp.languages.jvm.java import members, types
from ragnav_lsp.languages.jvm.java.lambdas import arguments_of
from ragnav_lsp.languages.jvm.walk import (
    JvmWalk,
)

handlers: Handlers[JvmWalk] = Handlers()
handlers.on("line_comment", "block_comment")(ignore)

_KINDS = {
    "class_declaration": Kind.CLASS,
    "record_declaration": Kind.CLASS,
    "interface_declaration": Kind.INTERFACE,
    "annotation_type_declaration": Kind.INTERFACE,
    "enum_declaration": Kind.ENUM,
}
_BASE_LISTS = ("super_interfaces", "extends_interfaces")


def _dotted_names(declaration: Node) -> list[Node]:
    names = (part for part in parts(declaration) if part.type.endswith("identifier"))
    return types.dotted_names(next(names, None))


@handlers.on("package_declaration")
def package(walk: JvmWalk, node: Node) -> Expr:
    walk.facts.imports.package = ".".join(map(walk.text, _dotted_names(node)))
    for part in parts(node)[:-1]:
        walk.visit(part)
    return None


@handlers.on("import_declaration")
def import_declaration(walk: JvmWalk, node: Node) -> Expr:
    walk.add_import(_dotted_names(node), node)
    return None


@handlers.on("module_declaration")
def module(walk: JvmWalk, node: Node) -> Expr:
    """Of the directives, only those about services name classes."""
    for directive in parts(node.child_by_field_name("body")):
        if directive.type in ("uses_module_directive", "provides_module_directive"):
            for name in parts(directive):
                types.dotted_type(walk, name)
    return None


@handlers.on(*_KINDS)
def class_declaration(walk: JvmWalk, node: Node) -> Expr:
    if (name := node.child_by_field_name("name")) is None:
        return walk.visit_children(node)
    modifiers, outer = types.modifiers_of(walk, node), walk.scope
    cls = walk.define(name, _KINDS[node.type], node, modifiers.flags)
    cls.decorators = modifiers.annotations
    index = walk.facts.add(cls)
    if parameters := node.child_by_field_name("type_parameters"):
        walk.scope = walk.facts.add_scope(ScopeKind.BLOCK, outer)
        cls.type_parameters = types.type_parameters(walk, parameters)
    cls.bases = tuple([walk.here(base, name) for base in _bases(walk, node, index)])
    class_body(
        walk, index, node.child_by_field_name("body"), node.child_by_field_name("parameters")
    )
    walk.scope = outer
    return None


def _bases(walk: JvmWalk, node: Node, index: int) -> list[Expr]:
    """The superclass comes first."""
    bases: list[Expr] = []
    if node.type == "enum_declaration":
        bases.append(expr.builtin_type("Enum", expr.Defined(index)))
    for part in node.named_children:
        if part.type == "superclass":
            bases.append(walk.visit_as(first_part(part), Role.INHERIT))
        elif part.type in _BASE_LISTS:
            bases += [walk.visit_as(base, Role.INHERIT) for base in parts(first_part(part))]
        elif part.type == "permits":
            walk.visit(part)
    return bases


def class_body(
    walk: JvmWalk, index: int, body: Node | None, components: Node | None = None
) -> None:
    outer = walk.cls, walk.components, walk.result, walk.returned
    walk.cls, walk.result, walk.returned = index, None, None
    with walk.in_scope(ScopeKind.MEMBERS, index):
        walk.components = members.record_components(walk, components)
        walk.visit(body)
        members.add_record_accessors(walk)
    walk.cls, walk.components, walk.result, walk.returned = outer


def anonymous_class(walk: JvmWalk, body: Node, base: Expr) -> Expr:
    """Its one instance."""
    cls = walk.anonymous(body, Kind.CLASS)
    cls.bases = (base,)
    index = walk.facts.add(cls)
    class_body(walk, index, body)
    return expr.InstanceOf(expr.Defined(index))


@handlers.on("enum_constant")
def enum_constant(walk: JvmWalk, node: Node) -> Expr:
    modifiers = types.modifiers_of(walk, node)
    if (name := node.child_by_field_name("name")) and walk.cls >= 0:
        constant = walk.define(name, Kind.CONSTANT, node, Flag.STATIC)
        constant.type, constant.decorators = expr.Defined(walk.cls), modifiers.annotations
        walk.facts.add(constant)
        call = walk.facts.share(None, walk.scope, constant.position)
        given = arguments_of(walk, node, call)
        walk.facts.fill(call, expr.Call(constant.type, given))
        if body := node.child_by_field_name("body"):
            anonymous_class(walk, body, constant.type)
    return None
