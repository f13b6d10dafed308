"""Reaches files by a path that the repository may have chosen, without ever leaving it."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from pathlib import Path

from ragnav_lsp.errors import Unreadable
from ragnav_lsp.snapshot.links import is_link

_REPLACE_RETRY_SECONDS = (0.01, 0.05, 0.2, 0.5)


def inside(root: Path, path: str) -> Path:
    """The file `path` under `root`. Raises Unreadable if the way there has `..` or a link."""
    place = str(root)
    for part in path.split("/"):
        if part == ".." or "\0" in part or (os.name == "nt" and ("\\" in part or ":" in part)):
            raise Unreadable("it lies outside the repository")
        place = os.path.join(place, part)
        if is_link(place):
            raise Unreadable(f"{os.path.relpath(place, root)} is a symbolic link")
    return Path(place)


def remove_drafts(root: Path, path: str) -> None:
    """Clears away what killed writers of `path` left. No other writer may be at work."""
    file = inside(root, path)
    for draft in file.parent.glob(f".{file.name}.*-*.tmp"):
        draft.unlink(missing_ok=True)


def write_atomically(root: Path, path: str, data: bytes) -> None:
    """Readers see the old file or the new one, whole, even after a crash.

    A root that has been deleted is not made again.
    """
    file = inside(root, path)
    for folder in reversed(file.relative_to(root).parents[:-1]):
        (root / folder).mkdir(exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        draft.unlink(missing_ok=True)
        with open(draft, "xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        _replace(draft, file)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise


def _replace(draft: Path, file: Path) -> None:
    """Windows refuses for as long as a reader has `file` open, which is seldom long."""
    for pause in _REPLACE_RETRY_SECONDS:
        with contextlib.suppress(PermissionError):
            return os.replace(draft, file)
        time.sleep(pause)
    os.replace(draft, file)
