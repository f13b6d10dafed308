"""Reads the name of the management command that `call_command` runs."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts.model import Link
from ragnav_lsp.frameworks.django import names
from ragnav_lsp.frameworks.django.read import syntax
from ragnav_lsp.languages.python.extract.walk import PythonWalk


def read(walk: PythonWalk, root: Node) -> None:
    for site in walk.calls["call_command"]:
        first = next(syntax.arguments_of(site.node), None)
        if first and first.value.type == "string":
            for name in syntax.strings_in(walk, first.value):
                link = Link(names.COMMAND, name.text, name.position, site.scope)
                walk.facts.add_link(link, [name.text])
