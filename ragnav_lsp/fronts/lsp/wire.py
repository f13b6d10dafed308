"""Bytes in and out: the standard streams, message framing and JSON."""

from __future__ import annotations

import json
import os
import re
import threading
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import msgspec

# Searched for, not matched, so that reading finds its feet again after a wrong length.
_LENGTH = re.compile(rb"content-length\s*:\s*(\d{1,10})\s*$", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")


def claim_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Takes the standard streams for LSP alone.

    Afterwards a stray `print` goes to standard error, and a child process inherits neither stream.
    """
    nothing = os.open(os.devnull, os.O_RDWR)  # stands in for standard error, if that is closed
    os.set_inheritable(nothing, nothing == 2)
    streams = os.fdopen(os.dup(0), "rb", 1 << 16), os.fdopen(os.dup(1), "wb")
    os.dup2(nothing, 0)
    os.dup2(2, 1)
    return streams


def messages(stream: BinaryIO) -> Iterator[bytes]:
    """The body of each message, until the input ends."""
    length = None
    while line := stream.readline():
        if match := _LENGTH.search(line):
            length = int(match[1])
        elif length is not None and not line.strip():
            body = stream.read(length)
            if len(body) < length:
                return
            yield body
            length = None


class Writer:
    """Frames each body and writes it whole, from any thread."""

    def __init__(self, stream: BinaryIO, on_broken: Callable[[], None]) -> None:
        self._stream = stream
        self._on_broken = on_broken
        self._lock = threading.Lock()

    def write(self, data: bytes) -> None:
        try:
            with self._lock:
                self._stream.write(b"Content-Length: %d\r\n\r\n%b" % (len(data), data))
                self._stream.flush()
        except OSError:
            self._on_broken()

    def close(self) -> None:
        self._stream.close()


def decode(body: bytes) -> Any:
    """Raises ValueError or RecursionError if `body` is not JSON."""
    try:
        return msgspec.json.decode(body)
    except (msgspec.DecodeError, UnicodeError):
        # Editors do send half a surrogate pair, or bytes that are not UTF-8, if a buffer has them.
        return json.loads(body.decode("utf-8", "surrogateescape"))


def encode(message: object) -> bytes:
    try:
        return msgspec.json.encode(message)
    except UnicodeEncodeError:
        # Strict clients drop a whole message for one lone surrogate, even an escaped one.
        return well_formed(json.dumps(message, ensure_ascii=False)).encode()


def well_formed(text: str) -> str:
    """`text` with U+FFFD for each lone surrogate, which keeps every column where it was."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
