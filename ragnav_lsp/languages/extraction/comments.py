"""A source text as the compiler sees it."""

from __future__ import annotations

import functools
import re

from tree_sitter import Parser, Query, QueryCursor

from ragnav_lsp.facts.position import width
from ragnav_lsp.inference.language import Language
from ragnav_lsp.languages.extraction.parsing import grammar_of

_WIDE = re.compile("[\U00010000-\U0010ffff]")


def code_lines(language: Language, text: bytes) -> list[str]:
    """The lines with comments blanked, and with one character for each UTF-16 unit."""
    if language.is_embedded:  # in markup, `//` starts no comment
        return _WIDE.sub(r"\g<0> ", text.decode(errors="replace")).split("\n")
    root = Parser(grammar_of(language.grammar)).parse(text).root_node
    comments = QueryCursor(_comments(language.grammar)).captures(root).get("comment", [])
    pieces, done = [], 0
    for start, end in sorted(comment.byte_range for comment in comments):
        if start >= done:
            lines = text[start:end].decode(errors="replace").split("\n")
            pieces += [
                text[done:start].decode(errors="replace"),
                "\n".join(" " * width(line) for line in lines),
            ]
            done = end
    pieces.append(text[done:].decode(errors="replace"))
    return _WIDE.sub(r"\g<0> ", "".join(pieces)).split("\n")


@functools.cache
def _comments(reference: str) -> Query:
    grammar = grammar_of(reference)
    kinds = (
        k for k in ("comment", "line_comment", "block_comment") if grammar.id_for_node_kind(k, True)
    )
    return Query(grammar, " ".join(f"({kind}) @comment" for kind in kinds))
