"""Kotlin's packages, imports, classes, objects and type aliases."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    first_part,
    has_keyword,
    ignore,
    parts,
)
from ragnav_lsp.languages.jvm.kotlin import functions, types
from ragnav_lsp.languages.jvm.kotlin.expressions import call_with
from ragnav_lsp.languages.jvm.kotlin.types import part_of
from ragnav_lsp.languages.jvm.walk import (
    JvmWalk,
)

handlers: Handlers[JvmWalk] = Handlers()
handlers.on("line_comment", "block_comment", "label")(ignore)


@handlers.on("package_header")
def package(walk: JvmWalk, node: Node) -> Expr:
    walk.facts.imports.package = ".".join(map(walk.text, parts(first_part(node))))
    return None


@handlers.on("import")
def import_header(walk: JvmWalk, node: Node) -> Expr:
    walk.add_import(parts(first_part(node)), node, part_of(node, "identifier"))
    return None


@handlers.on("annotation", "file_annotation")
def annotation(walk: JvmWalk, node: Node) -> Expr:
    """`@file:JvmName` names the class in which Java finds the file's functions."""
    written = part_of(node, "constructor_invocation") or node
    type = walk.visit(part_of(written, "user_type"))
    call = call_with(walk, type, [written])
    walk.note_call(expr.last_name(type), node, call)
    named = next(iter(call.arguments), None)
    if node.type == "file_annotation" and type == "JvmName" and isinstance(named, expr.Literal):
        start, flags = walk.start(node), Flag.GLOBAL | Flag.SYNTHETIC
        package = expr.Module(_package_after(walk, node))
        walk.facts.add(Def(named.text, Kind.ALIAS, 0, start, start, start, flags, package))
    return call


def _package_after(walk: JvmWalk, node: Node) -> str:
    header = part_of(node.parent, "package_header")
    return ".".join(map(walk.text, parts(first_part(header)))) or "."


@handlers.on("type_alias")
def type_alias(walk: JvmWalk, node: Node) -> Expr:
    if name := node.child_by_field_name("type"):
        alias = walk.define(name, Kind.TYPE, node, types.modifiers_of(walk, node).flags)
        walk.facts.add(alias)
        with walk.in_scope():
            alias.type_parameters = types.type_parameters(walk, node)
            alias.type = walk.here(types.declared_type(walk, node), name)
    return None


@handlers.on("class_declaration", "object_declaration")
def class_declaration(walk: JvmWalk, node: Node) -> Expr:
    if (name := node.child_by_field_name("name")) is None:
        return walk.visit_children(node)
    modifiers = types.modifiers_of(walk, node)
    kind = Kind.INTERFACE if has_keyword(node, "interface") else Kind.CLASS
    if part_of(node, "enum_class_body"):
        kind = Kind.ENUM
    cls = walk.define(name, kind, node, modifiers.flags)
    cls.decorators = modifiers.annotations
    _class(walk, node, cls)
    return None


@handlers.on("object_literal")
def object_literal(walk: JvmWalk, node: Node) -> Expr:
    return expr.InstanceOf(expr.Defined(_class(walk, node, walk.anonymous(node, Kind.CLASS))))


def _class(walk: JvmWalk, node: Node, cls: Def, base: Expr = None) -> int:
    """The primary constructor's plain parameters stand in a scope around the members."""
    index, outer = walk.facts.add(cls), walk.cls
    with walk.in_scope() as around:
        cls.type_parameters = types.type_parameters(walk, node)
        members = walk.scope = walk.facts.add_scope(ScopeKind.MEMBERS, around, index)
        if constructor := part_of(node, "primary_constructor"):
            types.modifiers_of(walk, constructor)
        for parameter in parts(part_of(constructor, "class_parameters")):
            is_property = has_keyword(parameter, "val") or has_keyword(parameter, "var")
            _class_parameter(walk, parameter, members if is_property else around)
        walk.scope = around
        if cls.kind == Kind.ENUM:
            base = expr.builtin_type("Enum", expr.Defined(index))
        cls.bases = tuple(
            [walk.here(each, node) for each in (base, *_bases(walk, node, members)) if each]
        )
        walk.scope, walk.cls = members, index
        walk.visit(part_of(node, "class_body", "enum_class_body"))
    walk.cls = outer
    return index


def _class_parameter(walk: JvmWalk, node: Node, scope: int) -> None:
    if (name := part_of(node, "identifier")) is None:
        return
    modifiers = types.modifiers_of(walk, node)
    kind = Kind.FIELD if scope == walk.scope else Kind.PARAMETER
    own = walk.define(name, kind, node, modifiers.flags)
    own.scope, own.decorators = scope, modifiers.annotations
    type = functions.parameter_type(types.declared_type(walk, node), modifiers.flags)
    own.type = walk.here(type, name)
    if has_keyword(node, "="):
        walk.visit(parts(node)[-1])
    walk.facts.add(own)


def _bases(walk: JvmWalk, node: Node, members: int) -> list[Expr]:
    """What is passed to a base may name the class's own properties."""
    bases, outer = [], walk.scope
    for specifier in parts(part_of(node, "delegation_specifiers")):
        holder = part_of(specifier, "constructor_invocation", "explicit_delegation") or specifier
        bases.append(walk.visit_as(part_of(holder, *types.TYPES), Role.INHERIT))
        walk.scope = members
        if holder.type == "constructor_invocation":
            call_with(walk, bases[-1], [holder])
        elif holder.type == "explicit_delegation":
            walk.visit(parts(holder)[-1])
        walk.scope = outer
    return bases


@handlers.on("companion_object")
def companion(walk: JvmWalk, node: Node) -> Expr:
    """Its members are taken for those of its class, through whose name they are used."""
    types.modifiers_of(walk, node)
    _bases(walk, node, walk.scope)
    return walk.visit(part_of(node, "class_body"))


@handlers.on("enum_entry")
def enum_entry(walk: JvmWalk, node: Node) -> Expr:
    modifiers = types.modifiers_of(walk, node)
    if (name := part_of(node, "identifier")) and walk.cls >= 0:
        entry = walk.define(name, Kind.CONSTANT, node, Flag.STATIC)
        entry.type, entry.decorators = expr.Defined(walk.cls), modifiers.annotations
        walk.facts.add(entry)
        call_with(walk, entry.type, [node])
        if part_of(node, "class_body"):
            _class(walk, node, walk.anonymous(node, Kind.CLASS), entry.type)
    return None
