"""Enums, namespaces, and the declarations that other files see without importing this one."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import has_keyword, parts
from ragnav_lsp.languages.typescript import MODULE_DECLARATION
from ragnav_lsp.languages.typescript.extract.walk import Frame, ScriptWalk

handlers = Handlers[ScriptWalk]()


@handlers.on("enum_declaration")
def enum_declaration(walk: ScriptWalk, node: Node) -> Expr:
    if (name := node.child_by_field_name("name")) is None:
        return None
    with walk.block(walk.facts.add(walk.definition(name, Kind.ENUM, node)), ScopeKind.NAMESPACE):
        for part in parts(node.child_by_field_name("body")):
            walk.visit(part.child_by_field_name("value"))
            if key := walk.member_name(part.child_by_field_name("name") or part):
                member = walk.definition(key, Kind.CONSTANT, part)
                member.value = expr.Literal(f"{walk.text(name)}.{member.name}")
                walk.facts.add(member)
    return None


@handlers.on("internal_module", "module")
def namespace_declaration(walk: ScriptWalk, node: Node) -> Expr:
    """`namespace A.B {}`, or `declare module "name" {}`, whose scope has that module as target."""
    name, inner_names = node.child_by_field_name("name"), []
    while name and name.type in ("nested_identifier", "member_expression"):
        inner_names.append(name.child_by_field_name("property"))
        name = name.child_by_field_name("object")
    outer = walk.scope
    for part in (name, *reversed(inner_names)):
        owner = -1
        if part and part.type != "string":
            owner = walk.facts.add(walk.definition(part, Kind.NAMESPACE, node))
        walk.scope = walk.facts.add_scope(ScopeKind.NAMESPACE, walk.scope, owner)
    if name and (specifier := walk.string_text(name)):
        walk.facts.scopes[walk.scope].target = walk.facts.module(specifier)
        start, flags = walk.start(node), Flag.SYNTHETIC | Flag.GLOBAL
        walk.facts.add(
            Def(MODULE_DECLARATION, Kind.CONSTANT, walk.scope, start, start, start, flags)
        )
    with walk.in_frame(Frame(walk.scope)):
        for statement in parts(node.child_by_field_name("body")):
            walk.visit(statement)
    walk.scope = outer
    return None


@handlers.on("ambient_declaration")
def ambient_declaration(walk: ScriptWalk, node: Node) -> Expr:
    """`declare global {}`, or `declare` before a declaration, which in a script is global too."""
    first = len(walk.facts.defs)
    if has_keyword(node, "global"):
        with walk.block(kind=ScopeKind.NAMESPACE) as scope, walk.in_frame(Frame(scope)):
            for body in parts(node):
                walk.visit_children(body)
    else:
        walk.visit_children(node)
        if not walk.is_script:
            return None
        scope = 0
    for definition in _named_definitions(walk, scope, first):
        definition.flags |= Flag.GLOBAL | Flag.AMBIENT
    return None


def declare_script_globals(walk: ScriptWalk) -> None:
    """Two scripts may never meet in one program, so only types and signatures are sure to merge."""
    for definition in _named_definitions(walk, 0, 0):
        is_untyped_value = definition.value and not definition.type
        has_code = is_untyped_value or definition.kind in (Kind.CLASS, Kind.FUNCTION)
        is_sure = walk.is_typed and (definition.flags & Flag.SIGNATURE or not has_code)
        definition.flags |= Flag.GLOBAL | (Flag.AMBIENT if is_sure else 0)


def _named_definitions(walk: ScriptWalk, scope: int, first: int) -> Iterator[Def]:
    """Those in `scope` from the index `first` on, without imports."""
    for definition in walk.facts.defs[first:]:
        is_own = definition.kind != Kind.ALIAS and not definition.flags & Flag.ANONYMOUS
        if is_own and definition.scope == scope:
            yield definition
