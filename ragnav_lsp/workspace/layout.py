"""Keeps each language's module rules for as long as the paths and configuration stay the same."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from ragnav_lsp.errors import SnapshotMoved, Unreadable
from ragnav_lsp.languages import LANGUAGES
from ragnav_lsp.languages.base import Language, ModuleRules, Project, load
from ragnav_lsp.snapshot.snapshot import Snapshot

T = TypeVar("T")


class Layout:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._rules: dict[str, ModuleRules] = {}
        self._by_paths: dict[object, Any] = {}
        self._problems: dict[str, str] | None = None

    def adopt(self, snapshot: Snapshot) -> bool:
        """Moves on to a later snapshot, if the rules hold for it too."""
        old = self._snapshot
        if old.configs != snapshot.configs:
            return False
        if old.disk is snapshot.disk:
            same = all(
                (p in old.keys) == (p in snapshot.keys) for p in (*old.edited, *snapshot.edited)
            )
        else:
            same = old.keys.keys() == snapshot.keys.keys()
        if same:
            self._snapshot = snapshot
        return same

    def rules(self, language: Language) -> ModuleRules:
        if language.family not in self._rules:
            kin = [one for one in LANGUAGES if one.family == language.family]
            suffixes = tuple(suffix for one in kin for suffix in one.suffixes)
            snapshot = self._snapshot
            sources = frozenset(path for path in snapshot.keys if path.endswith(suffixes))
            configs = sorted(path for path in snapshot.configs if language.is_steered_by(path))
            project = Project(snapshot.root.name, sources, configs, self._read_config)
            self._rules[language.family] = load(language.modules)(project)
        return self._rules[language.family]

    def problems(self) -> dict[str, str]:
        """What is wrong with the configuration of each language that has source files."""
        if self._problems is None:
            configs = self._snapshot.configs
            steered = {one.family: one for one in LANGUAGES if any(map(one.is_steered_by, configs))}
            used = [rules for rules in map(self.rules, steered.values()) if rules.project.sources]
            try:
                self._problems = {p: why for rules in used for p, why in rules.problems().items()}
            except SnapshotMoved:
                return {}  # a file has just gone, and the next snapshot brings a new layout
        return self._problems

    def by_paths(self, work: Callable[[Collection[str]], T]) -> T:
        if work not in self._by_paths:
            self._by_paths[work] = work(self._snapshot.keys.keys())
        result: T = self._by_paths[work]
        return result

    def _read_config(self, path: str) -> str:
        if path not in self._snapshot.configs:
            return ""
        try:
            return self._snapshot.text(path).decode(errors="replace")
        except Unreadable:
            return ""
