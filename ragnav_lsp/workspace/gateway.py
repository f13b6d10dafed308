"""Decides whether a question goes to the stored graph or to a live scan.

Any doubt means the live scan. The decision looks at commits alone: uncommitted work is laid over
the answer on both routes.
"""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from ragnav_lsp.artifacts import IndexStatus, read_status
from ragnav_lsp.results import FreshnessState
from ragnav_lsp.snapshot.git import GitError, checkout_around

__all__ = ["IndexStatus", "RouteDecision", "compute_route"]


@dataclass(frozen=True)
class RouteDecision:
    use_rag: bool
    freshness_state: FreshnessState
    status: IndexStatus | None


def compute_route(repo_root: str | os.PathLike[str]) -> RouteDecision:
    """The route for the repository as it stands. It ignores the store, and never raises."""
    root = Path(os.path.realpath(repo_root))
    status, _ = read_status(root)
    return decide(status, _detect_git_head(root) if status else None)


def decide(status: IndexStatus | None, head: str | None) -> RouteDecision:
    state: FreshnessState
    if status is None:
        state = "UNKNOWN"
    elif status.index_state != "fresh":
        state = "STALE"
    elif not head or not status.last_indexed_commit:
        state = "UNKNOWN"
    else:
        state = "FRESH" if head == status.last_indexed_commit else "STALE"
    return RouteDecision(state == "FRESH", state, status)


def _detect_git_head(repo_root: Path) -> str | None:
    try:
        checkout = checkout_around(repo_root)
        return checkout.head() if checkout else None
    except GitError:
        return None
