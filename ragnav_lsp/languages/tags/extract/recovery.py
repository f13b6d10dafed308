"""What error recovery needs to know about each language: how it spells strings and comments."""

from __future__ import annotations

import functools
import re

from ragnav_lsp.languages.extraction.recovery import Recovery

_SLASH_COMMENT = rb"//[^\n]*|/\*.*?\*/"
_HASH_COMMENT = rb"#(?<![$\w{]#)[^\n]*"
_ONE_LINE_STRING = rb""""(?:\\.|[^\\"\n])*+"|'(?:\\.|[^\\'\n])*+'"""
_DOUBLE_QUOTED = rb'"(?:\\.|[^\\"])*+"'
_SINGLE_QUOTED = rb"'(?:\\.|[^\\'])*+'"
_HEREDOC = rb"""<<[<~-]?['"]?(?P<tag>[A-Z_]+)\b.*?\n\s*(?P=tag)\b"""

_SCRIPT = (_HASH_COMMENT, _HEREDOC, _DOUBLE_QUOTED, _SINGLE_QUOTED)
_STRINGS_AND_COMMENTS = {
    "ruby": _SCRIPT,
    "php": (_SLASH_COMMENT, *_SCRIPT),
    "lua": (rb"(?:--)?\[(?P<tag>=*)\[.*?\](?P=tag)\]", rb"--[^\n]*", _ONE_LINE_STRING),
    "bash": _SCRIPT,
}


@functools.cache
def recovery_of(language: str) -> Recovery:
    opaque = re.compile(b"|".join(_STRINGS_AND_COMMENTS[language]), re.DOTALL)
    return Recovery(opaque)
