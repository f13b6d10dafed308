"""Parses a buffer that is being typed in from its last tree."""

from __future__ import annotations

import tree_sitter

_last: dict[tree_sitter.Language, tuple[bytes, tree_sitter.Tree]] = {}


def parse(grammar: tree_sitter.Language, text: bytes) -> tree_sitter.Tree:
    """The same tree as a parse from nothing gives.

    Recovery from an error depends on what came before, so no tree with one is reused or trusted.
    """
    parser, tree = tree_sitter.Parser(grammar), None
    if last := _last.pop(grammar, None):
        before, old = last[0], last[1].copy()  # another thread may still be walking it
        start = _shared_length(before, text)
        end = _shared_length(before[start:][::-1], text[start:][::-1])
        if 2 * (start + end) > len(text):
            places = (text, start), (before, len(before) - end), (text, len(text) - end)
            first, old_end, new_end = (_point(*place) for place in places)
            old.edit(start, places[1][1], places[2][1], first, old_end, new_end)
            tree = parser.parse(text, old)
    if tree is None or tree.root_node.has_error:
        tree = parser.parse(text)
    if kept := last if tree.root_node.has_error else (text, tree):
        _last[grammar] = kept
    return tree


def _shared_length(one: bytes, other: bytes) -> int:
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low


def _point(text: bytes, offset: int) -> tuple[int, int]:
    return text.count(b"\n", 0, offset), offset - text.rfind(b"\n", 0, offset) - 1
