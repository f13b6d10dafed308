"""Gathers a snapshot's knowledge. A file that cannot be read is reported, and the rest loads."""

from __future__ import annotations

import threading
from pathlib import Path

from ragnav_lsp.knowledge import adrs, memory, records, rooms
from ragnav_lsp.knowledge.model import Knowledge
from ragnav_lsp.knowledge.reader import Reader
from ragnav_lsp.snapshot.snapshot import Snapshot

_ROOTS_REMEMBERED = 16

_lock = threading.Lock()
_latest: dict[Path, tuple[Reader, Knowledge]] = {}


def load(snapshot: Snapshot) -> Knowledge:
    """Sees every finished write and unsaved buffer. If nothing changed, costs a `stat` a file."""
    before, knowledge = _latest.get(snapshot.root, (None, None))
    if before and knowledge and before.is_current(snapshot):
        return knowledge
    reader = Reader(snapshot, before)
    reader.stamp(".palace")
    knowledge = Knowledge(
        tuple(rooms.read(reader)),
        (*records.read(reader), *adrs.read(reader), *memory.read(reader)),
        tuple(sorted(set(reader.problems))),
    )
    with _lock:
        _latest.pop(snapshot.root, None)
        _latest[snapshot.root] = reader, knowledge
        if len(_latest) > _ROOTS_REMEMBERED:
            del _latest[next(iter(_latest))]
    return knowledge
