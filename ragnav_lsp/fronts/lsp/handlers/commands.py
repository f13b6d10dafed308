"""`workspace/executeCommand` for the table of commands, and the code action that offers one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from lsprotocol import types as lsp

from ragnav_lsp.errors import ArgumentError, RagNavError
from ragnav_lsp.fronts.commands import Call, Command
from ragnav_lsp.fronts.lsp import diagnostics, to_lsp
from ragnav_lsp.fronts.lsp.folder import Folder
from ragnav_lsp.fronts.lsp.handshake import COMMANDS_BY_NAME
from ragnav_lsp.fronts.lsp.protocol import Deferred
from ragnav_lsp.fronts.lsp.server import RagNavServer
from ragnav_lsp.navigator import Navigator
from ragnav_lsp.results import Cursor


def execute(ls: RagNavServer, params: lsp.ExecuteCommandParams) -> Deferred:
    if (command := COMMANDS_BY_NAME.get(params.command)) is None:
        known = ", ".join(COMMANDS_BY_NAME)
        raise ArgumentError(f"command: there is no {params.command}. There are {known}.")
    folders, call = _decode(ls, command, _one_object(params.arguments))
    if not command.builds:
        return ls.ask_several(folders, lambda navigators: _first_finding(call, navigators))
    folder, keeper = folders[0], ls.keepers[folders[0]]

    def build(nav: Navigator) -> to_lsp.Json:
        with keeper.building(params.work_done_token) as progress:
            return to_lsp.result(folder, call.run(nav, progress=progress))

    return ls.ask(folder, build)


def code_actions(ls: RagNavServer, params: lsp.CodeActionParams) -> list[lsp.CodeAction] | None:
    if not ls.features.code_action:
        return None
    uri, context = params.text_document.uri, params.context
    if context.only and lsp.CodeActionKind.QuickFix not in context.only:
        return []
    if params.range.start.line and all(d.source != diagnostics.SOURCE for d in context.diagnostics):
        return []
    return [
        diagnostics.quick_fix(shown, folder.uri)
        for folder, keeper in ls.keepers.items()
        if (shown := keeper.diagnostics.shown_on(uri))
    ]


def _one_object(arguments: Sequence[Any] | None) -> dict[str, object]:
    match arguments:
        case None | [] | [None] | [[]]:  # Lua sends an empty table as a list
            return {}
        case [dict(given)]:
            return given
    raise ArgumentError("arguments: expected one JSON object.")


def _decode(
    ls: RagNavServer, command: Command, given: dict[str, object]
) -> tuple[list[Folder], Call]:
    """Takes out `root`, `uri` and `position`, which only this front knows."""
    root, uri = _pop_uri(given, "root"), _pop_uri(given, "uri")
    position = given.pop("position", None)
    folders = [ls.space.locate(root, "root").folder] if root else ls.space.searched
    cursor = None
    if uri:
        folder, path = ls.space.locate(uri)
        folders = [folder]
        if command.target and given.get(command.target.name) is None:
            cursor = _cursor(path, position)
    elif position is not None:
        raise ArgumentError("uri: this argument is required with position.")
    call = command.decode(given, cursor)
    if not folders:
        raise RagNavError("There is nothing to look in. Open a folder or a file first.")
    return folders, call


def _pop_uri(given: dict[str, object], name: str) -> str | None:
    match given.pop(name, None):
        case None:
            return None
        case str(uri) | {"external": str(uri)} if uri:  # the second is a VS Code Uri object
            return uri
        case other:
            raise ArgumentError(f"{name}: expected a URI, not {other!r:.60}.")


def _cursor(path: str, position: object) -> Cursor:
    match position:
        case {"line": int(line), "character": int(character)} if min(line, character) >= 0:
            return Cursor(path, line, character)
    raise ArgumentError("position: expected a line and a character, each from 0.")


def _first_finding(call: Call, navigators: dict[Folder, Navigator]) -> to_lsp.Json:
    """The result from the first folder that finds something, or else from the first folder."""
    results = []
    for folder, nav in navigators.items():
        results.append(result := to_lsp.result(folder, call.run(nav)))
        if result.get("items", result.get("nodes", True)) or result.get("definitions"):
            return result
    return results[0]


HANDLERS = {
    lsp.WORKSPACE_EXECUTE_COMMAND: execute,
    lsp.TEXT_DOCUMENT_CODE_ACTION: code_actions,
}
