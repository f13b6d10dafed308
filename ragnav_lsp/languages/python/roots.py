"""Reads the import roots that packaging tools, type checkers and pytest are configured with.

Each file is parsed as data and becomes an `ImportSettings`. Nothing is run, `setup.py` included.
"""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from ragnav_lsp.errors import Malformed
from ragnav_lsp.paths import folder_of, name_of

PYTEST_FILES = (
    *("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"),
    *("pyproject.toml", "tox.ini", "setup.cfg"),
)
"""Of those in one folder, pytest uses the first that has settings for it."""

# Many tools use the same few keys for their source folders, so any table under `tool` counts.
_TOML_ROOT_KEYS = {
    *("where", "from", "pythonpath", "extraPaths", "mypy_path", "package-dir", "sources"),
    *("python-source", "module-root", "stubPath", "extra-paths", "search-path"),
}
_INI_ROOT_KEYS = ("where", "mypy_path")
_SETUP_PACKAGE_DIR = re.compile(
    r"""^[^#\n]*?\bpackage_dir["']?\s*[=:]\s*(\{[^{}]*\})""", re.MULTILINE
)


class ImportSettings(Struct, frozen=True):
    """What one file says. Every folder is a path from the repository's root."""

    roots: list[str] = []
    """Folders whose contents are top-level modules."""
    package_dirs: dict[str, str] = {}
    """The folder of each package that is installed under a name other than its path."""
    pythonpath: list[str] | None = None
    """What pytest puts in front of `sys.path`. None if the file does not configure pytest."""


def parse(path: str, text: str) -> ImportSettings:
    """Raises Malformed."""
    if path.endswith(".py"):
        return _parse_setup_script(path, text)
    return _parse_toml(path, text) if path.endswith(".toml") else _parse_ini(path, text)


def _parse_toml(path: str, text: str) -> ImportSettings:
    import tomllib

    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Malformed(f"it is not valid TOML: {error}") from None
    if name_of(path) != "pyproject.toml":
        return _settings(path, (), {}, _arguments(_table(document, "pytest").get("pythonpath")))
    tools = _table(document, "tool")
    package_dirs = dict(_table(tools, "setuptools", "package-dir"))
    hatch = _table(tools, "hatch", "build")
    for build in (hatch, _table(hatch, "targets", "wheel")):
        for folder, installed in _table(build, "sources").items():
            if name := str(installed).strip("/").replace("/", "."):
                package_dirs[name] = folder
    pytest = _table(tools, "pytest", "ini_options") or _table(tools, "pytest")
    pythonpath = _arguments(pytest.get("pythonpath")) if "pytest" in tools else None
    return _settings(path, _toml_roots(tools), package_dirs, pythonpath)


def _table(table: Mapping[str, object], *keys: str) -> Mapping[str, object]:
    for key in keys:
        inner = table.get(key)
        table = inner if isinstance(inner, dict) else {}
    return table


def _toml_roots(tools: Mapping[str, object]) -> Iterator[str]:
    pending: list[tuple[str, object]] = [("", tools)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict) and key == "sources":  # Hatch: a folder, and its new name
            yield from (folder for folder, installed in value.items() if installed == "")
        elif isinstance(value, dict):
            pending += value.items()
        elif isinstance(value, list):
            pending += [(key, item) for item in value]
        elif isinstance(value, str) and key in _TOML_ROOT_KEYS:
            yield value
        elif isinstance(value, str) and key == "packages":
            yield folder_of(value.rstrip("/"))


def _parse_ini(path: str, text: str) -> ImportSettings:
    import configparser

    parser = configparser.RawConfigParser(strict=False, inline_comment_prefixes=("#", ";"))
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise Malformed(f"it is not a valid INI file: {error.message.splitlines()[0]}") from None
    name = name_of(path)
    pytest = "tool:pytest" if name == "setup.cfg" else "pytest"
    pythonpath = None
    if pytest in parser or name.endswith("pytest.ini"):
        pythonpath = _arguments(parser.get(pytest, "pythonpath", fallback=""))
    values = (section.get(key, "") for section in parser.values() for key in _INI_ROOT_KEYS)
    roots = [root for value in values for root in re.findall(r"[^\s,:]+", value)]
    package_dirs = {}
    for entry in re.split(r"[\n,]", parser.get("options", "package_dir", fallback="")):
        if entry.strip():
            package, _, folder = entry.rpartition("=")
            package_dirs[package.strip()] = folder.strip()
    return _settings(path, roots, package_dirs, pythonpath)


def _parse_setup_script(path: str, text: str) -> ImportSettings:
    """Reads `package_dir` where it is a literal. One that is computed is left to the layout."""
    if "package_dir" not in text or not (match := _SETUP_PACKAGE_DIR.search(text)):
        return ImportSettings()
    import ast

    try:
        package_dirs = ast.literal_eval(match[1])
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return ImportSettings()
    return _settings(path, (), package_dirs if isinstance(package_dirs, dict) else {}, None)


def _arguments(value: object) -> list[str]:
    """A pytest option of several paths: a list, or a string that is split as a shell would."""
    if isinstance(value, list):
        return [item for item in value if isinstance(item, str)]
    try:
        return shlex.split(value.replace("\\", "/")) if isinstance(value, str) else []
    except ValueError:
        raise Malformed("its pythonpath has a quotation mark that is not closed") from None


def _settings(
    path: str,
    roots: Iterable[str],
    package_dirs: Mapping[str, object],
    pythonpath: list[str] | None,
) -> ImportSettings:
    """Makes the folders, which are relative to the file, start at the repository's root."""

    def locate(folder: str) -> str:
        located = posixpath.normpath(posixpath.join(folder_of(path), folder.replace("\\", "/")))
        return "" if located == "." else located

    packages = {
        str(package): locate(folder)
        for package, folder in package_dirs.items()
        if isinstance(folder, str)
    }
    all_roots = [*map(locate, roots), *map(locate, pythonpath or ())]
    if "" in packages:  # the entry without a name is the folder of all other packages
        all_roots.append(packages.pop(""))
    return ImportSettings(all_roots, packages, pythonpath and list(map(locate, pythonpath)))
