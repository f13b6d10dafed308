"""Parses a text from the tree of one that is much like it, such as a buffer before a keystroke."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Language, Parser, Point, Tree


class _Parse(NamedTuple):
    text: bytes
    tree: Tree


_last_valid: dict[Language, _Parse] = {}


def parse(grammar: Language, text: bytes) -> Tree:
    """The same tree as a parse from nothing gives.

    How the parser gets past an error depends on the tree it starts from, so a tree with an error
    is neither reused nor trusted.
    """
    parser, last = Parser(grammar), _last_valid.get(grammar)
    tree = parser.parse(text, edited(last.tree, last.text, text)) if last else None
    if tree is None or tree.root_node.has_error:
        tree = parser.parse(text)
    if not tree.root_node.has_error:
        _last_valid[grammar] = _Parse(text, tree)
    return tree


def edited(tree: Tree, before: bytes, after: bytes) -> Tree:
    """A copy of the tree of `before`, in which the part that differs in `after` is marked."""
    start = _common_prefix_length(before, after)
    suffix = _common_prefix_length(before[start:][::-1], after[start:][::-1])
    old_end, new_end = len(before) - suffix, len(after) - suffix
    points = _point(after, start), _point(before, old_end), _point(after, new_end)
    copy = tree.copy()  # another thread may still be walking the original
    copy.edit(start, old_end, new_end, *points)
    return copy


def _common_prefix_length(left: bytes, right: bytes) -> int:
    low, high = 0, min(len(left), len(right))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if left[low:middle] == right[low:middle] else (low, middle - 1)
    return low


def _point(text: bytes, offset: int) -> Point:
    return Point(text.count(b"\n", 0, offset), offset - text.rfind(b"\n", 0, offset) - 1)
