"""Tells a broken text's strings and comments from its code, and finds one that was never closed.

An unclosed string ends where the next one starts, and from there on code and text change places.
So the culprit is the opening delimiter without which the text looks most ordinary.
"""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.languages.extraction.layout import Span

_OPENING = re.compile(rb"""/\*+|--\[=*\[|\[=*\[|"+|'+|`""")
_STRAY_QUOTE = re.compile(rb"""["`]|'(?![A-Za-z_])|(?<=__)'|/\*""")  # Rust's `'a` opens nothing
_INDENT = re.compile(rb"\n([ \t]*+)\S")
_MAX_OPENINGS = 5
"""How many strings around the first error are suspected of having caused it."""


class Unclosed(NamedTuple):
    """A string or comment that may lack its end."""

    delimiter: Span
    is_comment: bool
    is_certain: bool
    """One quote too many is in the text, which is never so in valid code."""
    swallowed_lines: int
    """Without this delimiter, the lines of code that still seem to lie in strings."""


class _Oddness(NamedTuple):
    stray_quotes: int
    swallowed_lines: int


def blanked(text: bytes, opaque: re.Pattern[bytes]) -> bytes:
    """Comments turn into spaces and strings into filler, line ends included, so offsets hold."""
    return opaque.sub(lambda match: (b" " if _is_comment(match[0]) else b"_") * len(match[0]), text)


def without_comments(text: bytes, opaque: re.Pattern[bytes]) -> bytes:
    """Likewise, but strings stay."""
    return opaque.sub(
        lambda match: b" " * len(match[0]) if _is_comment(match[0]) else match[0], text
    )


def seem_unpaired(text: bytes, opaque: re.Pattern[bytes]) -> bool:
    """Whether a quote has no partner, or a string seems to hold code."""
    return any(_oddness(text, opaque))


def find_unclosed(
    text: bytes, opaque: re.Pattern[bytes], root: Node, first_error: int
) -> list[Unclosed]:
    """The likeliest first."""
    before = _oddness(text, opaque)
    if not any(before):
        return []
    tokens = _multiline_tokens(text, opaque)
    following = bisect.bisect(tokens, first_error, key=re.Match.start)
    nearest = tokens[: following + 1][-_MAX_OPENINGS:]
    delimiters = [
        Span(*match.span()) for token in nearest if (match := _OPENING.match(text, token.start()))
    ]
    delimiters += itertools.islice(_stray_delimiters(text, opaque, root), 1)
    culprits = []
    for start, end in delimiters:
        after = _oddness(text[:start] + b" " * (end - start) + text[end:], opaque)
        if after < before:
            is_certain = after.stray_quotes < before.stray_quotes
            is_comment = _is_comment(text[start:end])
            culprits.append(
                Unclosed(Span(start, end), is_comment, is_certain, after.swallowed_lines)
            )
    explain_all = [unclosed for unclosed in culprits if not unclosed.swallowed_lines]
    return explain_all or sorted(culprits, key=lambda unclosed: unclosed.swallowed_lines)


def _stray_delimiters(text: bytes, opaque: re.Pattern[bytes], root: Node) -> Iterator[Span]:
    """Those that have no end, unless the parser knows them for mere text, as in a pattern."""
    for quote in _STRAY_QUOTE.finditer(blanked(text, opaque)):
        start, end = quote.span()
        token = root.descendant_for_byte_range(start, end)
        if token and (token.start_byte == start or (token.parent or token).has_error):
            is_triple = text.endswith(quote[0] * 3, 0, end)  # two were read as an empty string
            yield Span(start - 2 if is_triple else start, end)


def _oddness(text: bytes, opaque: re.Pattern[bytes]) -> _Oddness:
    odd = [token for token in _multiline_tokens(text, opaque) if _swallows_code(text, token)]
    stray_quotes = _STRAY_QUOTE.findall(blanked(text, opaque))
    return _Oddness(len(stray_quotes), sum(token[0].count(b"\n") for token in odd))


def _multiline_tokens(text: bytes, opaque: re.Pattern[bytes]) -> list[re.Match[bytes]]:
    return [token for token in opaque.finditer(text) if b"\n" in token[0]]


def _swallows_code(text: bytes, token: re.Match[bytes]) -> bool:
    """Whether it seems to end at the start of another, or reaches out of the block it began in."""
    if _is_comment(token[0]):
        return token[0].startswith(b"/*") and re.search(rb"\s/\*", token[0]) is not None
    if text[token.end() : token.end() + 1].isalpha():
        return True
    if token[0].startswith(b"[[") and b"[[" in token[0][2:]:
        return True
    line = text[text.rfind(b"\n", 0, token.start()) + 1 : token.start()]
    indent = len(line) - len(line.lstrip())
    return any(len(inner) < indent for inner in _INDENT.findall(token[0]))


def _is_comment(token: bytes) -> bool:
    return token.startswith((b"#", b"//", b"/*", b"--"))
