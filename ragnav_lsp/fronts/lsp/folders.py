"""The editor's folders and open documents, and which Navigator answers for which file.

pygls holds the documents. Here each is placed in the folders that cover it, by its real path, and
its text is passed on to their Navigators. Only the event loop uses this module.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pygls.workspace import TextDocument

from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.fronts.lsp import uris
from ragnav_lsp.fronts.lsp.folder import Folder, Origin
from ragnav_lsp.fronts.lsp.streams import well_formed
from ragnav_lsp.navigator import Navigator

_SUFFIXES = {
    "python": ".py",
    "javascript": ".js",
    "javascriptreact": ".jsx",
    "typescript": ".ts",
    "typescriptreact": ".tsx",
    **{name: "." + name for name in ("go", "java", "c", "cpp", "php", "lua", "sh", "bash")},
    "vue": ".vue",
    "svelte": ".svelte",
    "rust": ".rs",
    "kotlin": ".kt",
    "csharp": ".cs",
    "ruby": ".rb",
    "shellscript": ".sh",
}


class Place(NamedTuple):
    folder: Folder
    path: str


@dataclass
class _Document:
    """`places` has every folder that sees it. The first one answers for it."""

    buffer: TextDocument
    places: list[Place] = field(default_factory=list)

    @property
    def uri(self) -> str:
        return self.buffer.uri

    @property
    def text(self) -> str:
        return well_formed(self.buffer.source)


class Folders:
    def __init__(
        self, on_added: Callable[[Folder], None], on_removed: Callable[[Folder], None]
    ) -> None:
        self.preloaded: dict[str, Navigator] = {}
        """Navigators made at start-up, by root. Each is taken when its folder is added."""
        self._on_added = on_added
        self._on_removed = on_removed
        self._declared: dict[str, Folder] = {}  # by the editor's path; two may share a folder
        self._implicit: dict[tuple[Origin, str], Folder] = {}  # made for files outside those
        self._documents: dict[str, _Document] = {}

    @property
    def declared(self) -> list[Folder]:
        """The workspace folders, in the editor's order."""
        return list(dict.fromkeys(self._declared.values()))

    @property
    def all(self) -> list[Folder]:
        return [*self.declared, *self._implicit.values()]

    @property
    def searched(self) -> list[Folder]:
        """Where to put a question that names no file."""
        return self.declared or self.all

    def add_folder(self, uri: str) -> None:
        """Raises ArgumentError if `uri` is not a folder on this machine."""
        path = uris.to_path(uri)
        if path is None or not os.path.isdir(path):
            raise ArgumentError(
                f"{path or uri} is not a folder on this machine, so it is left out."
            )
        root = os.path.realpath(path)
        known = next((folder for folder in self.declared if folder.root == root), None)
        folder = known or Folder(uri, root, Origin.WORKSPACE, self.preloaded.pop(root, None))
        self._declared[_key(uri)] = folder
        if not known:
            self._on_added(folder)
            self._place_all()

    def remove_folder(self, uri: str) -> None:
        folder = self._declared.pop(_key(uri), None)
        if folder and folder not in self.declared:
            self._on_removed(folder)
            self._place_all()

    def open(self, buffer: TextDocument) -> None:
        self.close(buffer.uri)
        document = _Document(buffer)
        self._move(document, self._places_for(document))
        self._documents[_key(buffer.uri)] = document

    def changed(self, uri: str) -> None:
        """Passes on the text that pygls now holds for `uri`."""
        if (document := self._documents.get(_key(uri))) is None:
            raise ArgumentError(f"uri: {uri} is not open.")
        for folder, path in document.places:
            folder.show(path, document.uri, document.text)

    def close(self, uri: str) -> None:
        if document := self._documents.pop(_key(uri), None):
            self._move(document, [])
            self._drop_unused()

    def locate(self, uri: str, argument: str = "uri") -> Place:
        """The folder that answers for a file or folder. Raises ArgumentError if there is none."""
        if document := self._documents.get(_key(uri)):
            return document.places[0]
        if path := uris.to_path(uri):
            real = os.path.realpath(path)
            if places := _places_in(self.declared, real) or _places_in(self.all, real):
                return places[0]
        raise ArgumentError(f"{argument}: {uri} is not open, and is in no workspace folder.")

    def source_text(self, uri: str) -> str:
        """The text of an open source file. It is empty for any other."""
        document = self._documents.get(_key(uri))
        return document.text if document and Navigator.is_source(document.places[0].path) else ""

    def sources_of(self, folder: Folder) -> tuple[str, ...]:
        """The URIs of the open source files that `folder` answers for."""
        return tuple(
            document.uri
            for document in self._documents.values()
            if document.places[0].folder is folder and Navigator.is_source(document.places[0].path)
        )

    def _places_for(self, document: _Document) -> list[Place]:
        path = uris.to_path(document.uri)
        if path is None:
            return [self._place_without_file(document)]
        real = os.path.realpath(path)
        if places := _places_in(self.declared, real):
            return places
        # A whole checkout is only worth reading for a file that we can analyse.
        checkout = (
            Navigator.root_around(os.path.dirname(real)) if Navigator.is_source(real) else None
        )
        root = str(checkout or os.path.dirname(real))
        inside = uris.relative(root, real) or os.path.basename(real)
        origin = Origin.CHECKOUT if checkout else Origin.BUFFERS
        uri = _root_uri(document.uri, inside, root)
        return [Place(self._implicit_folder(origin, root, uri, root), inside)]

    def _place_without_file(self, document: _Document) -> Place:
        suffix = (
            _SUFFIXES.get(document.buffer.language_id or "") or os.path.splitext(document.uri)[1]
        )
        root = os.path.abspath(os.sep)
        folder = self._implicit_folder(Origin.BUFFERS, document.uri, document.uri, root)
        return Place(folder, "untitled" + (suffix if suffix[1:].isalnum() else ""))

    def _implicit_folder(self, origin: Origin, key: str, uri: str, root: str) -> Folder:
        if (folder := self._implicit.get((origin, key))) is None:
            folder = self._implicit[origin, key] = Folder(uri, root, origin)
            self._on_added(folder)
        return folder

    def _move(self, document: _Document, places: list[Place]) -> None:
        left = [place for place in document.places if place not in places]
        document.places = places
        for place in left:
            # The same file may still be open under another name, through a link.
            aliases = (other for other in self._documents.values() if place in other.places)
            if alias := next(aliases, None):
                place.folder.show(place.path, alias.uri, alias.text)
            else:
                place.folder.hide(place.path)
        for folder, path in places:
            folder.show(path, document.uri, document.text)

    def _place_all(self) -> None:
        for document in self._documents.values():
            self._move(document, self._places_for(document))
        self._drop_unused()

    def _drop_unused(self) -> None:
        for key, folder in list(self._implicit.items()):
            if not folder.open_uris:
                self._on_removed(self._implicit.pop(key))


