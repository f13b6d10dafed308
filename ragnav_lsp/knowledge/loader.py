"""Gathers a snapshot's knowledge."""

from __future__ import annotations

from ragnav_lsp.knowledge.model import Knowledge
from ragnav_lsp.snapshot.snapshot import Snapshot


def load(snapshot: Snapshot) -> Knowledge:
    return Knowledge()
