"""Reads where pytest looks for tests, and which names it takes for tests."""

from __future__ import annotations

import configparser
import fnmatch
import posixpath
import tomllib
from collections.abc import Mapping

from msgspec import Struct

from ragnav_lsp.languages.python.roots import PYTEST_FILES
from ragnav_lsp.paths import join, name_of


class PytestConfig(Struct, frozen=True):
    """The defaults also take in what unittest and Django's runner find."""

    folder: str | None = None
    """Where the configuration file is, if there is one."""
    testpaths: tuple[str, ...] = ()
    python_files: tuple[str, ...] = ("test*.py", "*_test.py")
    python_classes: tuple[str, ...] = ("Test",)
    python_functions: tuple[str, ...] = ("test",)

    def collects_file(self, path: str) -> bool:
        inside = path.removeprefix(f"{self.folder}/")
        patterns = [posixpath.normpath(pattern) for pattern in self.testpaths]
        if any(
            fnmatch.fnmatchcase(inside, pattern) for pattern in patterns if pattern.endswith(".py")
        ):
            return True
        if patterns and not any(
            p == "." or fnmatch.fnmatchcase(inside, f"{p}/*") for p in patterns
        ):
            return False
        return any(
            fnmatch.fnmatchcase(f"/{path}", f"*/{glob}")
            if "/" in glob
            else fnmatch.fnmatchcase(name_of(path), glob)
            for glob in self.python_files
        ) and path.endswith(".py")

    def collects_class(self, name: str) -> bool:
        return _matches(name, self.python_classes)

    def collects_function(self, name: str) -> bool:
        return _matches(name, self.python_functions)


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    """Each pattern is a prefix or a glob."""
    return name.startswith(patterns) or any(fnmatch.fnmatchcase(name, glob) for glob in patterns)


def config_in(folder: str, texts: Mapping[str, str]) -> PytestConfig | None:
    """From the first file in pytest's order that has settings for it. `texts` is by file name."""
    for name in PYTEST_FILES:
        if name in texts and (options := _options(name, texts[name])) is not None:
            lists = {
                key: tuple(map(str, value))
                if isinstance(value, list)
                else tuple(str(value).split())
                for key, value in options.items()
                if key in ("testpaths", "python_files", "python_classes", "python_functions")
            }
            return PytestConfig(folder, **{key: value for key, value in lists.items() if value})
    return None


def _options(name: str, text: str) -> Mapping[str, object] | None:
    """None for a malformed file too, which the module rules report as a gap."""
    try:
        if name.endswith(".toml"):
            document = tomllib.loads(text)
            if name != "pyproject.toml":
                return dict(document.get("pytest", {}))
            table = document["tool"]["pytest"]
            return dict(table.get("ini_options", table))
        parser = configparser.RawConfigParser(strict=False)
        parser.read_string(text)
        if name.endswith("pytest.ini") and "pytest" not in parser:
            return {}
        return parser["tool:pytest" if name == "setup.cfg" else "pytest"]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, configparser.Error):
        return None


def config_paths(folder: str) -> dict[str, str]:
    return {name: join(folder, name) for name in PYTEST_FILES}
