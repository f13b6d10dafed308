"""Patterns: the variables that they bind, each to its part of the value that is matched."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, Role
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.rust import forms
from ragnav_lsp.languages.rust.extract import paths
from ragnav_lsp.languages.rust.extract.walk import RustWalk

_TRANSPARENT = ("ref_pattern", "mut_pattern", "reference_pattern", "or_pattern", "captured_pattern")
_REST = "remaining_field_pattern"


def bind(walk: RustWalk, pattern: Node | None, value: Expr) -> None:
    _Binder(walk).bind(pattern, value)


def is_variable(walk: RustWalk, pattern: Node) -> bool:
    """By a convention that the compiler warns about, constants and variants have a capital."""
    return pattern.type == "identifier" and not walk.text(pattern)[:1].isupper()


class _Binder:
    def __init__(self, walk: RustWalk) -> None:
        self._walk = walk
        self._bound: set[str] = set()

    def bind(self, pattern: Node | None, value: Expr) -> None:
        if pattern is None:
            return
        walk, kind = self._walk, pattern.type
        if is_variable(walk, pattern):
            self._variable(pattern, value)
            return
        if not isinstance(value, (expr.Defined, expr.Shared)) and pattern.named_child_count > 1:
            value = walk.shared(value, pattern)
        walk.descend()
        if kind in _TRANSPARENT:
            self._alternatives(pattern, value)
        elif kind in ("tuple_pattern", "tuple_struct_pattern"):
            self._positional(pattern, value)
        elif kind == "struct_pattern":
            self._named(pattern, value)
        elif kind == "slice_pattern":
            for item in parts(pattern):
                is_rest = item.type == "captured_pattern" and parts(item)[-1].type == _REST
                self.bind(item, value if is_rest else expr.operation(value, expr.ELEMENT))
        else:
            walk.visit(pattern)
        walk.ascend()

    def _alternatives(self, pattern: Node, value: Expr) -> None:
        """`A | B | C` nests one level for each, so it is flattened."""
        pending = [pattern]
        while pending:
            node = pending.pop()
            if node.type in _TRANSPARENT:
                pending += reversed(parts(node))
            else:
                self.bind(node, value)

    def _variable(self, name: Node, value: Expr) -> None:
        """`A(x) | B(x)` binds one variable."""
        word = self._walk.text(name)
        if word in self._bound:
            paths.name(self._walk, name, Role.WRITE)
        else:
            self._bound.add(word)
            self._walk.add_local(name, Kind.VARIABLE, value)

    def _positional(self, pattern: Node, value: Expr) -> None:
        walk, path = self._walk, pattern.child_by_field_name("type")
        items = [c for c in pattern.children if (c.is_named and not c.is_extra) or c.type == "_"]
        if path is not None:
            named = paths.path(walk, path, forms.VALUES, Role.READ)
            fields: Expr = expr.Computed(forms.PARTS, (named, value))
            items = items[1:]
        else:
            fields = forms.namespace(forms.FIELDS, value)
        for number, item in enumerate(items):
            if item.type == _REST:
                fields = None
            elif path is None and len(items) == 1:
                self.bind(item, value)  # only parentheses
            elif item.is_named:
                self.bind(item, expr.attribute(fields, str(number)))

    def _named(self, pattern: Node, value: Expr) -> None:
        walk = self._walk
        named = paths.path(walk, pattern.child_by_field_name("type"), forms.TYPES, Role.READ)
        fields = expr.Computed(forms.PARTS, (named, value))
        for field in parts(pattern):
            if field.type == "field_pattern" and (name := field.child_by_field_name("name")):
                part = expr.Attribute(fields, walk.use(name, Role.READ, fields))
                if name.type == "shorthand_field_identifier":
                    self._variable(name, part)
                else:
                    self.bind(field.child_by_field_name("pattern"), part)
