"""Tells from `stat` alone whether a file can have changed."""

from __future__ import annotations

import os
import time

Stamp = tuple[int, int, int, int, int]
"""Size, modification time, change time, inode and number of hard links."""

MISSING: Stamp = (-1, 0, 0, 0, 0)
UNTRUSTED: Stamp = (-2, 0, 0, 0, 0)
"""Equals no file's stamp, so that the file is looked at again."""

_FINE_TICK_NS = 50_000_000
_COARSE_TICK_NS = 2_100_000_000


def stamp_of(file: str | os.PathLike[str], follow: bool = False) -> Stamp:
    try:
        status = os.stat(file, follow_symlinks=follow)
    except OSError:
        return MISSING
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino, status.st_nlink


def is_hard_linked(stamp: Stamp) -> bool:
    return stamp[4] > 1


def trusted(stamp: Stamp) -> Stamp:
    """The stamp to remember for a file that is about to be read.

    A second write in the same tick of the file system's clock leaves a stamp as it was, so one that
    is younger than a tick proves nothing.
    """
    changed = stamp[2] if os.name != "nt" else stamp[1]
    tick = _FINE_TICK_NS if changed % 10_000_000 else _COARSE_TICK_NS
    return UNTRUSTED if time.time_ns() - changed < tick else stamp
