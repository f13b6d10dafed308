"""Reads a file safely, and turns its bytes into the text that an editor shows.

That text is held as UTF-8, with `\\n` line ends and no BOM. chardet says which encoding a file has.
"""

from __future__ import annotations

import functools
import os
import re
import stat
from collections.abc import Iterator

from ragnav_lsp import limits
from ragnav_lsp.errors import Binary, Unreadable

# What editors save source in. Left out are those, such as UTF-7 and ISO 2022, that give plain
# ASCII another meaning: with them, valid UTF-8 could be misread.
_ENCODINGS = """
    utf-8 utf-8-sig utf-16 utf-16-be utf-16-le utf-32 utf-32-be utf-32-le ascii iso8859-1
    cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 koi8-r
    big5hkscs cp932 cp949 euc_jis_2004 gb18030
"""
_BINARY_PROBE_BYTES = 8000
"""As in git, a file is binary if there is a NUL this near its start."""
_SURROGATE = re.compile("[\ud800-\udfff]")
_STRING = re.compile(rb""""(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?""")
_CALL = re.compile(rb"\w\(")
_BLANKING = re.sub(rb"\W", b" ", bytes(range(256)))
# A link could lead out of the repository, and opening a FIFO would wait for a writer.
_OPEN = os.O_RDONLY | sum(getattr(os, f, 0) for f in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


def read_bytes(file: str | os.PathLike[str], max_bytes: int = limits.SOURCE_BYTES) -> bytes:
    """The bytes of a regular file. Raises Unreadable, or FileNotFoundError if it is gone."""
    try:
        handle = os.open(file, _OPEN)
        try:
            status = os.fstat(handle)
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable("it is not a regular file")
            if status.st_size > max_bytes:
                decode(os.read(handle, _BINARY_PROBE_BYTES))  # being binary is the better reason
            _check_size(status.st_size, max_bytes)
            data = os.read(handle, status.st_size + 1)
            while len(data) != status.st_size and (more := os.read(handle, 1 << 16)):
                data += more
                _check_size(len(data), max_bytes)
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


def read_text(file: str | os.PathLike[str], max_bytes: int = limits.SOURCE_BYTES) -> bytes:
    return decode(read_bytes(file, max_bytes))


def encoding_of(data: bytes) -> str:
    import chardet

    detected = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=_ENCODINGS.split(),
        prefer_superset=False,
        compat_names=False,
    )
    # It names none for a text that starts as some binary format does, such as `BM25 = 1`.
    return detected["encoding"] or "utf-8"


def decode(data: bytes) -> bytes:
    """Raises Binary for a file that is not text."""
    text = data.decode(encoding_of(data), "replace")
    if "\0" in text[:_BINARY_PROBE_BYTES]:
        raise Binary
    return encode(text)


def may_hold(data: bytes, needle: bytes) -> bool:
    """False if the text of `data` cannot hold `needle`. It is much quicker than decoding."""
    # Each of our encodings spells ASCII as itself, with or without NULs in between.
    return not needle.isascii() or needle in data or needle in data.replace(b"\0", b"")


def may_hold_word(data: bytes, word: str) -> bool:
    """Like `may_hold`, for a whole word. Only in ASCII can its neighbours be told undecoded."""
    if data.isascii() and b"\0" not in data:
        return has_word(data, word)
    return may_hold(data, word.encode(errors="replace"))


def vocabulary_of(data: bytes) -> bytes:
    """Far fewer bytes than `data`, which hold every ASCII word that `may_hold` finds in it."""
    return b" ".join(set(data.translate(_BLANKING, b"\0").split()))


def encode(text: str) -> bytes:
    """An editor's buffer, as `decode` would give the same file."""
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", text.removeprefix("\ufeff"))
    return text.replace("\r\n", "\n").replace("\r", "\n").encode()


def check_source(text: bytes) -> None:
    """Raises Unreadable for a text that no person wrote and that would only pollute answers.

    A long line is minified code if it is full of calls. One that is a single literal is not.
    """
    _check_size(len(text), limits.SOURCE_BYTES)
    for line in _long_lines(text):
        if len(_CALL.findall(_STRING.sub(b"", line))) > limits.MINIFIED_CALLS:
            raise Unreadable(f"it is minified: a line of over {limits.LINE_LENGTH:,} bytes of code")


def _long_lines(text: bytes) -> Iterator[bytes]:
    """Skips ahead by the limit, which is much quicker than splitting the text."""
    start = 0
    while start + limits.LINE_LENGTH < len(text):
        end = text.rfind(b"\n", start, start + limits.LINE_LENGTH + 1)
        if end < 0:
            end = text.find(b"\n", start) % (len(text) + 1)  # the end of the text, if there is none
            yield text[start:end]
        start = end + 1


def has_word(text: bytes, word: str) -> bool:
    """Whether `word` stands in `text` with no ASCII letter, digit or lone `_` on either side.

    Two underscores part words, as they do in a Django lookup such as `author__name`.
    """
    encoded = word.encode(errors="replace")
    return encoded in text and _whole_word(encoded).search(text) is not None


@functools.lru_cache(maxsize=256)
def _whole_word(word: bytes) -> re.Pattern[bytes]:
    # A pattern that starts with the word, not with a lookbehind, is searched for much faster.
    return re.compile(rb"%s(?:(?<!\w%s)|(?<=\w__%s))(?:(?!\w)|__\w)" % ((re.escape(word),) * 3))


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise Unreadable(f"it is larger than {max_bytes // 1_000_000} MB")
