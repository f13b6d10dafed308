"""Puts a hover into words. Text from the repository shows as it is written, never as markup."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from ragnav_lsp.fronts.lsp.pages.markdown import one_line
from ragnav_lsp.results import Hover

_MAX_SYMBOLS = 3
_MAX_DECISIONS = 5
_MARKUP_OR_CODE_SPAN = re.compile(r"(?<!`)(`+)[^`]+\1(?!`)|([\\`*_\[\]<>#|~!&:$])")
_LAID_OUT = re.compile(r"^(?:\s|>>>|```|[-*+@:=]|\d+[.)])", re.MULTILINE)
"""A line that is indented, or is part of an example or a list, so that line breaks matter."""


class Style(NamedTuple):
    """How one of LSP's kinds of markup writes each part of a hover."""

    kind: str
    text: Callable[[str], str]
    code: Callable[[str, str], str]
    """Given the code and its language."""
    link: Callable[[str, str], str]
    """Given the title and the path."""


PLAIN = Style("plaintext", str, lambda code, _: code, lambda title, path: f"{title} ({path})")


def markdown(uri_of: Callable[[str], str]) -> Style:
    return Style(
        "markdown", _escaped, _fenced, lambda title, path: f"[{_escaped(title)}](<{uri_of(path)}>)"
    )


def signatures(items: list[Hover], style: Style) -> str:
    """Each symbol's place, signature and documentation."""
    blocks = []
    for item in items[:_MAX_SYMBOLS]:
        blocks += [_place(item, style), style.code(item.signature, item.language)]
        for paragraph in re.split(r"\n\s*\n", item.documentation):
            is_laid_out = _LAID_OUT.search(paragraph)
            blocks.append(style.code(paragraph, "text") if is_laid_out else style.text(paragraph))
    if (more := len(items) - _MAX_SYMBOLS) > 0:
        blocks.append(f"And {more} more. Go to Definition lists them.")
    return "\n\n".join(filter(None, blocks))


def decisions(items: list[Hover], style: Style) -> str:
    records = list({each.id: each for item in items for each in item.decisions}.values())
    rows = [f"- {style.link(one_line(each.title), each.file)}" for each in records[:_MAX_DECISIONS]]
    if (more := len(records) - _MAX_DECISIONS) > 0:
        rows.append(f"- and {more} more")
    return "\n".join(["Decisions that apply:", "", *rows]) if rows else ""


def _place(item: Hover, style: Style) -> str:
    container = style.text(item.symbol.container)
    if item.certainty == "possible":
        return f"Possibly, in {container or style.text(item.symbol.span.path)}:"
    return f"In {container}:" if container and item.symbol.kind != "parameter" else ""


def _escaped(text: str) -> str:
    return _MARKUP_OR_CODE_SPAN.sub(lambda match: "\\" * bool(match[2]) + match[0], text)


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
