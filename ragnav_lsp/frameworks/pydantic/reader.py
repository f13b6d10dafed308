"""Records the fields that validators, copies and dumps name in strings."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.receiver import KeywordOf
from ragnav_lsp.frameworks import python_calls
from ragnav_lsp.frameworks.pydantic import CALLING, NAMING_FIELDS, VALIDATOR
from ragnav_lsp.languages.python.extract.walk import PythonWalk

_METHODS = {"model_copy", "model_dump", "model_dump_json", "model_validate", "copy", "dict", "json"}


def read(walk: PythonWalk, root: Node) -> None:
    for site in python_calls.calls_of(walk, *NAMING_FIELDS):
        model = python_calls.own_instance(walk)
        python_calls.use_as_fields(walk, model, *python_calls.positional(site.node))
    for site in python_calls.calls_of(walk, *CALLING):
        python_calls.register(walk, VALIDATOR, python_calls.argument(site.node, 0, "func"))
    # Version 1 calls its methods `copy` and `dict`, which are too common to watch.
    for option in ("update", "include", "exclude"):
        for use in tuple(walk.facts.uses.get(option, ())):
            match use.receiver:
                case KeywordOf(expr.Attribute(model, method)) if method in _METHODS:
                    walk.scope = use.scope
                    given = python_calls.node_at(walk, root, use.position).next_named_sibling
                    python_calls.use_as_fields(walk, model, given)
