"""Content keys: the hashes under which a file's facts are stored.

A key covers the text and the version of its language, which is a hash of that language's folder
and grammar, and of the frameworks if any reads it. A change to one language therefore leaves the
stored facts of the others valid.
"""

from __future__ import annotations

import functools
import importlib.util
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import xxhash

from ragnav_lsp.errors import Binary
from ragnav_lsp.frameworks import readers_for
from ragnav_lsp.inference.language import Language
from ragnav_lsp.snapshot.text import decode

PACKAGE = Path(__file__).parent.parent


def key_of(text: bytes, language: Language | None) -> bytes:
    """`language` is None for a file that has no facts, such as a `tsconfig.json`."""
    return xxhash.xxh3_128_digest(text, version_of(language) if language else 0)


def text_with_key(data: bytes, language: Language | None, key: bytes) -> bytes | None:
    """The text of a file that was read before; None if `data` no longer gives that key."""
    if key_of(data, language) == key:
        return data  # the bytes are the very text that the key was made from
    try:
        text = decode(data)
    except Binary:
        return None
    return text if key_of(text, language) == key else None


@functools.cache
def version_of(language: Language) -> int:
    digest = xxhash.xxh3_64(language.name.encode() + hash_code((folder_of_language(language),)))
    if readers_for(language):
        digest.update(hash_code((PACKAGE / "frameworks",)))
    package = language.grammar.partition(":")[0]
    wheel = importlib.util.find_spec(package) if package else None
    if wheel and wheel.origin:
        for file in _files([os.path.dirname(wheel.origin)]):
            digest.update(b"%d," % os.path.getsize(file))
    return digest.intdigest()


def folder_of_language(language: Language) -> Path:
    """The folder under `languages/` that holds its extractor."""
    return PACKAGE / "languages" / language.extractor.split(".")[2]


@functools.cache
def hash_code(paths: tuple[Path, ...]) -> bytes:
    """Covers the contents of these files, and of every file in these folders."""
    digest = xxhash.xxh3_64()
    for file in _files(map(str, paths)):
        with open(file, "rb") as stream:
            digest.update(stream.read())
    return digest.digest()


def _files(paths: Iterable[str]) -> Iterator[str]:
    for path in sorted(paths):
        if not os.path.isdir(path):
            yield path
        elif os.path.basename(path) != "__pycache__":
            yield from _files(os.path.join(path, name) for name in os.listdir(path))
