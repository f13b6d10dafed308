"""Finds the function behind a filter, a tag or a test."""

from __future__ import annotations

from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.frameworks.django.template_names import library_name
from ragnav_lsp.inference import names
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile, symbol_of
from ragnav_lsp.inference.values import UNKNOWN, Binding, Values, union
from ragnav_lsp.languages.templates import builtins, rules

_BUILT_IN = {rules.FILTER: builtins.FILTERS, rules.TEST: builtins.TESTS, rules.TAG: builtins.TAGS}
KINDS = frozenset(_BUILT_IN)


class Registered(NamedTuple):
    file: SourceFile
    targets: Values


class Choice(NamedTuple):
    certain: Values = ()
    possible: Values = ()
    is_unknown: bool = False


def follow_entry(resolver: Resolver, file: SourceFile, entry: expr.Defined) -> Values:
    binding = Binding(symbol_of(file, entry.index), (entry.index,))
    return names.follow(resolver, binding) or (UNKNOWN,)


def registered(resolver: Resolver, kind: str, name: str) -> list[Registered]:
    return [
        Registered(file, follow_entry(resolver, file, entry))
        for file, link in resolver.links(kind, [name], ["python"])
        if link.text == name and isinstance(entry := link.attribute("entry"), expr.Defined)
    ]


def choose(resolver: Resolver, template: SourceFile, kind: str, name: str) -> Choice:
    """A library that the template loads comes first. One that it does not may be built in."""
    loaded = [link.text for link in template.facts.links(rules.LOAD)]
    candidates = registered(resolver, kind, name)
    for library in reversed(loaded):
        if own := [each for each in candidates if library_name(each.file.path) == library]:
            return _one_of(own)
    if everywhere := [each for each in candidates if library_name(each.file.path) is None]:
        return _one_of(everywhere)
    if name in _BUILT_IN[kind]:
        return Choice()
    return Choice(possible=_targets(candidates), is_unknown=not candidates)


def _one_of(candidates: list[Registered]) -> Choice:
    targets = _targets(candidates)
    return Choice(certain=targets) if len(targets) == 1 else Choice(possible=targets)


def _targets(candidates: list[Registered]) -> Values:
    return union(target for candidate in candidates for target in candidate.targets)
