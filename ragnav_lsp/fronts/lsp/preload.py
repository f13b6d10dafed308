"""Starts reading the editor's folders while pygls is still being imported.

The import takes half a second, and `initialize` waits in the input meanwhile. A peek at it, which
consumes nothing, names the folders. If the peek shows too little, they are simply read later.
"""

from __future__ import annotations

import io
import json
import os
from contextlib import suppress
from functools import partial

from ragnav_lsp.errors import RagNavError
from ragnav_lsp.fronts.lsp import uris
from ragnav_lsp.fronts.lsp.editor import Editor
from ragnav_lsp.fronts.lsp.process import in_background
from ragnav_lsp.navigator import Navigator
from ragnav_lsp.settings import parse_settings


def open_folders(stdin: io.BufferedReader) -> dict[str, Navigator]:
    """A Navigator for each workspace folder, by its real path, already reading it in a thread."""
    editor = _peek_at_editor(stdin)
    settings, _ = parse_settings(editor.options)
    paths = filter(None, map(uris.to_path, editor.folders))
    roots = {os.path.realpath(path) for path in paths if os.path.isdir(path)}
    navigators = {root: Navigator(root, watch=True) for root in roots}
    for navigator in navigators.values():
        navigator.configure(settings)
        in_background("preload", partial(_read, navigator))
    return navigators


def _read(navigator: Navigator) -> None:
    with suppress(RagNavError, OSError):  # the indexer meets the error again, and reports it
        navigator.status()


def _peek_at_editor(stdin: io.BufferedReader) -> Editor:
    _, _, body = stdin.peek().partition(b"\r\n\r\n")
    with suppress(ValueError, RecursionError):
        match json.JSONDecoder().raw_decode(body.decode(errors="replace")):
            case {"method": "initialize", "params": dict(params)}, _:
                return Editor.read(params)
    return Editor()
