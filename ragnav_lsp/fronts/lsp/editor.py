"""What the editor says of itself in `initialize`.

It is read from the plain JSON, so that one odd capability cannot spoil the handshake, and so that
the folders are known before pygls has been imported.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

BASIC_SYMBOL_KINDS = frozenset(range(1, 19))
"""`File` to `Array`: all that a client knows unless it lists its own."""


class Editor(NamedTuple):
    """The little that we need to know of the client. What is missing or malformed counts as no."""

    pid: int | None = None
    folders: tuple[str, ...] = ()
    options: object = None
    shows_progress: bool = False
    shows_documents: bool = False
    is_helix: bool = False
    gives_settings: bool = False
    nests_symbols: bool = False
    takes_action_literals: bool = False
    hovers_markdown: bool = False
    refreshes_lenses: bool = False
    document_symbol_kinds: frozenset[int] = BASIC_SYMBOL_KINDS
    workspace_symbol_kinds: frozenset[int] = BASIC_SYMBOL_KINDS

    @classmethod
    def read(cls, params: Mapping[str, object]) -> Editor:
        def capability(*keys: str) -> object:
            return _lookup(params, "capabilities", *keys)

        def can(*keys: str) -> bool:
            return capability(*keys) is True

        pid = params.get("processId")
        is_helix = _lookup(params, "clientInfo", "name") == "helix"
        hover_formats = capability("textDocument", "hover", "contentFormat")
        return cls(
            pid=pid if isinstance(pid, int) and 0 < pid < 2**31 else None,
            folders=_folders(params),
            options=params.get("initializationOptions"),
            shows_progress=can("window", "workDoneProgress"),
            # Helix opens documents, but does not say so.
            shows_documents=can("window", "showDocument", "support") or is_helix,
            is_helix=is_helix,
            gives_settings=can("workspace", "configuration"),
            nests_symbols=can(
                "textDocument", "documentSymbol", "hierarchicalDocumentSymbolSupport"
            ),
            takes_action_literals=isinstance(
                capability("textDocument", "codeAction", "codeActionLiteralSupport"), Mapping
            ),
            hovers_markdown=isinstance(hover_formats, list) and "markdown" in hover_formats,
            refreshes_lenses=can("workspace", "codeLens", "refreshSupport"),
            document_symbol_kinds=_symbol_kinds(capability("textDocument", "documentSymbol")),
            workspace_symbol_kinds=_symbol_kinds(capability("workspace", "symbol")),
        )


def _symbol_kinds(capability: object) -> frozenset[int]:
    listed = _lookup(capability, "symbolKind", "valueSet")
    if not isinstance(listed, list):
        return BASIC_SYMBOL_KINDS
    return frozenset(kind for kind in listed if isinstance(kind, int))


def _folders(params: Mapping[str, object]) -> tuple[str, ...]:
    match params:
        case {"workspaceFolders": [_, *_] as folders}:
            return tuple(
                uri for folder in folders if isinstance(uri := _lookup(folder, "uri"), str)
            )
        case {"rootUri": str(uri)} if uri:
            return (uri,)
        case {"rootPath": str(path)} if os.path.isabs(path):
            return (Path(path).as_uri(),)
    return ()


def _lookup(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value
