"""Records what a file stores in `g`, and the functions that it hands to Flask to call."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts.model import ScopeKind
from ragnav_lsp.frameworks import python_calls
from ragnav_lsp.frameworks.flask import GLOBALS, HOOK, HOOK_ARGUMENTS
from ragnav_lsp.languages.python.extract.walk import PythonWalk


def read(walk: PythonWalk, root: Node) -> None:
    if "g" in walk.facts.uses:
        _define_globals(walk, root)
    for name, number in HOOK_ARGUMENTS.items():
        for site in python_calls.calls_of(walk, name):
            python_calls.register(walk, HOOK, python_calls.argument(site.node, number, "f"))


def _define_globals(walk: PythonWalk, root: Node) -> None:
    """Each `g.name = value` defines a field, in a scope that no class owns."""
    members = 0
    for use in tuple(walk.facts.uses["g"]):
        walk.scope = use.scope
        target = python_calls.assigned_attribute(walk, root, use)
        if target and walk.imported_name(walk.peek(target.holder)) == "flask.g":
            members = members or walk.facts.add_scope(ScopeKind.MEMBERS, 0, attached_to=GLOBALS)
            python_calls.define_field(walk, target, members)
