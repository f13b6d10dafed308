"""Keeps each language's module rules for as long as the paths and configuration stay the same."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any, TypeVar, cast

from ragnav_lsp.errors import SnapshotMoved, Unreadable
from ragnav_lsp.inference.language import Language, load
from ragnav_lsp.inference.module_rules import ModuleRules, Project
from ragnav_lsp.languages import LANGUAGES
from ragnav_lsp.snapshot.snapshot import Buffer, Snapshot
from ragnav_lsp.snapshot.stamps import Stamp, stamp_of, trusted
from ragnav_lsp.workspace.linked_rules import LinkedRules

T = TypeVar("T")


class Layout:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._rules: dict[str, ModuleRules] = {}
        self._by_paths: dict[object, Any] = {}
        self._problems: dict[str, dict[str, str]] = {}
        self._other_configs: dict[str, Buffer | Stamp | None] = {}
        """The files that rules asked for and that the tree does not know as configuration."""

    def adopt(self, snapshot: Snapshot) -> bool:
        """Moves on to a later snapshot, or stays on the same, if the rules still hold for it."""
        for path, version in list(self._other_configs.items()):
            if version != _version_of(snapshot, path):
                return False
        if snapshot is not self._snapshot and not _have_same_layout(self._snapshot, snapshot):
            return False
        self._snapshot = snapshot
        return True

    def rules(self, language: Language) -> ModuleRules:
        if language.group not in self._rules:
            in_group = [other for other in LANGUAGES if other.group == language.group]
            suffixes = tuple(suffix for member in in_group for suffix in member.all_suffixes())
            snapshot = self._snapshot
            links = snapshot.disk.links.aliases
            aliases = {
                alias: path
                for alias, path in links.items()
                if alias.endswith(suffixes) and path in snapshot.keys
            }
            sources = frozenset(p for p in (*snapshot.keys, *aliases) if p.endswith(suffixes))
            configs = sorted(filter(language.is_steered_by, (*snapshot.configs, *links)))
            project = Project(snapshot.root.name, sources, configs, self._read_config)
            rules = load(language.modules)(project)
            self._rules[language.group] = (
                cast(ModuleRules, LinkedRules(rules, aliases)) if aliases else rules
            )
        return self._rules[language.group]

    def problems(self, groups: Collection[str] = ()) -> dict[str, str]:
        """What is wrong with the configuration of these language groups, or else of all."""
        by_group = {language.group: language for language in LANGUAGES if language.configs}
        problems: dict[str, str] = {}
        for group, language in by_group.items():
            if not groups or group in groups:
                problems |= self._problems_of(language)
        return problems

    def by_paths(self, work: Callable[[Collection[str]], T]) -> T:
        if work not in self._by_paths:
            self._by_paths[work] = work(self._snapshot.keys.keys())
        result: T = self._by_paths[work]
        return result

    def _problems_of(self, language: Language) -> dict[str, str]:
        if language.group not in self._problems:
            snapshot, problems = self._snapshot, {}
            links = snapshot.disk.links
            if any(map(language.is_steered_by, (*snapshot.configs, *links.followed))):
                rules = self.rules(language)
                try:
                    reported = rules.problems() if rules.project.sources else {}
                except SnapshotMoved:
                    return {}  # a file has just gone, and the next snapshot brings a new layout
                problems = {links.aliases.get(p, p): cause for p, cause in reported.items()}
            self._problems[language.group] = problems
        return self._problems[language.group]

    def _read_config(self, path: str) -> str:
        """The text of any file of the project. Empty if there is none, or it cannot be read."""
        snapshot = self._snapshot
        path = snapshot.disk.links.aliases.get(path, path)
        if path not in snapshot.configs:
            version = _version_of(snapshot, path)
            self._other_configs.setdefault(
                path, trusted(version) if isinstance(version, tuple) else version
            )
        try:
            return snapshot.text(path).decode(errors="replace") if path in snapshot.files else ""
        except Unreadable:
            return ""


def _version_of(snapshot: Snapshot, path: str) -> Buffer | Stamp | None:
    """Something that changes whenever the file's text may have."""
    if path not in snapshot.files:
        return None
    return snapshot.buffers.get(path) or stamp_of(snapshot.root / path)


def _have_same_layout(old: Snapshot, new: Snapshot) -> bool:
    if old.configs != new.configs:
        return False
    if old.disk is new.disk:
        return all((p in old.keys) == (p in new.keys) for p in (*old.edited, *new.edited))
    same_aliases = old.disk.links.aliases == new.disk.links.aliases
    return same_aliases and old.keys.keys() == new.keys.keys()
