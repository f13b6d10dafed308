"""Conditional compilation. The grammar reads only the first branch of an `#if`, and we want all.

Where each branch is a run of whole declarations or statements, the directives are blanked, and the
branches are read one after another. Where they are pieces of one, such as two heads for one body,
the later ones are blanked too, and their names count as uses of whatever they mean there.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ragnav_lsp.languages.csharp.extract.recovery import STRINGS_AND_COMMENTS
from ragnav_lsp.languages.extraction.layout import Span
from ragnav_lsp.languages.extraction.recovery import RawName, names_in
from ragnav_lsp.languages.extraction.strings import blanked

_DIRECTIVE = re.compile(rb"#[ \t]*(if|elif|else|endif)\b[^\n]*")
_NOT_A_LINE_END = re.compile(rb"[^\n]")
_ENDS_OF_ITEMS = b";}],"
_STARTS_OF_ITEMS = _ENDS_OF_ITEMS + b"{:)"


class Merged(NamedTuple):
    text: bytes
    left_out: list[RawName]


def merge_branches(text: bytes) -> Merged:
    if not _DIRECTIVE.search(text):
        return Merged(text, [])
    code, merged = blanked(text, STRINGS_AND_COMMENTS), bytearray(text)
    left_out: list[Span] = []
    for directives in _conditionals(text):
        blanks = [Span(*directive.span()) for directive in directives]
        branches = [code[above.end : below.start] for above, below in pairwise(blanks)]
        if len(branches) > 1 and not _can_be_joined(code, blanks[0].start, branches):
            later = Span(blanks[1].start, blanks[-1].start)
            left_out = [*(span for span in left_out if span.start < later.start), later]
            blanks.append(later)
        for start, end in blanks:
            merged[start:end] = _NOT_A_LINE_END.sub(b" ", text[start:end])
    return Merged(bytes(merged), list(names_in(text, code, left_out)))


def _conditionals(text: bytes) -> Iterator[list[re.Match[bytes]]]:
    """The directives of each `#if` up to its `#endif`, inner ones first."""
    unclosed: list[list[re.Match[bytes]]] = []
    for token in STRINGS_AND_COMMENTS.finditer(text):
        if directive := _DIRECTIVE.match(text, token.start()):
            if directive[1] == b"if" or not unclosed:
                unclosed.append([])
            unclosed[-1].append(directive)
            if directive[1] == b"endif":
                yield unclosed.pop()
    yield from reversed(unclosed)


def _can_be_joined(code: bytes, start: int, branches: list[bytes]) -> bool:
    while start > 0 and code[start - 1 : start].isspace():
        start -= 1
    return code[max(start - 1, 0) : start] in _STARTS_OF_ITEMS and all(map(_is_whole, branches))


def _is_whole(branch: bytes) -> bool:
    is_balanced = all(branch.count(opening) == branch.count(end) for opening, end in (b"{}", b"()"))
    return is_balanced and branch.rstrip()[-1:] in _ENDS_OF_ITEMS
