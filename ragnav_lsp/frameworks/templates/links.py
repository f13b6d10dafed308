"""Follows the links that name a template, in both directions."""

from __future__ import annotations

import fnmatch
from typing import cast

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Link
from ragnav_lsp.frameworks.django.template_names import views_that_imply
from ragnav_lsp.frameworks.endpoints.record import text_of
from ragnav_lsp.frameworks.templates import kinds
from ragnav_lsp.inference import evaluate
from ragnav_lsp.inference.memo import cached, memoized
from ragnav_lsp.inference.overloads import Overload
from ragnav_lsp.inference.plugin import LinkUse
from ragnav_lsp.inference.resolver import PlacedLink, Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile
from ragnav_lsp.inference.values import Function
from ragnav_lsp.languages.templates import TEMPLATES, rules
from ragnav_lsp.languages.templates.modules import Matches, TemplateNames, names_of
from ragnav_lsp.paths import folder_of, name_of

IN_TEMPLATES = (rules.EXTENDS, rules.INCLUDE, rules.IMPORT)
IN_PYTHON = (kinds.RENDER, kinds.IMPLIED, kinds.MENTION, kinds.PATTERN)


def templates_named(resolver: Resolver, file: SourceFile, link: Link) -> Matches:
    names = _names(resolver)
    if link.kind == kinds.PATTERN:
        paths = [] if is_vague(link) else sorted(names.project.sources)
        return Matches(None, [path for path in paths if _fits(link, path)])
    if link.kind == kinds.IMPLIED:
        return _implied(names.matches(file.path, text_of(link, "file_name")), file)
    matches = names.matches(file.path, link.text)
    if link.kind == kinds.MENTION and not helpers_called(resolver, file, link):
        paths = [path for path in (matches.certain, *matches.possible) if path]
        return Matches(None, [path for path in paths if link.text in names_of(path)])
    return matches


def helpers_called(resolver: Resolver, file: SourceFile, mention: Link) -> list[PlacedLink]:
    """The functions that are given the mentioned name, and render it."""
    text = text_of(mention, "key")
    key = int(text) if text.isdigit() else text
    helpers = []
    for callee in evaluate.as_value(resolver, Site(file, 0, 0), mention.attribute("callee")):
        if isinstance(callee, Function):
            index = Overload(callee, callee.indexes[-1]).parameter_for(key)
            for link in callee.file.facts.links(kinds.HELPER) if index is not None else ():
                if (
                    isinstance(own := link.attribute("parameter"), expr.Defined)
                    and own.index == index
                ):
                    helpers.append(PlacedLink(callee.file, link))
    return helpers


def is_vague(link: Link) -> bool:
    """Whether it is a pattern that spells nothing but a suffix."""
    stem = text_of(link, "glob").rpartition(".")[0]
    return link.kind == kinds.PATTERN and not any(map(str.isalnum, stem))


def _implied(alike: Matches, view: SourceFile) -> Matches:
    """The folder is named for the model's application, which is most often the view's."""
    own = [path for path in alike.possible if name_of(folder_of(path)) in view.path.split("/")]
    return Matches(own[0], []) if len(own) == 1 else Matches(None, alike.possible)


def _names(resolver: Resolver) -> TemplateNames:
    return cast(TemplateNames, resolver.codebase.rules(TEMPLATES))


def _fits(pattern: Link, path: str) -> bool:
    glob = text_of(pattern, "glob")
    return any(fnmatch.fnmatchcase(name, glob) for name in names_of(path))


@memoized(on_cycle=[], on_limit=[])
def links_to_template(resolver: Resolver, template: SourceFile, kind: str) -> list[LinkUse]:
    path, words = template.path, rules.index_words(template.path)
    if kind == kinds.PATTERN:
        patterns = _patterns(resolver, path.rpartition(".")[2])
        return [LinkUse(file, link, False) for file, link in patterns if _fits(link, path)]
    if kind == kinds.IMPLIED:
        words = views_that_imply(path)
    uses = []
    group = TEMPLATES.group if kind in IN_TEMPLATES else "python"
    file_name = name_of(path)
    for file, link in resolver.links(kind, words, [group]):
        if kind == kinds.IMPLIED or name_of(link.text) == file_name:
            certain, possible = templates_named(resolver, file, link)
            if path == certain or path in possible:
                uses.append(LinkUse(file, link, path == certain))
    return uses


@cached
def _patterns(resolver: Resolver, suffix: str) -> list[PlacedLink]:
    return resolver.links(kinds.PATTERN, [suffix], ["python"])


@cached
def ancestors(resolver: Resolver, template: SourceFile) -> list[SourceFile]:
    """The templates that it extends, the nearest first."""
    chain = [template]
    for file in chain:  # it grows
        for link in file.facts.links(rules.EXTENDS):
            path = templates_named(resolver, file, link).certain
            if path and resolver.file(path) not in chain:
                chain.append(resolver.file(path))
    return chain[1:]
