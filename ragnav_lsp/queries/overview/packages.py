"""Divides a folder's code into packages of the size that a maintainer would name.

It works down from the top. A folder that holds nearly all the code gives way to its sub-folders,
one that holds much of it gives up its large ones, and any other stays whole.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from ragnav_lsp.paths import folder_of, folders_above

_NEARLY_ALL = 0.75
_MUCH = 0.35
_LARGE = 0.04
_MAX_MEMBERS = 12
_MAX_TOP_MEMBERS = 40
"""A folder with more sub-folders than these two allow is a collection, as of plugins."""


def divide(sizes: Mapping[str, int], top: str) -> dict[str, list[str]]:
    """The files of each package, by its folder. `sizes` has those of the files under `top`."""
    folders = set(_Tree(sizes).packages(top, top))
    packages: dict[str, list[str]] = {}
    for path in sorted(sizes):
        nearest = next(folder for folder in folders_above(path) if folder in folders)
        packages.setdefault(nearest, []).append(path)
    return packages


class _Tree:
    def __init__(self, sizes: Mapping[str, int]) -> None:
        self._total = sum(sizes.values())
        self._own: Counter[str] = Counter()
        self._within: Counter[str] = Counter()
        for path, size in sizes.items():
            self._own[folder_of(path)] += size
            self._within.update(dict.fromkeys(folders_above(path), size))
        self._children: dict[str, list[str]] = {}
        for folder in filter(None, self._within):
            self._children.setdefault(folder_of(folder), []).append(folder)

    def packages(self, folder: str, top: str) -> Iterator[str]:
        yield folder
        children, share = self._children.get(folder, []), self._share(folder)
        max_members = _MAX_TOP_MEMBERS if share >= _NEARLY_ALL else _MAX_MEMBERS
        is_shell = share >= _NEARLY_ALL or (share >= _MUCH and not self._own[folder])
        if folder == top or (is_shell and len(children) <= max_members):
            parts = children
        else:
            parts = [child for child in children if share >= _MUCH and self._share(child) >= _LARGE]
        for part in parts:
            yield from self.packages(part, top)

    def _share(self, folder: str) -> float:
        return self._within[folder] / max(self._total, 1)
