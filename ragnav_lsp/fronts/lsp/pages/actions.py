"""The code actions that lead to pages. They go by the buffer's text alone and ask no Navigator."""

from __future__ import annotations

import re

from lsprotocol import types as lsp

from ragnav_lsp import limits
from ragnav_lsp.fronts.lsp.capabilities import SHOW_LINEAGE, SHOW_ROUTE
from ragnav_lsp.fronts.lsp.pages.markdown import one_line

_LINE_END = re.compile(r"\r\n|\r|\n")
_NAME = re.compile(r"(?<![\w$])(?!\d)[\w$]+")
_DOTTED = re.compile(r"(?:[\w$]+\.)+[\w$]+")
_TITLE_WIDTH = 40
_LINEAGE = {"depth": 2, "limit": 200}


def offered(uri: str, text: str, selection: lsp.Range) -> list[lsp.CodeAction]:
    """Callers, callees and a route for a name, and only a route for any other selection."""
    start, end = selection.start, selection.end
    lines = _LINE_END.split(text, end.line + 1)[start.line : end.line + 1]
    if not lines:
        return []
    first = _index(lines[0], start.character)
    if len(lines) == end.line - start.line + 1:
        after = len(lines[-1]) - _index(lines[-1], end.character)
    else:
        after = 0
    whole = "\n".join(lines)
    chosen = whole[first : len(whole) - after][: limits.QUERY_LENGTH]
    words = chosen.strip()
    # Helix's cursor is a selection of one character, and its word motions take in a space.
    if len(words) > 1 and not _NAME.fullmatch(words) and not _DOTTED.fullmatch(words):
        return [_route(uri, " ".join(words.split()))] if _NAME.search(words) else []
    at = first + len(chosen.rstrip()) - 1 if words else first
    name = next(
        (word for word in _NAME.finditer(lines[0]) if word.start() <= at <= word.end()), None
    )
    if name is None:
        return []
    column = len(_utf16(lines[0][: name.start()])) // 2
    target = {"uri": uri, "position": {"line": start.line, "character": column}, **_LINEAGE}
    label = one_line(name[0], _TITLE_WIDTH)
    return [
        _action(f"callers of {label}", SHOW_LINEAGE, {**target, "direction": "upstream"}),
        _action(f"callees of {label}", SHOW_LINEAGE, {**target, "direction": "downstream"}),
        _route(uri, words if _DOTTED.fullmatch(words) else name[0][: limits.QUERY_LENGTH]),
    ]


def _route(uri: str, intent: str) -> lsp.CodeAction:
    title = f"route for {one_line(intent, _TITLE_WIDTH)}"
    return _action(title, SHOW_ROUTE, {"uri": uri, "intent": intent})


def _action(what: str, command: str, argument: dict[str, object]) -> lsp.CodeAction:
    title = f"RagNav: {what}"
    return lsp.CodeAction(title, command=lsp.Command(title, command=command, arguments=[argument]))


def _index(line: str, column: int) -> int:
    return len(_utf16(line)[: 2 * column].decode("utf-16-le", "surrogatepass"))


def _utf16(text: str) -> bytes:
    return text.encode("utf-16-le", "surrogatepass")
