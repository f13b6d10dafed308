"""Where a repository's store lies in the user's cache folder."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import time
from pathlib import Path

import xxhash

from ragnav_lsp.languages import LANGUAGES
from ragnav_lsp.snapshot.keys import PACKAGE, folder_of_language, hash_code

CACHE_VARIABLE = "RAGNAV_CACHE_DIR"
_SHARED_CODE = ("facts", "knowledge", "store", "snapshot/text.py", "paths.py", "limits.py")
_OWNER = "owner"
_OTHER_VERSION_DAYS = 7


def cache_folder() -> Path:
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(os.path.abspath(os.path.expanduser(chosen)))
    import platformdirs

    return platformdirs.user_cache_path("ragnav-lsp", appauthor=False)


def store_file(owner: Path) -> Path:
    """`owner` is git's common directory, so that worktrees share a store, or else the folder."""
    return cache_folder() / xxhash.xxh3_64_hexdigest(os.fsencode(owner)) / f"{_version()}.db"


def claim(file: Path, owner: Path) -> None:
    """Makes the store's folder, and notes whose it is."""
    file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    note, name = file.with_name(_OWNER), os.fsencode(owner)
    if not note.exists() or note.read_bytes() != name:
        note.write_bytes(name)


def remove_abandoned(file: Path) -> None:
    """Removes the stores of repositories that are gone, and long unused ones of other versions."""
    import shutil

    for note in file.parent.parent.glob(f"*/{_OWNER}"):
        with contextlib.suppress(OSError, ValueError):
            owner = note.read_bytes()
            # The name must fit the note: the cache folder may hold things that are not ours.
            if xxhash.xxh3_64_hexdigest(owner) == note.parent.name and not os.path.exists(owner):
                shutil.rmtree(note.parent)
    for other in file.parent.glob("*.db"):
        with contextlib.suppress(OSError):
            parts = list(file.parent.glob(f"{other.name}*"))
            idle = time.time() - max(part.stat().st_mtime for part in parts)
            if other != file and idle > _OTHER_VERSION_DAYS * 86400:
                for part in parts:
                    part.unlink()


@functools.cache
def _version() -> str:
    """Covers the code that all languages share. Each one's own code is covered by content keys."""
    own = set(map(folder_of_language, LANGUAGES))
    shared = [path for path in (PACKAGE / "languages").iterdir() if path not in own]
    shared += [PACKAGE / part for part in _SHARED_CODE]
    return xxhash.xxh3_64_hexdigest(sys.byteorder.encode() + hash_code(tuple(shared)))
