"""Loads the rooms and records of a snapshot, parsing only the files that have changed.

The last result for a folder stays in memory, and a new process starts from what `cache` stored. A
file that cannot be read is reported, and the rest loads.
"""

from __future__ import annotations

import threading
from pathlib import Path

from ragnav_lsp.knowledge import adrs, cache, memory, records, rooms
from ragnav_lsp.knowledge.model import Knowledge
from ragnav_lsp.knowledge.reader import Reader
from ragnav_lsp.workspace.view import View

_MAX_CACHED_ROOTS = 16

_lock = threading.Lock()
_latest: dict[Path, tuple[Reader, Knowledge]] = {}


def load(view: View) -> Knowledge:
    """Sees every finished write and unsaved buffer. If nothing changed, costs a `stat` a file."""
    snapshot = view.snapshot
    before, knowledge = _latest.get(snapshot.root, (None, None))
    if before and knowledge and before.is_current(snapshot):
        return knowledge
    parsed_before = before.results if before else cache.read(view)
    reader = Reader(snapshot, parsed_before)
    reader.stamp(".palace")
    knowledge = Knowledge(
        tuple(rooms.read(reader)),
        (*records.read(reader), *adrs.read(reader), *memory.read(reader)),
        tuple(sorted(set(reader.problems))),
    )
    cache.write(view, reader.results, parsed_before)
    with _lock:
        _latest.pop(snapshot.root, None)
        _latest[snapshot.root] = reader, knowledge
        if len(_latest) > _MAX_CACHED_ROOTS:
            del _latest[next(iter(_latest))]
    return knowledge
