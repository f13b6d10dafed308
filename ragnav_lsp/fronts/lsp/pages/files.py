"""Keep the latest pages in the user's cache folder."""

from __future__ import annotations

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from ragnav_lsp.fronts.lsp.pages.markdown import Page
from ragnav_lsp.store.location import cache_folder

_MAX_PAGES = 20
# The cache folder may hold things that are not ours.
_PAGE_GLOB = f"*-{'[0-9a-f]' * 10}.md"


def folder() -> Path:
    return Path(os.path.realpath(cache_folder() / "pages"))


def save(page: Page) -> Path:
    """Raises OSError. The name follows the text, since editors do not reload an open file."""
    home, data = folder(), page.markdown.encode()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = home / f"{page.name}-{hashlib.sha256(data).hexdigest()[:10]}.md"
    # Writing it again would make an editor that has it open ask about a change on disk.
    if not _holds(file, data):
        handle, draft = tempfile.mkstemp(dir=home)
        with open(handle, "wb") as stream:
            stream.write(data)
        os.replace(draft, file)
    with suppress(OSError):  # another server may be clearing up too
        others = sorted(set(home.glob(_PAGE_GLOB)) - {file}, key=os.path.getmtime, reverse=True)
        for old in others[_MAX_PAGES - 1 :]:
            old.unlink()
    return file


def _holds(file: Path, data: bytes) -> bool:
    try:
        return file.read_bytes() == data
    except FileNotFoundError:
        return False
