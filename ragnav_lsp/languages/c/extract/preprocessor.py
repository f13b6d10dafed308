"""Finds the directives, and the branches of an `#if` that cannot be parsed after one another."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from ragnav_lsp.languages.c.extract.recovery import STRINGS_AND_COMMENTS
from ragnav_lsp.languages.extraction.layout import Span

_DIRECTIVE = re.compile(rb"(?m)^[ \t\f]*#[ \t]*(\w*)(?:[^\\\n]+|\\[ \t]*\n|\\)*+")
_TO_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_NEVER = re.compile(rb"\s*(?:0|false)\s*")


class Directive(NamedTuple):
    word: bytes
    span: Span
    rest: int
    """The offset after `word`."""


def without_comments(text: bytes) -> bytes:
    """The text with spaces for its comments, line ends included, and inside its strings."""

    def blanked(match: re.Match[bytes]) -> bytes:
        length = match.end() - match.start()
        return b" " * length if match[0].startswith(b"/") else b'"%b"' % (b" " * (length - 2))

    return STRINGS_AND_COMMENTS.sub(blanked, text)


def blank(text: bytes, spans: Iterable[Span]) -> bytes:
    edited = bytearray(text)
    for start, end in spans:
        edited[start:end] = text[start:end].translate(_TO_SPACES)
    return bytes(edited)


def directives(code: bytes) -> list[Directive]:
    return [Directive(m[1], Span(*m.span()), m.end(1)) for m in _DIRECTIVE.finditer(code)]


def skipped_branches(code: bytes, in_order: list[Directive]) -> list[Span]:
    """The code under `#if 0`, and all but the first of alternatives that are only fragments."""
    kept = bytearray(blank(code, (directive.span for directive in in_order)))
    open_groups: list[list[Directive]] = []
    skipped: list[Span] = []
    for directive in in_order:
        if directive.word.startswith(b"if"):
            open_groups.append([directive])
        elif open_groups and directive.word.startswith(b"el"):
            open_groups[-1].append(directive)
        elif open_groups and directive.word == b"endif":
            for start, end in _to_skip(code, kept, [*open_groups.pop(), directive]):
                kept[start:end] = b" " * (end - start)
                while skipped and skipped[-1].start >= start and skipped[-1].end <= end:
                    skipped.pop()
                skipped.append(Span(start, end))
    return skipped


def _to_skip(code: bytes, kept: bytearray, group: list[Directive]) -> list[Span]:
    branches = [Span(before.span.end, after.span.start) for before, after in pairwise(group)]
    dead = branches[:1] if _NEVER.fullmatch(code, group[0].rest, group[0].span.end) else []
    live = branches[len(dead) :]
    if len(live) < 2 or all(_is_whole(bytes(kept[start:end]).strip()) for start, end in live):
        return dead
    return dead + [span for span in live if kept[span.start : span.end].strip()][1:]


def _is_whole(branch: bytes) -> bool:
    is_balanced = all(branch.count(left) == branch.count(right) for left, right in (b"{}", b"()"))
    is_whole = branch.endswith((b";", b"}", b",", b":")) and not branch.startswith(b"else")
    return not branch or (is_balanced and is_whole)
