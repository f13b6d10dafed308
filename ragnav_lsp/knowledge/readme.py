"""Finds the paragraph in which a README says what the project is.

READMEs open with logos, badges and menus, often in HTML. So the text is rendered to HTML, and the
first block that reads as a sentence is taken. Sections on other matters, such as installing, are
never looked at.
"""

from __future__ import annotations

import re
from html.parser import HTMLParser

from ragnav_lsp.knowledge.markdown import sections

_MIN_WORDS = 4
_MAX_LENGTH = 500
_INTRODUCTORY = re.compile(r"\W*(?:about|overview|introduction|description|what is)\b", re.I)
_INLINE_TAGS = ("a", "b", "strong", "i", "em", "code", "span", "br", "img", "sup", "sub", "kbd")
_ASIDES = ("pre", "ul", "ol", "table", "figure", "details", "script", "style")
_NOT_PROSE = ("..", "|", ":", "=", "[!", "Copyright")


def introduction(text: str) -> str:
    """Plain text on one line, or empty. Code keeps its backticks."""
    from markdown_it import MarkdownIt

    parts = sections(text)
    opening = [part for part in parts[:2] if part.level <= 1 or not parts[0].body]
    titled = [part for part in parts[2:] if _INTRODUCTORY.match(part.heading)]
    for part in (*opening, *titled):
        blocks = _Blocks()
        blocks.feed(MarkdownIt("commonmark").render(part.body))
        if paragraph := next(filter(_is_sentence, blocks.paragraphs), ""):
            if len(paragraph) <= _MAX_LENGTH:
                return paragraph
            return paragraph[:_MAX_LENGTH].rsplit(" ", 1)[0] + "…"
    return ""


def _is_sentence(paragraph: str) -> bool:
    is_long_enough = len(re.findall(r"[^\W\d]{2,}", paragraph)) >= _MIN_WORDS
    is_whole = is_long_enough or paragraph.endswith((".", "。"))
    return is_whole and not paragraph.startswith(_NOT_PROSE) and not paragraph.endswith(":")


class _Blocks(HTMLParser):
    """Collects the text of each block, but for asides and for blocks that are mostly links."""

    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: list[str] = []
        self._text, self._linked_length = "", 0
        self._is_in_link, self._asides = False, 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._cross(tag, is_opening=True)

    def handle_endtag(self, tag: str) -> None:
        self._cross(tag, is_opening=False)

    def handle_data(self, data: str) -> None:
        if not self._asides:
            self._text += data
            self._linked_length += len(data.strip()) * self._is_in_link

    def _cross(self, tag: str, is_opening: bool) -> None:
        if tag in _INLINE_TAGS:
            self._is_in_link = is_opening if tag == "a" else self._is_in_link
            self.handle_data({"code": "`", "br": " "}.get(tag, ""))
            return
        paragraph = " ".join(self._text.split())
        is_slogan = re.fullmatch(r"h\d", tag) and not paragraph.endswith(".")
        if self._linked_length * 2 < len(paragraph) and not is_slogan:
            self.paragraphs.append(paragraph)
        self._text, self._linked_length = "", 0
        if tag in _ASIDES:
            self._asides = max(self._asides + (1 if is_opening else -1), 0)
