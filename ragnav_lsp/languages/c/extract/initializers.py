"""Lists in braces with their designators, and the initialisers of a constructor."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.languages.c import forms
from ragnav_lsp.languages.c.extract import expressions, functions, types
from ragnav_lsp.languages.c.extract.walk import CWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import parts

handlers = Handlers[CWalk]()


def nth(whole: Expr, number: int) -> Expr:
    return expr.Computed(forms.NTH, (whole, expr.Literal(str(number)))) if whole else None


def visit_list(walk: CWalk, node: Node, filled: Expr) -> tuple[Expr, ...]:
    """`filled` is the value that the list initialises. Returns the values of its items."""
    walk.descend()
    values: list[Expr] = []
    for number, item in enumerate(parts(node)):
        if item.type == "initializer_pair":
            _designated(walk, item, filled)
        elif item.type == "initializer_list":
            visit_list(walk, item, nth(filled, number))
            values.append(None)
        else:
            values.append(walk.repeatable(walk.visit(item), item))
    functions.visit_errors(walk, node)
    walk.ascend()
    return tuple(values)


def _designated(walk: CWalk, pair: Node, filled: Expr) -> None:
    for designator in pair.children_by_field_name("designator"):
        if designator.type.startswith("subscript"):
            walk.visit(designator)
            filled = forms.apply(forms.INDEX, filled)
        else:
            name = (parts(designator) or [designator])[0]
            filled = expr.attribute(filled, walk.use(name, Role.WRITE, filled))
    value = pair.child_by_field_name("value")
    if value and value.type == "initializer_list":
        visit_list(walk, value, filled)
    else:
        walk.visit(value)


@handlers.on("initializer_list")
def list_of_unknown_type(walk: CWalk, node: Node) -> Expr:
    visit_list(walk, node, None)
    return None


@handlers.on("compound_literal_expression")
def compound_literal(walk: CWalk, node: Node) -> Expr:
    """`(struct point){...}` in C, and `Point{...}` in C++, which runs a constructor."""
    named, items = node.child_by_field_name("type"), node.child_by_field_name("value")
    type = walk.visit_as(named, Role.CALL)
    use = expressions.last_use(walk, named) if named else None
    arguments = visit_list(walk, items, expr.instance_of(type)) if items else ()
    if use:
        use.call = expr.Call(type, arguments)
    return expr.instance_of(type)


@handlers.on("field_initializer")
def member_initializer(walk: CWalk, node: Node) -> Expr:
    """It names a field, which no parameter hides here, or by custom with a capital, a class."""
    name, *rest = parts(node)
    path, use = types.path_of(name), None
    if path.qualifiers or path.arguments or walk.text(name)[:1].isupper():
        named = types.use_in(walk, types.qualifier_of(walk, path), path, Role.CALL)
        use = expressions.last_use(walk, name)
    else:
        named = types.use_in(walk, expr.Computed(forms.THIS), path, Role.WRITE)
    for part in rest:
        arguments = visit_list(walk, part, None)
        if use:
            use.call = expr.Call(named, arguments)
    return None
