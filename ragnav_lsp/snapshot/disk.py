"""Reaches files by a path that the repository may have chosen, without ever leaving it."""

from __future__ import annotations

import contextlib
import os
import threading
from pathlib import Path

from ragnav_lsp.errors import Unreadable


def inside(root: Path, path: str) -> Path:
    """The file `path` under `root`. Raises Unreadable if the way there has `..` or a link."""
    place = str(root)
    for part in path.split("/"):
        if part == ".." or "\0" in part or (os.name == "nt" and ("\\" in part or ":" in part)):
            raise Unreadable("it lies outside the repository")
        place = os.path.join(place, part)
        if os.path.islink(place):
            raise Unreadable(f"{os.path.relpath(place, root)} is a symbolic link")
    return Path(place)


def remove_drafts(root: Path, path: str) -> None:
    """Clears away what killed writers of `path` left. No other writer may be at work."""
    file = inside(root, path)
    for draft in file.parent.glob(f".{file.name}.*-*.tmp"):
        draft.unlink(missing_ok=True)


def write_atomically(root: Path, path: str, data: bytes) -> None:
    """Readers see the old file or the new one, whole, even after a crash."""
    file = inside(root, path)
    for folder in reversed(file.relative_to(root).parents):
        (root / folder).mkdir(exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        draft.unlink(missing_ok=True)
        with open(draft, "xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(draft, file)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise
