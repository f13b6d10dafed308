"""Chooses the folder to answer for, and keeps a Navigator and an indexer for it."""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from ragnav_lsp.navigator import Navigator
from ragnav_lsp.workspace.indexer import BackgroundIndexer


def chosen(root_uris: Iterable[str]) -> Path:
    """The checkout around the working folder, unless a client's roots all lie elsewhere.

    Then it is the checkout around the first root that is a folder here, or else that folder.
    """
    here = Path(os.path.realpath(os.getcwd()))
    uris = (urlsplit(uri) for uri in root_uris)
    local = (uri.path for uri in uris if uri.scheme == "file" and uri.netloc in ("", "localhost"))
    folders = [Path(path).resolve() for path in map(url2pathname, local) if os.path.isdir(path)]
    folder = here if not folders or any(map(here.is_relative_to, folders)) else folders[0]
    return Navigator.root_around(folder) or folder


class Navigators(contextlib.ExitStack):
    """One for each folder that was asked about, until the server ends."""

    def __init__(self, auto_index: bool) -> None:
        super().__init__()
        self._auto_index = auto_index
        self._by_root: dict[Path, Navigator] = {}

    def of(self, root: Path) -> Navigator:
        if root not in self._by_root:
            navigator = self._by_root[root] = self.enter_context(Navigator(root, watch=True))
            if self._auto_index:
                indexer = BackgroundIndexer(
                    str(navigator.root),
                    read_status=lambda: navigator.status(idle=True),
                    build=lambda cancel: navigator.pinned(cancel).build(),
                )
                threading.Thread(target=indexer.run, name="indexer", daemon=True).start()
                self.callback(indexer.stop)
        return self._by_root[root]
