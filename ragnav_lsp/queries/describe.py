"""Turns the resolver's symbols and positions into the plain values that callers get."""

from __future__ import annotations

from typing import Any

from ragnav_lsp.facts.builder import container_name
from ragnav_lsp.facts.model import KIND_NAMES, Def, Facts, Flag, Kind, width
from ragnav_lsp.paths import is_test
from ragnav_lsp.queries.arguments import ROLES
from ragnav_lsp.resolve import Resolver, uses
from ragnav_lsp.resolve.search import RESOLVED, Hit
from ragnav_lsp.resolve.values import Symbol
from ragnav_lsp.results import Certainty, Definition, LineRange, Snippet, Span, SymbolInfo
from ragnav_lsp.workspace.view import View

_CONTEXT_LINES = 2
_LONGEST_LINE = 1000


def span(path: str, position: int, name: str) -> Span:
    line, column = position >> 16, position & 0xFFFF
    return Span(path, line, column, line, column + width(name))


def certainty(level: int) -> Certainty:
    return "resolved" if level == RESOLVED else "possible"


def main_definition(symbol: Symbol) -> Def:
    """The implementation rather than an overload, and the first rather than a later assignment."""
    found = symbol.definitions()
    return next((one for one in found if not one.flags & Flag.OVERLOAD), found[0])


def info_of(path: str, facts: Facts, one: Def) -> SymbolInfo:
    name = span(path, one.position, one.name)
    start, end = min(one.start, one.position), max(one.end, one.position + width(one.name))
    extent = Span(path, start >> 16, start & 0xFFFF, end >> 16, end & 0xFFFF)
    container = container_name(facts.scope, facts.definition, one.scope)
    return SymbolInfo(one.name, KIND_NAMES[one.kind], container, name, extent)


def info(r: Resolver, symbol: Symbol) -> SymbolInfo:
    unit = symbol.unit
    if symbol.scope >= 0:
        return info_of(unit.path, unit.facts, main_definition(symbol))
    top = Span(unit.path, 0, 0, 0, 0)
    return SymbolInfo(qualified(r, symbol), KIND_NAMES[Kind.MODULE], "", top, top)


def local_name(r: Resolver, symbol: Symbol) -> str:
    """`Model.save`, or the qualified name of a module."""
    if symbol.scope < 0:
        return qualified(r, symbol)
    facts = symbol.unit.facts
    container = container_name(facts.scope, facts.definition, symbol.scope)
    return f"{container}.{symbol.name}" if container else symbol.name


def qualified(r: Resolver, symbol: Symbol) -> str:
    module = r.view.rules(symbol.unit.language).qualifier(symbol.unit.path)
    return module if symbol.scope < 0 else f"{module}.{local_name(r, symbol)}"


def definition(r: Resolver, symbol: Symbol) -> Definition:
    path, name, kind = symbol.unit.path, qualified(r, symbol), KIND_NAMES[symbol.kind()]
    if symbol.scope < 0:
        return Definition(path, name, symbol.name, kind, path, 1, 1)
    line, column = line_and_column(r.view, path, main_definition(symbol).position)
    return Definition(f"{path}:{line}:{column}", name, symbol.name, kind, path, line, column)


def line_and_column(view: View, path: str, position: int) -> tuple[int, int]:
    """From 1, with the column in characters."""
    line, column = position >> 16, position & 0xFFFF
    lines = view.lines(path)
    if line < len(lines) and not (text := lines[line]).isascii():
        column = len(text.encode("utf-16-le")[: column * 2].decode("utf-16-le", "replace"))
    return line + 1, column + 1


def place(view: View, path: str, line: int, column: int) -> dict[str, Any]:
    """The fields of an Item, for a line and column that count from 1."""
    lines = view.lines(path)
    count = len(lines) - (lines[-1] == "" and line < len(lines))
    first, last = max(line - _CONTEXT_LINES, 1), min(line + _CONTEXT_LINES, count)
    shown = "\n".join(_clipped(text, column) for text in lines[first - 1 : last])
    snippet = Snippet(shown + "\n" * (last < len(lines)), LineRange(path, first, last))
    text = _clipped(lines[line - 1], column)
    return {"file": path, "line": line, "column": column, "text": text, "snippet": snippet}


def _clipped(text: str, column: int) -> str:
    if len(text) <= _LONGEST_LINE:
        return text
    start = max(min(column, len(text)) - _LONGEST_LINE // 2, 0)
    return "…" * bool(start) + text[start : start + _LONGEST_LINE] + "…"


def use_fields(r: Resolver, hit: Hit, symbol: Definition) -> dict[str, Any]:
    """The fields of a UseItem."""
    path = hit.unit.path
    return place(r.view, path, *line_and_column(r.view, path, hit.use.position)) | {
        "role": ROLES[hit.use.role],
        "certainty": certainty(hit.level),
        "container": local_name(r, uses.container(r, hit.unit, hit.use.scope)),
        "symbol": symbol.symbol,
        "definition": symbol.id,
        "test": is_test(path),
    }
