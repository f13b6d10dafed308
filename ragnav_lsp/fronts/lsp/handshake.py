"""What the editor says of itself in `initialize`, and what we offer in return."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types as lsp

from ragnav_lsp.fronts.commands import COMMANDS
from ragnav_lsp.settings import Features

COMMANDS_BY_NAME = {f"ragnav.{command.name}": command for command in COMMANDS}

SHOW_ROUTE, SHOW_LINEAGE = "ragnav.showRoute", "ragnav.showLineage"
SHOWING = {
    SHOW_ROUTE: COMMANDS_BY_NAME["ragnav.getRoute"],
    SHOW_LINEAGE: COMMANDS_BY_NAME["ragnav.lineage"],
}
"""The commands for a person, each with the command whose result it shows."""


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

    @classmethod
    def read(cls, params: Mapping[str, object]) -> Editor:
        def can(*keys: str) -> bool:
            return _dig(params, "capabilities", *keys) is True

        pid = params.get("processId")
        is_helix = _dig(params, "clientInfo", "name") == "helix"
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
        )


def capabilities(features: Features) -> lsp.ServerCapabilities:
    kinds = [lsp.CodeActionKind.QuickFix, lsp.CodeActionKind.Empty]
    actions = lsp.CodeActionOptions(code_action_kinds=kinds)
    return lsp.ServerCapabilities(
        position_encoding=lsp.PositionEncodingKind.Utf16,
        text_document_sync=lsp.TextDocumentSyncOptions(
            open_close=True, change=lsp.TextDocumentSyncKind.Full
        ),
        workspace_symbol_provider=features.workspace_symbol or None,
        references_provider=features.references or None,
        definition_provider=features.definition or None,
        implementation_provider=features.implementation or None,
        type_hierarchy_provider=features.type_hierarchy or None,
        document_symbol_provider=features.document_symbol or None,
        call_hierarchy_provider=features.call_hierarchy or None,
        code_action_provider=actions if features.code_action else None,
        execute_command_provider=lsp.ExecuteCommandOptions([*COMMANDS_BY_NAME, *SHOWING]),
        workspace=lsp.WorkspaceOptions(
            workspace_folders=lsp.WorkspaceFoldersServerCapabilities(
                supported=True, change_notifications=True
            )
        ),
    )


def _folders(params: Mapping[str, object]) -> tuple[str, ...]:
    match params:
        case {"workspaceFolders": [_, *_] as folders}:
            return tuple(uri for folder in folders if isinstance(uri := _dig(folder, "uri"), str))
        case {"rootUri": str(uri)} if uri:
            return (uri,)
        case {"rootPath": str(path)} if os.path.isabs(path):
            return (Path(path).as_uri(),)
    return ()


def _dig(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value
