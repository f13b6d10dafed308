"""Records where a task is started: by one of its methods, or by its name."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Link
from ragnav_lsp.frameworks import python_calls
from ragnav_lsp.frameworks.celery import NAME, NAMING, START, STARTING, last_word
from ragnav_lsp.languages.python.extract.walk import PythonWalk

_SCHEDULED = re.compile(rb"""["']task["']\s*:\s*(["'])""")


def read(walk: PythonWalk, root: Node) -> None:
    for site in python_calls.calls_of(walk, *STARTING, *NAMING):
        callee, method = site.call.callee, site.node.children[0].children[-1:]
        is_naming = expr.last_name(callee) in NAMING
        if is_naming and (
            name := python_calls.spelled(walk, python_calls.argument(site.node, 0, "name"))
        ):
            _name(walk, name)
        elif (
            isinstance(callee, expr.Attribute) and (word := expr.last_name(callee.base)) and method
        ):
            task = (expr.Keyword("task", callee.base),)
            link = Link(START, callee.name, walk.start(method[0]), site.scope, task)
            walk.facts.add_link(link, [walk.imported_name(callee.base).rpartition(".")[2] or word])
    walk.scope = 0
    for entry in _SCHEDULED.finditer(walk.source):
        quote = root.descendant_for_byte_range(*entry.span(1))
        if name := python_calls.spelled(walk, quote and quote.parent):
            _name(walk, name)


def _name(walk: PythonWalk, name: python_calls.Spelled) -> None:
    walk.facts.add_link(Link(NAME, *name, walk.scope), last_word(name.text))
