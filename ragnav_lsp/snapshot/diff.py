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
from ragnav_lsp.errors import RagNavError, Unreadable
from ragnav_lsp.paths import folders_above, join
from ragnav_lsp.snapshot import filters
from ragnav_lsp.snapshot.base_commit import base_commit
from ragnav_lsp.snapshot.blobs import read_blobs
from ragnav_lsp.snapshot.filters import Conversion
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
    replaced_by: tuple[str, ...] = ()
    """The files that must count as changed throughout, as we cannot tell what changed in them."""


class _Entry(NamedTuple):
    """What a commit or git's index has at a path. `listed` is the path as git spells it."""

    mode: bytes
    blob: bytes
    listed: bytes
    tag: bytes = b""


def differences(snapshot: Snapshot, base: str) -> tuple[str | None, list[Difference]]:
    """The commit that `base` names, and the files that differ."""
    checkout = checkout_around(snapshot.root)
    if checkout is None:
        raise RagNavError("This folder is not a git repository, so give a symbol to start from.")
    try:
        commit = base_commit(checkout, base)
        differing = _Comparison(snapshot, checkout, "", commit).differences()
        return commit, sorted(differing, key=lambda difference: difference.path)
    except GitError as error:
        raise RagNavError(f"The changes cannot be found: {error}.") from None


