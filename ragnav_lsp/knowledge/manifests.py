"""Reads a project's description and the commands that it installs from its manifests."""

from __future__ import annotations

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from ragnav_lsp.errors import Unreadable
from ragnav_lsp.paths import join
from ragnav_lsp.workspace.view import View

NAMES = ("package.json", "pyproject.toml", "Cargo.toml", "setup.py", "go.mod")
"""A folder that has one of these is the top of a project."""


class Manifest(Struct, frozen=True):
    """`commands` has a `module:function` or a file's path for each command's name."""

    file: str
    description: str
    commands: dict[str, str]


class _Package(Struct):
    name: str = ""
    description: object = ""
    bin: str | dict[str, str] = {}
    scripts: dict[str, object] = {}


class _Tools(Struct):
    poetry: _Package | None = None


class _Toml(Struct):
    project: _Package | None = None
    package: _Package | None = None
    tool: _Tools | None = None


def read(view: View, folder: str) -> Iterator[Manifest]:
    """One that cannot be parsed says nothing here. `status` reports those that steer imports."""
    for path in (join(folder, name) for name in NAMES if name.endswith((".json", ".toml"))):
        try:
            if path in view.snapshot.files:
                yield _parse(path, view.text(path))
        except (Unreadable, msgspec.DecodeError, UnicodeError):
            continue


def _parse(path: str, text: bytes) -> Manifest:
    if path.endswith(".json"):
        package = msgspec.json.decode(text, type=_Package)
        commands = {package.name: package.bin} if isinstance(package.bin, str) else package.bin
    else:
        top = msgspec.toml.decode(text, type=_Toml)
        package = top.project or top.package or (top.tool and top.tool.poetry) or _Package()
        commands = {name: to for name, to in package.scripts.items() if isinstance(to, str)}
    description = package.description if isinstance(package.description, str) else ""
    return Manifest(path, description, commands)
