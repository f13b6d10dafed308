"""The server's process: its log, what ends it, and how soon.

pygls's loop runs in a thread, while the main thread waits for a reason to end: `exit`, the end of
the input, a signal or the editor's death. So no stuck worker or blocked read can delay the end.
"""

from __future__ import annotations

import logging
import os
import queue
import select
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import NoReturn

_CLEAN_UP_SECONDS = 1.2
_POLL_SECONDS = 0.5


def log_to_stderr() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    level = logging.DEBUG if os.environ.get("RAGNAV_DEBUG") else logging.INFO
    logging.getLogger("ragnav_lsp").setLevel(level)
    # pygls logs a traceback even for a wrong argument. `report_server_error` logs what matters.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)


def in_background(name: str, work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, name=name, daemon=True)
    thread.start()
    return thread


class Lifetime:
    """Ends the process within two seconds of the first reason to, whatever its threads do."""

    def __init__(self) -> None:
        self._status: queue.SimpleQueue[int] = queue.SimpleQueue()

    def end(self, status: int) -> None:
        """Safe in any thread and in a signal handler."""
        self._status.put(status)

    def end_with(self, pid: int) -> None:
        """Ends when the process `pid` does, unless we cannot see it, as from inside a container."""

        def watch() -> None:
            if _wait_for_exit(pid):
                self.end(1)

        in_background("editor watch", watch)

    def run(self, work: Callable[[], None], clean_up: Callable[[], None]) -> NoReturn:
        """Runs `work` in a thread, until it returns or `end` is called. For the main thread."""

        def do_work() -> None:
            try:
                work()
                self.end(0)
            finally:
                self.end(1)

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda received, _: self.end(128 + received))
        in_background("event loop", do_work)
        status = self._status.get()
        in_background("clean-up", clean_up).join(_CLEAN_UP_SECONDS)
        # A normal exit would wait for every worker thread, then free the index object by object.
        os._exit(status)


def _wait_for_exit(pid: int) -> bool:
    """Waits for the process to end. False if it was not to be seen in the first place."""
    if sys.platform == "win32":
        import _winapi

        try:
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
        except OSError:
            return False
        _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
        return True
    if not _exists(pid):
        return False
    try:
        # Unlike a signal, this also notices an editor that has died and not yet been reaped.
        select.select([os.pidfd_open(pid)], [], [])
    except (AttributeError, OSError, ValueError):
        while _exists(pid):
            time.sleep(_POLL_SECONDS)
    return True


def _exists(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
