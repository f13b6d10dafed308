"""Where answers come from right now, and why, in a sentence for a person."""

from __future__ import annotations

import os
from pathlib import Path

from msgspec import Struct

from ragnav_lsp import artifacts
from ragnav_lsp.artifacts import IndexStatus
from ragnav_lsp.results import FreshnessState, SourceTag
from ragnav_lsp.snapshot.git import Checkout, GitError
from ragnav_lsp.snapshot.stamps import stamp_of, trusted
from ragnav_lsp.workspace.gateway import decide

_SCANNING = "Answers come from a live scan."


class Freshness(Struct, frozen=True):
    state: FreshnessState
    reason: str
    head: str | None = None
    status: IndexStatus | None = None
    rebuild_helps: bool = False

    @property
    def source(self) -> SourceTag:
        return "RAG_GRAPH" if self.state == "FRESH" else "LOCAL_FALLBACK"


LONE_FILE = Freshness("UNKNOWN", f"This file is in no project, so it has no index. {_SCANNING}")


class FreshnessChecker:
    """Asks the gateway. Git and the status file are asked only when they may have changed."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._files = [os.path.join(root, p) for p in (artifacts.STATUS, artifacts.LLMC_STATUS)]
        self._head: tuple[object, str | None, str] = (None, None, "")
        self._status: tuple[object, IndexStatus | None, str] = (None, None, "")

    def head(self, checkout: Checkout | None, git_problem: str) -> tuple[str | None, str]:
        """The commit, or else a clause that says why there is none."""
        if checkout is None or git_problem:
            return None, git_problem or "this folder is not a git repository"
        if (signature := (checkout, checkout.head_signature())) != self._head[0]:
            try:
                self._head = (signature, checkout.head(), "the repository has no commit yet")
            except GitError as error:
                self._head = (signature, None, str(error))
        return self._head[1:]

    def read(self, head: tuple[str | None, str], store: Path, store_problem: str) -> Freshness:
        commit, no_commit = head
        if (stamps := [stamp_of(file) for file in self._files]) != self._status[0]:
            self._status = (list(map(trusted, stamps)), *artifacts.read_status(self._root))
        _, status, unreadable = self._status
        state = decide(status, commit).freshness_state
        if state == "FRESH" and commit and not store_problem:
            return Freshness(state, f"The index matches HEAD ({commit[:8]}).", commit, status)
        if state == "FRESH":
            state, cause = "STALE", store_problem
        elif commit is None and state == "UNKNOWN":
            cause = f"{no_commit}, so an index cannot be checked against a commit"
        else:
            cause = unreadable or _cause(status, commit)
        obstacle = self._obstacle(store) if commit else ""
        cause += f", and cannot be rebuilt: {obstacle}" if obstacle else ""
        reason = f"{cause[0].upper()}{cause[1:]}. {_SCANNING}"
        return Freshness(state, reason, commit, status, bool(commit) and not obstacle)

    def _obstacle(self, store: Path) -> str:
        folder = self._root / artifacts.FOLDER
        if folder.is_symlink() or os.path.islink(self._files[0]):
            return f"{artifacts.FOLDER} is or holds a symbolic link"
        if not _can_write(folder):
            return "the checkout is read-only"
        return (
            ""
            if _can_write(store.parent)
            else f"the cache folder {store.parent.parent} is read-only"
        )


def _cause(status: IndexStatus | None, head: str | None) -> str:
    if status is None:
        return "there is no index yet"
    if status.index_state == "error":
        return (
            f"the last build failed ({(status.last_error or 'no cause given')[:300].rstrip('.')})"
        )
    if status.index_state != "fresh":
        return f"the index is marked {status.index_state[:40]!r}"
    if not status.last_indexed_commit:
        return "the index does not say which commit it was built at"
    return (
        f"the index was built at {status.last_indexed_commit[:8]}, but HEAD is {(head or '')[:8]}"
    )


def _can_write(folder: Path) -> bool:
    nearest = next((above for above in (folder, *folder.parents) if os.path.lexists(above)), folder)
    return os.path.isdir(nearest) and os.access(nearest, os.W_OK | os.X_OK)
