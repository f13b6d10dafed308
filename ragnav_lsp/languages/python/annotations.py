"""Python's types: annotations, in strings too, and the forms of `typing`."""

from __future__ import annotations

import re

from tree_sitter import Node, Parser

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr, last_name
from ragnav_lsp.facts.model import Role
from ragnav_lsp.languages.base import Language
from ragnav_lsp.languages.extractor import Extractor, grammar_of

_TRANSPARENT = {"Optional", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly", "InitVar"}
_SAYS_NOTHING = {"Any", "object", "Final", "ClassVar", "TypeAlias"}
_STARTS_A_TYPE = re.compile(r"\s*[^\W\d]")


class Annotations(Extractor):
    def __init__(self, language: Language, text: bytes) -> None:
        super().__init__(language, text)
        self.enclosing_class = -1

    def annotation(self, node: Node | None, role: int = Role.TYPE) -> Expr:
        if node is None:
            return None
        self.descend()
        found = self._annotation(node, role)
        self.ascend()
        return found

    def _annotation(self, node: Node, role: int) -> Expr:
        parts = [child for child in node.named_children if not child.is_extra]
        match node.type:
            case "type" | "parenthesized_expression" if parts:
                return self.annotation(parts[0], role)
            case "identifier":
                return self._special(self.use(node, role))
            case "attribute" | "member_type" if len(parts) == 2:
                inner = node.type == "member_type"
                base = self.annotation(parts[0], Role.READ) if inner else self.visit(parts[0])
                return self._special((expr.ATTR, base, self.use(parts[1], role, base)))
            case "generic_type" if len(parts) == 2:
                return self._applied(parts[0], parts[1].named_children, role)
            case "subscript" if parts:
                return self._applied(parts[0], parts[1:], role)
            case "union_type" | "binary_operator":
                return expr.union([self.annotation(part) for part in parts], 24)
            case "list" | "tuple":
                return (expr.TUPLE, *[self.annotation(part) for part in parts])
            case "none":
                return expr.NULL
            case "string":
                return self._quoted(node)
            case "call" if role == Role.INHERIT:
                return self.visit(node)
        self.visit(node)
        return None

    def _special(self, name: Expr) -> Expr:
        last = last_name(name)
        if last == "Self" and self.enclosing_class >= 0:
            return (expr.TYPEOF, (expr.SELF, self.enclosing_class))
        return None if last in _SAYS_NOTHING else name

    def _applied(self, generic: Node, nodes: list[Node], role: int) -> Expr:
        base = self.annotation(generic, role)
        form = self.text(generic).rpartition(".")[2]
        nodes = [node for node in nodes if not node.is_extra]
        if form in ("Literal", "Annotated") and nodes:
            first = self.annotation(nodes[0]) if form == "Annotated" else self.visit(nodes[0])
            for node in nodes[1:]:
                self.visit(node)
            return first if form == "Annotated" else first and (expr.TYPEOF, first)
        types = [self.annotation(node) for node in nodes]
        if not types:
            return base
        if form in _TRANSPARENT:
            return types[0]
        if form == "Union":
            return expr.union(types, 24)
        if form in ("type", "Type"):
            return (expr.TYPEOF, (expr.CLASS_OF, (expr.INSTANCE, types[0])))
        if form == "Callable" and role != Role.INHERIT:
            listed = isinstance(types[0], tuple) and types[0][0] == expr.TUPLE
            return (expr.SIGNATURE, types[0][1:] if listed else (), types[-1])
        if form in ("tuple", "Tuple") and role != Role.INHERIT and self.text(nodes[-1]) != "...":
            return (expr.TUPLE, *types)
        return (expr.APPLY, base, types)

    def _quoted(self, node: Node) -> Expr:
        """Parses a string's content as a type. Its names get their positions in the file."""
        parts = node.named_children
        if len(parts) != 3 or parts[1].type != "string_content":
            return None
        content = self.text(parts[1])
        if not _STARTS_A_TYPE.match(content):
            return None
        inner = Annotations(self.language, f"({content})".encode())
        inner.scope, inner.enclosing_class = self.scope, self.enclosing_class
        root = Parser(grammar_of(self.language.grammar)).parse(inner.source).root_node
        if root.has_error or root.named_child_count != 1:
            return None
        found = inner.annotation(root.named_children[0].named_children[0])
        origin = self.start(parts[1])
        for name, uses in inner.facts.uses.items():
            for use in uses:
                first_line = use.position < 1 << 16
                use.position += origin - len("(") if first_line else origin >> 16 << 16
                self.facts.uses[name].append(use)
        return found

    on_identifier = Extractor.use

    def on_attribute(self, node: Node, role: int = Role.READ) -> Expr:
        first, *_, name = node.children
        base = self.visit(first)
        return (expr.ATTR, base, self.use(name, role, base))
