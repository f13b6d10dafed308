"""The background indexer, on a real repository, with failures put in its way."""

import itertools
import queue
import threading
import time
from contextlib import contextmanager

import pytest

from ragnav_lsp.errors import RagNavError
from ragnav_lsp.navigator import Navigator
from ragnav_lsp.workspace import indexer

TIMEOUT = 60


@pytest.fixture
def navigator(repo, monkeypatch):
    for name in ("POLL_SECONDS", "POLL_AFTER_FAILURE_SECONDS", "FIRST_RETRY_SECONDS"):
        monkeypatch.setattr(indexer, name, 0.02)
    repo.write({"a.py": "x = 1\n"})
    repo.commit()
    with Navigator(repo.root, watch=True) as navigator:
        yield navigator


@contextmanager
def running(**callbacks):
    background = indexer.BackgroundIndexer("the folder", **callbacks)
    thread = threading.Thread(target=background.run, daemon=True)
    thread.start()
    try:
        yield
    finally:
        background.stop()
        thread.join(TIMEOUT)
    assert not thread.is_alive()


def failing_twice(function):
    calls = itertools.count()

    def call(*arguments):
        if next(calls) < 2:
            raise ZeroDivisionError("unexpected")
        return function(*arguments)

    return call


@pytest.mark.parametrize("failing", ["read_status", "build", "on_status"])
def test_an_unexpected_exception_is_logged_and_indexing_goes_on(navigator, caplog, failing):
    fresh = threading.Event()
    callbacks = {
        "read_status": navigator.status,
        "build": lambda cancel: navigator.pinned(cancel).build(),
        "on_status": lambda status: status.freshness_state == "FRESH" and fresh.set(),
    }
    with running(**callbacks | {failing: failing_twice(callbacks[failing])}):
        assert fresh.wait(TIMEOUT)
    assert "ZeroDivisionError: unexpected" in caplog.text


@pytest.mark.parametrize("outcome", ["raises", "changes nothing"])
def test_a_hopeless_build_waits_twice_as_long_each_time(navigator, outcome):
    attempts = queue.SimpleQueue()
    useless = navigator.build()
    useless.rebuild_helps = True

    def build(cancel):
        attempts.put(time.monotonic())
        if outcome == "raises":
            raise RagNavError("The disk is full.")
        return useless

    (navigator.root / ".llmc" / "rag_index_status.json").unlink()
    with running(read_status=navigator.status, build=build):
        times = [attempts.get(timeout=TIMEOUT) for _ in range(6)]
    for number, (earlier, later) in enumerate(itertools.pairwise(times)):
        assert later - earlier >= indexer.FIRST_RETRY_SECONDS * 2**number


def test_a_new_commit_ends_the_wait(navigator, repo, monkeypatch):
    monkeypatch.setattr(indexer, "FIRST_RETRY_SECONDS", 10 * TIMEOUT)
    attempted = threading.Semaphore(0)

    def build(cancel):
        attempted.release()
        raise RagNavError("The disk is full.")

    with running(read_status=navigator.status, build=build):
        assert attempted.acquire(timeout=TIMEOUT)
        repo.write({"b.py": "y = 1\n"})
        repo.commit()
        assert attempted.acquire(timeout=TIMEOUT)


def test_stopping_cancels_the_build(navigator):
    cancels = queue.SimpleQueue()

    def build(cancel):
        cancels.put(cancel)
        cancel.wait(TIMEOUT)
        return navigator.pinned(cancel).build()

    with running(read_status=navigator.status, build=build):
        cancel = cancels.get(timeout=TIMEOUT)
        assert not cancel.is_set()
    assert cancel.is_set()
