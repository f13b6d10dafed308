"""Sets the garbage collector and the allocator up for our kind of work."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_M_ARENA_MAX = -8
"""From glibc's `malloc.h`."""


def share_one_heap() -> None:
    """For a front that stays running. Call it before any thread starts.

    glibc gives each thread a heap of its own, so that threads need not wait for each other. Ours
    take turns anyway, and what one of them frees would be of no use to the next.
    """
    if sys.platform == "linux":
        import ctypes

        if set_option := getattr(ctypes.CDLL(None), "mallopt", None):  # musl has none
            set_option(_M_ARENA_MAX, 1)


@contextmanager
def quick_imports() -> Iterator[None]:
    """For a block of imports. What they make lives for good, so no collection need ever walk it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(20_000)  # a question makes many objects, and next to no cycles
        gc.enable()
