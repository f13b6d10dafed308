"""The patterns that take a value apart, in declarations, parameters and assignments."""

from __future__ import annotations

from collections.abc import Callable

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.languages.extraction.syntax import first_part, parts
from ragnav_lsp.languages.typescript.extract.walk import ScriptWalk, is_imported, is_reference

Binder = Callable[[Node, Expr], object]
"""Takes each target of a pattern, with its value."""


def destructure(walk: ScriptWalk, pattern: Node | None, value: Expr, bind: Binder) -> None:
    if pattern is None:
        return
    walk.descend()
    kind, child = pattern.type, pattern.child_by_field_name
    if kind in ("object_pattern", "array_pattern"):
        if not (is_reference(value) or is_imported(value)):
            value = walk.shared(value, pattern)
        if kind == "array_pattern":
            _items(walk, pattern, value, bind)
        else:
            for part in parts(pattern):
                _property(walk, part, value, bind)
    elif kind in ("assignment_pattern", "object_assignment_pattern"):
        default = walk.visit_expecting(child("right"), value)
        destructure(walk, child("left"), expr.union([value, default]) if value else None, bind)
    elif kind == "rest_pattern":
        destructure(walk, first_part(pattern), value, bind)
    else:
        bind(pattern, value)
    walk.ascend()


def _items(walk: ScriptWalk, pattern: Node, value: Expr, bind: Binder) -> None:
    index = 0
    for part in pattern.children:
        if part.type == ",":
            index += 1
        elif part.is_named and not part.is_extra:
            item = value if part.type == "rest_pattern" else expr.item(value, index)
            destructure(walk, part, item, bind)


def _property(walk: ScriptWalk, part: Node, value: Expr, bind: Binder) -> None:
    if part.type == "rest_pattern":
        return destructure(walk, part, value, bind)
    child, is_pair = part.child_by_field_name, part.type == "pair_pattern"
    key = walk.member_name(child("key")) if is_pair else child("left") or part
    if key is None or key.type.endswith(("object_pattern", "array_pattern", "ERROR")):
        member = expr.operation(value, expr.INDEXED)
    else:
        role = Role.IMPORT if is_imported(value) else Role.READ
        member = expr.attribute(value, walk.use(key, role, value))
    destructure(walk, child("value") if is_pair else part, member, bind)
