"""The state of one pass over a script, and the small questions that every handler asks of it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Guard, Kind, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.parsing import Parsed
from ragnav_lsp.languages.extraction.syntax import first_part
from ragnav_lsp.languages.extraction.walk import Walk
from ragnav_lsp.languages.typescript import is_script

STRING = expr.Builtin("String")
PRIMITIVE = expr.Builtin("Number")
"""Stands for every primitive but a string. None of them has a member that leads to our code."""
PRIMITIVE_TYPES: dict[str, Expr] = {
    "string": STRING,
    **dict.fromkeys(("number", "bigint", "boolean", "symbol"), PRIMITIVE),
    **dict.fromkeys(("void", "never", "undefined", "null"), expr.NULL),
}
FUNCTION_NODES = frozenset({"arrow_function", "function_expression", "generator_function"})

_TYPED_BY_CONTEXT = FUNCTION_NODES | {"object"}
_PASSING_CONTEXT_ON = frozenset(
    {
        *("array", "parenthesized_expression", "ternary_expression", "binary_expression"),
        *("jsx_expression", "non_null_expression", "as_expression"),
    }
)
_CONTEXTUAL = _TYPED_BY_CONTEXT | _PASSING_CONTEXT_ON
_TYPED_TAG = re.compile(rb"@(?:param|returns?|type)\s*\{")
_PROTOTYPE = re.compile(rb"\b([A-Z]\w*)\.prototype\b")


@dataclass
class Frame:
    """The function whose body is being read."""

    scope: int
    """Where `var` declares."""
    this: Expr = None
    base_class: Expr = None
    """The class that `super()` constructs."""
    expected: Expr = None
    """A value of the type that it should return."""
    returns: list[Expr] = field(default_factory=list)


class ScriptWalk(Walk):
    def __init__(self, parsed: Parsed, handlers: Handlers[Self]) -> None:
        super().__init__(parsed, handlers)
        self.exports = self.facts.add_scope(ScopeKind.EXPORTS, 0)
        self.facts.imports.export_scope = self.exports
        self.is_typed = "typescript" in parsed.language.grammar
        self.has_jsdoc = not self.is_typed and _TYPED_TAG.search(self.source) is not None
        self.is_script = is_script(self.source) and not any(
            statement.type in ("import_statement", "export_statement")
            for statement in parsed.root.named_children
        )
        self.with_prototype = set() if self.is_typed else set(_PROTOTYPE.findall(self.source))
        """The capitalised names whose `prototype` the file mentions."""
        self.frame = Frame(0)
        self.type_parameters: tuple[int, ...] = ()
        """Those in scope, which an anonymous type takes as its own."""
        self.inline_imports: dict[tuple[int, int], str] = {}
        self.open_guards: dict[Expr, list[Guard]] = {}
        """By subject, the guards that an assignment may yet cut short."""
        self.assigned: defaultdict[int, list[Expr]] = defaultdict(list)
        """By definition, what is assigned to a variable or field after its declaration."""
        self.instance_fields: list[Def] = []
        """One for each `this.name = …`. In JavaScript it declares a field that the class lacks."""
        self._expected: dict[int, Expr] = {}

    def visit_expecting(self, node: Node | None, expected: Expr) -> Expr:
        """Visits an expression that should have the type of the value `expected`."""
        if expected and node and node.type in _CONTEXTUAL:
            self._expected[node.id] = expected
        return self.visit(node)

    def expected(self, node: Node) -> Expr:
        """What `visit_expecting` was given for the node."""
        return self._expected.pop(node.id, None)

    def takes_context(self, node: Node) -> bool:
        """Whether the type that is expected of an expression bears on any name inside it."""
        if (kind := node.type) not in _PASSING_CONTEXT_ON:
            return kind in _TYPED_BY_CONTEXT
        pending = node.named_children[:]
        while pending:
            part = pending.pop()
            if part.type in _TYPED_BY_CONTEXT:
                return True
            if part.type in _PASSING_CONTEXT_ON:
                pending += part.named_children
        return False

    def unshared(self, value: Expr) -> Expr:
        """The form of an expression, for matching. It may not read the same here."""
        if isinstance(value, expr.Shared):
            value = self.facts.shared[value.index]
        return value.inner if isinstance(value, expr.At) else value

    @contextmanager
    def block(self, owner: int = -1, kind: int = ScopeKind.BLOCK) -> Iterator[int]:
        """Opens a scope, which may declare type parameters."""
        outer = self.scope, self.type_parameters
        self.scope = self.facts.add_scope(kind, self.scope, owner)
        yield self.scope
        self.scope, self.type_parameters = outer

    @contextmanager
    def in_frame(self, frame: Frame) -> Iterator[Frame]:
        outer, self.frame = self.frame, frame
        yield frame
        self.frame = outer

    def string_text(self, node: Node) -> str | None:
        """The text of a string that has no escapes or substitutions."""
        if node.type not in ("string", "template_string") or node.named_child_count > 1:
            return None
        if (inner := node.named_child(0) if node.named_child_count else None) is None:
            return ""
        return self.text(inner) if inner.type == "string_fragment" else None

    def member_name(self, key: Node | None) -> Node | None:
        """The node that spells a member's name. A computed name is visited, and has none."""
        if key is None or key.type.endswith("identifier"):
            return key
        if key.type == "string":
            text = self.string_text(key) or ""
            return key.named_children[0] if text.replace("$", "_").isidentifier() else None
        self.visit(key)
        return None

    def definition_in(self, scope: int, name: Node, kind: int, extent: Node, flags: int = 0) -> Def:
        """Like `definition`, in a scope that need not be the current one."""
        definition = self.definition(name, kind, extent, flags)
        definition.scope = scope
        return definition

    def add_alias(self, name: Node, value: Expr, scope: int) -> None:
        if name.type == "string":
            name = first_part(name) or name
        alias = self.definition_in(scope, name, Kind.ALIAS, name)
        alias.value = value
        self.facts.add(alias)

    def annotated(self, value: Expr, type: Expr, node: Node) -> Expr:
        """`value` with a declared type. Inference weighs the two as it does for a variable."""
        if not (value and type) or isinstance(type, (expr.Builtin, expr.Defined)):
            return expr.instance_of(type) or value
        variable = self.anonymous(node, Kind.CONSTANT)
        variable.type, variable.value = type, value
        return expr.Defined(self.facts.add(variable))

    def is_global(self, node: Node | None, name: str) -> bool:
        """Whether the node is `name`, and the file has not declared that."""
        is_name = node is not None and node.type == "identifier" and self.text(node) == name
        return is_name and not self.facts.bound(name, self.scope)

    def is_module_exports(self, node: Node) -> bool:
        if node.type != "member_expression":
            return False
        name = node.child_by_field_name("property")
        is_named = name is not None and self.text(name) == "exports"
        return is_named and self.is_global(node.child_by_field_name("object"), "module")


def is_reference(value: Expr) -> bool:
    """Whether it is a name or `this`, or is reached from one by members alone."""
    while isinstance(value, expr.Attribute):
        value = value.base
    return isinstance(value, (str, expr.Self))


def is_imported(value: Expr) -> bool:
    """Whether it is another module, or is reached from one by members alone."""
    while isinstance(value, expr.Attribute):
        value = value.base
    return isinstance(value, expr.Module) and bool(value.specifier)
