"""A source text as the compiler sees it."""

from __future__ import annotations

import functools
import re
from bisect import bisect_left

from tree_sitter import Parser, Query, QueryCursor

from ragnav_lsp.facts.position import width
from ragnav_lsp.inference.language import Language
from ragnav_lsp.languages.extraction.parsing import grammar_of

_WIDE = re.compile("[\U00010000-\U0010ffff]")


def code_lines(language: Language, text: bytes) -> list[str]:
    """The lines with plain comments blanked, and with one character for each UTF-16 unit."""
    if language.is_embedded:  # in markup, `//` starts no comment
        return _WIDE.sub(r"\g<0> ", text.decode(errors="replace")).split("\n")
    root = Parser(grammar_of(language.grammar)).parse(text).root_node
    comments = QueryCursor(_comments(language.grammar)).captures(root).get("comment", [])
    ranges = sorted(comment.byte_range for comment in comments)
    kept: set[int] = set()
    for directive in language.directives:
        for match in re.finditer(directive, text):
            first, last = (bisect_left(ranges, (offset, 0)) for offset in match.span())
            kept.update(range(first, last))
    pieces, done = [], 0
    for number, (start, end) in enumerate(ranges):
        if start >= done and number not in kept:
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