class _Comparison:
    """One checkout against one of its commits. `folder` is the root, or a checkout inside it."""

    def __init__(
        self, snapshot: Snapshot, checkout: Checkout, folder: str, commit: str | None
    ) -> None:
        self._snapshot, self._checkout, self._folder, self._commit = (
            snapshot,
            checkout,
            folder,
            commit,
        )
        parts = (snapshot.root / folder).relative_to(checkout.top).parts
        self._prefix = "".join(f"{part}/" for part in parts)
        # With `core.ignoreCase`, git's spelling of a path need not be the disk's.
        self._on_disk = {p.lower(): p for p in snapshot.files} if checkout.ignores_case() else {}
        self._base: dict[str, _Entry] = {}
        self._staged: dict[str, _Entry] = {}
        for row in checkout.run("ls-tree", "-r", "-z", commit).split(b"\0")[:-1] if commit else ():
            about, _, listed = row.partition(b"\t")
            mode, _, blob = about.split()
            self._add(self._base, _Entry(mode, blob, listed))
        for row in checkout.run("ls-files", "--stage", "-v", "-z").split(b"\0")[:-1]:
            about, _, listed = row.partition(b"\t")
            tag, mode, blob, _ = about.split()
            self._add(self._staged, _Entry(mode, blob, listed, tag))

    def _add(self, entries: dict[str, _Entry], entry: _Entry) -> None:
        path = os.fsdecode(entry.listed)
        if path.startswith(self._prefix):
            path = join(self._folder, path[len(self._prefix) :])
            if path not in self._snapshot.files:
                path = self._on_disk.get(path.lower(), path)
            if not path.startswith(".llmc/"):
                entries[path] = entry

    def differences(self) -> list[Difference]:
        sparse = {path for path, entry in self._staged.items() if self._is_left_out(path, entry)}
        doubtful = {
            path: entry
            for path, entry in self._base.items()
            if entry.mode != _SUBMODULE and path not in sparse and not self._is_vouched_for(path)
        }
        blobs = read_blobs(self._checkout, self._commit or "", {e.blob for e in doubtful.values()})
        conversions = filters.conversions(self._checkout, [e.listed for e in doubtful.values()])
        compared = (
            self._link(path, blobs.get(entry.blob))
            if entry.mode == _LINK
            else self._file(path, blobs.get(entry.blob), conversions.get(entry.listed))
            for path, entry in doubtful.items()
        )
        unseen = (
            Difference(path, problem="it lies outside the sparse checkout")
            for path in sparse
            if not self._is_staged_as_at_base(path)
        )
        return [*filter(None, compared), *unseen, *self._added_and_nested()]

    def _is_left_out(self, path: str, entry: _Entry) -> bool:
        return entry.tag in b"Ss" and stamp_of(self._snapshot.root / path) == MISSING

    def _is_staged_as_at_base(self, path: str) -> bool:
        base, staged = self._base.get(path), self._staged.get(path)
        return base is not None and staged is not None and base.blob == staged.blob

    def _is_vouched_for(self, path: str) -> bool:
        """Whether git's index has the base's contents, and the file still has its stamp there."""
        if not self._is_staged_as_at_base(path) or path in self._snapshot.buffers:
            return False
        # Git compares whole seconds, and does not look at a file with any other tag than H.
        entry = self._staged[path]
        if entry.tag != b"H" or self._touched is None or entry.listed in self._touched:
            return False
        return stamp_of(f"{self._snapshot.root}/{path}")[2] <= self._index_written

    @functools.cached_property
    def _index_written(self) -> int:
        return stamp_of(self._checkout.git_dir / "index")[1]

    @functools.cached_property
    def _touched(self) -> set[bytes] | None:
        """The files whose stamps differ from the index. None if git cannot safely be asked."""
        if (options := filters.switched_off(self._checkout)) is None:
            return None
        options += ["-c", "core.trustctime=true", "-c", "core.checkStat=default"]
        command = ("diff-files", "--name-only", "-z", "--ignore-submodules=all", "--no-renames")
        return set(self._checkout.run(*options, *command).split(b"\0"))

    def _file(
        self, path: str, stored: bytes | None, conversion: Conversion | None
    ) -> Difference | None:
        snapshot, file = self._snapshot, self._snapshot.root / path
        if stored is None:
            problem = "its earlier contents are too large or not in this clone, so all of it counts"
            return Difference(path, problem=problem, replaced_by=(path,))
        try:
            is_on_disk = path in snapshot.files and path not in snapshot.buffers
            if (
                is_on_disk
                and conversion
                and (is_same := filters.lfs_verdict(stored, file)) is not None
            ):
                is_changed = not is_same and read_bytes(file, limits.TEXT_BYTES) != stored
                problem = "its earlier contents are kept by Git LFS, so all of it counts"
                return Difference(path, None, problem, (path,)) if is_changed else None
            if is_on_disk and read_bytes(file, limits.TEXT_BYTES) == stored:
                return None
            if is_on_disk and conversion is Conversion.FILTER and self._needs_its_filter(path):
                problem = "only its filter, which we do not run, can tell whether it has changed"
                return Difference(path, problem=problem)
            return self._text(path, decode(stored), conversion)
        except FileNotFoundError:
            return Difference(path, problem="it went away while it was read")
        except (Unreadable, OSError) as error:
            return Difference(path, problem=str(error))

    def _needs_its_filter(self, path: str) -> bool:
        return self._is_staged_as_at_base(path) and filters.only_its_filter_can_tell(
            self._checkout, self._staged[path].listed
        )

    def _text(self, path: str, before: bytes, conversion: Conversion | None) -> Difference | None:
        if path in self._snapshot.files:
            now = self._snapshot.text(path)
            if conversion is Conversion.IDENT:
                before = filters.with_idents_of(before, now)
            return Difference(path, before) if now != before else None
        if os.path.lexists(self._snapshot.root / path):
            return Difference(path, problem="it is excluded, or has become a link or a folder")
        return Difference(path, before)

    def _link(self, path: str, target: bytes | None) -> Difference | None:
        """What is reached through a link that has changed is other code than it was."""
        file = self._snapshot.root / path
        if path in self._snapshot.files or (
            file.is_symlink() and os.fsencode(os.readlink(file)) == target
        ):
            return None
        aliases = self._snapshot.disk.links.aliases
        reached = (real for alias, real in aliases.items() if f"{alias}/".startswith(f"{path}/"))
        what = "leads elsewhere" if target else "is new"
        problem = f"it is a symbolic link that {what if file.is_symlink() else 'was removed'}"
        return Difference(path, problem=problem, replaced_by=tuple(reached))

    def _added_and_nested(self) -> Iterator[Difference]:
        snapshot, folder = self._snapshot, self._folder
        links = snapshot.disk.links
        checkout_in = functools.cache(lambda inner: checkout_at(snapshot.root / inner))
        nested: dict[str, Checkout] = {}
        for path in (*snapshot.files, *links.followed, *links.unfollowed):
            base = self._base.get(path)
            was_compared = base and (base.mode != _LINK or path not in snapshot.files)
            if was_compared or (folder and not path.startswith(f"{folder}/")):
                continue
            below = (above for above in reversed(folders_above(path)) if len(above) > len(folder))
            if (top := next(filter(checkout_in, below), None)) and (inner := checkout_in(top)):
                nested[top] = inner
            elif path in snapshot.files:
                yield Difference(path)
            elif link := self._link(path, None):
                yield link
        entries = (*self._base.items(), *self._staged.items())
        for top in sorted(
            {path for path, entry in entries if entry.mode == _SUBMODULE} | nested.keys()
        ):
            yield from self._submodule(top, nested.get(top))

    def _submodule(self, top: str, inner: Checkout | None) -> list[Difference]:
        """Its files if it is checked out, and else whether the commit that it points to moved."""
        base, staged = self._base.get(top), self._staged.get(top)
        if inner:
            commit = base.blob.decode() if base and base.mode == _SUBMODULE else inner.head()
            try:
                if differing := _Comparison(self._snapshot, inner, top, commit).differences():
                    return differing
            except GitError as error:
                files = tuple(path for path in self._snapshot.keys if path.startswith(f"{top}/"))
                return [Difference(f"{top}/", problem=str(error), replaced_by=files)]
        if base and not (staged and os.path.isdir(self._snapshot.root / top)) and not inner:
            is_sparse = staged is not None and staged.tag in b"Ss"
            return (
                []
                if is_sparse
                else [Difference(f"{top}/", problem="it is a submodule that was removed")]
            )
        if not staged or self._is_staged_as_at_base(top):
            return []
        what = "points to another commit" if base else "is new"
        return [Difference(f"{top}/", problem=f"it is a submodule that {what}")]
