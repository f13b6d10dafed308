"""The two kinds of wildcard in the configuration: globs of files, and keys with one `*`."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Collection

_BRACES = re.compile(r"\{([^{}]*)\}")
_MOST_ALTERNATIVES = 256


def glob_matches(glob: str, path: str) -> bool:
    """`*` and `?` stay within a name, and `**` is any number of folders."""
    names = path.split("/")
    reached = {0}
    for part in glob.replace("[", "[[]").split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            ahead = (n for n in reached if n < len(names))
            reached = {n + 1 for n in ahead if fnmatch.fnmatchcase(names[n], part)}
        if not reached:
            return False
    return len(names) in reached


def without_braces(glob: str) -> list[str]:
    """`{apps,libs}/*` as `apps/*` and `libs/*`."""
    globs = [""]
    for number, piece in enumerate(_BRACES.split(glob)):
        choices = piece.split(",") if number % 2 else [piece]
        globs = [start + choice for start in globs for choice in choices][:_MOST_ALTERNATIVES]
    return globs


def best_key(keys: Collection[str], specifier: str) -> tuple[str, str] | None:
    """The key that fits `specifier` most closely, and what its `*` stands for."""
    if specifier in keys:
        return specifier, ""
    fitting = []
    for key in keys:
        start, star, end = key.partition("*")
        if star and specifier.startswith(start) and specifier[len(start) :].endswith(end):
            fitting.append((len(start), len(end), key))
    if not fitting:
        return None
    before, after, key = max(fitting)
    return key, specifier[before : len(specifier) - after]
