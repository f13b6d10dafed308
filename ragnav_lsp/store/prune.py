"""Keeps the store bounded, however many branches and edits pass through it."""

from __future__ import annotations

import os
from collections.abc import Iterable

from ragnav_lsp.store.database import Database
from ragnav_lsp.store.index import (
    FACTS,
    ID_LENGTH,
    INDEX,
    KNOWLEDGE,
    MANIFEST,
    TERMS,
    Index,
    Manifest,
)

_SPARE_BYTES = 2_000_000
_SPARE_SHARE = 0.5
"""Facts that no worktree needs are kept, newest first, up to the larger of these two."""


def prune(database: Database, in_use: Iterable[bytes] = (), indexes: bool = True) -> None:
    """`in_use` are content keys to keep beside the manifests'. Only a build may prune `indexes`."""
    needed, live_indexes, drop = set(in_use), set(), []
    for key in database.sizes(MANIFEST):
        if not os.path.isdir(key[1:]):
            drop.append(key)
        elif data := database.get(key):
            manifest = Manifest.decode(data)
            live_indexes.add(manifest.index)
            needed.update(content for _, content in manifest.entries)
            needed.update(Index(database, manifest.index).keys.values())
    drop += [key for key in database.sizes(KNOWLEDGE) if not os.path.isdir(key[1:])]
    if indexes:
        drop += [k for k in database.sizes(INDEX) if k[1 : 1 + ID_LENGTH] not in live_indexes]
    sizes = database.sizes(FACTS)
    spare = {key: size for key, size in sizes.items() if key[1:] not in needed}
    allowed = max(_SPARE_BYTES, (sum(sizes.values()) - sum(spare.values())) * _SPARE_SHARE)
    for key, size in reversed(spare.items()):
        allowed -= size
        if allowed < 0:
            drop.append(key)
    gone = {key[1:] for key in drop if key[:1] == FACTS}
    for key in database.sizes(TERMS):
        if key[1:] in gone or (key[1:] not in needed and FACTS + key[1:] not in sizes):
            drop.append(key)
    if drop:
        database.write((), drop)
