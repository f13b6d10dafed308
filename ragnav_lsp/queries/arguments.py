"""Checks a caller's arguments. Each error names the argument."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from ragnav_lsp import limits
from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.knowledge.model import leaves_root, plain_path
from ragnav_lsp.results import Cursor, Direction, RoleName, Scope

ROLES: tuple[RoleName, ...] = get_args(RoleName)
"""In the order of `facts.model.Role`."""

_DIRECTIONS: dict[str, Direction] = {
    "upstream": "upstream",
    "callers": "upstream",
    "downstream": "downstream",
    "callees": "downstream",
}


def text(name: str, value: object, blank: bool = False) -> None:
    if not isinstance(value, str):
        raise ArgumentError(f"{name} must be a string.")
    if not value and not blank:
        raise ArgumentError(f"{name} must not be empty.")
    if len(value) > limits.QUERY_LENGTH:
        raise ArgumentError(f"{name} is longer than {limits.QUERY_LENGTH:,} characters.")


def count(name: str, value: object, most: int | None = None) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or value < 1:
        raise ArgumentError(f"{name} must be a whole number of at least 1.")
    if most is not None and value > most:
        raise ArgumentError(f"{name} must be at most {most}.")


def target(value: object) -> None:
    if not isinstance(value, Cursor):
        text("symbol", value.strip() if isinstance(value, str) else value)
    elif value.line < 0 or value.column < 0:
        raise ArgumentError("position must not be negative.")


def roles(value: Iterable[str] | None) -> frozenset[int]:
    names = [value] if isinstance(value, str) else list(value or ROLES)
    if strange := [name for name in names if name not in ROLES]:
        raise ArgumentError(f"roles has {strange[0]!r}, which is not one of {', '.join(ROLES)}.")
    return frozenset(number for number, name in enumerate(ROLES) if name in names)


def direction(value: object) -> Direction:
    if not isinstance(value, str) or value.lower() not in _DIRECTIONS:
        raise ArgumentError("direction must be upstream (callers) or downstream (callees).")
    return _DIRECTIONS[value.lower()]


def fraction(name: str, value: object) -> None:
    if not isinstance(value, int | float) or isinstance(value, bool) or not 0 <= value <= 1:
        raise ArgumentError(f"{name} must be a number from 0 to 1.")


def scope(value: object, path: object) -> Scope:
    """The wording of these errors is part of route rule v1.0."""
    text("scopePath", path, blank=True)
    if value == "file" and not path:
        raise ArgumentError("scopePath is required when scope is 'file'")
    known: tuple[Scope, ...] = get_args(Scope)
    for level in known:
        if (value or "palace") == level:
            return level
    raise ArgumentError("Invalid scope: must be 'file', 'room', or 'palace'")


def path_inside(name: str, path: str, root: Path) -> str:
    """`path`, which may be absolute, as a tidy path from the root."""
    if os.path.isabs(path) and Path(path).is_relative_to(root):
        path = Path(path).relative_to(root).as_posix()
    if leaves_root(path):
        raise ArgumentError(f"{name}: {path!r:.80} lies outside the repository.")
    return plain_path(path)
