"""Follows the symbolic links that stay inside the project.

A file is listed once, under its real path. A link only gives it further paths, its aliases, by
which an import may reach it. Nothing is ever read through a link.
"""

from __future__ import annotations

import functools
import os
from collections.abc import Collection, Container, Iterable, Mapping
from pathlib import Path

from ragnav_lsp import limits
from ragnav_lsp.languages import group_of
from ragnav_lsp.paths import join

_IO_REPARSE_TAG_MOUNT_POINT = 0xA0000003  # `stat` has this constant only on Windows


def is_link(entry: os.DirEntry[str] | str) -> bool:
    """Whether it is a symbolic link or a junction, which Windows does not count as one."""
    if os.path.islink(entry) if isinstance(entry, str) else entry.is_symlink():
        return True
    try:
        tag = getattr(os.lstat(entry), "st_reparse_tag", 0) if os.name == "nt" else 0
    except OSError:
        return False
    return tag == _IO_REPARSE_TAG_MOUNT_POINT


def real_path(root: Path, path: str) -> str | None:
    """Where `path` leads, from the root; None if that lies outside it."""
    target = Path(os.path.realpath(root / path))
    return "/".join(target.relative_to(root).parts) if target.is_relative_to(root) else None


class Links:
    """The links of a project at one moment.

    `followed` maps a link to its real path, and `unfollowed` to a clause that says why it is not
    followed. A link to a missing part of the project hides nothing, and is in neither.
    """

    def __init__(
        self,
        root: Path = Path(),
        links: Iterable[str] = (),
        files: Collection[str] = (),
        folders: Container[str] = (),
    ) -> None:
        self.followed: dict[str, str] = {}
        self.unfollowed: dict[str, str] = {}
        self._files = files
        for link in sorted(links):
            target = real_path(root, link)
            if target is None:
                self.unfollowed[link] = "it leads out of the project"
            elif target in files and group_of(link) not in ("", group_of(target)):
                self.unfollowed[link] = "it leads to a file of another kind"
            elif target in files or target in folders:
                self.followed[link] = target
            elif os.path.exists(root / target):
                self.unfollowed[link] = "it leads to something ignored or excluded"

    def same_as(self, other: Links) -> bool:
        return self.followed == other.followed and self.unfollowed == other.unfollowed

    @property
    def aliases(self) -> Mapping[str, str]:
        """The real path of each file that can be reached through a link."""
        return self._expanded[0]

    @property
    def too_many(self) -> Collection[str]:
        """The links that would give more aliases than `limits.LINK_ALIASES`."""
        return self._expanded[1]

    @functools.cached_property
    def _expanded(self) -> tuple[dict[str, str], set[str]]:
        """Works breadth first, so that paths through few links are the last to be cut."""
        aliases: dict[str, str] = {}
        too_many: set[str] = set()
        files_below = functools.cache(lambda folder: _below(folder, self._files))
        links_below = functools.cache(lambda folder: _below(folder, self.followed))
        pending = [(link, [link]) for link in self.followed]
        room = limits.LINK_ALIASES
        for alias, chain in pending:
            target = self.followed[chain[-1]]
            if target in self._files:
                aliases[alias] = target
                continue
            cost = len(files_below(target)) + len(links_below(target))
            if cost > room:
                too_many.add(chain[0])
                continue
            room -= cost
            aliases.update({join(alias, rest): join(target, rest) for rest in files_below(target)})
            # A link to a folder above itself would repeat the same files without end.
            if not _below(target, chain):
                for rest in links_below(target):
                    pending.append((join(alias, rest), [*chain, join(target, rest)]))
        return aliases, too_many


def _below(folder: str, paths: Iterable[str]) -> list[str]:
    """The paths in `folder` at any depth, from that folder."""
    prefix = f"{folder}/" if folder else ""
    return [path[len(prefix) :] for path in paths if path.startswith(prefix)]
