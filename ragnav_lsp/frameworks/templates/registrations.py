"""Records the functions that templates know as filters, tags, tests and globals.

Each gets an alias under its name in templates, so a search for the function follows it there.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Link
from ragnav_lsp.frameworks.templates import contexts, syntax
from ragnav_lsp.languages.extraction.syntax import first_part
from ragnav_lsp.languages.python.extract import strings
from ragnav_lsp.languages.python.extract.walk import PythonWalk


class Registration(NamedTuple):
    """`function` is a definition for a decorator, and else the argument that names one."""

    call: Node
    function: Node


def registration_at(walk: PythonWalk, method: Node) -> Registration | None:
    """For the name `m` in `@x.m`, `@x.m(…)`, `x.m(function)`, `x.m("name", function)` and
    `x.m(…)(function)`."""
    call = method.parent
    if call is None or call.type != "attribute" or method != call.children[-1]:
        return None
    if call.parent and call.parent.type == "call":
        call = call.parent
    outer = call.parent
    if outer and outer.type == "decorator" and outer.parent:
        function = outer.parent.child_by_field_name("definition")
    elif outer and outer.type == "call":
        function = syntax.argument(walk, outer, 0)
    else:
        given = (syntax.argument(walk, call, number) for number in (0, 1))
        function = next((node for node in given if node and node.type != "string"), None)
    return Registration(call, function) if function else None


def add_registration(walk: PythonWalk, kind: str, call: Node, function: Node) -> None:
    """The name is the string among the call's arguments, or else the function's own."""
    given = [syntax.argument(walk, call, number, "name") for number in (0, 1)]
    add_named(walk, kind, next((s for s in given if syntax.text_of(walk, s)), None), function)


def add_named(walk: PythonWalk, kind: str, string: Node | None, function: Node) -> None:
    own_name = function.child_by_field_name("name") if function.type in syntax.DEFINITIONS else None
    value: Expr = syntax.value_of(walk, own_name or function)
    if own_name:
        value = expr.At(syntax.scope_of(walk, function), walk.end(function), walk.text(own_name))
    if string and (name := syntax.text_of(walk, string)):
        position = strings.content_start(walk, string)
    elif name := syntax.last_name(walk, own_name or function):
        position = walk.start(own_name or function.child_by_field_name("attribute") or function)
    else:
        return
    is_alias = bool(own_name) or function.type in ("identifier", "attribute")
    add_entries(walk, kind, contexts.define(walk, name, position, value, is_alias))


def add_entries(walk: PythonWalk, kind: str, context: Expr) -> None:
    for entry in contexts.entries_in(context):
        own = walk.facts.defs[entry.index]
        link = Link(kind, own.name, own.position, 0, (expr.Keyword("entry", entry),))
        walk.facts.add_link(link, [own.name])


def definitions_of(walk: PythonWalk, function: Node) -> Iterator[Node]:
    """The definition that a registration's `function` is, or names in the same file."""
    if function.type == "function_definition":
        yield function
    elif module := syntax.around(function, "module"):
        for node in module.named_children:
            node = node.child_by_field_name("definition") or node
            name = first_part(node) if node.type == "function_definition" else None
            if name and walk.text(name) == walk.text(function):
                yield node
