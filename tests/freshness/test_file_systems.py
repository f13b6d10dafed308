"""What file systems do behind a server's back: replaced roots, hard links and missing features."""

import contextlib
import errno
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest
from lsp_client import Client
from stress import PAIR, USES, asked, built, cache, eventually, filler, status, store, uses

from ragnav_lsp import Navigator, RagNavError

linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's /proc or flock")


def test_writes_are_seen_after_the_root_is_cloned_again(repo, tmp_path):
    """The new folder often gets the old one's inode, so that it looks like the same folder."""
    repo.write(PAIR).commit()
    clone = tmp_path / "clone"
    repo.git("clone", ".", clone)
    with Navigator(clone, watch=True) as navigator:
        for line in range(2, 12):
            assert uses(navigator)
            shutil.rmtree(clone)
            repo.git("clone", ".", clone)
            assert uses(navigator) == USES
            (clone / "use.py").write_text("\n" * line + "import lib; lib.target()")
            assert uses(navigator) == [("use.py", line + 1)]


@pytest.mark.parametrize("made_again", [False, True])
def test_a_folder_deleted_during_a_build_stays_empty(repo, made_again):
    repo.write({**PAIR, **filler(20)}).commit()

    def delete(done, total):
        if done == total:
            shutil.rmtree(repo.root)
            if made_again:
                repo.root.mkdir()

    with Navigator(repo.root) as navigator, contextlib.suppress(RagNavError):
        navigator.build(delete)
    assert os.listdir(repo.root) == [] if made_again else not repo.root.exists()


@pytest.mark.parametrize(
    ("other", "linked_first"),
    [("c.py", True), ("c.py", False), ("c.txt", False), ("ignored/c.py", True)],
)
def test_a_write_through_a_hard_link(repo, other, linked_first):
    repo.write({**PAIR, ".gitignore": "ignored/", "ignored/keep": ""}).commit()
    with Navigator(repo.root, watch=True) as navigator:
        if not linked_first:
            uses(navigator)
        os.link(repo.root / "use.py", repo.root / other)
        for line, written in enumerate([other, other, "use.py", other]):
            repo.write({written: "\n" * line + "import lib; lib.target()"})
            names = ["c.py", "use.py"] if other == "c.py" else ["use.py"]
            assert uses(navigator) == [(name, line + 1) for name in names]


def test_questions_are_answered_while_thousands_of_files_are_removed(repo):
    repo.write({**PAIR, "a.js": "function shown() {}\nshown()"}).commit()
    built(repo.root)
    heap = {f"out/{n:05}.js": f"export const v{n} = 1" for n in range(15_000)}
    with Navigator(repo.root, watch=True) as navigator:
        repo.write(heap)
        navigator.status()
        with subprocess.Popen([sys.executable, "-c", SLOW_REMOVAL, repo.root / "out"]) as removal:
            eventually(lambda: not (repo.root / "out/00000.js").exists())
            while removal.poll() is None:
                assert uses(navigator) == USES
                assert uses(navigator, "shown") == [("a.js", 2)]
        assert navigator.status().files == 3


SLOW_REMOVAL = """
import pathlib, sys, time
for file in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    file.unlink()
    time.sleep(0.0001)
"""

REPLACED_STORE = """
import contextlib, os, sys
from pathlib import Path
from ragnav_lsp.errors import StoreError
from ragnav_lsp.store.database import Database
file, large = Path(sys.argv[1]), [(b"key", os.urandom(20_000_000))]
first = Database(file, create=True)
first.write(large)
for part in (file, f"{file}-wal"):
    file.with_name("garbled").write_bytes(os.urandom(4096))
    file.with_name("garbled").replace(part)
with contextlib.suppress(StoreError):
    Database(file)
with contextlib.suppress(StoreError):
    first.write(large)
"""


def test_a_store_replaced_under_a_connection_kills_no_process(tmp_path):
    subprocess.run([sys.executable, "-c", REPLACED_STORE, tmp_path / "store.db"], check=True)


@linux
def test_a_server_maps_no_file_of_the_store_into_memory(repo):
    repo.write(PAIR).commit()
    with Client(repo.root).initialize() as client:
        client.wait_for_status(freshness_state="FRESH", indexing=False)
        assert client.references("lib.py", 0, 4)
        assert str(cache()) not in Path(f"/proc/{client.process.pid}/maps").read_text()


def test_a_store_that_another_program_keeps_locked(repo):
    repo.write(PAIR).commit()
    built(repo.root)
    with contextlib.closing(sqlite3.connect(store(), isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert asked(repo.root) == USES
        assert "busy" in status(repo.root).reason
    assert status(repo.root).freshness_state == "FRESH"


def test_sqlite_accepts_the_uri_of_a_unc_path(tmp_path):
    from ragnav_lsp.store.database import uri_of

    # On POSIX, `//tmp/x` is `/tmp/x`.
    unc = PureWindowsPath(f"/{tmp_path}/a b.db" if os.name != "nt" else tmp_path / "a b.db")
    sqlite3.connect(f"{uri_of(unc)}?mode=rwc", uri=True).close()
    assert (tmp_path / "a b.db").exists()


@linux
def test_a_cache_without_locks_leaves_the_live_scan(repo, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))

    monkeypatch.setattr("fcntl.flock", refuse)  # as NFS does without its lock daemon
    repo.write(PAIR).commit()
    with Navigator(repo.root) as navigator:
        with pytest.raises(RagNavError):
            navigator.build()
        assert uses(navigator) == USES
        assert "No locks available" in navigator.status().reason


def test_a_file_that_a_reader_holds_open_is_replaced_a_moment_later(repo, monkeypatch):
    replace, refusals = os.replace, [PermissionError(errno.EACCES, "in use")] * 2

    def as_on_windows(source, target):
        if refusals:
            raise refusals.pop()
        replace(source, target)

    repo.write(PAIR).commit()
    monkeypatch.setattr(os, "replace", as_on_windows)
    assert built(repo.root).freshness_state == "FRESH"
