"""The command line. Results go to standard output, and what is said about them to standard error.

No query imports pygls or lsprotocol, which takes longer than a whole warm query.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

from ragnav_lsp.errors import ArgumentError, RagNavError
from ragnav_lsp.fronts.cli import terminal
from ragnav_lsp.fronts.cli.parser import Invocation, McpInvocation, parse, with_flag
from ragnav_lsp.fronts.startup import quick_imports


def run(words: list[str]) -> int:
    """Runs one subcommand. Gives 0 for an answer, 2 for a wrong call and 1 for another failure."""
    terminal.prepare()
    invocation = None
    try:
        _answer(invocation := parse(words))
    except BrokenPipeError:
        terminal.abandon_output()  # the reader has seen enough, as `head` does
    except Exception as error:
        if os.environ.get("RAGNAV_DEBUG"):
            raise
        terminal.abandon_output()
        message = _describe(error)
        if isinstance(error, ArgumentError) and isinstance(invocation, Invocation):
            message = with_flag(message, invocation.command)
        terminal.note([f"ragnav-lsp: {message}"])
        return 2 if isinstance(error, ArgumentError) else 1
    return 0


def _answer(invocation: Invocation | McpInvocation) -> None:
    with quick_imports():
        from ragnav_lsp.fronts.cli import text
        from ragnav_lsp.navigator import Navigator
        from ragnav_lsp.results import to_json

    if isinstance(invocation, McpInvocation):
        from ragnav_lsp.fronts import mcp

        return mcp.serve(
            invocation.repo, invocation.mode, invocation.auto_index, invocation.is_compact
        )
    root = invocation.repo or str(Navigator.root_around(os.getcwd()) or os.getcwd())
    command, given = invocation.command, invocation.arguments
    with Navigator(root) as navigator:
        if command.target and isinstance(target := given[command.target.name], str):
            given = {**given, command.target.name: _from_root(target, navigator.root)}
        if given.get("scope") == "file" and isinstance(path := given["scopePath"], str):
            given = {**given, "scopePath": _from_root(path, navigator.root)}
        if isinstance(path := given.get("path"), str):
            given = {**given, "path": _place_from_root(path, navigator.root)}
        if isinstance(only := given.get("only"), str):
            path, separator, names = only.partition("::")
            given = {**given, "only": _from_root(path, navigator.root) + separator + names}
        call = command.decode(given)
        if command.builds:
            with terminal.progress_bar("Indexing") as progress:
                result = call.run(navigator, progress=progress, outside_git=True)
        else:
            result = call.run(navigator)
    if invocation.format == "json":
        terminal.show_json(to_json(result))
    else:
        lines, notes = text.render(result, invocation.format, invocation.runner)
        terminal.show(lines)
        terminal.note(notes)


def _from_root(target: str, root: Path) -> str:
    """`target`, with any path in it made the real path from the root."""
    path = re.sub(r"(:\d+){1,2}$", "", target)
    if os.path.isfile(os.path.join(root, path)) and not path.startswith("."):
        place = os.path.join(root, path)
    else:
        place = path
    # A bare word is a name, even if a script beside us happens to be called that.
    if os.path.isfile(place) and not path.isidentifier():
        file = Path(os.path.realpath(place))
        if file.is_relative_to(root):
            return file.relative_to(root).as_posix() + target[len(path) :]
    return target


def _place_from_root(path: str, root: Path) -> str:
    """A file or folder that is named from the current folder, if not from the root."""
    is_from_root = not path.startswith(".") and os.path.exists(os.path.join(root, path))
    place = Path(os.path.realpath(path))
    if not is_from_root and place.exists() and place.is_relative_to(root):
        return place.relative_to(root).as_posix()
    return path


def _describe(error: Exception) -> str:
    if isinstance(error, RagNavError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"Internal error ({error!r}). Set RAGNAV_DEBUG=1 for a traceback."
