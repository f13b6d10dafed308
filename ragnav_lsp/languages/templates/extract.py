"""Turns a template into facts, in one pass over its tags."""

from __future__ import annotations

import re

from ragnav_lsp.errors import Unreadable
from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.inference.language import load
from ragnav_lsp.languages.extraction.parsing import Source
from ragnav_lsp.languages.templates import expressions, tags
from ragnav_lsp.languages.templates.walk import TemplateWalk

_OTHER_ENGINE = re.compile(
    r"<%(?:inherit|def|block|include|namespace|page)\b|\s(?:tal|metal|py):[\w-]+=[\"']"
)
"""Mako, Chameleon and Genshi keep their templates in the same folders."""


def extract(source: Source) -> FactsBuilder:
    text = source.text.decode(errors="replace")
    if "{%" not in text and _OTHER_ENGINE.search(text):
        raise Unreadable("it is a template of an engine other than Django's or Jinja")
    walk = TemplateWalk(text)
    for tag in walk.tags:
        walk.enter(tag)
        if tag.opening == "{%":
            tags.read_tag(walk)
        elif tag.opening == "{{":
            expressions.remaining(walk)
    for reader in source.readers:
        load(reader.function)(walk)
    return walk.facts
