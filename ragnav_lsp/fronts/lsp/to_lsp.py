"""Turn the Navigator's values into LSP's JSON.

The results are plain dictionaries: lsprotocol's objects would take longer to build and convert
than most questions take to answer.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import Any

from lsprotocol.types import SymbolKind

from ragnav_lsp.fronts.lsp.folder import Folder
from ragnav_lsp.results import Calls, OutlineNode, Result, Span, SymbolInfo, to_json

Json = dict[str, Any]

_KINDS = {
    "module": SymbolKind.Module,
    "namespace": SymbolKind.Namespace,
    "class": SymbolKind.Class,
    "interface": SymbolKind.Interface,
    "struct": SymbolKind.Struct,
    "enum": SymbolKind.Enum,
    "type": SymbolKind.Class,
    "function": SymbolKind.Function,
    "method": SymbolKind.Method,
    "constructor": SymbolKind.Constructor,
    "property": SymbolKind.Property,
    "field": SymbolKind.Field,
    "constant": SymbolKind.Constant,
    "type_parameter": SymbolKind.TypeParameter,
}
_SUBSTITUTES = {
    SymbolKind.Struct: SymbolKind.Class,
    SymbolKind.Interface: SymbolKind.Class,
    SymbolKind.Enum: SymbolKind.Class,
    SymbolKind.Method: SymbolKind.Function,
    SymbolKind.Constructor: SymbolKind.Function,
    SymbolKind.Namespace: SymbolKind.Module,
}
"""For a client that does not know a kind. Any other kind becomes a variable."""
_ALL_KINDS = frozenset(SymbolKind)


def result(folder: Folder, value: Result) -> Json:
    """A command's result, with the URI that its `file` fields start from."""
    return {**to_json(value), "root": folder.uri}


def range_of(span: Span) -> Json:
    return {
        "start": {"line": span.line, "character": span.column},
        "end": {"line": span.end_line, "character": span.end_column},
    }


def location(folder: Folder, span: Span) -> Json:
    return {"uri": folder.uri_of(span.path), "range": range_of(span)}


def symbol_information(folder: Folder, symbol: SymbolInfo, kinds: Container[int]) -> Json:
    return {
        "name": symbol.name,
        "kind": _kind(symbol, kinds),
        "containerName": symbol.container,
        "location": location(folder, symbol.extent),
    }


def document_symbol(node: OutlineNode, kinds: Container[int]) -> Json:
    return {
        "name": node.label or node.symbol.name,
        "kind": _kind(node.symbol, kinds),
        "range": range_of(node.symbol.extent),
        "selectionRange": range_of(node.symbol.span),
        "children": [document_symbol(child, kinds) for child in node.children],
    }


def flat_outline(folder: Folder, nodes: list[OutlineNode], kinds: Container[int]) -> Iterator[Json]:
    for node in nodes:
        yield symbol_information(folder, node.symbol, kinds)
        yield from flat_outline(folder, node.children, kinds)


def hierarchy_item(folder: Folder, symbol: SymbolInfo, possible: bool = False) -> Json:
    return {
        "name": symbol.name,
        "kind": _kind(symbol, _ALL_KINDS),
        "detail": f"{symbol.container} (possible)".lstrip() if possible else symbol.container,
        "uri": folder.uri_of(symbol.span.path),
        "range": range_of(symbol.extent),
        "selectionRange": range_of(symbol.span),
    }


def call(folder: Folder, calls: Calls, end: str) -> Json:
    """`end` is `from` for an incoming call and `to` for an outgoing one."""
    return {
        end: hierarchy_item(folder, calls.symbol, calls.certainty == "possible"),
        "fromRanges": [range_of(site) for site in calls.sites],
    }


def _kind(symbol: SymbolInfo, known: Container[int]) -> int:
    kind = _KINDS.get(symbol.kind, SymbolKind.Variable)
    return kind if kind in known else _SUBSTITUTES.get(kind, SymbolKind.Variable)
