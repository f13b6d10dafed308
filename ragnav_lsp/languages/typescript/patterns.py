"""Matches the wildcards of `tsconfig.json` and `package.json`.

Globs go to wcmatch, which is imported only when one is needed. The keys of `paths`, `exports` and
`imports` are not globs: each has at most one `*`, which stands for any text.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ragnav_lsp.errors import Malformed
from ragnav_lsp.languages.typescript.configs import below


class KeyMatch(NamedTuple):
    key: str
    star: str
    """The text that the key's `*` stands for."""


def is_included(path: str, patterns: Sequence[str]) -> bool:
    """Whether a tsconfig's `include` or `exclude` names `path` or a folder above it.

    Only `*`, `?` and `**` are wildcards there, so `[id]` is the name of a folder.
    """
    if any(below(pattern, path) is not None for pattern in patterns):
        return True
    globs = [pattern.replace("[", r"\[") for pattern in patterns if {"*", "?"} & set(pattern)]
    if not globs:
        return False
    from wcmatch import glob

    globs += [f"{pattern}/**" for pattern in globs]
    return glob.globmatch(path, globs, flags=glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX, limit=0)


def workspace_members(folders: Sequence[str], globs: Sequence[str]) -> list[str]:
    """The `folders` that a workspace's globs select, in the syntax of npm, Yarn and pnpm.

    Raises Malformed.
    """
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.EXTGLOB | glob.NEGATE | glob.FORCEUNIX
    try:
        # With the slash, `libs/**` selects `libs` itself, as it does for package managers.
        selected = glob.globfilter([f"{folder}/" for folder in folders], globs, flags=flags)
    except Exception as error:  # wcmatch does not export the class for too many alternatives
        raise Malformed(f"its workspace globs cannot be used ({error})") from error
    return [folder.removesuffix("/") for folder in selected]


def best_key(keys: Collection[str], specifier: str) -> KeyMatch | None:
    """The exact key, or else the matching key with the longest prefix before its `*`."""
    if specifier in keys:
        return KeyMatch(specifier, "")
    matching = []
    for key in keys:
        prefix, star, suffix = key.partition("*")
        if star and specifier.startswith(prefix) and specifier[len(prefix) :].endswith(suffix):
            matching.append((len(prefix), len(suffix), key))
    if not matching:
        return None
    prefix_length, suffix_length, key = max(matching)
    return KeyMatch(key, specifier[prefix_length : len(specifier) - suffix_length])
