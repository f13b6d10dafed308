"""The one list of a folder's files, kept up to date by reading only the folders that changed."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from ragnav_lsp import limits
from ragnav_lsp.errors import RagNavError
from ragnav_lsp.paths import folder_of, folders_above, name_of
from ragnav_lsp.snapshot.git import Checkout, GitError, checkout_at
from ragnav_lsp.snapshot.ignore import GitRules, Rules, matcher
from ragnav_lsp.snapshot.links import is_link
from ragnav_lsp.snapshot.stamps import UNTRUSTED, Stamp, stamp_of, trusted
from ragnav_lsp.snapshot.watch import Watcher

_NEVER = {".git", ".llmc"}


class TooManyFiles(RagNavError):
    pass


class Folder(Struct, gc=False):
    """`files`, `folders` and `links` hold the paths that belong to the project.

    `left_out` holds the names that do not, and those of links, whose targets are listed instead.
    """

    rules: Rules
    stamp: Stamp
    files: list[str] = []
    folders: list[str] = []
    links: set[str] = set()
    left_out: list[str] = []


class Listing:
    """`added` and `removed` gather the files that came and went, until the owner clears them."""

    def __init__(
        self, root: Path, checkout: Checkout | None, exclude: Iterable[str], watcher: Watcher | None
    ) -> None:
        self.folders: dict[str, Folder] = {}
        self.added: set[str] = set()
        self.removed: set[str] = set()
        self.unreadable: dict[str, str] = {}
        self.git_problem = ""
        self._root = root
        self._prefix = os.path.join(root, "")
        self._watcher = watcher
        self._excluded = matcher(exclude) if exclude else None
        self._count = 0
        self._rules: dict[str, Rules] = {"": Rules(root, "")}
        if checkout:
            try:
                rules = GitRules(root, "", checkout)
                if rules.disowns_base():
                    self.git_problem = "the repository around this folder ignores it"
                else:
                    self._rules[""] = rules
            except GitError as error:
                self.git_problem = str(error)

    def belongs(self, path: str) -> bool:
        """Whether a file at `path`, which need not exist, is part of the project."""
        if self._excluded and self._excluded(path):
            return False
        child = path
        for folder in folders_above(path):
            if known := self.folders.get(folder):
                return name_of(child) not in known.left_out
            child = folder
        return True

    def links(self) -> list[str]:
        return [link for folder in self.folders.values() for link in folder.links]

    def changed_folders(self) -> set[str]:
        """The sweep: folders whose entries may differ from what was read."""
        prefix = self._prefix
        return {path for path, f in self.folders.items() if stamp_of(prefix + path) != f.stamp}

    def changed_by_git(self) -> set[str]:
        """Folders to read again, as what git tracks or ignores in them has changed."""
        changed = set()
        for rules in list(self._rules.values()):
            if rules.outer_change():
                changed |= self.reconsider(rules.base)
            changed.update(map(folder_of, rules.newly_tracked()))
        return changed

    def reconsider(self, top: str) -> set[str]:
        """The folders to read again when the ignore rules for `top` have changed."""
        for rules in self._rules.values():
            rules.forget()
        return {path for path in self.folders if not top or f"{path}/".startswith(f"{top}/")}

    def drop(self, path: str) -> None:
        pending = [path]
        while pending:
            if folder := self.folders.pop(path := pending.pop(), None):
                pending += folder.folders
                self._count -= len(folder.files) + 1
                self.added.difference_update(folder.files)
                self.removed.update(folder.files)
                self.unreadable.pop(path, None)
                if path:
                    self._rules.pop(path, None)
                if self._watcher:
                    self._watcher.remove(path)

    def read(self, paths: Iterable[str]) -> None:
        """Reads these known folders again, and every new folder below them."""
        pending = sorted((p for p in paths if p in self.folders or not p), reverse=True)
        while pending:
            # Tracked folders are entered at once. The rest wait, so that git is asked once a level.
            asked: defaultdict[Rules, list[str]] = defaultdict(list)
            before: dict[str, Folder | None] = {}
            while pending:
                path = pending.pop()
                if path not in before and (not path or folder_of(path) in self.folders):
                    before[path] = self.folders.get(path)
                    folder = self.folders[path] = self._scan(path, before[path], asked)
                    pending += [inner for inner in folder.folders if inner not in self.folders]
            for rules, entries in asked.items():
                self._admit(entries, rules.ignored(entries))
            for path, old in before.items():
                if new := self.folders.get(path):
                    self._compare(old.files if old else [], new.files)
            for path, old in before.items():
                if new := self.folders.get(path):
                    for inner in set(old.folders if old else ()).difference(new.folders):
                        self.drop(inner)
                    pending += [inner for inner in new.folders if inner not in self.folders]
            pending = [path for path in pending if folder_of(path) in self.folders]

    def _scan(self, path: str, old: Folder | None, asked: dict[Rules, list[str]]) -> Folder:
        if self._watcher and old is None:
            self._watcher.add(path)
        place = self._prefix + path
        stamp = UNTRUSTED if self._watcher else trusted(stamp_of(place))
        self.unreadable.pop(path, None)
        try:
            with os.scandir(place) as scan:
                entries = list(scan)
        except OSError as error:
            entries = []
            if not isinstance(error, FileNotFoundError | NotADirectoryError):
                self.unreadable[path] = f"the folder cannot be read: {error.strerror}"
        self._count += old is None
        self._check_count(len(entries))
        rules = self._rules_for(path, any(entry.name == ".git" for entry in entries))
        if rules is None:
            return Folder(self._rules[""], stamp, left_out=[entry.name for entry in entries])
        if old and old.rules is not rules:
            for inner in old.folders:
                self.drop(inner)
        folder, excluded = Folder(rules, stamp), self._excluded
        within = f"{path}/" if path else ""
        for entry in entries:
            inner, is_linked = within + entry.name, is_link(entry)
            is_folder = os.path.isdir(entry) if is_linked else entry.is_dir()
            if entry.name in _NEVER or (excluded and excluded(inner + "/" * is_folder)):
                folder.left_out.append(entry.name)
            elif is_linked:
                folder.left_out.append(entry.name)
                folder.links.add(inner)
                if not rules.is_tracked(inner):
                    asked[rules].append(inner + "/" * is_folder)
            elif not rules.is_tracked(inner):
                asked[rules].append(inner + "/" * is_folder)
            else:
                (folder.folders if is_folder else folder.files).append(inner)
        self._count += len(folder.files) - (len(old.files) if old else 0)
        return folder

    def _rules_for(self, path: str, has_git: bool) -> Rules | None:
        """None for a linked worktree: it is another state of the same files, not a part of them."""
        if not path:
            return self._rules[""]
        checkout = checkout_at(self._root / path) if has_git else None
        if checkout is None:
            self._rules.pop(path, None)
            return self.folders[folder_of(path)].rules
        if checkout.is_linked_worktree and isinstance(
            self.folders[folder_of(path)].rules, GitRules
        ):
            return None
        if path not in self._rules:
            try:
                self._rules[path] = GitRules(self._root, path, checkout)
            except GitError:
                self._rules[path] = Rules(self._root, path)
        return self._rules[path]

    def _admit(self, entries: list[str], ignored: set[str]) -> None:
        for entry in entries:
            path = entry.rstrip("/")
            if folder := self.folders.get(folder_of(path)):
                if path in folder.links:
                    if entry in ignored:
                        folder.links.remove(path)
                elif entry in ignored:
                    folder.left_out.append(name_of(path))
                elif entry.endswith("/"):
                    folder.folders.append(path)
                else:
                    folder.files.append(path)
                    self._count += 1
        self._check_count(0)

    def _compare(self, old: list[str], new: list[str]) -> None:
        gone = set(old).difference(new)
        self.added -= gone
        self.removed |= gone
        self.added.update(set(new).difference(old) if old else new)

    def _check_count(self, more: int) -> None:
        if self._count + more > limits.FILES:
            raise TooManyFiles(
                f"{self._root} holds more than {limits.FILES:,} files and folders. Open one "
                "project, or leave folders out with the `exclude` setting."
            )
