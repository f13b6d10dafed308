"""Reads decisions and learnings from Mind Palace's `memory.db`, and never writes to it.

Columns are taken by name and missing ones have defaults, so one reader serves every schema version.
"""

from __future__ import annotations

import contextlib
import math
import os
import sqlite3
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from ragnav_lsp import limits
from ragnav_lsp.errors import Unreadable
from ragnav_lsp.knowledge.markdown import title_of
from ragnav_lsp.knowledge.model import Record
from ragnav_lsp.knowledge.reader import Reader
from ragnav_lsp.results import RecordKind, Scope
from ragnav_lsp.snapshot.stamps import stamp_of

FILE = ".palace/memory.db"

_LOGS = ("-wal", "-journal")
_ATTEMPTS = 5


def read(reader: Reader) -> list[Record]:
    return reader.opened(FILE, "database", _LOGS, _read_consistently) or []


def _read_consistently(file: Path) -> list[Record]:
    """Takes no lock, so it reads again if a writer changed the file meanwhile."""
    for _ in range(_ATTEMPTS):
        before = stamp_of(file)
        try:
            with _connected(file) as connection:
                records = [*_records(connection, "decision"), *_records(connection, "learning")]
        except (sqlite3.Error, OSError, UnicodeError) as error:
            if not os.path.lexists(file):
                return []
            if stamp_of(file) == before:
                cause = error.strerror if isinstance(error, OSError) else error
                raise Unreadable(f"it cannot be read ({cause})") from None
        else:
            if stamp_of(file) == before:
                return records
    raise Unreadable("it keeps changing while it is read")


@contextlib.contextmanager
def _connected(file: Path) -> Iterator[sqlite3.Connection]:
    # Even a read-only connection makes -wal and -shm files, and an immutable one is blind to rows
    # that are still in the log. So a database with a log is read from a copy.
    _checked_size(file)
    logs = [log for suffix in _LOGS if _checked_size(log := Path(f"{file}{suffix}"))]
    with contextlib.ExitStack() as stack:
        uri = f"{file.as_uri()}?mode=ro&immutable=1"
        if logs:
            import shutil
            import tempfile

            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ragnav-")))
            for part in (file, *logs):
                shutil.copyfile(part, folder / part.name)
            uri = (folder / file.name).as_uri()
        connection = stack.enter_context(contextlib.closing(sqlite3.connect(uri, uri=True)))
        connection.text_factory = lambda data: data.decode(errors="replace")
        connection.execute("PRAGMA trusted_schema = OFF")
        yield connection


def _checked_size(file: Path) -> int:
    try:
        status = file.lstat()
    except FileNotFoundError:
        return 0
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable(f"{file.name} is not a regular file")
    if status.st_size > limits.MEMORY_BYTES:
        raise Unreadable(f"{file.name} is larger than {limits.MEMORY_BYTES // 1_000_000} MB")
    return status.st_size


def _records(connection: sqlite3.Connection, kind: RecordKind) -> Iterator[Record]:
    # Real tables only: a view could compute for ever.
    is_table = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND rootpage AND name = ?"
    if not connection.execute(is_table, (f"{kind}s",)).fetchone():
        return
    rows = connection.execute(f"SELECT * FROM {kind}s ORDER BY rowid")
    columns = [column[0].lower() for column in rows.description]
    if missing := {"id", "content"}.difference(columns):
        raise Unreadable(f"its table {kind}s has no column {min(missing)}")
    for values in rows:
        row = {
            column: value.decode(errors="replace") if isinstance(value, bytes) else str(value)
            for column, value in zip(columns, values, strict=True)
            if value is not None
        }
        if row.get("id"):
            yield _record(row, kind, has_authority="authority" in columns)


def _record(row: dict[str, str], kind: RecordKind, has_authority: bool) -> Record:
    """Rows from before the `authority` column existed count as approved."""
    approved = not has_authority or row.get("authority") in ("approved", "legacy_approved")
    status, content = row.get("status") or "active", row.get("content", "")
    scopes: tuple[Scope, ...] = get_args(Scope)
    scope = next((name for name in scopes if name == (row.get("scope") or "palace")), None)
    return Record(
        id=row["id"],
        kind=kind,
        title=title_of(content),
        content=content,
        rationale=row.get("rationale", ""),
        scope=scope or "palace",
        scope_path=row.get("scope_path", ""),
        confidence=_number(row.get("confidence"), 0.5) if kind == "learning" else 1.0,
        authoritative=approved and scope is not None,
        current=status == "active",
        file=FILE,
        origin="memory",
        status=status if approved else "proposed",
        created_at=row.get("created_at", ""),
        created_by=row.get("source", ""),
        outcome=row.get("outcome", ""),
        use_count=int(_number(row.get("use_count"), 0)),
    )


def _number(text: str | None, default: float) -> float:
    try:
        number = float(text or "")
    except ValueError:
        return default
    return number if math.isfinite(number) else default
