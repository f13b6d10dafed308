"""What error recovery needs to know about each language: how it spells strings and comments."""

from __future__ import annotations

import functools
import re

from ragnav_lsp.languages.extraction.recovery import Recovery

_SLASH_COMMENT = rb"//[^\n]*|/\*.*?\*/"
_HASH_COMMENT = rb"#(?<![$\w{]#)[^\n]*"
_DIRECTIVE = rb"#(?:\\\n|/\*.*?\*/|[^\n])*+"  # stands at any depth, so it is taken for a comment
_ONE_LINE_STRING = rb""""(?:\\.|[^\\"\n])*+"|'(?:\\.|[^\\'\n])*+'"""
_DOUBLE_QUOTED = rb'"(?:\\.|[^\\"])*+"'
_SINGLE_QUOTED = rb"'(?:\\.|[^\\'])*+'"
_TEXT_BLOCK = rb'""".*?"""'
_HEREDOC = rb"""<<[<~-]?['"]?(?P<tag>[A-Z_]+)\b.*?\n\s*(?P=tag)\b"""

_C = (_SLASH_COMMENT, _DIRECTIVE, rb'R"(?P<tag>\w*)\(.*?\)(?P=tag)"', _ONE_LINE_STRING)
_JVM = (_SLASH_COMMENT, _TEXT_BLOCK, _ONE_LINE_STRING)
_SCRIPT = (_HASH_COMMENT, _HEREDOC, _DOUBLE_QUOTED, _SINGLE_QUOTED)
_STRINGS_AND_COMMENTS = {
    "c": _C,
    "cpp": _C,
    "ruby": _SCRIPT,
    "php": (_SLASH_COMMENT, *_SCRIPT),
    "lua": (rb"(?:--)?\[(?P<tag>=*)\[.*?\](?P=tag)\]", rb"--[^\n]*", _ONE_LINE_STRING),
    "bash": _SCRIPT,
}
_UNFINISHED_DIRECTIVE = re.compile(rb'(?m)^#(?:include *(?:"[^"\n]*|<[^>\n]*)?|define *)$')


@functools.cache
def recovery_of(language: str) -> Recovery:
    opaque = re.compile(b"|".join(_STRINGS_AND_COMMENTS[language]), re.DOTALL)
    return Recovery(opaque, _drop_unfinished_directives if language in ("c", "cpp") else bytes)


def _drop_unfinished_directives(text: bytes) -> bytes:
    """The grammar would look for the rest of one on the next line."""
    return _UNFINISHED_DIRECTIVE.sub(b"", text)
