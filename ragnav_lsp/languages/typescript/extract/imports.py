"""Imports and exports, of ES modules and of CommonJS."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role
from ragnav_lsp.facts.position import Position, width
from ragnav_lsp.facts.receiver import Denotes
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import first_part, parts
from ragnav_lsp.languages.typescript import DYNAMIC, REQUIRED, WHOLE
from ragnav_lsp.languages.typescript.extract import classes, functions, literals
from ragnav_lsp.languages.typescript.extract.walk import FUNCTION_NODES, ScriptWalk

handlers = Handlers[ScriptWalk]()

_LAST_WORD = re.compile(r"(?<![\w-])([\w-]+)(?:\.[cm]?[jt]sx?|\.vue|\.svelte)?\Z")


def _module(walk: ScriptWalk, source: Node | None, prefix: str = "") -> Expr:
    """What a specifier finds. Its last word is a use of that module."""
    if source is None or not (specifier := walk.string_text(source)):
        return None
    module = walk.facts.module(prefix + specifier)
    if "\n" not in specifier and (word := _LAST_WORD.search(specifier)):
        position = walk.start(source) + 1 + width(specifier[: word.start()])
        walk.use_at(word[1], position, Role.IMPORT, Denotes(module))
    return module


def loaded_module(walk: ScriptWalk, call: Node, function: Node) -> Expr:
    """The value of `require("x")` or `import("x")`, and None for any other call."""
    if not walk.source.startswith((b"import", b"require"), function.start_byte):
        return None
    source = first_part(call.child_by_field_name("arguments"))
    if walk.is_global(function, "require"):
        return expr.attribute(_module(walk, source, REQUIRED), WHOLE)
    if function.type == "import" and (module := _module(walk, source, DYNAMIC)):
        return module if _is_in_type(call) else expr.builtin_instance("Promise", module)
    return None


def _is_in_type(call: Node) -> bool:
    """Whether `import("x")` stands in a type, where it is the module and no promise."""
    outer = call.parent
    while outer and outer.type == "member_expression":
        outer = outer.parent
    return outer is not None and "type" in outer.type


@handlers.on("import_statement")
def import_statement(walk: ScriptWalk, node: Node) -> Expr:
    module = _module(walk, node.child_by_field_name("source"))
    for clause in parts(node):
        if clause.type == "import_require_clause":
            required = _module(walk, clause.child_by_field_name("source"), REQUIRED)
            _import_unnamed(walk, parts(clause)[0], expr.attribute(required, WHOLE))
        for part in parts(clause) if clause.type == "import_clause" else ():
            if part.type == "identifier":
                _import_unnamed(walk, part, expr.attribute(module, "default"))
            elif part.type == "namespace_import":
                for name in parts(part):
                    walk.add_alias(name, module, walk.scope)
            else:
                _specifiers(walk, part, module, walk.scope)
    return None


def _import_unnamed(walk: ScriptWalk, name: Node, value: Expr) -> None:
    """The local name is all that the text spells of a default or whole export."""
    walk.add_alias(name, value, walk.scope)
    walk.use(name, Role.IMPORT, Denotes(walk.text(name)))


def _specifiers(walk: ScriptWalk, listed: Node, module: Expr, scope: int) -> None:
    """`{ a, b as c }`. With no module, the names are the file's own."""
    for specifier in parts(listed):
        name = specifier.child_by_field_name("name")
        if name and name.type == "string":
            name = walk.member_name(name)
        if name is None:
            continue
        if module:
            value = expr.attribute(module, walk.use(name, Role.IMPORT, module))
        else:
            value = walk.here(walk.use(name, Role.IMPORT), name)
        renamed = specifier.child_by_field_name("alias")
        if renamed or module or scope == walk.exports:
            walk.add_alias(renamed or name, value, scope)
        if renamed and walk.text(name) == "default":
            walk.use(renamed, Role.IMPORT, Denotes(value))


@handlers.on("import_alias")
def import_alias(walk: ScriptWalk, node: Node) -> Expr:
    name, *target = parts(node)
    walk.add_alias(name, walk.visit(target[0]) if target else None, walk.scope)
    return None


