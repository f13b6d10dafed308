"""`workspace/executeCommand` for the table of commands, and for those that show a page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from lsprotocol import types as lsp

from ragnav_lsp.errors import ArgumentError, Cancelled, RagNavError
from ragnav_lsp.fronts.commands import Call, Command
from ragnav_lsp.fronts.lsp import to_lsp
from ragnav_lsp.fronts.lsp.capabilities import COMMANDS_BY_NAME, PAGE_COMMANDS
from ragnav_lsp.fronts.lsp.folder import Folder
from ragnav_lsp.fronts.lsp.pages import display
from ragnav_lsp.fronts.lsp.server import RagNavServer
from ragnav_lsp.navigator import Navigator
from ragnav_lsp.results import Cursor, Result


async def execute(ls: RagNavServer, params: lsp.ExecuteCommandParams) -> to_lsp.Json | None:
    if params.command in PAGE_COMMANDS:
        await _show(ls, PAGE_COMMANDS[params.command], params.arguments)
        return None
    if (command := COMMANDS_BY_NAME.get(params.command)) is None:
        known = ", ".join([*COMMANDS_BY_NAME, *PAGE_COMMANDS])
        raise ArgumentError(f"command: there is no {params.command}. There are {known}.")
    folders, call = _decode_call(ls, command, _one_object(params.arguments))
    if not command.builds:
        return await ls.ask_several(
            folders, lambda navs: to_lsp.result(*_first_with_results(call, navs))
        )
    folder, monitor = folders[0], ls.monitors[folders[0]]

    def build(nav: Navigator) -> to_lsp.Json:
        with monitor.building(params.work_done_token) as progress:
            return to_lsp.result(folder, call.run(nav, progress=progress))

    return await ls.ask(folder, build)


async def _show(ls: RagNavServer, command: Command, arguments: Sequence[Any] | None) -> None:
    """A person may type the intent or the symbol alone, as a string."""
    with _errors_shown(ls):
        if arguments and all(isinstance(word, str) for word in arguments):
            arguments = [{command.arguments[0].name: " ".join(arguments)}]
        folders, call = _decode_call(ls, command, _one_object(arguments))

    def show(navigators: dict[Folder, Navigator]) -> None:
        with _errors_shown(ls):
            folder, result = _first_with_results(call, navigators)
            display.show(ls, folder, navigators[folder], call, result)

    await ls.ask_several(folders, show)


@contextmanager
def _errors_shown(ls: RagNavServer) -> Iterator[None]:
    """Helix writes a failed command to its log and shows nothing."""
    try:
        yield
    except RagNavError as error:
        if not isinstance(error, Cancelled):
            ls.warn(str(error))
        raise


def _one_object(arguments: Sequence[Any] | None) -> dict[str, object]:
    match arguments:
        case None | [] | [None] | [[]]:  # Lua sends an empty table as a list
            return {}
        case [dict(given)]:
            return given
    raise ArgumentError("arguments: expected one JSON object.")


def _decode_call(
    ls: RagNavServer, command: Command, given: dict[str, object]
) -> tuple[list[Folder], Call]:
    """Takes out `root`, `uri` and `position`, which only this front knows."""
    root, uri = _pop_uri(given, "root"), _pop_uri(given, "uri")
    position = given.pop("position", None)
    folders = [ls.folders.locate(root, "root").folder] if root else ls.folders.searched
    cursor = None
    if uri:
        folder, path = ls.folders.locate(uri)
        folders = [folder]
        wanted = command.target and (command.target.required or position is not None)
        if command.target and wanted and given.get(command.target.name) is None:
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


def _first_with_results(call: Call, navigators: dict[Folder, Navigator]) -> tuple[Folder, Result]:
    """The result from the first folder that finds something, or else from the first folder."""
    results = []
    for folder, nav in navigators.items():
        result = call.run(nav)
        lists = (getattr(result, name, None) for name in ("items", "nodes", "changed"))
        items = next((listed for listed in lists if listed is not None), True)
        if items or getattr(result, "definitions", None):
            return folder, result
        results.append((folder, result))
    return results[0]


HANDLERS = {lsp.WORKSPACE_EXECUTE_COMMAND: execute}
