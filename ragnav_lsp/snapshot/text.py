"""Turns a file's bytes into the text that an editor shows: UTF-8, `\\n` line ends and no BOM."""

from __future__ import annotations

import codecs
import functools
import os
import re
import stat

import xxhash

from ragnav_lsp import limits
from ragnav_lsp.errors import Binary, Unreadable

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARATION = re.compile(rb"\A(?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")
_SURROGATE = re.compile("[\ud800-\udfff]")
# A link could lead out of the repository, and opening a FIFO would wait for a writer.
_OPEN = os.O_RDONLY | sum(getattr(os, f, 0) for f in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


def read_bytes(file: str | os.PathLike[str], most: int = limits.SOURCE_BYTES) -> bytes:
    """The bytes of a regular file. Raises Unreadable, or FileNotFoundError if it is gone."""
    try:
        handle = os.open(file, _OPEN)
        try:
            status = os.fstat(handle)
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable("it is not a regular file")
            if status.st_size > most:
                decode(os.read(handle, 8000))  # being binary is the better reason
            _check_size(status.st_size, most)
            data = os.read(handle, status.st_size + 1)
            while len(data) != status.st_size and (more := os.read(handle, 1 << 16)):
                data += more
                _check_size(len(data), most)
            return data
        finally:
            os.close(handle)
    except NotADirectoryError as error:
        raise FileNotFoundError(*error.args) from None
    except FileNotFoundError:
        raise
    except OSError as error:
        cause = "it is a symbolic link" if os.path.islink(file) else error.strerror
        raise Unreadable(f"it cannot be read: {cause}") from None


def read_text(file: str | os.PathLike[str], most: int = limits.SOURCE_BYTES) -> bytes:
    return decode(read_bytes(file, most))


def decode(data: bytes) -> bytes:
    """Raises Unreadable for a binary file."""
    if not data.isascii() or b"\0" in data:
        data = _to_utf8(data)
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def encode(text: str) -> bytes:
    """An editor's buffer, as `decode` would give the same file."""
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", text.removeprefix("\ufeff"))
    return text.replace("\r\n", "\n").replace("\r", "\n").encode()


def check_source(text: bytes) -> None:
    """Raises Unreadable for a text that no person wrote and that would only pollute answers."""
    _check_size(len(text), limits.SOURCE_BYTES)
    start = 0
    while start + limits.LINE_LENGTH < len(text):
        start = text.rfind(b"\n", start, start + limits.LINE_LENGTH + 1) + 1
        if start == 0:
            raise Unreadable(f"it has a line of over {limits.LINE_LENGTH:,} bytes (minified?)")


def has_word(text: bytes, word: str) -> bool:
    """Whether `word` stands in `text` with no ASCII letter, digit or `_` on either side."""
    encoded = word.encode(errors="replace")
    return encoded in text and _whole_word(encoded).search(text) is not None


@functools.lru_cache(maxsize=256)
def _whole_word(word: bytes) -> re.Pattern[bytes]:
    # A pattern that starts with the word, not with a lookbehind, is searched for much faster.
    return re.compile(rb"%s(?<!\w%s)(?!\w)" % (re.escape(word), re.escape(word)))


def key_of(text: bytes, language: str) -> bytes:
    return xxhash.xxh3_128_digest(text, xxhash.xxh3_64_intdigest(language.encode()))


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise Unreadable(f"it is larger than {most // 1_000_000} MB")


def _to_utf8(data: bytes) -> bytes:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace").encode()
    if b"\0" in data[:8000]:
        head = data[:200]
        for encoding, high, low in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
            if head[high::2].count(0) * 2.5 > len(head) > 3 and 0 not in head[low::2]:
                return data.decode(encoding, "replace").encode()
        raise Binary
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        data.decode()
        return data
    except UnicodeDecodeError:
        pass
    if declared := _DECLARATION.match(data):
        try:
            return encode(data.decode(declared[1].decode(), "replace"))
        except (LookupError, ValueError):
            pass
    return data.decode("latin-1").encode()