@handlers.on("export_statement")
def export_statement(walk: ScriptWalk, node: Node) -> Expr:
    child = node.child_by_field_name
    module = _module(walk, child("source"))
    scope = walk.exports if walk.scope == 0 else walk.scope
    by_kind = {part.type: part for part in node.children}
    default = by_kind.get("default")
    for decorator in node.children_by_field_name("decorator"):
        walk.visit(decorator)
    if declaration := child("declaration") or by_kind.get("import_alias"):
        _export_declaration(walk, declaration, default)
    elif default and (value := child("value")):
        _export_expression(walk, "default", default, value, scope)
    elif "=" in by_kind and (operands := parts(node)):
        _export_expression(walk, WHOLE, node.children[0], operands[-1], scope)
    elif module and "*" in by_kind and walk.scope == 0:
        walk.facts.imports.star_exports.append(module)
    if (clause := by_kind.get("export_clause")) and (module or not child("source")):
        _specifiers(walk, clause, module, scope)
    if namespace := by_kind.get("namespace_export"):
        walk.add_alias(namespace.children[-1], module, scope)
    return None


def _export_declaration(walk: ScriptWalk, declaration: Node, default: Node | None) -> None:
    first = len(walk.facts.defs)
    walk.visit(declaration)
    for declared in walk.facts.defs[first:] if walk.scope == 0 else ():
        if declared.scope == 0 and not declared.flags & Flag.ANONYMOUS:
            value = expr.At(0, declared.position, declared.name)
            if default:
                _export_alias(walk, "default", walk.start(default), value)
            else:
                _export_alias(walk, declared.name, declared.position, value)


def _export_alias(walk: ScriptWalk, name: str, position: Position, value: Expr) -> None:
    scope = walk.exports
    if name == WHOLE or scope not in walk.facts.bindings.get(name, ()):
        walk.facts.add(Def(name, Kind.ALIAS, scope, position, position, position, value=value))


def _export_expression(walk: ScriptWalk, name: str, keyword: Node, node: Node, scope: int) -> Expr:
    """Exports an expression as `default` or as the whole module. `keyword` stands for its name."""
    position, flags = walk.start(keyword), Flag.SYNTHETIC if name == WHOLE else 0
    exported = Def(name, Kind.VARIABLE, scope, position, position, walk.end(node), flags)
    if node.type in FUNCTION_NODES or node.type == "class":
        if own_name := node.child_by_field_name("name"):
            exported = walk.definition(own_name, Kind.FUNCTION, node)
            _export_alias(walk, name, position, walk.here(exported.name, own_name))
        elif name == WHOLE:  # listed under the word that the text has
            exported = walk.definition_in(scope, keyword, Kind.FUNCTION, node)
            exported.start = position
            _export_alias(walk, name, position, expr.At(scope, position, exported.name))
        if node.type == "class":
            exported.kind = Kind.CLASS
            return classes.define(walk, node, exported)
        exported.kind = Kind.FUNCTION
        return functions.define_named(walk, node, exported)
    value = walk.visit(node)
    exported.value = walk.here(value, node)
    if isinstance(value, (str, expr.Attribute, expr.Module)):
        exported.kind = Kind.ALIAS
    if value != expr.OWN_MODULE:
        walk.facts.add(exported)
    return value


def export_whole(walk: ScriptWalk, left: Node, right: Node) -> Expr:
    """`module.exports = right`. The properties of an object literal are exports of their own."""
    while right.type == "assignment_expression" and walk.is_global(right.children[0], "exports"):
        right = right.children[-1]
    if right.type != "object":
        return _export_expression(walk, WHOLE, left.children[-1], right, walk.exports)
    for spread in literals.define_properties(walk, right, walk.exports, expr.OWN_MODULE):
        if isinstance(spread, str) and (bound := walk.facts.bound(spread, walk.scope)):
            spread = walk.facts.defs[bound[0]].value
        if isinstance(spread, expr.Attribute) and spread.name == WHOLE:
            walk.facts.imports.star_exports.append(spread.base)
    return expr.OWN_MODULE
