"""Keeps a long-running server's memory close to what it really holds, where the C library is glibc.

glibc gives each thread a heap of its own, and keeps what is freed inside a heap. Left alone, every
worker thread would therefore stay as large as the largest question that it has answered.
"""

from __future__ import annotations

import sys
import threading
import time

_M_ARENA_MAX = -8
"""From glibc's `malloc.h`."""
_TRIM_SECONDS = 10


def keep_small() -> None:
    """Has threads share one heap, and gives its free pages back now and then. Call it early."""
    if sys.platform != "linux":
        return
    import ctypes

    libc = ctypes.CDLL(None)
    if not hasattr(libc, "malloc_trim"):  # another C library
        return

    def trim() -> None:
        while True:
            time.sleep(_TRIM_SECONDS)
            libc.malloc_trim(0)

    libc.mallopt(_M_ARENA_MAX, 1)  # Python's threads take turns anyway
    threading.Thread(target=trim, name="heap", daemon=True).start()
