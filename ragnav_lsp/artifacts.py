"""The two files under `.llmc/`: the status that the gateway reads, and the indexed files."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from ragnav_lsp.errors import RagNavError, Unreadable
from ragnav_lsp.snapshot.disk import inside, remove_drafts, write_atomically
from ragnav_lsp.snapshot.text import read_bytes

FOLDER = ".llmc"
STATUS = f"{FOLDER}/rag_index_status.json"
LLMC_STATUS = f"{FOLDER}/rag/index_status.json"
GRAPH = f"{FOLDER}/rag_graph.json"
_IGNORE = f"{FOLDER}/.gitignore"
_LLMC_GRAPH_KEYS = (b'"nodes"', b'"edges"', b'"entities"', b'"relations"', b'"schema_graph"')


@dataclass(frozen=True)
class IndexStatus:
    """`index_state` is `fresh`, `stale`, `rebuilding` or `error`."""

    repo: str
    index_state: str
    last_indexed_at: str | None = None
    last_indexed_commit: str | None = None
    schema_version: str = "1"
    last_error: str | None = None


def read_status(root: Path) -> tuple[IndexStatus | None, str]:
    """The status, or else why its file does not give one. With no file, both are empty."""
    for path in (STATUS, LLMC_STATUS):
        try:
            fields = json.loads(read_bytes(inside(root, path)))
        except FileNotFoundError:
            continue
        except Unreadable as problem:
            return None, f"{path} is unreadable: {problem}"
        except (ValueError, RecursionError):
            return None, f"{path} is unreadable: it is not valid JSON"
        if not isinstance(fields, dict) or not isinstance(fields.get("index_state"), str):
            return None, f"{path} is unreadable: it has no index_state"
        text = {key: value for key, value in fields.items() if isinstance(value, str) and value}
        return IndexStatus(
            text.get("repo", str(root)),
            fields["index_state"].strip().lower(),
            text.get("last_indexed_at"),
            text.get("last_indexed_commit"),
            str(fields.get("schema_version", "1")),
            text.get("last_error"),
        ), ""
    return None, ""


def write_status(root: Path, status: IndexStatus) -> None:
    fields = asdict(status)
    if status.last_error is None:
        del fields["last_error"]
    _write(root, STATUS, fields)


def write_graph(root: Path, files: Iterable[str], generated_at: str) -> None:
    """Leaves alone a graph with nodes or entities, which is LLMC's own work."""
    if not _is_llmc_graph(root):
        head = {"repo": str(root), "schema_version": "1", "generated_at": generated_at}
        _write(root, GRAPH, {**head, "files": sorted(files)})


def _is_llmc_graph(root: Path) -> bool:
    try:
        data = read_bytes(inside(root, GRAPH), max_bytes=1 << 27)
    except FileNotFoundError:
        return False
    except Unreadable:
        return True  # too large to be ours, or not ours to replace
    data = data.replace(b"\0", b"")  # as UTF-16 it is no less LLMC's
    return any(key + colon in data for key in _LLMC_GRAPH_KEYS for colon in (b":", b" :"))


def _write(root: Path, path: str, fields: dict[str, object]) -> None:
    try:
        for written in (_IGNORE, path):
            remove_drafts(root, written)
        if not any(inside(root, FOLDER).glob("*")):
            write_atomically(root, _IGNORE, b"*\n")
        write_atomically(root, path, json.dumps(fields, indent=2).encode() + b"\n")
    except (OSError, Unreadable) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise RagNavError(f"Cannot write {path}: {cause}.") from None
