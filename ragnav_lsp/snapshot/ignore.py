"""Decides which files belong to a project.

In a checkout, git says what is tracked and what is ignored. Elsewhere, and for the `exclude`
setting, pathspec applies the same patterns.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from ragnav_lsp.errors import Unreadable
from ragnav_lsp.paths import folder_of, folders_above, join, name_of
from ragnav_lsp.snapshot.git import Checkout, GitError
from ragnav_lsp.snapshot.stamps import Stamp, stamp_of, trusted
from ragnav_lsp.snapshot.text import read_bytes, read_text

IGNORE_FILE = ".gitignore"
_INSTALLED = {"node_modules", "__pycache__", ".venv", ".tox", ".hg", ".svn", ".mypy_cache"}

Matcher = Callable[[str], bool | None]


def matcher(patterns: Iterable[str]) -> Matcher:
    """Whether gitignore `patterns` ignore a path; None if they say nothing. Folders end in `/`."""
    import pathspec

    valid = pathspec.GitIgnoreSpec([], backend="simple")
    for pattern in patterns:
        try:
            valid += pathspec.GitIgnoreSpec.from_lines([pattern], backend="simple")
        except (ValueError, IndexError, re.error):
            continue  # git passes over a malformed pattern too
    return lambda path: valid.check_file(path).include


class Rules:
    """The rules for the folder `base` of `root` and below, read from its ignore files."""

    def __init__(self, root: Path, base: str) -> None:
        self.root, self.base = root, base
        self.tracked: set[str] = set()
        """Files that belong whatever the rules say, and the folders that lead to them."""
        self._matchers: dict[str, Matcher | None] = {}

    def is_tracked(self, path: str) -> bool:
        return path in self.tracked

    def ignored(self, paths: list[str]) -> set[str]:
        """Those of `paths`, none of them tracked, that do not belong. Folders end in `/`."""
        installed = {path for path in paths if path.endswith("/") and self._is_installed(path[:-1])}
        rest = [path for path in paths if path not in installed]
        return installed | self._by_patterns(rest) if rest else installed

    def forget(self) -> None:
        """Called when an ignore file has changed."""
        self._matchers.clear()

    def outer_change(self) -> bool:
        """Whether a rule kept outside the folder has changed since the last call."""
        return False

    def newly_tracked(self) -> set[str]:
        """The paths that have joined or left `tracked` since the last call."""
        return set()

    def _is_installed(self, folder: str) -> bool:
        return name_of(folder) in _INSTALLED or os.path.exists(self.root / folder / "pyvenv.cfg")

    def _by_patterns(self, paths: list[str]) -> set[str]:
        return set(filter(self._matches, paths))

    def _matches(self, path: str) -> bool:
        for folder in folders_above(path.rstrip("/")):
            if folder not in self._matchers:
                try:
                    lines = read_text(self.root / folder / IGNORE_FILE).decode().split("\n")
                    self._matchers[folder] = matcher(lines)
                except (FileNotFoundError, Unreadable):
                    self._matchers[folder] = None
            match = self._matchers[folder]
            if match and (verdict := match(path[len(folder) :].lstrip("/"))) is not None:
                return verdict
            if folder == self.base:
                break
        return False


class GitRules(Rules):
    """Raises GitError if git cannot say what is tracked."""

    def __init__(self, root: Path, base: str, checkout: Checkout) -> None:
        super().__init__(root, base)
        self._checkout = checkout
        self._prefix = "/".join((root / base).relative_to(checkout.top).parts)
        self._index = trusted(stamp_of(checkout.git_dir / "index"))
        self.tracked = self._list_tracked()
        self._folded: set[str] | None = None
        self._outer = self._outer_files()

    def is_tracked(self, path: str) -> bool:
        """With `core.ignoreCase`, a file is tracked under any spelling of its letters' case."""
        if path in self.tracked or not self._ignores_case:
            return path in self.tracked
        if self._folded is None:
            self._folded = {tracked.lower() for tracked in self.tracked}
        return path.lower() in self._folded

    def disowns_base(self) -> bool:
        """Whether the folder lies in a part of the checkout that git ignores."""
        return bool(self._prefix and not self.tracked and self._by_patterns([f"{self.base}/"]))

    def outer_change(self) -> bool:
        if all(stamp_of(file, follow=True) == stamp for file, (stamp, _) in self._outer.items()):
            return False
        before = self._ignores_case, [text for _, text in self._outer.values()]
        self._outer = self._outer_files()
        return before != (self._ignores_case, [text for _, text in self._outer.values()])

    def newly_tracked(self) -> set[str]:
        stamp = stamp_of(self._checkout.git_dir / "index")
        if stamp == self._index:
            return set()
        self._index = trusted(stamp)
        before, self.tracked = self.tracked, self._list_tracked()
        self._folded = None
        return before ^ self.tracked

    def _list_tracked(self) -> set[str]:
        within = ["--", f":(literal){self._prefix}"] if self._prefix else []
        listed = os.fsdecode(self._checkout.run("ls-files", "-z", *within)).split("\0")[:-1]
        if self._prefix or self.base:
            listed = [join(self.base, path[len(self._prefix) :].lstrip("/")) for path in listed]
        tracked = {path.rpartition("/")[0] for path in listed}
        for folder in list(tracked):
            while folder and (folder := folder_of(folder)) not in tracked:
                tracked.add(folder)
        tracked.update(listed)
        return tracked

    def _by_patterns(self, paths: list[str]) -> set[str]:
        # `./` keeps a name that starts with a colon from being read as a pathspec.
        asked = {f"./{join(self._prefix, p[len(self.base) :].strip('/'))}": p for p in paths}
        given = b"".join(os.fsencode(path) + b"\0" for path in asked)
        try:
            output = self._checkout.run("check-ignore", "--no-index", "-z", "--stdin", given=given)
        except GitError:
            return super()._by_patterns(paths)
        return {asked[path] for path in os.fsdecode(output).split("\0") if path in asked}

    def _outer_files(self) -> dict[str, tuple[Stamp, bytes]]:
        """Reads git's settings, and the files of rules that lie outside the folder."""
        home, common = os.path.expanduser("~"), self._checkout.common_dir
        settings = os.environ.get("XDG_CONFIG_HOME") or f"{home}/.config"
        configs = [f"{common}/config", f"{home}/.gitconfig", f"{settings}/git/config"]
        files = {file: (trusted(stamp_of(file, follow=True)), b"") for file in configs}
        named = os.fsdecode(self._checkout.run("config", "--path", "core.excludesFile")).strip()
        self._ignores_case = self._checkout.ignores_case()
        top = self._checkout.top
        for file in (
            common / "info/exclude",
            top / (named or f"{settings}/git/ignore"),
            *(top / folder / IGNORE_FILE for folder in folders_above(self._prefix)),
        ):
            stamp = trusted(stamp_of(file, follow=True))
            try:
                files[str(file)] = stamp, read_bytes(os.path.realpath(file))
            except (FileNotFoundError, Unreadable):
                files[str(file)] = stamp, b""
        return files
