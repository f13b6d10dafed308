"""Respells the valid TypeScript that the grammar cannot parse. No name moves."""

from __future__ import annotations

import re

from ragnav_lsp.languages.repair import blanked

OPAQUE = re.compile(
    rb"""//[^\n]*|/\*.*?\*/|`(?:\\.|[^\\`])*+`|"(?:\\.|[^\\"\n])*+"|'(?:\\.|[^\\'\n])*+'"""
    rb"""|(?:(?<=[=,] )|(?<=\())/(?:\\.|[^\\/\n])++/""",
    re.DOTALL,
)
INLINE_IMPORT = re.compile(rb"""import\((["'])([^"'\n]+)\1\)(?=\.[A-Z])""")
"""`import("x").T`. It becomes a name of the same length, made of dollar signs."""

_UNKNOWN_WORDS = re.compile(
    rb"(?<=export )type(?= \*)|(?:(?<=[<,\t])|(?<=[<, ] ))(?:in out|in|out)(?= [A-Z])"
)
"""In `export type *`, and variance annotations."""
_GENERIC_SIGNATURE = re.compile(rb"(?m)[\w>\])}][ \t]*+\n\s*+(?<=[ \t])(?=<(?:.*>\(|$))")
"""With no semicolon before it, one is read as type arguments of the line above."""
_DANGLING = re.compile(rb"(?m)^([^/\n]*[\w)\]]\.)$(?=\s*(?:\}|(?:if|for|return|const|let)\b))")
"""The grammar would carry a half-typed `name.` on to the next line."""


def respelt(text: bytes) -> bytes:
    """Every offset is kept."""
    text = _UNKNOWN_WORDS.sub(lambda word: b" " * len(word[0]), text)
    mended = bytearray(INLINE_IMPORT.sub(_dollars, text))
    for before in _GENERIC_SIGNATURE.finditer(blanked(text, OPAQUE)):
        mended[before.end() - 1] = ord(";")
    return bytes(mended)


def _dollars(found: re.Match[bytes]) -> bytes:
    return b"$" * len(found[0]) if found[0].isascii() else found[0]


def completed(text: bytes) -> bytes:
    return _DANGLING.sub(rb"\1__", text)
