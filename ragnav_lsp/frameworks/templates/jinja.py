"""Reads Jinja's own API, and what Django and Starlette share with it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from ragnav_lsp.frameworks.templates import kinds, registrations, syntax
from ragnav_lsp.frameworks.templates.contexts import context_of
from ragnav_lsp.frameworks.templates.renders import add_render
from ragnav_lsp.languages.python.extract.walk import PythonWalk
from ragnav_lsp.languages.templates import rules

_TABLES = {"filters": rules.FILTER, "tests": rules.TEST, "globals": kinds.GLOBAL}
_TABLE = re.compile(rb"\.(filters|tests|globals)(?:\[|\.update\()")
_RENDER = re.compile(rb"\.(render|render_async|stream|generate)\(")


def read(walk: PythonWalk, root: Node) -> None:
    for name in syntax.matching(walk, root, _TABLE):
        if name.type == "identifier" and name.parent:
            _read_table(walk, name.parent, _TABLES[walk.text(name)])
    _read_loads(walk, root)
    for call in syntax.calls_of(walk, "TemplateResponse"):
        _read_response(walk, call)


def _read_table(walk: PythonWalk, table: Node, kind: str) -> None:
    """`env.filters["name"] = function` and `env.filters.update(…)`."""
    if "env" not in syntax.last_name(walk, syntax.holder_of(table)).lower():
        return
    if (outer := table.parent) is None or (statement := outer.parent) is None:
        return
    if statement.type == "call":
        registrations.add_entries(walk, kind, context_of(walk, *syntax.arguments_of(statement)))
    elif statement.type == "assignment" and statement.children[0] == outer:
        key = outer.child_by_field_name("subscript")
        if syntax.text_of(walk, key):
            registrations.add_named(walk, kind, key, statement.children[-1])


def _read_loads(walk: PythonWalk, root: Node) -> None:
    """`get_template(name)`, with the context of each `render` of the result."""
    loads: dict[Node, list[Node]] = {
        call: []
        for name in ("get_template", "select_template")
        for call in syntax.calls_of(walk, name)
    }
    for method in syntax.matching(walk, root, _RENDER) if loads else ():
        if method.type == "identifier" and (call := syntax.around(method, "call")):
            for template in _sources(walk, syntax.holder_of(call)):
                loads.get(template, []).append(call)
    for load, calls in loads.items():
        given = [node for call in calls for node in syntax.arguments_of(call)]
        name = syntax.argument(walk, load, 0, "name", "template_name")
        add_render(walk, name, context_of(walk, *given) if calls else None, load)


def _sources(walk: PythonWalk, value: Node | None) -> Iterator[Node]:
    if value is not None and value.type == "identifier":
        for statement in syntax.statements_about(walk, value)[0]:
            yield from filter(None, [syntax.assigned_to(walk, statement, walk.text(value))])
    elif value is not None:
        yield value


def _read_response(walk: PythonWalk, call: Node) -> None:
    """The request comes first, except in Starlette's older form."""
    first = syntax.argument(walk, call, 0)
    number = 0 if first is not None and first.type == "string" else 1
    name = syntax.argument(walk, call, number, "name", "template")
    context = context_of(walk, syntax.argument(walk, call, number + 1, "context"))
    add_render(walk, name, context, call)
