"""What every part of the extractor needs to know about where it stands."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, ScopeKind, Use, width
from ragnav_lsp.languages.base import Language
from ragnav_lsp.languages.extractor import Extractor
from ragnav_lsp.languages.typescript import WHOLE, jsdoc

OWN_MODULE = (expr.MODULE, "")
STRING = (expr.BUILTIN, "String")
FUNCTION_NODES = frozenset({"arrow_function", "function_expression", "generator_function"})

_CONTEXTUAL = FUNCTION_NODES | {
    *("object", "array", "parenthesized_expression", "ternary_expression", "binary_expression"),
    *("jsx_expression", "non_null_expression", "as_expression"),
}
_DECLARING = frozenset(
    {
        *("variable_declarator", "lexical_declaration", "variable_declaration", "export_statement"),
        *("assignment_expression", "expression_statement", "pair", "field_definition"),
    }
)
_TYPED_TAG = re.compile(rb"@(?:param|returns?|type)\s*\{")
_LONGEST_TAG = 48


@dataclass
class Frame:
    """The function whose body is being read."""

    scope: int
    """Where `var` declares."""
    this: Expr = None
    parent: Expr = None
    """The class that `super()` constructs."""
    expected: Expr = None
    """A value of the type that it should return."""
    returns: list[Expr] = field(default_factory=list)


class Context(Extractor):
    def __init__(self, language: Language, text: bytes) -> None:
        super().__init__(language, text)
        self.facts.exports = self.facts.add_scope(ScopeKind.EXPORTS, 0)
        self.is_typed = language.name != "javascript"
        self._has_jsdoc = not self.is_typed and _TYPED_TAG.search(text) is not None
        self.frame = Frame(0)
        self.open_parameters: tuple[int, ...] = ()
        """The type parameters in scope, which a nameless type takes as its own."""
        self._expected: dict[int, Expr] = {}

    def on_comment(self, node: Node) -> Expr:
        if self.is_typed or self.source.find(b"@typedef", node.start_byte, node.end_byte) < 0:
            return None
        text = self.text(node)
        for name, offset, type in self._tags(node).aliases:
            *above, before = text[:offset].split("\n")
            start = (node.start_point[0] + len(above)) << 16 if above else self.start(node)
            start += width(before)
            if type and not self.facts.bound(name, self.scope):
                made = Def(
                    name, Kind.TYPE, self.scope, start, start, start, Flag.IMPLIED, type=type
                )
                self.facts.add(made)
        return None

    def documented(self, node: Node) -> Mapping[str, Expr]:
        """The types in the JSDoc comment before the declaration that `node` is part of."""
        while self._has_jsdoc:
            before = node.prev_sibling
            if before and before.type == "comment":
                return self._tags(before).types
            if node.parent is None or node.parent.type not in _DECLARING:
                break
            node = node.parent
        return {}

    def _tags(self, comment: Node) -> jsdoc.Tags:
        return jsdoc.Tags(self.text(comment), self.facts.module, WHOLE)

    def value(self, node: Node | None, expected: Expr) -> Expr:
        """Visits an expression that should have the type of the value `expected`."""
        if expected and node and node.type in _CONTEXTUAL:
            self._expected[node.id] = expected
        return self.visit(node)

    def expected(self, node: Node) -> Expr:
        return self._expected.pop(node.id, None)

    def shared(self, value: Expr, node: Node) -> Expr:
        """A short expression for `value`, which reads the same in any scope."""
        if not value or value[0] == expr.DEF:
            return value
        made = self.nameless(node, Kind.VARIABLE)
        made.value = value
        return (expr.DEF, self.facts.add(made))

    @contextmanager
    def block(self, owner: int = -1, kind: int = ScopeKind.BLOCK) -> Iterator[int]:
        around = self.scope, self.open_parameters
        self.scope = self.facts.add_scope(kind, self.scope, owner)
        yield self.scope
        self.scope, self.open_parameters = around

    @contextmanager
    def framed(self, frame: Frame) -> Iterator[Frame]:
        around, self.frame = self.frame, frame
        yield frame
        self.frame = around

    def quoted(self, node: Node) -> str | None:
        """The text of a string that has no escapes or substitutions."""
        if node.type not in ("string", "template_string") or node.named_child_count > 1:
            return None
        inner = node.named_children
        return "" if not inner else self.text(inner[0]) if inner[0].type[0] == "s" else None

    def key(self, node: Node | None) -> Node | None:
        """The node that spells a member's name. A computed name is visited, and has none."""
        if node is None or node.type.endswith("identifier"):
            return node
        if node.type == "string":
            text = self.quoted(node) or ""
            return node.named_children[0] if text.replace("$", "_").isidentifier() else None
        self.visit(node)
        return None

    def member(self, name: Node, kind: int, extent: Node, scope: int, flags: int = 0) -> Def:
        made = self.definition(name, kind, extent, flags)
        made.scope = scope
        return made

    def use_at(self, name: str, position: int, role: int, receiver: Expr) -> None:
        self.facts.uses[name].append(Use(position, role, self.scope, receiver))

    def on_string(self, node: Node) -> Expr:
        is_short = node.end_byte - node.start_byte <= _LONGEST_TAG
        text = self.quoted(node) if is_short else None
        return (expr.INSTANCE, STRING) if text is None else (expr.LITERAL, "'" + text)

    def on_true(self, node: Node) -> Expr:
        return (expr.LITERAL, self.text(node)[:_LONGEST_TAG])

    on_false = on_number = on_true

    def on_null(self, node: Node) -> Expr:
        return expr.NULL

    on_undefined = on_null


def instance(type: Expr) -> Expr:
    return type and (type[1] if type[0] == expr.TYPEOF else (expr.INSTANCE, type))


def type_of(value: Expr) -> Expr:
    return value and (value[1] if value[0] == expr.INSTANCE else (expr.TYPEOF, value))


def attribute(value: Expr, name: str) -> Expr:
    return value and (expr.ATTR, value, name)


def operated(value: Expr, operator: str) -> Expr:
    return value and (expr.OPERATOR, value, operator)


def has_word(node: Node, word: str) -> bool:
    """Whether a keyword such as `async` or `static` stands directly in the node."""
    return any(child.type == word and not child.is_named for child in node.children)
