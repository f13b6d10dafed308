"""Parses a macro's arguments as code, where the grammar sees only tokens.

The parser is given one range of the file, so every node has its place in the file's own text. What
the range lacks to be whole, such as a last semicolon, comes from an ending after the file's end.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from tree_sitter import Node, Parser, Range

from ragnav_lsp.languages.extraction.parsing import Parsed, grammar_of

_ARM_END = b"=>0}"
_STATEMENT_END = b";"
_STATIC_REF = re.compile(rb"\bstatic\s+(ref)\b")


class Fragments:
    def __init__(self, parsed: Parsed) -> None:
        self._parser = Parser(grammar_of(parsed.language.grammar))
        self._text = bytearray(parsed.text + _ARM_END + _STATEMENT_END)
        row, start = parsed.text.count(b"\n") + 1, len(parsed.text)
        middle, end = start + len(_ARM_END), len(self._text)
        self._arm_end = Range((row, 0), (row, len(_ARM_END)), start, middle)
        self._statement_end = Range((row, 0), (row, 1), middle, end)

    def expression(self, tokens: Node) -> Node | None:
        """`(a, b)` or `[a; b]` as a tuple or an array, and `{ .. }` as a block."""
        root = self._parse(tokens, tokens, self._statement_end, {})
        statement = root.named_child(0) if root else None
        return statement.named_child(0) if statement else None

    def statements(self, tokens: Node) -> Node | None:
        """What stands between the brackets, as a file of items and statements."""
        start, end = tokens.byte_range
        edits = {start: b" ", end - 1: b" "}
        for match in _STATIC_REF.finditer(self._text, start, end):  # as in `lazy_static!`
            edits[match.start(1)] = b"   "
        return self._parse(tokens, tokens, self._statement_end, edits)

    def match(self, macro: Node, tokens: Node) -> Node | None:
        """`matches!(value, pattern)` as `match value { pattern => 0 }`."""
        inside = tokens.children[1:-1]
        commas = [token for token in inside if token.type == ","]
        if not commas or macro.start_point.row != tokens.start_point.row:
            return None
        edits = {
            macro.start_byte: b"match".ljust(tokens.start_byte + 1 - macro.start_byte),
            commas[0].start_byte: b"{",
            tokens.end_byte - 1: b" ",
        }
        if inside[-1].type == "," and len(commas) > 1:
            edits[inside[-1].start_byte] = b" "
        return self._parse(macro, tokens, self._arm_end, edits)

    def _parse(
        self, first: Node, last: Node, ending: Range, edits: Mapping[int, bytes]
    ) -> Node | None:
        """None unless the text from `first` to `last`, with `edits` in it, is without error."""
        start, end = first.start_byte, last.end_byte
        original = self._text[start:end]
        for offset, replacement in edits.items():
            self._text[offset : offset + len(replacement)] = replacement
        self._parser.included_ranges = [
            Range(first.start_point, last.end_point, start, end),
            ending,
        ]
        root = self._parser.parse(self._text).root_node
        self._text[start:end] = original
        return None if root.has_error else root
