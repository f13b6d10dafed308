"""Marks a settings module, and reads its apps and the user model's name."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts.model import Kind, Link
from ragnav_lsp.frameworks.django import names
from ragnav_lsp.frameworks.django.read import models, syntax
from ragnav_lsp.languages.python.extract.walk import PythonWalk


def read(walk: PythonWalk, root: Node) -> None:
    for name in sorted(names.SETTINGS_SIGNS):
        for index in walk.facts.bindings.get(name, {}).get(0, ()):
            setting = walk.facts.defs[index]
            texts = list(syntax.strings_in(walk, syntax.assigned_node(root, setting)))
            # A module of models may copy the user model's name out of the settings.
            if setting.kind == Kind.CONSTANT and (texts or name != "AUTH_USER_MODEL"):
                walk.facts.add_link(Link(names.SETTINGS, name, setting.position, 0), [name])
            for text in texts if name == "AUTH_USER_MODEL" else ():
                models.use_model_name(walk, text)
    for name in (name for name in walk.facts.bindings if name.endswith("_APPS")):
        for index in walk.facts.bindings[name].get(0, ()):
            for app in syntax.strings_in(walk, syntax.assigned_node(root, walk.facts.defs[index])):
                walk.facts.add_link(Link(names.APP, app.text, app.position, 0), ())
