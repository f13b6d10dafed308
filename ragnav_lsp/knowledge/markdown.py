"""Finds the headings and the first sentence of a Markdown text, with markdown-it-py.

The parser only says where each block lies. Bodies are cut from the original lines, so that they
stay as their author wrote them.
"""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MAX_SENTENCE_LENGTH = 160
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_NOT_PROSE = ("<", "![", "[![", "..", "|", ":", "===", "Copyright")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)[.!?](?= )")
# Two kinds of heading that CommonMark lacks: `##Status`, and the underlines of reStructuredText.
_UNSPACED_HASHES = re.compile(r"^( {0,3}#{1,6})(?=[^\W\d])", re.MULTILINE)
_RST_UNDERLINE = re.compile(r"((?:\A|\n\n)\w.*\n)[~^]{4,}$", re.MULTILINE)
_MARKUP = re.compile(r"[][\\`*<]|^[#>+~-]|(?<![^\W_])_|_(?![^\W_])")
_MERMAID_MARKUP = re.compile(r"(?<![^\W_])_|_(?![^\W_])|[^\w./ -]")


class Section(NamedTuple):
    """A heading and the text below it. The text before the first heading has level 0."""

    level: int
    heading: str
    body: str


class _Block(NamedTuple):
    """A heading or a paragraph, on the lines from `start` up to `end`."""

    tag: str
    text: str
    start: int
    end: int
    is_nested: bool


def sections(text: str) -> list[Section]:
    """The text cut at each heading, without its comments."""
    lines = text.split("\n")
    # Several lines above a `---` are a heading in CommonMark, but writers mean a horizontal rule.
    headings = [
        block
        for block in _blocks(text)
        if block.tag != "p" and not block.is_nested and "\n" not in block.text
    ]
    headings.insert(0, _Block("h0", "", 0, 0, False))
    ends = [*(heading.start for heading in headings[1:]), len(lines)]
    return [
        Section(
            int(heading.tag[1]),
            _COMMENT.sub("", heading.text).strip(),
            _COMMENT.sub("", "\n".join(lines[heading.end : end])).strip(),
        )
        for heading, end in zip(headings, ends, strict=True)
    ]


def plain_text(text: str) -> str:
    """On one line, with links as their words and no bold. Code spans keep their backticks."""
    if "](" not in text and "**" not in text:
        return " ".join(text.split())
    pieces = []
    for token in _inline_parser().parseInline(text)[0].children or ():
        if token.type == "code_inline":
            pieces += [token.markup, token.content, token.markup]
        elif token.markup != "**":  # other emphasis may be part of a name, as in `__init__`
            pieces.append(token.content or token.markup)
    return " ".join("".join(pieces).split())


def first_sentence(text: str) -> str:
    """Of the first paragraph of prose, cut to fit a line. Empty if there is none."""
    for block in _blocks(text) if text else ():
        paragraph = _COMMENT.sub("", block.text).strip()
        if block.tag == "p" and paragraph and not paragraph.startswith(_NOT_PROSE):
            line = plain_text(paragraph[: _MAX_SENTENCE_LENGTH * 10])
            end = _SENTENCE_END.search(line)
            return shortened(line[: end.end()] if end else line)
    return ""


def title_of(content: str) -> str:
    """One line to stand for a record: its opening heading, or else its first sentence."""
    opening = content.lstrip().partition("\n")[0]
    if opening.startswith("# "):
        return shortened(plain_text(opening[2:]))
    return first_sentence(content) or shortened(" ".join(content.split()))


def shortened(line: str) -> str:
    if len(line) <= _MAX_SENTENCE_LENGTH:
        return line
    return line[: _MAX_SENTENCE_LENGTH - 1].rsplit(" ", 1)[0] + "…"


def code(text: str) -> str:
    """`text` as a code span, whatever it holds."""
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    space = " " * (len(ticks) > 1)
    return f"{ticks}{space}{text.replace(chr(10), ' ')}{space}{ticks}"


def escaped(text: str) -> str:
    """`text` on one line, with nothing but its code spans read as Markdown."""
    pieces = re.split(r"((?<!`)`[^`]+`(?!`))", " ".join(text.split()))
    return "".join(
        piece if number % 2 else _MARKUP.sub(r"\\\g<0>", piece)
        for number, piece in enumerate(pieces)
    )


def mermaid_label(label: str) -> str:
    """Mermaid reads Markdown, HTML and icons in a label, but not in an entity."""
    plain = "".join(letter if letter.isprintable() else "\ufffd" for letter in label)
    return _MERMAID_MARKUP.sub(lambda mark: f"#{ord(mark[0])};", plain)


def _blocks(text: str) -> Iterator[_Block]:
    commonmark = _RST_UNDERLINE.sub(r"\1---", _UNSPACED_HASHES.sub(r"\1 ", text))
    for opening, inline in itertools.pairwise(_block_parser().parse(commonmark)):
        if opening.type in ("heading_open", "paragraph_open") and opening.map:
            start, end = opening.map
            yield _Block(opening.tag, inline.content, start, end, opening.level > 0)


@functools.cache
def _block_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt  # slow to import, and most questions read no Markdown

    return MarkdownIt("commonmark").disable("inline")


@functools.cache
def _inline_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["backticks", "emphasis", "link"])
