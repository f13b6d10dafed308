"""The standard streams that pygls reads and writes, kept for LSP alone and kept valid Unicode."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_BUFFER_BYTES = 1 << 16
_SURROGATE = re.compile("[\ud800-\udfff]")
# An escaped backslash and a whole surrogate pair are matched only to step over them.
_JSON_ESCAPE = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(?P<lone>\\ud[89a-f]..)")


class Input(io.BufferedReader):
    def readline(self, size: int | None = -1, /) -> bytes:
        """A header's name has any letter case, and pygls knows only `Content-Length`."""
        return super().readline(size).title()

    def read(self, size: int | None = -1, /) -> bytes:
        """Neovim sends a buffer's bytes even if they are not UTF-8, and pygls would drop it."""
        return super().read(size).decode(errors="replace").encode()


class Output(io.BufferedWriter):
    on_broken: Callable[[], None] | None = None
    """Called when the editor has stopped reading."""

    def write(self, message: ReadableBuffer, /) -> int:
        """Replaces lone surrogates, as from a file name, for which strict clients drop a message.

        The replacement has the same length, so the message's header stays right.
        """
        data = bytes(message)
        if rb"\ud" in data:
            data = _JSON_ESCAPE.sub(lambda match: rb"\ufffd" if match["lone"] else match[0], data)
        try:
            super().write(data)
            super().flush()
        except OSError:
            if self.on_broken:
                self.on_broken()
            raise
        return len(data)


def claim_stdio() -> tuple[Input, Output]:
    """Takes the standard streams for LSP alone.

    Afterwards a stray `print` goes to standard error, and a child process inherits neither stream.
    """
    null = os.open(os.devnull, os.O_RDWR)  # stands in for standard error, if that is closed
    os.set_inheritable(null, null == 2)
    streams = Input(io.FileIO(os.dup(0)), _BUFFER_BYTES), Output(io.FileIO(os.dup(1), "w"))
    os.dup2(null, 0)
    os.dup2(2, 1)
    return streams


def well_formed(text: str) -> str:
    """`text` with U+FFFD for each lone surrogate, which keeps every column where it was."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
