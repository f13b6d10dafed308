"""Turns symbols and positions into the plain values that callers get."""

from __future__ import annotations

from typing import TypedDict

from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.facts.listing import container_name
from ragnav_lsp.facts.model import KIND_NAMES, Def, Flag, Kind
from ragnav_lsp.facts.position import Position, column_of, line_of, width
from ragnav_lsp.inference.symbols import Symbol, enclosing_symbol
from ragnav_lsp.languages import language_of
from ragnav_lsp.queries.arguments import ROLES
from ragnav_lsp.results import (
    Certainty,
    Definition,
    LineRange,
    RoleName,
    Snippet,
    Span,
    SymbolInfo,
)
from ragnav_lsp.search.references import RESOLVED, Reference
from ragnav_lsp.workspace.view import View

_CONTEXT_LINES = 2
_MAX_LINE_SHOWN = 1000


class ItemFields(TypedDict):
    file: str
    line: int
    column: int
    text: str
    snippet: Snippet


class UseFields(ItemFields):
    role: RoleName
    certainty: Certainty
    container: str
    symbol: str
    definition: str
    test: bool


def span(path: str, position: Position, name: str) -> Span:
    line, column = line_of(position), column_of(position)
    return Span(path, line, column, line, column + width(name))


def span_of(reference: Reference) -> Span:
    return span(reference.file.path, reference.use.position, reference.name)


def certainty(level: int) -> Certainty:
    return "resolved" if level == RESOLVED else "possible"


def main_definition(symbol: Symbol) -> Def:
    """The implementation rather than a signature, and the first rather than a later assignment."""
    with_code = (own for own in symbol.definitions() if not own.flags & Flag.SIGNATURE)
    return next(with_code, symbol.first())


def spelled(path: str, container: str, name: str = "") -> str:
    """A dotted `container` and a name in it, as the file's language writes them."""
    language = language_of(path)
    separator = language.separator if language else "."
    return separator.join(filter(None, [*container.split("."), name]))


def info_of(path: str, facts: Facts, definition: Def) -> SymbolInfo:
    name, position = definition.name, definition.position
    start, end = min(definition.start, position), max(definition.end, position + width(name))
    extent = Span(path, line_of(start), column_of(start), line_of(end), column_of(end))
    container = spelled(path, container_name(facts, definition.scope))
    kind = KIND_NAMES[definition.kind]
    return SymbolInfo(name, kind, container, span(path, position, name), extent)


def info(symbol: Symbol) -> SymbolInfo:
    if not symbol.is_module():
        return info_of(symbol.file.path, symbol.file.facts, main_definition(symbol))
    top = Span(symbol.file.path, 0, 0, 0, 0)
    return SymbolInfo(qualified_name(symbol), KIND_NAMES[Kind.MODULE], "", top, top)


def local_name(symbol: Symbol) -> str:
    """`Model.save`, or the qualified name of a module."""
    if symbol.is_module():
        return qualified_name(symbol)
    return spelled(symbol.file.path, container_name(symbol.file.facts, symbol.scope), symbol.name)


def qualified_name(symbol: Symbol) -> str:
    file = symbol.file
    qualifier = file.semantics.qualifier(file)
    if not symbol.is_module():
        container = container_name(file.facts, symbol.scope)
        return spelled(file.path, f"{qualifier}.{container}", symbol.name)
    name = file.semantics.module_name(file)
    # Where files are no namespaces, as in C, the language has no spelling for one.
    return spelled(file.path, name) if name == qualifier else name


def definition(view: View, symbol: Symbol) -> Definition:
    path, name, kind = symbol.file.path, qualified_name(symbol), KIND_NAMES[symbol.kind()]
    if symbol.is_module():
        return Definition(path, name, symbol.name, kind, path, 1, 1)
    line, column = line_and_column(view, path, main_definition(symbol).position)
    return Definition(f"{path}:{line}:{column}", name, symbol.name, kind, path, line, column)


def line_and_column(view: View, path: str, position: Position) -> tuple[int, int]:
    """From 1, with the column in characters."""
    line, column, lines = line_of(position), column_of(position), view.lines(path)
    if line < len(lines) and not (text := lines[line]).isascii():
        column = len(text.encode("utf-16-le")[: column * 2].decode("utf-16-le", "replace"))
    return line + 1, column + 1


def place(view: View, path: str, line: int, column: int) -> ItemFields:
    """For a line and column that count from 1."""
    lines = view.lines(path)
    count = len(lines) - (lines[-1] == "" and line < len(lines))
    first, last = max(line - _CONTEXT_LINES, 1), min(line + _CONTEXT_LINES, count)
    shown = "\n".join(_clipped(text, column) for text in lines[first - 1 : last])
    snippet = Snippet(shown + "\n" * (last < len(lines)), LineRange(path, first, last))
    text = _clipped(lines[line - 1], column)
    return {"file": path, "line": line, "column": column, "text": text, "snippet": snippet}


def _clipped(text: str, column: int) -> str:
    if len(text) <= _MAX_LINE_SHOWN:
        return text
    start = max(min(column, len(text)) - _MAX_LINE_SHOWN // 2, 0)
    return "…" * bool(start) + text[start : start + _MAX_LINE_SHOWN] + "…"


def use_fields(view: View, reference: Reference, symbol: Definition) -> UseFields:
    path, use = reference.file.path, reference.use
    return {
        **place(view, path, *line_and_column(view, path, use.position)),
        "role": ROLES[use.role],
        "certainty": certainty(reference.level),
        "container": local_name(enclosing_symbol(reference.file, use.scope)),
        "symbol": symbol.symbol,
        "definition": symbol.id,
        "test": reference.is_in_test(),
    }
