"""Splits a component's text into tags and expressions. Offsets are in bytes.

HTML parsers will not do: they lower names, give no offsets for attributes, and end a tag at the `>`
of an expression in braces.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp.languages.extraction.layout import Span

_NEXT = re.compile(rb"<!--.*?(?:-->|\Z)|<(?P<closing>/?)(?P<tag>[A-Za-z][\w.:-]*)|\{", re.DOTALL)
_IN_TAG = re.compile(rb"\s*(?:(?P<end>/?>|\Z|(?=<))|(?P<name>[^\s=/<>{]+)(?P<equals>\s*=\s*)?|.)")
_UNQUOTED = re.compile(rb"(?:[^\s>/]|/(?!>))*")
_IN_BRACES = re.compile(
    rb"""[{}]|"(?:\\.|[^\\"\n])*+"|'(?:\\.|[^\\'\n])*+'|`(?:\\.|[^\\`])*+`"""
    rb"""|(?<![{\\])/\*.*?\*/|(?<=\s)//[^\n]*""",
    re.DOTALL,
)
_RUNS_ON = re.compile(rb"(?<==.)[^\s/>]")
_RAW_TEXT = ("script", "style")
_VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track"}
)


class Attribute(NamedTuple):
    """One that is only an expression in braces has no name."""

    name: str
    start: int
    value: Span | None = None
    """Without its quotes."""
    expressions: tuple[Span, ...] = ()
    """Those in braces, where the markup has them in attributes."""


class Tag(NamedTuple):
    name: str
    start: int
    """Where the name starts."""
    attributes: tuple[Attribute, ...] = ()
    is_closing: bool = False
    is_empty: bool = False
    """No closing tag follows."""
    raw_text: Span | None = None
    """The content of a script or a style."""

    def attribute(self, name: str) -> Attribute | None:
        return next((each for each in self.attributes if each.name == name), None)


class Scanner:
    """`single_braces` chooses Svelte's `{a}`, in text and attributes, over Vue's `{{ a }}`."""

    def __init__(self, text: bytes, single_braces: bool) -> None:
        self._text, self._single_braces = text, single_braces
        self._offset = 0
        self._last_brace = text.rfind(b"}" if single_braces else b"}}")
        self.unclosed_braces: list[int] = []
        """Past the first, an expression is read only to the end of its line."""

    def __iter__(self) -> Iterator[Tag | Span]:
        while match := _NEXT.search(self._text, self._offset):
            self._offset = match.end()
            if match["tag"]:
                yield self._tag(match)
            elif match[0] == b"{" and (expression := self._interpolation()):
                yield expression

    def _interpolation(self) -> Span | None:
        if self._single_braces:
            return self._braces()
        start = self._offset + 1
        if start > self._last_brace or not self._text.startswith(b"{", self._offset):
            return None
        end = self._text.index(b"}}", start)
        if (next_start := self._text.find(b"{{", start, end)) >= 0:  # this one is half typed
            return self._rest_of_line(start, next_start)
        self._offset = end + 2
        return Span(start, end)

    def _braces(self) -> Span:
        """From just past an opening brace to the one that closes it."""
        start, depth = self._offset, 1
        # Seeking to the end of the file for each of many unclosed braces would be quadratic.
        end = self._line_end(start) if self.unclosed_braces else self._last_brace + 1
        for token in _IN_BRACES.finditer(self._text, start, end):
            depth += (token[0] == b"{") - (token[0] == b"}")
            if not depth:
                self._offset = token.end()
                return Span(start, token.start())
        self.unclosed_braces.append(start)
        return self._rest_of_line(start, len(self._text))

    def _rest_of_line(self, start: int, limit: int) -> Span:
        self._offset = min(self._line_end(start), limit)
        return Span(start, self._offset)

    def _line_end(self, offset: int) -> int:
        end = self._text.find(b"\n", offset)
        return len(self._text) if end < 0 else end

    def _tag(self, opening: re.Match[bytes]) -> Tag:
        name, attributes, end = opening["tag"].decode(), [], None
        while end is None and (match := _IN_TAG.match(self._text, self._offset)):
            self._offset, end = match.end(), match["end"]
            if match["name"]:
                attribute = Attribute(match["name"].decode(errors="replace"), match.start("name"))
                attributes.append(self._with_value(attribute) if match["equals"] else attribute)
            elif self._single_braces and match[0].endswith(b"{"):
                attributes.append(Attribute("", self._offset, None, (self._braces(),)))
        is_closing, is_empty = bool(opening["closing"]), end == b"/>" or name in _VOID
        raw_text = None
        if name in _RAW_TEXT and not is_closing and not is_empty:
            raw_end = self._text.find(b"</" + opening["tag"], self._offset)
            raw_text = Span(self._offset, len(self._text) if raw_end < 0 else raw_end)
            self._offset = raw_text.end
        return Tag(name, opening.start("tag"), tuple(attributes), is_closing, is_empty, raw_text)

    def _with_value(self, attribute: Attribute) -> Attribute:
        text, start = self._text, self._offset
        first = text[start : start + 1]
        if first == b"{" and self._single_braces:
            self._offset += 1
            expression = self._braces()
            return attribute._replace(value=expression, expressions=(expression,))
        if first not in (b'"', b"'"):
            unquoted = _UNQUOTED.match(text, start)
            self._offset = unquoted.end() if unquoted else start
            return attribute._replace(value=Span(start, self._offset))
        self._offset += 1
        expressions = []
        stops = re.compile(first + (rb"|\{" if self._single_braces else b""))
        while (stop := stops.search(text, self._offset)) and stop[0] == b"{":
            self._offset = stop.end()
            expressions.append(self._braces())
        if stop and _RUNS_ON.match(text, stop.end()) and self._line_end(start) < stop.start():
            # It is half typed, and that quote opens a later value.
            self._offset, stop = start, None
            expressions = [each for each in expressions if each.end <= self._line_end(start)]
        end = stop.start() if stop else self._line_end(self._offset)
        self._offset = end + 1 if stop else end
        return attribute._replace(value=Span(start + 1, end), expressions=tuple(expressions))
