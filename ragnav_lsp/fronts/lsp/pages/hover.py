"""Puts a hover into words. Text from the repository shows as it is written, never as markup."""

from __future__ import annotations

import re
from collections.abc import Callable

from ragnav_lsp.fronts.lsp.pages.markdown import one_line
from ragnav_lsp.results import ApprovedRecord, Hover

_MAX_SYMBOLS = 3
_MAX_DECISIONS = 5
_MARKUP_OR_CODE_SPAN = re.compile(r"(?<!`)(`+)[^`]+\1(?!`)|([\\`*_\[\]<>#|~!&:$])")
_LAID_OUT = re.compile(r"^(?:\s|>>>|```|[-*+@:=]|\d+[.)])", re.MULTILINE)
"""A line that is indented, or is part of an example or a list, so that line breaks matter."""


def markdown(items: list[Hover], with_signature: bool, uri_of: Callable[[str], str]) -> str:
    blocks = []
    for item in items[:_MAX_SYMBOLS] if with_signature else ():
        blocks += [_place(item, _escaped), _fenced(item.signature, item.language)]
        for paragraph in re.split(r"\n\s*\n", item.documentation):
            is_laid_out = _LAID_OUT.search(paragraph)
            blocks.append(_fenced(paragraph, "text") if is_laid_out else _escaped(paragraph))
    blocks += _others(items) if with_signature else []
    blocks += _decisions(
        items, lambda each: f"[{_escaped(one_line(each.title))}](<{uri_of(each.file)}>)"
    )
    return "\n\n".join(filter(None, blocks))


def plain(items: list[Hover], with_signature: bool) -> str:
    blocks = []
    for item in items[:_MAX_SYMBOLS] if with_signature else ():
        blocks += [_place(item, str), item.signature, item.documentation]
    blocks += _others(items) if with_signature else []
    blocks += _decisions(items, lambda each: f"{one_line(each.title)} ({each.file})")
    return "\n\n".join(filter(None, blocks))


def _place(item: Hover, escaped: Callable[[str], str]) -> str:
    container = escaped(item.symbol.container)
    if item.certainty == "possible":
        return f"Possibly, in {container or escaped(item.symbol.span.path)}:"
    return f"In {container}:" if container and item.symbol.kind != "parameter" else ""


def _others(items: list[Hover]) -> list[str]:
    more = len(items) - _MAX_SYMBOLS
    return [f"And {more} more. Go to Definition lists them."] if more > 0 else []


def _decisions(items: list[Hover], name: Callable[[ApprovedRecord], str]) -> list[str]:
    decisions = list({each.id: each for item in items for each in item.decisions}.values())
    rows = [f"- {name(each)}" for each in decisions[:_MAX_DECISIONS]]
    more = len(decisions) - _MAX_DECISIONS
    rows += [f"- and {more} more"] * (more > 0)
    return ["Decisions that apply:", "\n".join(rows)] if rows else []


def _escaped(text: str) -> str:
    return _MARKUP_OR_CODE_SPAN.sub(lambda match: "\\" * bool(match[2]) + match[0], text)


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
