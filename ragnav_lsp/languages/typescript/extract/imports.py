"""Imports and exports, of ES modules and of CommonJS."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, width
from ragnav_lsp.languages.extractor import parts
from ragnav_lsp.languages.typescript import DYNAMIC, REQUIRED, WHOLE
from ragnav_lsp.languages.typescript.extract.classes import Classes
from ragnav_lsp.languages.typescript.extract.context import (
    FUNCTION_NODES,
    OWN_MODULE,
    attribute,
    has_word,
)
from ragnav_lsp.languages.typescript.extract.functions import is_imported

_LAST_WORD = re.compile(r"([\w-]+)(?:\.[cm]?[jt]sx?)?\Z")


class Imports(Classes):
    def module(self, source: Node | None, prefix: str = "") -> Expr:
        """What a specifier finds. Its last word is a use of that module."""
        if source is None or not (specifier := self.quoted(source)):
            return None
        module = self.facts.module(prefix + specifier)
        if "\n" not in specifier and (word := _LAST_WORD.search(specifier)):
            position = self.start(source) + 1 + width(specifier[: word.start()])
            self.use_at(word[1], position, Role.IMPORT, (expr.DENOTES, module))
        return module

    def alias(self, name: Node, value: Expr, scope: int) -> Def:
        if name.type == "string":
            name = next(iter(name.named_children), name)
        made = self.member(name, Kind.ALIAS, name, scope)
        made.value = value
        self.facts.add(made)
        return made

    def alias_of_unwritten(self, name: Node, value: Expr) -> None:
        """The local name is all that the text spells of a default or whole export."""
        self.alias(name, value, self.scope)
        self.use(name, Role.IMPORT, (expr.DENOTES, self.text(name)))

    def on_import_statement(self, node: Node) -> Expr:
        module = self.module(node.child_by_field_name("source"))
        for clause in parts(node):
            if clause.type == "import_require_clause":
                required = self.module(clause.child_by_field_name("source"), REQUIRED)
                self.alias_of_unwritten(parts(clause)[0], attribute(required, WHOLE))
            for part in parts(clause) if clause.type == "import_clause" else ():
                if part.type == "identifier":
                    self.alias_of_unwritten(part, attribute(module, "default"))
                elif part.type == "namespace_import":
                    for name in parts(part):
                        self.alias(name, module, self.scope)
                else:
                    self._specifiers(part, module, self.scope)
        return None

    def _specifiers(self, listed: Node, module: Expr, scope: int) -> None:
        """With no module, the names are the file's own."""
        for specifier in parts(listed):
            name = specifier.child_by_field_name("name")
            if name and name.type == "string":
                name = self.key(name)
            if name is None:
                continue
            if module:
                value = attribute(module, self.use(name, Role.IMPORT, module))
            else:
                value = self.here(self.use(name, Role.IMPORT), name)
            renamed = specifier.child_by_field_name("alias")
            if renamed or module or scope == self.facts.exports:
                self.alias(renamed or name, value, scope)
            if renamed and self.text(name) == "default":
                self.use(renamed, Role.IMPORT, (expr.DENOTES, value))

    def on_import_alias(self, node: Node) -> Expr:
        name, *rest = parts(node)
        self.alias(name, self.visit(rest[0]) if rest else None, self.scope)
        return None

    def on_export_statement(self, node: Node) -> Expr:
        field = node.child_by_field_name
        module = self.module(field("source"))
        scope = self.facts.exports if self.scope == 0 else self.scope
        default = next((child for child in node.children if child.type == "default"), None)
        for decorator in node.children_by_field_name("decorator"):
            self.visit(decorator)
        alias = next((part for part in parts(node) if part.type == "import_alias"), None)
        if declaration := field("declaration") or alias:
            self._export_declared(declaration, default)
        elif default and (value := field("value")):
            self._export_unwritten("default", default, value, scope)
        elif has_word(node, "=") and (given := parts(node)):
            self._export_unwritten(WHOLE, node.children[0], given[-1], scope)
        elif module and has_word(node, "*") and self.scope == 0:
            self.facts.exports_all.append(module)
        for part in parts(node):
            if part.type == "export_clause" and (module or not field("source")):
                self._specifiers(part, module, scope)
            elif part.type == "namespace_export":
                self.alias(part.children[-1], module, scope)
        return None

    def _export_declared(self, declaration: Node, default: Node | None) -> None:
        first = len(self.facts.defs)
        self.visit(declaration)
        made = self.facts.defs[first:] if self.scope == 0 else []
        for one in (d for d in made if d.scope == 0 and not d.flags & Flag.NAMELESS):
            name, position = (
                ("default", self.start(default)) if default else (one.name, one.position)
            )
            self._export_alias(name, position, (expr.AT, 0, one.position, one.name))

    def _export_alias(self, name: str, position: int, value: Expr) -> None:
        scope = self.facts.exports
        if name == WHOLE or scope not in self.facts.bindings.get(name, ()):
            self.facts.add(Def(name, Kind.ALIAS, scope, position, position, position, value=value))

    def _export_unwritten(self, name: str, word: Node, given: Node, scope: int) -> Expr:
        """Exports an expression under `default`, or as the whole module. `word` stands for it."""
        own, position = given.child_by_field_name("name"), self.start(word)
        is_function = given.type in FUNCTION_NODES
        flags = Flag.IMPLIED if name == WHOLE else 0
        made = Def(name, Kind.VARIABLE, scope, position, position, self.end(given), flags)
        if is_function or given.type == "class":
            if own:
                made = self.definition(own, Kind.FUNCTION, given)
                self._export_alias(name, position, self.here(made.name, own))
            elif name == WHOLE:  # listed under the word that the text has
                made = self.member(word, Kind.FUNCTION, given, scope)
                made.start = position
                self._export_alias(name, position, (expr.AT, scope, position, made.name))
            made.kind = Kind.FUNCTION if is_function else Kind.CLASS
            return (
                self.define_function(given, made) if is_function else self.define_class(given, made)
            )
        value = self.visit(given)
        made.value = self.here(value, given)
        if isinstance(value, str) or (value and value[0] in (expr.ATTR, expr.MODULE)):
            made.kind = Kind.ALIAS
        if value != OWN_MODULE:
            self.facts.add(made)
        return value

    def define_function(self, node: Node, made: Def, expected: Expr = None) -> Expr:
        raise NotImplementedError

    def on_call_expression(self, node: Node) -> Expr:
        function = node.child_by_field_name("function")
        if function and (function.type == "import" or self.is_global(function, "require")):
            given = parts(node.child_by_field_name("arguments"))
            prefix = DYNAMIC if function.type == "import" else REQUIRED
            if module := self.module(given[0] if given else None, prefix):
                if function.type != "import":
                    return attribute(module, WHOLE)
                return module if _is_in_type(node) else expr.builtin_instance("Promise", module)
        return super().on_call_expression(node)

    def on_assignment_expression(self, node: Node) -> Expr:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or right is None or not self.is_exports(left):
            return super().on_assignment_expression(node)
        while right.type == "assignment_expression" and self.is_global(
            right.children[0], "exports"
        ):
            right = right.children[-1]
        if right.type != "object":
            return self._export_unwritten(WHOLE, left.children[-1], right, self.facts.exports)
        for spread in self.properties(right, self.facts.exports, OWN_MODULE, None):
            if isinstance(spread, str) and (bound := self.facts.bound(spread, self.scope)):
                spread = self.facts.defs[bound[0]].value
            if is_imported(spread) and expr.last_name(spread) == WHOLE:
                self.facts.exports_all.append(spread[1])
        return OWN_MODULE


def _is_in_type(call: Node) -> bool:
    """Whether `import("x")` stands in a type, where it is the module and no promise."""
    around = call.parent
    while around and around.type == "member_expression":
        around = around.parent
    return around is not None and "type" in around.type
