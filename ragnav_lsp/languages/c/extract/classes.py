"""Structs, unions, classes and enums."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.facts.receiver import BARE, Denotes
from ragnav_lsp.languages.c import forms
from ragnav_lsp.languages.c.extract import functions, types
from ragnav_lsp.languages.c.extract.walk import CWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import has_keyword, parts

handlers = Handlers[CWalk]()

KINDS = {
    "struct_specifier": Kind.STRUCT,
    "union_specifier": Kind.STRUCT,
    "class_specifier": Kind.CLASS,
    "enum_specifier": Kind.ENUM,
}
_HOLDS_DECLARATIONS = ("translation_unit", "declaration_list", "template_declaration")


@handlers.on(*KINDS)
def specifier(walk: CWalk, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    if node.child_by_field_name("body"):
        return define(walk, node, name, node)
    if name is None or name.type != "type_identifier":
        return walk.visit(name)
    if node.parent and node.parent.type in _HOLDS_DECLARATIONS and declare_alone(walk, node):
        return None
    key = forms.TAG + walk.text(name)
    walk.use(name, Role.TYPE, Denotes(key))
    return key


def declare_alone(walk: CWalk, node: Node) -> bool:
    """Handles `struct Node;`, and an unnamed union whose fields belong to the struct around it."""
    if node.type not in KINDS:
        return False
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name and not body and name.type == "type_identifier":
        walk.facts.add(walk.declare(name, KINDS[node.type], node, Flag.SIGNATURE | Flag.SYNTHETIC))
        return True
    if body and not name and node.type != "enum_specifier":
        walk.visit(body)
        return True
    return False


def takes_name(type: Node, declarator: Node) -> bool:
    """Whether a typedef gives an unnamed type its only name."""
    is_unnamed = type.type in KINDS and type.child_by_field_name("name") is None
    return is_unnamed and declarator.type == "type_identifier"


def define(walk: CWalk, node: Node, name: Node | None, extent: Node) -> Expr:
    outer = walk.scope
    if name:
        path = types.path_of(name)
        types.open_qualifiers(walk, path)
        cls = walk.declare(path.name, KINDS[node.type], extent)
        _share_with_c(walk, cls)
        if path.arguments:  # a specialisation, which its name alone does not mean
            types.use_in(walk, BARE, path, Role.TYPE)
            cls.flags &= ~Flag.GLOBAL
    else:
        cls = walk.anonymous(node, KINDS[node.type])
    index = walk.facts.add(cls)
    for part in node.named_children:
        if part.type == "base_class_clause":
            bases = (base for base in parts(part) if base.type != "access_specifier")
            cls.bases = tuple(walk.here(walk.visit_as(base, Role.INHERIT), base) for base in bases)
    walk.visit(node.child_by_field_name("base"))
    functions.visit_errors(walk, node)
    if body := node.child_by_field_name("body"):
        is_scoped = has_keyword(node, "class") or has_keyword(node, "struct")
        if cls.kind == Kind.ENUM and not is_scoped:
            _visit_body(walk, body, index)
        else:
            with walk.inside(_open_body(walk, cls, index), body):
                _visit_body(walk, body, index)
    walk.scope = outer
    return expr.Defined(index)


def _open_body(walk: CWalk, cls: Def, index: int) -> int:
    """The fields of an unnamed type are listed as those of what holds it."""
    if not cls.flags & Flag.ANONYMOUS:
        return walk.facts.add_scope(ScopeKind.MEMBERS, walk.scope, index)
    cls.body = walk.facts.add_scope(ScopeKind.MEMBERS, walk.scope)
    walk.facts.scopes[cls.body].target = expr.Defined(index)
    return cls.body


def _visit_body(walk: CWalk, body: Node, index: int) -> None:
    for member in body.named_children:
        if member.type == "enumerator" and (name := member.child_by_field_name("name")):
            walk.visit(member.child_by_field_name("value"))
            constant = walk.declare(name, Kind.CONSTANT, member)
            constant.type = expr.Defined(index)
            _share_with_c(walk, constant)
            walk.facts.add(constant)
        else:
            walk.visit(member)


def _share_with_c(walk: CWalk, definition: Def) -> None:
    """In C, a tag or an enumerator inside a struct is in scope outside it."""
    scope = walk.facts.scopes[definition.scope]
    if scope.kind == ScopeKind.MEMBERS and (
        scope.owner < 0 or walk.facts.defs[scope.owner].kind == Kind.STRUCT
    ):
        definition.flags |= Flag.GLOBAL
