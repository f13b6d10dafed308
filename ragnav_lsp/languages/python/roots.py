"""The source folders that a project file names, relative to the folder that it is in."""

from __future__ import annotations

import re

from ragnav_lsp.errors import Malformed
from ragnav_lsp.paths import folder_of

_ROOT_KEYS = {
    *("where", "from", "pythonpath", "extraPaths", "mypy_path", "package-dir", "sources"),
    *("python-source", "module-root", "stubPath", "extra-paths", "search-path"),
}
_INI_ROOT_KEYS = ("where", "package_dir", "pythonpath", "mypy_path")


def named_roots(path: str, text: str) -> list[str]:
    """Raises Malformed."""
    return _in_toml(text) if path.endswith(".toml") else _in_ini(text)


def _in_toml(text: str) -> list[str]:
    import tomllib

    try:
        pending: list[tuple[str, object]] = [("", tomllib.loads(text).get("tool"))]
    except (ValueError, RecursionError) as error:
        raise Malformed(f"it is not valid TOML: {error}") from None
    found = []
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict):
            pending += [(key if key in _ROOT_KEYS else k, inner) for k, inner in value.items()]
        elif isinstance(value, list):
            pending += [(key, inner) for inner in value]
        elif isinstance(value, str) and key in _ROOT_KEYS:
            found.append(value)
        elif isinstance(value, str) and key == "packages":
            found.append(folder_of(value.rstrip("/")))
    return found


def _in_ini(text: str) -> list[str]:
    import configparser

    parser = configparser.RawConfigParser(strict=False, inline_comment_prefixes=("#", ";"))
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise Malformed(f"it is not a valid INI file: {error.message.splitlines()[0]}") from None
    values = (section.get(key, "") for section in parser.values() for key in _INI_ROOT_KEYS)
    # In `package_dir`, `= src` is a root and `name = folder` is one package.
    entries = (entry.strip() for value in values for entry in re.split(r"[\n,:]", value))
    return [root for one in entries if "=" not in one[1:] for root in one.lstrip("=").split()]
