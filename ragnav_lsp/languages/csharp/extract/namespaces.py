"""Namespaces and `using` directives.

A namespace is a scope whose `target` is the module of its full name. The file's `star_imports` are
its `using` directives, each placed in the scope that it serves, and its `star_exports` are the
global ones. The `package` is what all of its namespaces have in common.
"""

from __future__ import annotations

from itertools import takewhile

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import TYPES, Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.csharp import keys, modifiers
from ragnav_lsp.languages.csharp.extract import types
from ragnav_lsp.languages.csharp.extract.walk import CSharpWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import has_keyword, ignore, parts

handlers = Handlers[CSharpWalk]()
handlers.on("comment", "extern_alias_directive", "preproc_if", "preproc_pragma")(ignore)
handlers.on("preproc_define", "preproc_undef", "preproc_line", "preproc_nullable")(ignore)

_NAMES = ("identifier", "qualified_name", "alias_qualified_name")


@handlers.on("compilation_unit")
def compilation_unit(walk: CSharpWalk, node: Node) -> None:
    """The statements at the top of a program share one scope, and their variables are local."""
    statements = -1
    for part in parts(node):
        if part.type != "global_statement":
            walk.visit(part)
            continue
        outer = walk.scope
        if statements < 0:
            statements = walk.facts.add_scope(ScopeKind.BLOCK, outer)
        walk.scope = statements
        walk.visit(part)
        walk.scope = outer
    _name_the_package(walk)


def _name_the_package(walk: CSharpWalk) -> None:
    """In a file with types in several namespaces, the rest of each one's name is a container."""
    facts = walk.facts
    with_types = {own.scope for own in facts.defs if own.kind in TYPES and own.flags & Flag.GLOBAL}
    names = {index: _name_of(walk, index).split(".") for index in with_types}
    columns = zip(*names.values(), strict=False)
    common = [words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns)]
    facts.imports.package = ".".join(common)
    for index in with_types - {0}:
        scope = facts.scopes[index]
        outer = scope.parent
        while outer > 0 and outer not in names:
            outer = facts.scopes[outer].parent
        scope.attached_to = ".".join(names[index][len(names[outer] if outer > 0 else common) :])


def _name_of(walk: CSharpWalk, scope: int) -> str:
    target = walk.facts.scopes[scope].target
    return target.specifier if isinstance(target, expr.Module) else ""


@handlers.on("namespace_declaration", "file_scoped_namespace_declaration")
def namespace(walk: CSharpWalk, node: Node) -> None:
    name = node.child_by_field_name("name")
    outer_name, outer = walk.namespace, walk.open_scope(ScopeKind.NAMESPACE)
    walk.namespace = ".".join(filter(None, (outer_name, _dotted(walk, name) if name else "")))
    walk.facts.scopes[walk.scope].target = expr.Module(walk.namespace)
    walk.facts.imports.namespaces.append(walk.namespace)
    for part in parts(node):
        if part != name:
            walk.visit(part)
    walk.namespace, walk.scope = outer_name, outer


def _dotted(walk: CSharpWalk, name: Node) -> str:
    return "".join(walk.text(name).replace("@", "").split())


@handlers.on("using_directive")
def using(walk: CSharpWalk, node: Node) -> None:
    """A directive cannot see its neighbours, so it is read in a copy of the scope without them."""
    facts, served = walk.facts, walk.scope
    name, imported = node.child_by_field_name("name"), parts(node)[-1]
    is_global = has_keyword(node, "global")
    around = facts.scopes[served]
    walk.scope = facts.add_scope(ScopeKind.NAMESPACE, around.parent)
    facts.scopes[walk.scope].target = around.target
    target = walk.here(types.visit_type(walk, imported, Role.IMPORT), imported)
    walk.scope = served
    if imported.type in _NAMES:
        facts.module(_dotted(walk, imported).removeprefix("global::"))
    if name is not None and name != imported:
        _define_alias(walk, name, node, target, Flag.GLOBAL if is_global else 0)
    elif is_global:
        facts.module(keys.GLOBAL_USING)
        facts.imports.star_exports.append(target)
    else:
        facts.imports.star_imports.append(expr.At(served, walk.start(node), target))


def _define_alias(walk: CSharpWalk, name: Node, node: Node, target: Expr, flags: int) -> None:
    """An alias for a plain name is followed like an import. Any other is a type of its own."""
    alias = walk.definition(name, Kind.ALIAS, node, flags)
    alias.decorators = (modifiers.ALIAS,)
    match target:
        case expr.At(scope, position, str(key)):
            alias.value = expr.At(scope, position, keys.parse(key).name)
        case expr.At(scope, position, expr.Attribute(base, key)):
            alias.value = expr.At(scope, position, expr.Attribute(base, keys.parse(key).name))
        case _:
            alias.kind, alias.type = Kind.TYPE, target
    walk.define(alias)
