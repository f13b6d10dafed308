"""What differs between a commit and a snapshot.

`git diff` would run the filters that the repository configures, so git is only asked to list and
to print what it has stored, and the comparing is done here.
"""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp import limits
from ragnav_lsp.errors import ArgumentError, RagNavError, Unreadable
from ragnav_lsp.paths import folders_above, join
from ragnav_lsp.snapshot.git import Checkout, GitError, checkout_around, checkout_at
from ragnav_lsp.snapshot.snapshot import Snapshot
from ragnav_lsp.snapshot.stamps import MISSING, stamp_of
from ragnav_lsp.snapshot.text import decode, read_bytes

_INDEX_ENTRY = re.compile(
    rb"\d+ (\w+) \d\t([^\0]+)\0\s+ctime: (\d+):(\d+)\s+mtime: (\d+):(\d+)"
    rb"\s+dev:.*\s+uid:.*\s+size: (\d+)\s+flags: (\w+)\n"
)
_LEFT_OUT_BY_SPARSE_CHECKOUT = 1 << 30
_LINK, _SUBMODULE = b"120000", b"160000"


class Difference(NamedTuple):
    """`before` is the file's text at the commit, if it had one that `problem` does not explain."""

    path: str
    before: bytes | None = None
    problem: str = ""


def differences(snapshot: Snapshot, base: str) -> tuple[str | None, list[Difference]]:
    """The commit that `base` names, and the files that differ. `main...` is the merge base."""
    checkout = checkout_around(snapshot.root)
    if checkout is None:
        raise RagNavError("This folder is not a git repository, so give a symbol to start from.")
    try:
        commit = _commit(checkout, base)
        return commit, sorted(_compare(snapshot, checkout, "", commit), key=lambda one: one.path)
    except GitError as error:
        raise RagNavError(f"The changes cannot be found: {error}.") from None


def _commit(checkout: Checkout, base: str) -> str | None:
    name, found = base.removesuffix("...HEAD").removesuffix("..."), b""
    if not name.startswith("-") and name.isprintable():
        found = checkout.run("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}").strip()
    if found and name != base:
        found = checkout.run("merge-base", found.decode(), "HEAD").strip()
    if not found.isalnum() and base != "HEAD":
        raise ArgumentError(f"base: {base!r:.80} names no commit of this repository.")
    return found.decode() or None


def _compare(
    snapshot: Snapshot, checkout: Checkout, folder: str, commit: str | None
) -> Iterator[Difference]:
    """`folder` is the root, or the top of a checkout inside it."""
    prefix = "".join(
        f"{part}/" for part in (snapshot.root / folder).relative_to(checkout.top).parts
    )

    def ours(listed: bytes) -> str | None:
        path = os.fsdecode(listed)
        return join(folder, path[len(prefix) :]) if path.startswith(prefix) else None

    stored, submodules = {}, {}
    for row in checkout.run("ls-tree", "-r", "-z", commit).split(b"\0")[:-1] if commit else ():
        about, _, listed = row.partition(b"\t")
        mode, _, blob = about.split()
        if (path := ours(listed)) and mode == _SUBMODULE:
            submodules[path] = blob.decode()
        elif path and mode != _LINK and not path.startswith(".llmc/"):
            stored[path] = blob
    for listed, blob in _unchanged_since_staged(checkout):
        if (path := ours(listed)) and stored.get(path) == blob and path not in snapshot.buffers:
            stored[path] = b""
    doubtful = {path: blob for path, blob in stored.items() if blob}
    for path, before in zip(doubtful, _blobs(checkout, list(doubtful.values())), strict=True):
        if difference := _difference(snapshot, path, before):
            yield difference

    nested: dict[str, Checkout] = {}
    inner_at = functools.cache(lambda inner: checkout_at(snapshot.root / inner))
    for path in snapshot.files - stored.keys():
        if not folder or path.startswith(f"{folder}/"):
            below = (one for one in reversed(folders_above(path)) if len(one) > len(folder))
            if (top := next(filter(inner_at, below), None)) and (inner := inner_at(top)):
                nested[top] = inner
            else:
                yield Difference(path)
    for top, inner in nested.items():
        try:
            yield from list(_compare(snapshot, inner, top, submodules.get(top) or inner.head()))
        except GitError as error:
            yield Difference(f"{top}/", problem=str(error))


def _unchanged_since_staged(checkout: Checkout) -> Iterator[tuple[bytes, bytes]]:
    """The files that still have the stamp that git's index has for them, each with its blob."""
    written, top = stamp_of(checkout.git_dir / "index")[1], os.fsencode(checkout.top)
    for entry in _INDEX_ENTRY.finditer(checkout.run("ls-files", "--stage", "--debug", "-z")):
        changed, modified = (int(entry[n]) * 10**9 + int(entry[n + 1]) for n in (3, 5))
        stamp = stamp_of(os.fsdecode(top + b"/" + entry[2]))
        is_sparse = stamp == MISSING and int(entry[8], 16) & _LEFT_OUT_BY_SPARSE_CHECKOUT
        if is_sparse or (stamp[:3] == (int(entry[7]), modified, changed) and modified < written):
            yield entry[2], entry[1]


def _blobs(checkout: Checkout, names: list[bytes]) -> Iterator[bytes | None]:
    """None for one that is too large, or that a partial clone lacks."""
    if not names:
        return
    listed = checkout.run("cat-file", "--batch-check", given=b"\n".join(names) + b"\n")
    rows = [row.split() for row in listed.splitlines()]
    sizes = {r[0]: int(r[2]) for r in rows if len(r) == 3 and int(r[2]) <= limits.TEXT_BYTES}
    given = b"".join(name + b"\n" for name in names if name in sizes)
    data, start = checkout.run("cat-file", "--batch", given=given), 0
    for name in names:
        if name in sizes:
            start = data.index(b"\n", start) + 1
            yield data[start : start + sizes[name]]
            start += sizes[name] + 1
        else:
            yield None


def _difference(snapshot: Snapshot, path: str, stored: bytes | None) -> Difference | None:
    if stored is None:
        return Difference(path, problem="its earlier contents are too large, or not in this clone")
    try:
        is_on_disk = path in snapshot.files and path not in snapshot.buffers
        if is_on_disk and read_bytes(snapshot.root / path, limits.TEXT_BYTES) == stored:
            return None
        before = decode(stored)
        if path in snapshot.files:
            return Difference(path, before) if snapshot.text(path) != before else None
        if os.path.lexists(snapshot.root / path):
            return Difference(path, problem="it is excluded, or has become a link or a folder")
        return Difference(path, before)
    except FileNotFoundError:
        return Difference(path, problem="it went away while it was read")
    except Unreadable as problem:
        return Difference(path, problem=str(problem))
