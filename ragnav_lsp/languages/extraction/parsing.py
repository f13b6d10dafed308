"""Turns a text into a syntax tree, with error recovery if it does not parse as it is."""

from __future__ import annotations

import functools
from typing import NamedTuple

import tree_sitter

from ragnav_lsp.inference.framework import Reader
from ragnav_lsp.inference.language import Language, load
from ragnav_lsp.languages.extraction import reparse
from ragnav_lsp.languages.extraction.recovery import RawName, Recovery, recover


class Source(NamedTuple):
    language: Language
    text: bytes
    is_unsaved: bool = False
    """Whether the text is a buffer's, and so likely to be much like the last one."""
    readers: tuple[Reader, ...] = ()


class Parsed(NamedTuple):
    """`text` is what the tree describes. Recovery may have changed it, but has moved no name."""

    language: Language
    text: bytes
    root: tree_sitter.Node
    blanked_names: tuple[RawName, ...] = ()
    unparsed_names: tuple[RawName, ...] = ()
    readers: tuple[Reader, ...] = ()


@functools.cache
def grammar_of(reference: str) -> tree_sitter.Language:
    return tree_sitter.Language(load(reference)())


def parse(source: Source, recovery: Recovery | None = None) -> Parsed:
    grammar, text = grammar_of(source.language.grammar), source.text
    parser = tree_sitter.Parser(grammar)
    tree = reparse.parse(grammar, text) if source.is_unsaved else parser.parse(text)
    if recovery and tree.root_node.has_error:
        text, tree, blanked, unparsed = recover(parser, text, tree, recovery)
        return Parsed(source.language, text, tree.root_node, blanked, unparsed, source.readers)
    return Parsed(source.language, text, tree.root_node, readers=source.readers)
