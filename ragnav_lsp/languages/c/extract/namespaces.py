"""Namespaces, `using`, and the scope of a template's parameters."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Flag, Kind, Role, ScopeKind
from ragnav_lsp.facts.receiver import BARE
from ragnav_lsp.languages.c import forms
from ragnav_lsp.languages.c.extract import functions, types
from ragnav_lsp.languages.c.extract.walk import CWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import add_type_parameter, has_keyword, parts

handlers = Handlers[CWalk]()


@handlers.on("namespace_definition")
def namespace(walk: CWalk, node: Node) -> Expr:
    """An unnamed one opens no scope, and an inline one is also used by the one around it."""
    outer, was_internal = walk.scope, walk.is_internal
    names = _names(node.child_by_field_name("name"))
    for name in names:
        if has_keyword(node, "inline"):
            _use_namespace(walk, node, forms.TYPE + walk.text(name))
        index = walk.facts.add(walk.declare(name, Kind.NAMESPACE, node))
        walk.scope = walk.facts.add_scope(ScopeKind.NAMESPACE, walk.scope, index)
    walk.is_internal |= not names
    inner, walk.scope = walk.scope, outer
    with walk.inside(inner, node):
        walk.visit(node.child_by_field_name("body"))
    walk.is_internal = was_internal
    return None


def _names(node: Node | None) -> list[Node]:
    if node is None or node.type == "namespace_identifier":
        return [node] if node else []
    return [name for part in parts(node) for name in _names(part)]


@handlers.on("namespace_alias_definition")
def namespace_alias(walk: CWalk, node: Node) -> Expr:
    if len(names := _names(node)) > 1:
        alias = walk.declare(names[0], Kind.ALIAS, node)
        for name in names[1:]:
            path = types.Path([], name, None)
            alias.value = types.use_in(walk, alias.value or BARE, path, Role.IMPORT)
        walk.facts.add(alias)
    return None


@handlers.on("using_declaration")
def using(walk: CWalk, node: Node) -> Expr:
    for part in parts(node):
        named = walk.visit_as(part, Role.IMPORT)
        if has_keyword(node, "namespace") or has_keyword(node, "enum"):
            _use_namespace(walk, node, named)
        elif part.type == "qualified_identifier":
            alias = walk.declare(types.path_of(part).name, Kind.ALIAS, node)
            alias.value = named
            if isinstance(named, expr.Computed):  # `::name`
                alias.value = expr.Attribute(expr.Computed(forms.GLOBAL), alias.name)
            walk.facts.add(alias)
    return None


def _use_namespace(walk: CWalk, node: Node, named: Expr) -> None:
    directive = walk.anonymous(node, Kind.TYPE)
    directive.name, directive.flags, directive.type = forms.USING_NAMESPACE, Flag.SYNTHETIC, named
    walk.facts.add(directive)


@handlers.on("template_declaration")
def template(walk: CWalk, node: Node) -> Expr:
    listed = node.child_by_field_name("parameters")
    with walk.in_scope() as scope:
        walk.template_parameters[scope] = tuple(_parameter(walk, each) for each in parts(listed))
        for part in node.named_children:
            if part != listed:
                walk.visit(part)
    return None


def _parameter(walk: CWalk, node: Node) -> int:
    if node.type == "template_template_parameter_declaration":
        node = parts(node)[-1]
    if "type_parameter" not in node.type:
        return functions.define_parameter(walk, node)
    default = node.child_by_field_name("default_type")
    name = next((part for part in parts(node) if part != default), None)
    if name is None:
        walk.visit(default)
        return walk.facts.add(walk.anonymous(node, Kind.TYPE_PARAMETER))
    return add_type_parameter(walk, name, node, default=walk.visit(default))
