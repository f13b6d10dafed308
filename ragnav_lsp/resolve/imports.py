"""Which files import a module."""

from __future__ import annotations

from ragnav_lsp.facts.model import Token
from ragnav_lsp.resolve.resolver import Resolver
from ragnav_lsp.resolve.values import Unit


def importers(r: Resolver, unit: Unit) -> list[Unit]:
    """The files with a specifier that finds the module of `unit`."""
    rules, family = r.view.rules(unit.language), unit.language.family
    words, module = rules.import_words(unit.path), rules.module_of(unit.path)
    paths = {path for word in words for path in r.view.files_with(Token.MODULE, word, family)}
    return [
        other
        for other in map(r.unit, sorted(paths))
        if any(rules.find(other.path, spelt) == module for spelt in other.facts.specifiers())
    ]
