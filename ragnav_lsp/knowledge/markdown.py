"""The little of Markdown's structure that knowledge needs: headings and first sentences."""

from __future__ import annotations

import re
from typing import NamedTuple

_SENTENCE_LENGTH = 160
_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s+(.*)|([^\W\d].*))")
_UNDERLINE = re.compile(r" {0,3}([=~^-])\1{2,}\s*")
_FENCE = re.compile(r" {0,3}(```|~~~\w)")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_NOT_PROSE = ("<", "![", "[![", "..", "|", ":", "```", "---", "===", "Copyright")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)[.!?](?= )")


class Section(NamedTuple):
    """The text before the first heading has level 0."""

    level: int
    heading: str
    body: str


def sections(text: str) -> list[Section]:
    """The text cut at each heading outside a code block, without its comments."""
    found: list[tuple[int, str, list[str]]] = [(0, "", [])]
    fence = ""
    for line in _COMMENT.sub("", text).split("\n"):
        body = found[-1][2]
        if fence:
            fence = "" if line.lstrip().startswith(fence) else fence
        elif opening := _FENCE.match(line):
            fence = opening[1][:3]
        elif heading := _HEADING.fullmatch(line):
            found.append((len(heading[1]), (heading[2] or heading[3] or "").strip("# \t"), []))
            continue
        elif _UNDERLINE.fullmatch(line) and _ends_with_lone_line(body):
            found.append((1 if "=" in line else 2, body.pop().strip(), []))
            continue
        body.append(line)
    return [Section(level, heading, "\n".join(body).strip()) for level, heading, body in found]


def unstyled(text: str) -> str:
    """On one line, with links as their words and no bold."""
    return " ".join(_LINK.sub(r"\1", text).replace("**", "").split())


def first_sentence(text: str) -> str:
    """Of the first paragraph of prose, cut to fit a line. Empty if there is none."""
    for section in sections(text):
        for paragraph in re.split(r"\n\s*\n", section.body):
            if paragraph and not paragraph.lstrip().startswith(_NOT_PROSE):
                line = unstyled(paragraph[: _SENTENCE_LENGTH * 10]).lstrip("> ")
                end = _SENTENCE_END.search(line)
                return shortened(line[: end.end()] if end else line)
    return ""


def title_of(content: str) -> str:
    """One line to stand for a record: its opening heading, or else its first sentence."""
    opening = content.lstrip().partition("\n")[0]
    if opening.startswith("# "):
        return shortened(unstyled(opening[2:]))
    return first_sentence(content) or shortened(" ".join(content.split()))


def shortened(line: str) -> str:
    if len(line) <= _SENTENCE_LENGTH:
        return line
    return line[: _SENTENCE_LENGTH - 1].rsplit(" ", 1)[0] + "…"


def code(text: str) -> str:
    """`text` as a code span, whatever it holds."""
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    space = " " * (len(ticks) > 1)
    return f"{ticks}{space}{text.replace(chr(10), ' ')}{space}{ticks}"


def _ends_with_lone_line(lines: list[str]) -> bool:
    if not lines or not lines[-1].strip() or lines[-1].startswith(("* ", "- ")):
        return False
    return len(lines) == 1 or not lines[-2].strip() or bool(_UNDERLINE.fullmatch(lines[-2]))
