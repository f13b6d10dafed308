"""Rewrites what the grammar cannot parse into something that it can. No name moves."""

from __future__ import annotations

import re

from ragnav_lsp.languages.extraction.recovery import Recovery
from ragnav_lsp.languages.extraction.strings import blanked

_STRINGS_AND_COMMENTS = re.compile(
    rb'''#[^\n]*|"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\''''
    rb"""|"(?:\\.|[^\\"\n])*+"|'(?:\\.|[^\\'\n])*+\'""",
    re.DOTALL,
)
_DANGLING = re.compile(rb"(?m)^([^#\n]*[\w)\]]\.|[^#\n]*[\w\]] ?= ?)$")
_TYPE_PARAMETER_LIST = re.compile(rb"\b(?:class|def|type)[ \t]+[\w\x80-\xff]+[ \t]*\[")
_BRACKET_OR_DEFAULT = re.compile(rb"[][(){}]|=\s*\*?")


def _complete(text: bytes) -> bytes:
    # The grammar would carry `name.` or `name =` on to the next line.
    return _DANGLING.sub(rb"\1__", _defaults_as_bounds(text))


def _defaults_as_bounds(text: bytes) -> bytes:
    """Turns `class Box[T = int]`, which the grammar lacks, into `class Box[T : int]`."""
    if not _TYPE_PARAMETER_LIST.search(text):
        return text
    code, rewritten = blanked(text, _STRINGS_AND_COMMENTS), bytearray(text)
    for opening in _TYPE_PARAMETER_LIST.finditer(code):
        depth, signs = 1, []
        for token in _BRACKET_OR_DEFAULT.finditer(code, opening.end()):
            if token[0].startswith(b"="):
                signs += [token] if depth == 1 else []
            elif (depth := depth + (1 if token[0] in b"([{" else -1)) == 0:
                break
        for sign in signs if depth == 0 else ():
            rewritten[sign.start() : sign.end()] = sign[0].replace(b"=", b":").replace(b"*", b" ")
    return bytes(rewritten)


RECOVERY = Recovery(_STRINGS_AND_COMMENTS, _complete)
