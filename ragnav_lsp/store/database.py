"""A table of pieces in SQLite, shared by any number of processes.

SQLite does not notice a garbled value, so each piece carries a checksum over its key and contents.
Pieces are compressed.

The store uses a rollback journal, not a write-ahead log. The log needs a file that every connection
maps into memory, which network file systems cannot share. And when the database is replaced, a new
connection cuts that file short, which kills the older ones' processes with SIGBUS. With nothing
mapped, damage is only ever an error. The price is that readers wait while a write is committed.
"""

from __future__ import annotations

import contextlib
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

import xxhash
import zstandard

from ragnav_lsp.errors import StoreDamaged, StoreError
from ragnav_lsp.snapshot.stamps import stamp_of

_SCHEMA = """
    PRAGMA auto_vacuum = INCREMENTAL;
    CREATE TABLE IF NOT EXISTS pieces (key BLOB PRIMARY KEY, data BLOB NOT NULL);
"""
# A write survives a killed process without syncing. One that a power cut tears fails its checksum.
_SETTINGS = "PRAGMA mmap_size = 0; PRAGMA synchronous = OFF; PRAGMA cache_spill = OFF;"
_NO_LOCKS = (sqlite3.SQLITE_IOERR_LOCK, sqlite3.SQLITE_IOERR_RDLOCK, sqlite3.SQLITE_NOLFS)
_TRANSIENT = {
    sqlite3.SQLITE_BUSY: "another program keeps it busy",
    sqlite3.SQLITE_LOCKED: "another program keeps it busy",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_READONLY: "the cache folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "the cache folder cannot be written to",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
}
_SUM = 8


class Database:
    """Failures are StoreError, whose message is a clause that gives the cause."""

    def __init__(self, file: Path, create: bool = False, timeout: float = 60) -> None:
        self.file = file
        self._lock = threading.Lock()
        self._expand = zstandard.ZstdDecompressor().decompress
        with _translated():
            self._connection = sqlite3.connect(
                f"{uri_of(file)}?mode={'rwc' if create else 'rw'}",
                uri=True,
                timeout=timeout,
                isolation_level=None,
                check_same_thread=False,
            )
            try:
                self._connection.executescript(_SETTINGS + (_SCHEMA if create else ""))
                if not self._connection.execute("SELECT 1 FROM sqlite_master").fetchall():
                    raise StoreError("it is empty")  # or another connection is just making it
            except BaseException:
                self._connection.close()
                raise
        self._inode = stamp_of(file)[3]

    def close(self) -> None:
        with self._lock, contextlib.suppress(sqlite3.Error):
            self._connection.close()

    def is_in_place(self) -> bool:
        """False once its file has been removed, replaced or emptied behind its back."""
        size, _, _, inode, _ = stamp_of(self.file)
        return inode == self._inode and size > 0

    def version(self) -> int:
        """Changes when another connection has written."""
        with self._lock, _translated():
            return int(self._connection.execute("PRAGMA data_version").fetchone()[0])

    def get(self, key: bytes) -> bytes | None:
        with self._lock:
            try:
                row = self._connection.execute(_SELECT, (key,)).fetchone()
            except sqlite3.Error as error:
                raise _translate(error) from None
            return self._expand(_checked(key, row[0])) if row else None

    def require(self, key: bytes) -> bytes:
        if (data := self.get(key)) is None:
            raise StoreDamaged("a part of it is missing")
        return data

    def sizes(self, prefix: bytes) -> dict[bytes, int]:
        """The size of each piece whose key starts with the byte `prefix`, oldest first."""
        query = "SELECT key, length(data) FROM pieces WHERE key >= ? AND key < ? ORDER BY rowid"
        with self._lock, _translated():
            return dict(self._connection.execute(query, (prefix, bytes([prefix[0] + 1]))))

    def write(self, pieces: Iterable[tuple[bytes, bytes]], drop: Iterable[bytes] = ()) -> None:
        """Makes all of the changes or none."""
        compress = zstandard.ZstdCompressor(level=2).compress
        packed = ((key, compress(data)) for key, data in pieces)
        rows = [(key, _checksum(key, data) + data) for key, data in packed]
        with self._lock, _translated():
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                self._connection.executemany("INSERT OR REPLACE INTO pieces VALUES (?, ?)", rows)
                self._connection.executemany("DELETE FROM pieces WHERE key = ?", zip(drop))

    def shrink(self) -> None:
        """Gives unused space back."""
        with self._lock, _translated():
            self._connection.executescript("PRAGMA incremental_vacuum;")

    def verify(self) -> None:
        with self._lock, _translated():
            if self._connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise StoreDamaged("its pages are garbled")
            for key, data in self._connection.execute("SELECT key, data FROM pieces"):
                _checked(key, data)


_SELECT = "SELECT data FROM pieces WHERE key = ?"


def uri_of(file: PurePath) -> str:
    """SQLite refuses a URI with a host, so a UNC path's server goes into the URI's path."""
    uri = file.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def damage_note(file: Path) -> Path:
    """Whoever finds the store damaged says why in this file, and the next build starts anew."""
    return file.with_name(f"{file.name}-damaged")


def discard(file: Path) -> None:
    for suffix in ("", "-journal", "-damaged"):
        Path(f"{file}{suffix}").unlink(missing_ok=True)


def _checksum(key: bytes, data: bytes | memoryview) -> bytes:
    return xxhash.xxh3_64_digest(data, xxhash.xxh3_64_intdigest(key))


def _checked(key: object, stored: object) -> memoryview:
    if isinstance(stored, bytes) and isinstance(key, bytes):
        data = memoryview(stored)[_SUM:]
        if stored[:_SUM] == _checksum(key, data):
            return data
    raise StoreDamaged("a part of it fails its checksum")


def _translate(error: sqlite3.Error) -> StoreError:
    code = getattr(error, "sqlite_errorcode", 0)
    if isinstance(error, sqlite3.ProgrammingError):
        return StoreError("it was closed")
    if code in _NO_LOCKS:
        return StoreError("the cache folder's file system cannot lock files")
    if code == sqlite3.SQLITE_READONLY_DBMOVED:
        return StoreError("it was replaced")
    if code & 0xFF in _TRANSIENT and code != sqlite3.SQLITE_IOERR_SHORT_READ:
        return StoreError(_TRANSIENT[code & 0xFF])
    return StoreDamaged(str(error))


@contextlib.contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise _translate(error) from None
    except UnicodeDecodeError:
        raise StoreDamaged("its schema is garbled") from None
