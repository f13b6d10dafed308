"""Reads how a Flask application renders templates, and what it adds to all of them."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.frameworks.templates import contexts, kinds, registrations, syntax
from ragnav_lsp.frameworks.templates.renders import add_render
from ragnav_lsp.languages.python.extract.walk import PythonWalk
from ragnav_lsp.languages.templates import rules

_KINDS = {"filter": rules.FILTER, "test": rules.TEST, "global": kinds.GLOBAL}
_REGISTERS = re.compile(
    rb"\.((?:add_)?(?:app_)?(?:template_(?:filter|test|global)|context_processor))\b"
)


def read(walk: PythonWalk, root: Node) -> None:
    for name in ("render_template", "stream_template"):
        for call in syntax.calls_of(walk, name):
            context = contexts.context_of(walk, *syntax.arguments_of(call)[1:])
            add_render(walk, syntax.argument(walk, call, 0, "template_name_or_list"), context, call)
    for method in syntax.matching(walk, root, _REGISTERS):
        if registration := registrations.registration_at(walk, method):
            if kind := _KINDS.get(walk.text(method).rpartition("_")[2]):
                registrations.add_registration(walk, kind, *registration)
            else:
                _add_processor(walk, registration.function)


def _add_processor(walk: PythonWalk, function: Node) -> None:
    returned = [function.children[-1]] if function.type == "lambda" else []
    for definition in registrations.definitions_of(walk, function):
        returned += syntax.returned_by(walk, definition)
    registrations.add_entries(walk, kinds.GLOBAL, contexts.context_of(walk, *returned))
