"""Writes our own records. The new text is parsed first as a check, and then written atomically."""

from __future__ import annotations

import contextlib
import secrets
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import filelock

from ragnav_lsp import limits
from ragnav_lsp.errors import ArgumentError, RagNavError, Unreadable
from ragnav_lsp.knowledge import front_matter, records
from ragnav_lsp.knowledge.model import Record
from ragnav_lsp.results import RecordKind, Scope
from ragnav_lsp.snapshot import history
from ragnav_lsp.snapshot.disk import inside, write_atomically
from ragnav_lsp.snapshot.text import decode, encode, encoding_of, read_bytes
from ragnav_lsp.store.location import cache_folder

_LOCK_SECONDS = 10


def create(
    root: Path,
    content: str,
    kind: RecordKind,
    scope: Scope,
    scope_path: str,
    confidence: float | None,
    approved: bool,
) -> Record:
    record_id = f"{'d' if kind == 'decision' else 'lrn'}_{secrets.token_hex(8)}"
    if confidence is None and kind == "learning":
        confidence = records.DEFAULT_CONFIDENCE
    who, now = history.identity(root), _now()
    fields = {
        "format": str(records.FORMAT),
        "id": record_id,
        "kind": kind,
        "status": "approved" if approved else "proposed",
        "scope": scope,
        "scope_path": scope_path,
        "confidence": "" if confidence is None else str(confidence),
        "created_by": who,
        "created_at": now,
        "reviewed_by": who if approved else "",
        "reviewed_at": now if approved else "",
    }
    path = f"{records.FOLDER}/{record_id}.md"
    given = {name: value for name, value in fields.items() if value}
    data = encode(front_matter.render(given, content.strip()))
    with _writing(path):
        record = records.parse(path, decode(data).decode())
        write_atomically(root, path, data)
    return record


def decide(root: Path, proposal: Record, status: str) -> Record:
    """Sets the status of a proposed record, with who and when, and changes nothing else."""
    path = proposal.file
    changes = {"status": status, "reviewed_by": history.identity(root), "reviewed_at": _now()}
    with _review_lock(), _writing(path):
        data = read_bytes(inside(root, path), limits.KNOWLEDGE_BYTES)
        text = decode(data).decode()
        on_disk = records.parse(path, text)
        check_undecided(on_disk)
        if on_disk != proposal:
            raise Unreadable("it has unsaved changes, or has just been edited")
        try:
            text = front_matter.update(text, changes)
            record = records.parse(path, text)
        except Unreadable:
            raise Unreadable(
                "its fields are not one to a line, so set its status by hand"
            ) from None
        write_atomically(root, path, _encoded_like(data, text))
    return record


def check_undecided(record: Record) -> None:
    if record.status != "proposed":
        by = f" by {record.reviewed_by}" if record.reviewed_by else ""
        raise ArgumentError(
            f"id: {record.id} is already {record.status}{by}. To change that, edit {record.file}."
        )


def _encoded_like(old: bytes, text: str) -> bytes:
    """`text` with the line ends, the encoding and the byte order mark of `old`."""
    if b"\r\n" in old.replace(b"\0", b""):
        text = text.replace("\n", "\r\n")
    is_plain_ascii = old.isascii() and b"\0" not in old
    # What we added is quoted unless it is ASCII, and there YAML reads these escapes.
    return text.encode("utf-8" if is_plain_ascii else encoding_of(old), "backslashreplace")


@contextlib.contextmanager
def _review_lock() -> Iterator[None]:
    """Keeps two verdicts on one record from both succeeding, if the cache folder takes a lock."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            cache_folder().mkdir(parents=True, exist_ok=True)
            stack.enter_context(filelock.FileLock(cache_folder() / "records.lock", _LOCK_SECONDS))
        yield


@contextlib.contextmanager
def _writing(path: str) -> Iterator[None]:
    try:
        yield
    except (OSError, Unreadable) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        if isinstance(error, FileExistsError):
            cause = f"{error.filename} is not a folder"
        raise RagNavError(f"Cannot write {path}: {cause}. Nothing was changed.") from None


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
