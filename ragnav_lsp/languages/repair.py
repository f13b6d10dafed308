"""Closes the brackets that a half-typed line leaves open.

A parser that meets `foo(` takes the rest of the file for its arguments. Indentation shows where
the writer meant them to stop.
"""

from __future__ import annotations

import re

_CLOSER = {b"(": b")", b"[": b"]", b"{": b"}"}
_BRACKET = re.compile(rb"[][(){}]")
_MOST_REPAIRS = 20


def close_brackets(text: bytes, opaque: re.Pattern[bytes]) -> bytes:
    """`text` with a closer for each unmatched bracket, put past the code of a line."""
    code = blanked(text, opaque)
    insertions = []
    for offset in _unmatched(code)[:_MOST_REPAIRS]:
        insertions.append((_end_of_run(code, offset), offset, _CLOSER[code[offset : offset + 1]]))
    for place, _, closer in sorted(insertions, key=lambda row: (-row[0], row[1])):
        text = text[:place] + closer + text[place:]
    return text


def blanked(text: bytes, opaque: re.Pattern[bytes]) -> bytes:
    """Comments turn into spaces and strings into filler, line ends included, so offsets hold."""
    return opaque.sub(_blank, text)


def _blank(match: re.Match[bytes]) -> bytes:
    is_comment = match[0].startswith((b"#", b"//", b"/*", b"--"))
    return (b" " if is_comment else b"_") * len(match[0])


def _unmatched(code: bytes) -> list[int]:
    waiting: list[tuple[bytes, int]] = []
    found = []
    for match in _BRACKET.finditer(code):
        if closer := _CLOSER.get(match[0]):
            waiting.append((closer, match.start()))
        elif any(wanted == match[0] for wanted, _ in waiting[-_MOST_REPAIRS:]):
            while (top := waiting.pop())[0] != match[0]:
                found.append(top[1])
    return sorted(found + [offset for _, offset in waiting])


def _end_of_run(code: bytes, offset: int) -> int:
    """Past the last code on the line of `offset`, or on the deeper lines that follow it."""
    start = code.rfind(b"\n", 0, offset) + 1
    depth, end = None, offset + 1
    while start < len(code):
        stop = code.find(b"\n", start)
        line = code[start:stop] if stop >= 0 else code[start:]
        if line.strip():
            indent = len(line) - len(line.lstrip())
            if depth is None:
                depth = indent
            elif indent <= depth:
                break
            end = start + len(line.rstrip())
        start += len(line) + 1
    return end
