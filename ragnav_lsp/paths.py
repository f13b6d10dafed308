"""What a path says about a file. Paths are relative to the root and use `/`."""

from __future__ import annotations

import functools
import posixpath
import re

_TEST = re.compile(
    r"(?:^|/)(?:tests?|__tests?__|__mocks__|specs?|testdata|e2e|unittests?)/"
    r"|(?:^|/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$"
    r"|(?:[._-](?:test|tests|spec)|[a-z0-9]Tests?)\.\w+$"
)
_SIDE = re.compile(
    r"(?:^|/)(?:vendor(?:ed)?|_vendor|third[_-]?party|node_modules|site-packages|generated"
    r"|examples?|samples?|demos?|benchmarks?|docs?)/"
    r"|^(?:dist|build)/"
    r"|(?:\.min\.js|\.pb\.go|_pb2(?:_grpc)?\.pyi?|[._]generated\.\w+|[._]gen\.\w+)$"
)
_CHORE = re.compile(
    r"(?:^|/)(?:\.[^/]+|(?:migrations?|migrate|alembic)/(?:versions/[^/]+|[Vv_]?\d[^/]*|__init__\.py))(?:/|$)"
)
"""Hidden files and folders, and the numbered steps of a database's history."""

SOURCE, SIDE, TEST = range(3)


@functools.lru_cache(maxsize=10_000)
def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


def standing(path: str) -> int:
    """SOURCE, then SIDE (vendored, generated, examples, docs), then TEST: the order of results."""
    return TEST if _TEST.search(path) else SIDE if _SIDE.search(path) else SOURCE


def is_own_code(path: str) -> bool:
    """Whether a newcomer would read the file to learn how the project works."""
    return standing(path) == SOURCE and not _CHORE.search(path)


def reading_order(path: str) -> tuple[int, str]:
    return standing(path), path


def folder_of(path: str) -> str:
    """The folder that holds `path`; the root is the empty string."""
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def located(folder: str, relative: str) -> str:
    """Where a path leads that a file in `folder` spells, with either kind of slash."""
    path = posixpath.normpath(join(folder, relative.replace("\\", "/")))
    return "" if path == "." else path


def folders_above(path: str) -> list[str]:
    """The folders that hold `path`, nearest first, ending with the root."""
    folders = []
    while path:
        path = folder_of(path)
        folders.append(path)
    return folders
