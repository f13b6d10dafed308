"""Learns from Linux's inotify what has changed, so that an unchanged tree needs no sweep.

The kernel queues an event before the write that caused it returns. Draining the queue when a
request arrives therefore shows every write that finished before it.
"""

from __future__ import annotations

import contextlib
import errno
import os
import sys
from pathlib import Path

from msgspec import Struct

from ragnav_lsp.paths import join

NO_WATCH_VARIABLE = "RAGNAV_NO_WATCH"
# Elsewhere, such as on NFS or FUSE, a file can change without this kernel hearing of it.
_LOCAL = {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay"}


class Changes(Struct):
    folders: set[str] = set()
    """Folders whose entries may have changed."""
    files: set[str] = set()
    """Files whose contents may have changed."""
    replaced: set[str] = set()
    """Folders that may now be other folders."""


class Watcher:
    """Once `sound` is false, changes may be missed and the owner has to sweep."""

    def __init__(self, root: Path) -> None:
        import inotify_simple

        flags = inotify_simple.flags
        self.sound = True
        self._root = str(root)
        self._inotify = inotify_simple.INotify()
        self._entries = int(flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO)
        self._mask = self._entries | int(flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE)
        self._mask |= int(flags.DELETE_SELF | flags.MOVE_SELF)
        self._mask |= int(flags.ONLYDIR | flags.DONT_FOLLOW | flags.EXCL_UNLINK)
        self._is_folder, self._lost = int(flags.ISDIR), int(flags.Q_OVERFLOW | flags.UNMOUNT)
        self._root_gone = int(flags.IGNORED | flags.DELETE_SELF | flags.MOVE_SELF)
        self._folders: dict[int, str] = {}
        self._watches: dict[str, int] = {}

    @classmethod
    def start(cls, root: Path) -> Watcher | None:
        """None where inotify is missing or cannot be relied on."""
        if sys.platform != "linux" or os.environ.get(NO_WATCH_VARIABLE):
            return None
        try:
            return cls(root) if _is_local(root) else None
        except OSError:
            return None

    def close(self) -> None:
        self._inotify.close()

    def add(self, folder: str) -> None:
        try:
            number = self._inotify.add_watch(f"{self._root}/{folder}", self._mask)
        except OSError as error:
            if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.EACCES):
                self.sound = False
            return
        if self._folders.get(number, folder) != folder:  # moved here while we were listing
            self._watches.pop(self._folders[number], None)
        self._folders[number], self._watches[folder] = folder, number

    def remove(self, folder: str) -> None:
        if (number := self._watches.pop(folder, None)) is not None:
            del self._folders[number]
            with contextlib.suppress(OSError):  # the kernel has dropped it with the folder
                self._inotify.rm_watch(number)

    def drain(self) -> Changes | None:
        """The changes since the last call; None if some were lost.

        They are when the root is replaced: no watch above it tells of that, and the new folder may
        even have the old one's inode.
        """
        root = self._watches.get("")
        changes, lost = Changes(), root is None
        for number, mask, _, name in self._inotify.read(timeout=0):
            if mask & self._lost or (number == root and mask & self._root_gone):
                lost = True
            if (folder := self._folders.get(number)) is None or not name:
                continue
            if mask & self._is_folder:
                changes.replaced.add(join(folder, name))
            else:
                changes.files.add(join(folder, name))
            if mask & (self._entries | self._is_folder):
                changes.folders.add(folder)
        return None if lost else changes


def _is_local(root: Path) -> bool:
    """Whether `root`, and everything mounted below it, lies on a local file system."""
    inside = f"{str(root).rstrip('/')}/"
    holder, kinds = "", {}
    for row in os.fsdecode(Path("/proc/self/mounts").read_bytes()).splitlines():
        _, place, kind, *_ = row.split(" ")
        place = place.replace("\\040", " ").rstrip("/") + "/"
        if place.startswith(inside):
            kinds[place] = kind
        if inside.startswith(place) and len(place) >= len(holder):
            holder, kinds[inside] = place, kind
    return bool(kinds) and all(kind in _LOCAL for kind in kinds.values())
