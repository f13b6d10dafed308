"""Between URIs and paths. Editors spell one file in many ways, so only paths are ever compared."""

from __future__ import annotations

import ntpath
import os
import re
from urllib.parse import quote_from_bytes, unquote_to_bytes

_WINDOWS = os.name == "nt"
_FILE = re.compile(r"file:(?://([^/]*))?(/.*)", re.IGNORECASE | re.DOTALL)
_DRIVE = re.compile(r"/[A-Za-z]:")


def to_path(uri: str, *, windows: bool = _WINDOWS) -> str | None:
    """The absolute path that `uri` names, or None if it names no file on this machine."""
    if not (match := _FILE.fullmatch(uri)):
        return None
    host = "" if (match[1] or "").lower() == "localhost" else match[1]
    try:
        path = os.fsdecode(unquote_to_bytes(match[2].encode("utf-8", "surrogateescape")))
    except UnicodeError:
        return None
    if "\0" in path:
        return None
    if not windows:
        return None if host else path.rstrip("/") or "/"
    if host:
        path = f"//{host}{path}"
    elif _DRIVE.match(path):
        path = f"{path[1].upper()}:{path[3:] or '/'}"
    return ntpath.normpath(path)


def below(folder_uri: str, path: str) -> str:
    """The URI of the relative `path` in a folder, whose own spelling is kept."""
    return f"{folder_uri.removesuffix('/')}/{quote_from_bytes(os.fsencode(path))}"


def relative(root: str, path: str, *, windows: bool = _WINDOWS) -> str | None:
    """`path` from `root`, with `/`: empty for the root itself, and None if it lies outside."""
    if windows:
        root, path = root.replace("\\", "/"), path.replace("\\", "/")
    root = root.rstrip("/")
    start, rest = path[: len(root)], path[len(root) :]
    same = start.lower() == root.lower() if windows else start == root
    return rest[1:] if same and rest[:1] in ("", "/") else None
