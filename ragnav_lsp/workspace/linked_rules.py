"""Lets every language's module rules follow symbolic links without knowing of them.

The rules are shown each alias as if it were a copy of its file. This wrapper then puts their
answers back into real paths, so that the rest of the program meets each file once.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ragnav_lsp.inference.module_rules import ModuleRules
from ragnav_lsp.paths import folder_of


class LinkedRules:
    """Stands in for `rules`, whose project includes `aliases`. Other calls pass through."""

    def __init__(self, rules: ModuleRules, aliases: Mapping[str, str]) -> None:
        self._rules, self._real = rules, aliases
        self._aliases: defaultdict[str, list[str]] = defaultdict(list)
        for alias, path in sorted(aliases.items()):
            self._aliases[path].append(alias)
        self._real_folders = {folder_of(p) for p in rules.project.sources if p not in aliases}

    def __getattr__(self, name: str) -> object:
        return getattr(self._rules, name)

    def find(self, importer: str, specifier: str) -> str | None:
        """A linked file may import what lies beside its real path, or beside a link to it."""
        for path in self._paths(importer):
            if (module := self._rules.find(path, specifier)) is not None:
                return self._real_module(module)
        return None

    def submodule(self, module: str, name: str) -> str | None:
        inner = self._rules.submodule(module, name)
        return None if inner is None else self._real_module(inner)

    def files(self, module: str) -> Sequence[str]:
        return self._real_paths(self._rules.files(module))

    def runs_before(self, path: str) -> Sequence[str]:
        earlier = [file for alias in self._paths(path) for file in self._rules.runs_before(alias)]
        return self._real_paths(earlier)

    def import_words(self, path: str) -> set[str]:
        return {word for alias in self._paths(path) for word in self._rules.import_words(alias)}

    def _paths(self, path: str) -> list[str]:
        return [path, *self._aliases.get(path, ())]

    def _real_paths(self, paths: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(self._real.get(path, path) for path in paths))

    def _real_module(self, module: str) -> str:
        """A package in a real folder stays itself, even if some of its files are links."""
        files = self._rules.files(module)
        if files and module not in self._real_folders and all(f in self._real for f in files):
            return self._rules.module_of(self._real[files[0]])
        return module
