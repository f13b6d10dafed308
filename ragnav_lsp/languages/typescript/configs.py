"""Reads the JSON files that steer imports, and notes what is wrong with them.

A fault never stops a lookup: the file or the field reads as missing, and the fault is reported.
"""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Mapping

from ragnav_lsp import jsonc
from ragnav_lsp.errors import Malformed
from ragnav_lsp.inference.module_rules import Project


def locate(folder: str, written: str) -> str:
    """The path that `written` means in `folder`. One outside the root keeps its `..` or `/`."""
    path = posixpath.normpath(posixpath.join(folder, written.replace("\\", "/")))
    return "" if path == "." else path


def below(folder: str, path: str) -> str | None:
    """`path` as seen from `folder`; None if it lies elsewhere."""
    if not folder:
        return path
    return path[len(folder) + 1 :] if f"{path}/".startswith(f"{folder}/") else None


class Fields:
    """A JSON object. A field of the wrong type is reported, and reads as if it were missing."""

    def __init__(self, values: Mapping[str, object], report: Callable[[str], None]) -> None:
        self.values, self._report = values, report

    def text(self, key: str) -> str | None:
        value = self.values.get(key)
        if isinstance(value, str):
            return value
        self._refuse(key, value, "a string")
        return None

    def texts(self, key: str) -> list[str]:
        """A lone string counts as a list of one."""
        value = self.values.get(key)
        items = value if isinstance(value, list) else [value]
        for item in items:
            if not isinstance(item, str):
                self._refuse(key, item, "a list of strings")
        return [item for item in items if isinstance(item, str)]

    def table(self, key: str) -> Fields:
        value = self.values.get(key)
        if not isinstance(value, dict):
            self._refuse(key, value, "an object")
            value = {}
        return Fields(value, self._report)

    def tables(self, key: str) -> list[Fields]:
        value = self.values.get(key)
        items = value if isinstance(value, list) else [value]
        for item in items:
            if not isinstance(item, dict):
                self._refuse(key, item, "a list of objects")
        return [Fields(item, self._report) for item in items if isinstance(item, dict)]

    def _refuse(self, key: str, value: object, expected: str) -> None:
        if value is not None and value is not False:  # both are ways to turn a field off
            self._report(f"its {key!r:.60} must be {expected}")


class ConfigFiles:
    def __init__(self, project: Project) -> None:
        self.paths = frozenset(project.configs)
        self.text = project.read_config
        self._read: dict[str, Fields] = {}
        self._causes: set[tuple[str, str]] = set()

    def exists(self, path: str) -> bool:
        """Unlike `paths`, this covers files of any name."""
        return path in self.paths or bool(self.text(path))

    def fields(self, path: str) -> Fields:
        """A file that cannot be parsed has none."""
        if path not in self._read:
            try:
                values = jsonc.parse(self.text(path), may_be_empty=True)
                if not isinstance(values, dict):
                    raise Malformed("it must hold one object, in braces")
            except Malformed as cause:
                self.report(path, str(cause))
                values = {}
            self._read[path] = Fields(values, lambda cause: self.report(path, cause))
        return self._read[path]

    def report(self, path: str, cause: str) -> None:
        self._causes.add((path, cause))

    def problems(self) -> dict[str, str]:
        """What has been reported so far, by file."""
        causes: dict[str, list[str]] = {}
        for path, cause in sorted(self._causes):
            causes.setdefault(path, []).append(cause)
        return {path: "; ".join(clauses) for path, clauses in causes.items()}
