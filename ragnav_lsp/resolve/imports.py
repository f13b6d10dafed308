"""Which files import a module."""

from __future__ import annotations

from ragnav_lsp.facts.model import Token
from ragnav_lsp.resolve.resolver import Resolver
from ragnav_lsp.resolve.values import Unit

_NONE: frozenset[str | None] = frozenset()


def importers(r: Resolver, unit: Unit) -> list[Unit]:
    """The files with a specifier that finds the module of `unit`."""
    rules, family = r.view.rules(unit.language), unit.language.family
    words, module = rules.import_words(unit.path), rules.module_of(unit.path)
    paths = {path for word in words for path in r.view.files_with(Token.MODULE, word, family)}
    others = map(r.unit, sorted(paths))
    return [other for other in others if module in r.once(_imported, (other,), _NONE, _NONE)]


def _imported(r: Resolver, unit: Unit) -> frozenset[str | None]:
    rules = r.view.rules(unit.language)
    return frozenset(rules.find(unit.path, spelt) for spelt in unit.facts.specifiers())
