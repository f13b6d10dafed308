"""The edits that may make a broken text parse.

Each only blanks text or adds to the end of a line, so that no name moves. `code` is the text with
its strings and comments blanked.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ragnav_lsp.languages.extraction.layout import Block, Span
from ragnav_lsp.languages.extraction.strings import Unclosed

_CLOSER = {b"(": b")", b"[": b"]", b"{": b"}"}
_BRACKET = re.compile(rb"[][(){}]")
_KEEP_ONLY_LINE_ENDS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class Repair(NamedTuple):
    """Puts `replacement` in place of `span`."""

    span: Span
    replacement: bytes
    blanked: Sequence[Span] = ()
    """The code that it gives up."""

    def applied_to(self, text: bytes) -> bytes:
        return text[: self.span.start] + self.replacement + text[self.span.end :]

    def lines_blanked(self, text: bytes) -> int:
        return sum(text.count(b"\n", *span) + 1 for span in self.blanked)


def end_string(text: bytes, unclosed: Unclosed) -> list[Repair]:
    """What follows the delimiter on its line may be text, or code that it was typed in front of."""
    start, end = unclosed.delimiter
    rest_of_line = Span(start, (text + b"\n").index(b"\n", start))
    return [
        Repair(unclosed.delimiter, b" " * (end - start)),
        Repair(rest_of_line, b"" if unclosed.is_comment else b'""', [rest_of_line]),
    ]


def blank(text: bytes, spans: Sequence[Span]) -> Repair:
    whole = Span(spans[0].start, spans[-1].end)
    replacement = bytearray(text[whole.start : whole.end])
    for start, end in spans:
        spaces = text[start:end].translate(_KEEP_ONLY_LINE_ENDS)
        replacement[start - whole.start : end - whole.start] = spaces
    return Repair(whole, bytes(replacement), spans)


def is_unbalanced(code: bytes, block: Block) -> bool:
    """Whether a bracket on the block's own lines lacks its partner there."""
    own_code = b"".join(code[start:end] for start, end in block.own_lines)
    if not block.children or block.own_lines[-1] == block.own_lines[0]:
        own_code = code[block.start : block.end]  # the last child may hold the closer
    return any(own_code.count(opener) != own_code.count(_CLOSER[opener]) for opener in _CLOSER)


def balance(code: bytes, block: Block) -> Repair | None:
    """Closes what the block leaves open, or gives its first line the `{` that its last closes."""
    if not is_unbalanced(code, block):
        return None
    whole, first_line = Span(block.start, block.end), block.own_lines[0]
    if code.count(b"}", *whole) > code.count(b"{", *whole):
        has_first_line = block.children and first_line.start == block.start
        return (
            _append(first_line.end, _closers(code, first_line) + b" {") if has_first_line else None
        )
    is_body_next = any(code[line.start] == ord("{") for line in block.own_lines[1:2])
    if is_body_next and (closers := _closers(code, first_line)):
        return _append(first_line.end, closers)
    closers = _closers(code, whole)
    return _append(block.end, closers) if closers else None


def separate(code: bytes, block: Block) -> Repair | None:
    """Ends the line before the block with the `,` or `;` that the block itself ends with."""
    separator, before = code[block.end - 1 : block.end], code[: block.start].rstrip()
    if separator in b",;" and before[-1:] not in b",;:([{":
        return _append(len(before), separator)
    return None


def _append(line_end: int, ending: bytes) -> Repair:
    return Repair(Span(line_end, line_end), ending)


def _closers(code: bytes, span: Span) -> bytes:
    """The brackets that would close those still open at the end of `span`."""
    awaited = []
    for bracket in _BRACKET.findall(code, *span):
        if bracket in _CLOSER:
            awaited.append(_CLOSER[bracket])
        elif awaited and awaited.pop() != bracket:
            return b""
    return b"".join(reversed(awaited))
