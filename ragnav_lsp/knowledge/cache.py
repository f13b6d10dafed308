"""Keeps parsed records in the index store, so that a new process need not parse them again.

One piece holds all of a folder's records, each with the stamps that its files had. `Reader` uses an
entry only while those stamps still match, so a lost or outdated piece costs time and nothing else.
"""

from __future__ import annotations

import os
from collections.abc import Mapping

import msgspec

from ragnav_lsp.knowledge.model import Record
from ragnav_lsp.knowledge.reader import Parsed
from ragnav_lsp.store.index import KNOWLEDGE
from ragnav_lsp.workspace.view import View


class _Entry(msgspec.Struct, array_like=True):
    path: str
    stamps: str
    value: Record | list[Record]


def read(view: View) -> dict[str, Parsed]:
    data = view.stored(_key(view))
    entries = msgspec.msgpack.decode(data, type=list[_Entry]) if data else []
    return {entry.path: Parsed(entry.stamps, entry.value) for entry in entries}


def write(view: View, parsed: Mapping[str, Parsed], before: Mapping[str, Parsed]) -> None:
    """Does nothing if the records are those of `before`."""
    if (entries := _entries(parsed)) != _entries(before):
        view.save(_key(view), msgspec.msgpack.encode(entries))


def _entries(parsed: Mapping[str, Parsed]) -> list[_Entry]:
    """Leaves out unsaved text, files that were too young to trust, and names that are not UTF-8."""
    return [
        _Entry(path, version, value)
        for path, (version, value) in parsed.items()
        if isinstance(version, str) and isinstance(value, Record | list) and path.isprintable()
        if value  # an absent `memory.db` is not worth a write
    ]


def _key(view: View) -> bytes:
    return KNOWLEDGE + os.fsencode(view.snapshot.root)
