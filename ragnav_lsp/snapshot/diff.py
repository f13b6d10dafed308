"""What differs between a commit and a snapshot.

`git diff` would run the filters that the repository configures, and rewrite the index. So git is
only asked which files it can vouch for by their stamps, and to print what it has stored of the
rest. The comparing is done here.
"""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp import limits
from ragnav_lsp.errors import ArgumentError, RagNavError, Unreadable
from ragnav_lsp.paths import folders_above, join
from ragnav_lsp.snapshot.git import Checkout, GitError, checkout_around, checkout_at
from ragnav_lsp.snapshot.snapshot import Snapshot
from ragnav_lsp.snapshot.stamps import MISSING, stamp_of
from ragnav_lsp.snapshot.text import decode, read_bytes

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
        return commit, sorted(_compare(snapshot, checkout, "", commit), key=lambda diff: diff.path)
    except GitError as error:
        raise RagNavError(f"The changes cannot be found: {error}.") from None


def _commit(checkout: Checkout, base: str) -> str | None:
    name, commit = base.removesuffix("...HEAD").removesuffix("..."), b""
    if not name.startswith("-") and name.isprintable():
        commit = checkout.run("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}").strip()
    if commit and name != base:
        commit = checkout.run("merge-base", commit.decode(), "HEAD").strip()
    if not commit.isalnum() and base != "HEAD":
        raise ArgumentError(f"base: {base!r:.80} names no commit of this repository.")
    return commit.decode() or None


def _compare(
    snapshot: Snapshot, checkout: Checkout, folder: str, commit: str | None
) -> Iterator[Difference]:
    """`folder` is the root, or the top of a checkout inside it."""
    prefix = "".join(
        f"{part}/" for part in (snapshot.root / folder).relative_to(checkout.top).parts
    )

    def ours(listed: bytes) -> str | None:
        path = os.fsdecode(listed)
        if not path.startswith(prefix):
            return None
        path = join(folder, path[len(prefix) :])
        return path if path in snapshot.files else on_disk.get(path.lower(), path)

    stored, submodules, links = {}, {}, {}
    # With `core.ignoreCase`, git's spelling of a path need not be the disk's.
    on_disk = {path.lower(): path for path in snapshot.files} if checkout.ignores_case() else {}
    for row in checkout.run("ls-tree", "-r", "-z", commit).split(b"\0")[:-1] if commit else ():
        about, _, listed = row.partition(b"\t")
        mode, _, blob = about.split()
        if (path := ours(listed)) and mode == _SUBMODULE:
            submodules[path] = blob.decode()
        elif path and mode == _LINK:
            links[path] = blob
        elif path and not path.startswith(".llmc/"):
            stored[path] = blob
    for listed, blob in _unchanged_since_staged(checkout):
        if (path := ours(listed)) and stored.get(path) == blob and path not in snapshot.buffers:
            stored[path] = b""
        elif path and links.get(path) == blob:
            del links[path]
    for path, target in zip(links, _blobs(checkout, list(links.values())), strict=True):
        file = snapshot.root / path
        is_same = file.is_symlink() and os.fsencode(os.readlink(file)) == target
        if not is_same and path not in snapshot.files:
            yield Difference(path, problem="it is a symbolic link")
    doubtful = {path: blob for path, blob in stored.items() if blob}
    for path, before in zip(doubtful, _blobs(checkout, list(doubtful.values())), strict=True):
        if difference := _difference(snapshot, path, before):
            yield difference

    nested: dict[str, Checkout] = {}
    inner_at = functools.cache(lambda inner: checkout_at(snapshot.root / inner))
    for path in snapshot.files - stored.keys():
        if not folder or path.startswith(f"{folder}/"):
            below = (above for above in reversed(folders_above(path)) if len(above) > len(folder))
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
    written = stamp_of(checkout.git_dir / "index")[1]
    touched = _touched(checkout)
    if touched is None:
        return
    for row in checkout.run("ls-files", "--stage", "-v", "-z").split(b"\0")[:-1]:
        about, _, path = row.partition(b"\t")
        tag, _, blob, _ = about.split()
        stamp = stamp_of(checkout.top / os.fsdecode(path))
        is_left_out_by_sparse_checkout = tag in b"Ss" and stamp == MISSING
        # Git compares whole seconds, and does not look at a file with any other tag than H.
        is_unchanged = tag == b"H" and path not in touched and stamp[2] <= written
        if is_unchanged or is_left_out_by_sparse_checkout:
            yield path, blob


def _touched(checkout: Checkout) -> set[bytes] | None:
    """The files whose stamps differ from the index. None if git cannot safely be asked."""
    # Git would pass a recently written file through its filter, so every filter is switched off.
    keys = os.fsdecode(checkout.run("config", "-z", "--name-only", "--get-regexp", r"^filter\."))
    if "=" in keys:  # `-c` cannot spell such a name
        return None
    settings = ["core.trustctime=true", "core.checkStat=default"]
    for name in {key.rpartition(".")[0] for key in keys.split("\0")[:-1]}:
        settings += [f"{name}.clean=", f"{name}.process=", f"{name}.required=false"]
    options = [word for setting in settings for word in ("-c", setting)]
    command = ("diff-files", "--name-only", "-z", "--ignore-submodules=all", "--no-renames")
    return set(checkout.run(*options, *command).split(b"\0"))


def _blobs(checkout: Checkout, names: list[bytes]) -> Iterator[bytes | None]:
    """None for one that is too large, or that a partial clone lacks."""
    if not names:
        return
    listed = checkout.run("cat-file", "--batch-check", given=b"\n".join(names) + b"\n")
    rows = [row.split() for row in listed.splitlines()]
    sizes = {row[0]: int(row[2]) for row in rows if len(row) == 3}
    sizes = {name: size for name, size in sizes.items() if size <= limits.TEXT_BYTES}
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
