"""Cuts a template into its `{{ … }}` and `{% … %}` tags, and those into tokens.

Jinja's own lexer gives no columns and stops at the first error, and Django's does not look inside
a tag. Here a tag that is not closed ends where the next one starts.
"""

from __future__ import annotations

import enum
import re
from collections.abc import Iterator
from typing import NamedTuple


class Type(enum.Enum):
    NAME = "name"
    STRING = "string"
    NUMBER = "number"
    SYMBOL = "symbol"
    END = "end"


class Token(NamedTuple):
    """A string's `text` includes its quotes, so it never equals a keyword or a symbol."""

    type: Type
    text: str
    offset: int

    @property
    def end(self) -> int:
        return self.offset + len(self.text)


class Tag(NamedTuple):
    opening: str
    """`{{`, `{%`, or `{#` for a comment or other text that the engine does not run."""
    tokens: list[Token]
    start: int
    end: int


_OPENING = re.compile(r"\{[{%#]")
_TOKEN = re.compile(
    r"""
    (?P<name>[^\W\d]\w*) | (?P<number>\d\w*)
    | (?P<string>"(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+'
        | "(?:(?![%}]\})[^"])*+" | '(?:(?![%}]\})[^'])*+')
    | (?P<end>[-+]?%\} | -?\}\} | (?=\{[{%]))
    | (?P<symbol>[=!<>]= | \S)
    """,
    re.VERBOSE,
)
_NOT_RUN = {
    name: re.compile(rf"\{{%[-+]?\s*end{name}\b") for name in ("raw", "verbatim", "comment")
}


def tags_of(text: str) -> Iterator[Tag]:
    offset, last_comment_end = 0, text.rfind("#}")
    while opening := _OPENING.search(text, offset):
        start, offset = opening.span()
        if opening[0] != "{#":
            tokens, offset = _tokens(text, offset + text.startswith(("-", "+"), offset))
            closing = _NOT_RUN.get(tokens[0].text) if tokens and opening[0] == "{%" else None
            if closing:
                offset = end.start() if (end := closing.search(text, offset)) else len(text)
            yield Tag("{#" if closing else opening[0], tokens, start, offset)
        elif offset <= last_comment_end:
            offset = text.index("#}", offset) + 2
            yield Tag("{#", [], start, offset)


def _tokens(text: str, offset: int) -> tuple[list[Token], int]:
    """Those from `offset` to the end of the tag, and where that is."""
    tokens: list[Token] = []
    open_braces = 0
    while match := _TOKEN.search(text, offset):
        token = Token(Type(match.lastgroup), match[0], match.start())
        if token.text == "}}" and open_braces:
            token = Token(Type.SYMBOL, "}", token.offset)
        if token.type is Type.END:
            return tokens, token.end
        open_braces = max(0, open_braces + (token.text == "{") - (token.text == "}"))
        tokens.append(token)
        offset = token.end
    return tokens, len(text)
