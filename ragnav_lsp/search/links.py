"""Follows links, which join two places by a key such as a URL or a template's name."""

from __future__ import annotations

from collections.abc import Iterator

from ragnav_lsp.facts.model import Link, Token, Use
from ragnav_lsp.frameworks import all_frameworks
from ragnav_lsp.inference.meaning import Meaning
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.plugin import LinkUse, OtherName, Plugin
from ragnav_lsp.inference.symbols import SourceFile, Symbol
from ragnav_lsp.search.analysis import Analysis


def links_to(analysis: Analysis, symbol: Symbol) -> Iterator[LinkUse]:
    for plugin in plugins_in_use(analysis, symbol.file.language.group):
        yield from plugin.links_to(symbol)


def other_names(analysis: Analysis, field: Symbol) -> Iterator[OtherName]:
    for plugin in plugins_in_use(analysis, field.file.language.group):
        yield from plugin.other_names(field)


def is_ruled_out(analysis: Analysis, member: Symbol, use: Use) -> bool:
    plugins = plugins_in_use(analysis, member.file.language.group)
    return any(plugin.rules_out(member, use) for plugin in plugins)


def link_targets(analysis: Analysis, file: SourceFile, link: Link) -> Meaning:
    return analysis.plugin(link.kind).link_targets(file, link)


@cached
def plugins_in_use(analysis: Analysis, group: str) -> list[Plugin]:
    return [
        analysis.plugin(name)
        for name, framework in all_frameworks().items()
        if group in framework.link_targets and is_in_use(analysis, name)
    ]


@cached
def is_in_use(analysis: Analysis, framework: str) -> bool:
    """False if the repository's imports show that it does not use the framework."""
    words = all_frameworks()[framework].imported_as
    imported = (analysis.view.has_token(Token.MODULE, w, g) for g in words for w in words[g])
    return not words or any(imported)
