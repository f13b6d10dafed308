"""Error recovery: rewrites half-typed code, and valid TypeScript that the grammar cannot parse.

It runs only on a text whose tree has an error, and no name moves.
"""

from __future__ import annotations

import re

from ragnav_lsp.languages.extraction.recovery import Recovery
from ragnav_lsp.languages.extraction.strings import blanked

_OPAQUE = re.compile(
    rb"""//[^\n]*|/\*.*?\*/|`(?:\\.|[^\\`])*+`|"(?:\\.|[^\\"\n])*+"|'(?:\\.|[^\\'\n])*+'"""
    rb"""|(?:(?<=[=,] )|(?<=\())/(?:\\.|[^\\/\n])++/""",
    re.DOTALL,
)
_INLINE_IMPORT = re.compile(rb"""import\((["'])([^"'\n]+)\1\)(?=\.[A-Z])""")
"""`import("x").T`. It becomes a placeholder: a name of the same length, made of dollar signs."""

_UNKNOWN_WORDS = re.compile(
    rb"(?<=export )type(?= \*)|(?:(?<=[<,\t])|(?<=[<, ] ))(?:in out|in|out)(?= [A-Z])"
)
"""In `export type *`, and variance annotations."""
_GENERIC_SIGNATURE = re.compile(rb"(?m)[\w>\])}][ \t]*+\n\s*+(?<=[ \t])(?=<(?:.*>\(|$))")
"""With no semicolon before it, one is read as type arguments of the line above."""
_DANGLING_DOT = re.compile(rb"(?m)^([^/\n]*[\w)\]]\.)$(?=\s*(?:\}|(?:if|for|return|const|let)\b))")
"""The grammar would carry a half-typed `name.` on to the next line."""


def inline_imports(text: bytes) -> dict[tuple[int, int], str]:
    """The specifier that each placeholder stands for, by its line and its column in bytes."""
    return {
        (number, match.start()): match[2].decode(errors="replace")
        for number, line in enumerate(text.split(b"\n"))
        for match in _INLINE_IMPORT.finditer(line)
    }


def _rewrite(text: bytes) -> bytes:
    text = _UNKNOWN_WORDS.sub(lambda word: b" " * len(word[0]), text)
    rewritten = bytearray(_INLINE_IMPORT.sub(_placeholder, text))
    for before in _GENERIC_SIGNATURE.finditer(blanked(text, _OPAQUE)):
        rewritten[before.end() - 1] = ord(";")
    return _DANGLING_DOT.sub(rb"\1__", bytes(rewritten))


def _placeholder(match: re.Match[bytes]) -> bytes:
    return b"$" * len(match[0]) if match[0].isascii() else match[0]


RECOVERY = Recovery(_OPAQUE, _rewrite)