def _key(uri: str) -> str:
    path = uris.to_path(uri)
    return uri if path is None else os.path.normcase(path)


def _places_in(folders: list[Folder], real: str) -> list[Place]:
    """The file's place in each folder that covers it, innermost first."""
    places = [
        Place(folder, path)
        for folder in folders
        if (path := uris.relative(folder.root, real)) is not None
        and not (path and folder.origin is Origin.BUFFERS)
        and not _in_linked_worktree(folder.root, path)
    ]
    return sorted(places, key=lambda place: len(place.path))


def _in_linked_worktree(root: str, path: str) -> bool:
    """Whether `path` lies in another worktree that is kept somewhere below `root`."""
    folder = root
    for name in filter(None, path.split("/")):
        folder = os.path.join(folder, name)
        marker = os.path.join(folder, ".git")
        if not os.path.isfile(marker):
            continue
        try:
            with open(marker, "rb") as file:
                git_dir = os.fsdecode(file.readline(4096).removeprefix(b"gitdir:").strip())
        except (OSError, UnicodeError):
            continue
        if os.path.exists(os.path.join(folder, git_dir, "commondir")):  # a submodule's has none
            return True
    return False


def _root_uri(file_uri: str, inside: str, root: str) -> str:
    """The URI of `root` as the editor would write it, going by that of a file `inside` it."""
    guess = file_uri.rsplit("/", inside.count("/") + 1)[0]
    path = uris.to_path(guess)
    return guess if path and os.path.realpath(path) == root else Path(root).as_uri()
