"""One Navigator, with the URIs that the editor has for its root and its files.

A folder is reference-counted, so that removing it from the editor does not close the Navigator
under a request that is still running.
"""

from __future__ import annotations

import enum
import threading
from collections.abc import Mapping
from pathlib import Path

from ragnav_lsp.fronts.lsp import uris
from ragnav_lsp.fronts.lsp.process import in_background
from ragnav_lsp.navigator import Navigator


class Origin(enum.Enum):
    WORKSPACE = "a workspace folder"
    CHECKOUT = "the checkout around an open file that no workspace folder covers"
    BUFFERS = "open files in no checkout, or a buffer with no file"


class Folder:
    """The event loop changes it. Any thread may read it."""

    def __init__(
        self, uri: str, root: str, origin: Origin, preloaded: Navigator | None = None
    ) -> None:
        self.uri = uri
        self.origin = origin
        only_buffers = origin is Origin.BUFFERS
        self.navigator = preloaded or Navigator(root, watch=True, only_buffers=only_buffers)
        self.root = str(self.navigator.root)
        self.open_uris: Mapping[str, str] = {}
        """The URI under which each open path was opened. Replaced, never changed in place."""
        self._uris: dict[str, str] = {}
        self._reference_count = 1
        self._lock = threading.Lock()

    def uri_of(self, path: str) -> str:
        uri = self.open_uris.get(path) or self._uris.get(path)
        if uri is None:
            uri = self._uris[path] = uris.below(self.uri, path)
        return uri

    def show(self, path: str, uri: str, text: str) -> None:
        if self._is_saved_knowledge(path, text):
            self.navigator.drop_buffer(path)
        else:
            self.navigator.set_buffer(path, text)
        if self.open_uris.get(path) != uri:
            self.open_uris = {**self.open_uris, path: uri}

    def hide(self, path: str) -> None:
        self.navigator.drop_buffer(path)
        self.open_uris = {other: uri for other, uri in self.open_uris.items() if other != path}

    def _is_saved_knowledge(self, path: str, text: str) -> bool:
        """A room or record with nothing unsaved. We rewrite these, and editors may not reload."""
        if not path.startswith(".palace/"):
            return False
        try:
            saved = Path(self.root, path).read_text("utf-8-sig", errors="replace")
        except OSError:
            return False
        return saved.splitlines() == text.splitlines()

    def hold(self) -> None:
        """Keeps the Navigator open until `release`. Whoever makes a folder holds it already."""
        with self._lock:
            self._reference_count += 1

    def release(self) -> None:
        with self._lock:
            self._reference_count -= 1
            if not self._reference_count:
                in_background("close", self.navigator.close)
