"""Reads what git has stored, and never makes a partial clone fetch."""

from __future__ import annotations

from collections.abc import Collection

from ragnav_lsp import limits
from ragnav_lsp.snapshot.git import Checkout


def read_blobs(checkout: Checkout, commit: str, names: Collection[bytes]) -> dict[bytes, bytes]:
    """The blobs of a commit by name, without those that are too large or not in this clone."""
    present = set(names) - _missing(checkout, commit) if names else set()
    if not present:
        return {}
    listed = checkout.run("cat-file", "--batch-check", given=b"\n".join(present) + b"\n")
    rows = [row.split() for row in listed.splitlines()]
    sizes = {row[0]: int(row[2]) for row in rows if len(row) == 3}
    sizes = {name: size for name, size in sizes.items() if size <= limits.TEXT_BYTES}
    data = checkout.run("cat-file", "--batch", given=b"".join(name + b"\n" for name in sizes))
    blobs, start = {}, 0
    for name, size in sizes.items():
        start = data.index(b"\n", start) + 1
        blobs[name] = data[start : start + size]
        start += size + 1
    return blobs


def _missing(checkout: Checkout, commit: str) -> set[bytes]:
    """Before 2.45, git has no way to ask for such a blob without trying to fetch it."""
    if not checkout.run(
        "config", "--get-regexp", r"^remote\..*\.promisor$|^extensions\.partialclone$"
    ):
        return set()
    listed = checkout.run("rev-list", "--objects", "--no-walk", "--missing=print", commit)
    return {row[1:] for row in listed.splitlines() if row.startswith(b"?")}
