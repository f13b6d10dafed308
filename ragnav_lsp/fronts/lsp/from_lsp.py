"""Turn what a request points at into a folder and the Navigator's terms."""

from __future__ import annotations

from lsprotocol import types as lsp

from ragnav_lsp.fronts.lsp.folder import Folder
from ragnav_lsp.fronts.lsp.folders import Folders
from ragnav_lsp.navigator import Target
from ragnav_lsp.results import Cursor


def cursor(folders: Folders, uri: str, position: lsp.Position) -> tuple[Folder, Cursor]:
    folder, path = folders.locate(uri)
    return folder, Cursor(path, position.line, position.character)


def hierarchy_target(folders: Folders, item: lsp.CallHierarchyItem) -> tuple[Folder, Target]:
    """A module has no name in its own text, so its path stands for it."""
    folder, at_name = cursor(folders, item.uri, item.selection_range.start)
    return folder, at_name.path if item.kind == lsp.SymbolKind.Module else at_name
