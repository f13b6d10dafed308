"""The extractor for `.vue` files: finds the blocks, and says what the template's names mean."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.facts.model import VARIABLES, Kind, Use
from ragnav_lsp.facts.receiver import FieldOf
from ragnav_lsp.languages.extraction.layout import Span
from ragnav_lsp.languages.extraction.parsing import Source
from ragnav_lsp.languages.typescript.components import vue_script
from ragnav_lsp.languages.typescript.components.markup import Scanner, Tag
from ragnav_lsp.languages.typescript.components.vue_script import VueWalk
from ragnav_lsp.languages.typescript.components.vue_template import visit_template
from ragnav_lsp.languages.typescript.extract import HANDLERS

_HANDLERS = HANDLERS.overridden_by(vue_script.handlers)
_STYLE_BINDING = re.compile(rb"""\bv-bind\(\s*(?:"([^"\n]+)"|'([^'\n]+)'|([\w$.]+))""")
_FILTER = re.compile(rb"\|(?<!\|\|)\s*(\w+)")
"""Vue 2's `{{ price | currency }}`."""
_UNREF = expr.Attribute(expr.Module("vue"), "unref")


class Block(NamedTuple):
    """An element at the top of the file."""

    tag: Tag
    content: list[Tag | Span]


def extract(source: Source) -> FactsBuilder:
    blocks = list(_blocks(source.text))
    scripts = [block.tag for block in blocks if block.tag.name == "script"]
    walk = VueWalk(source, scripts, _HANDLERS)
    walk.visit_scripts()
    walk.scope = walk.registered
    template = walk.open_scope()
    for tag, content in blocks:
        written_in = walk.value_of(tag.attribute("lang")) or "html"
        if tag.name == "template" and written_in != "html":
            walk.facts.problem = f"its template is written in {written_in}, which is not analysed"
        elif tag.name == "template":
            visit_template(walk, content)
        elif tag.name == "style" and tag.raw_text:
            for binding in _STYLE_BINDING.finditer(source.text, *tag.raw_text):
                walk.visit_code(Span(*binding.span(binding.lastindex or 0)))
    _bind_template_names(walk, template)
    # `this.name = …` writes what `data` returned, and declares nothing.
    walk.instance_fields = [own for own in walk.instance_fields if own.scope != walk.members]
    return walk.finish()


def _blocks(text: bytes) -> Iterator[Block]:
    pieces = iter(Scanner(text, single_braces=False))
    for tag in pieces:
        if isinstance(tag, Tag) and not tag.is_closing and not tag.is_empty:
            content: list[Tag | Span] = []
            depth = 1
            for piece in pieces:
                if isinstance(piece, Tag) and piece.name == tag.name and not piece.is_empty:
                    depth += -1 if piece.is_closing else 1
                if isinstance(piece, Tag) and piece.raw_text:  # the block is left unclosed
                    yield Block(piece, [])
                elif depth:
                    content.append(piece)
                else:
                    break
            yield Block(tag, content)


def _bind_template_names(walk: VueWalk, template: int) -> None:
    """A name is one of `<script setup>`, or else a member of the component. A ref is unwrapped.

    The uses are pointed at those. A hidden variable of the template's scope has the value.
    """
    facts = walk.facts
    filters = {name.decode() for name in _FILTER.findall(walk.file)}

    def is_free(name: str, use: Use) -> bool:
        bound = facts.bound(name, use.scope)
        return use.scope >= template and (not bound or facts.defs[bound[0]].scope == 0)

    for name, uses in list(walk.bare_uses(is_free)):
        bound = facts.bound(name, 0)
        if name[0].isupper() and name not in facts.bindings:
            continue  # a global, or a component that is registered elsewhere
        if name in filters and not bound:  # it may be the application's
            facts.uses[name] += [Use(use.position, use.role, 0) for use in uses]
        if bound and (walk.has_setup or name[0].isupper()):
            if facts.defs[bound[0]].kind not in (*VARIABLES, Kind.ALIAS):
                continue
            value = walk.at_top(name)
        elif walk.has_options and not walk.has_setup:
            value = expr.Attribute(walk.instance, name)
            for use in uses:
                use.receiver = walk.instance
        else:
            holder = walk.instance or expr.union(walk.props)
            value = expr.Attribute(holder, name)
            facts.uses[name] += [Use(use.position, use.role, 0, FieldOf(holder)) for use in uses]
        for use in uses:
            use.scope = 0
        walk.add_hidden(name, expr.Call(_UNREF, (value,)), template)
