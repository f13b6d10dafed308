"""After any fault the answers are right, the reason names the cause, and a build recovers."""

import itertools
import json
import os
import random
import resource
import signal
import sqlite3
import subprocess
import sys

import pytest
from lsp_client import Client
from stress import (
    PAIR,
    PROGRAM,
    USES,
    asked,
    built,
    cache,
    children,
    cli,
    cli_json,
    cli_uses,
    eventually,
    filler,
    is_running,
    obey_permissions,
    status,
    store,
    uses,
)

from ragnav_lsp import Navigator

linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's /proc or prctl")

DYING_BUILD = """
import os, sys
from ragnav_lsp import Navigator
left = int(sys.argv[2])
def watch(frame, event, called):
    global left
    if event == "c_return" and called.__name__ in ("executemany", "executescript", "fsync", "mkdir",
            "unlink", "flock") or event == "c_return" and called is os.replace:
        left -= 1
        if left < 0:
            os.kill(os.getpid(), 9)
navigator = Navigator(sys.argv[1])
from ragnav_lsp.workspace import rebuild
sys.setprofile(watch)
navigator.build()
"""


@pytest.mark.parametrize("first_build", [True, False])
def test_a_build_killed_after_each_of_its_writes(repo, tmp_path, monkeypatch, first_build):
    repo.write({**PAIR, ".palace/records/keep.md": "ours"})
    for step in itertools.count():
        repo.write({"changing.py": f"x = {step}\n"}).commit()
        if first_build:
            monkeypatch.setenv("RAGNAV_CACHE_DIR", str(tmp_path / f"cache{step}"))
        done = subprocess.run(
            [sys.executable, "-c", DYING_BUILD, repo.root, str(step)], check=False
        )
        assert asked(repo.root) == USES
        assert built(repo.root).freshness_state == "FRESH"
        assert asked(repo.root) == USES
        assert repo.git("status", "--porcelain") == ""
        if done.returncode == 0:
            break
        assert done.returncode == -signal.SIGKILL
    assert step > 8
    assert sorted(os.listdir(repo.root / ".llmc")) == [
        ".gitignore",
        "rag_graph.json",
        "rag_index_status.json",
    ]


@linux
def test_a_crashed_worker_is_replaced(repo):
    repo.write({**PAIR, **filler(200, 100)}).commit()
    command = [*PROGRAM, "--repo", repo.root, "build-graph", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as build:
        os.kill(eventually(lambda: children(build.pid))[0], signal.SIGKILL)
        result = json.loads(build.stdout.read())
    assert (result["freshness_state"], result["skipped_files"]) == ("FRESH", [])
    with Navigator(repo.root) as navigator:
        assert len(navigator.symbols("_99", limit=1000).items) >= 200


@linux
@pytest.mark.parametrize("ending", ["kill", "close_input"])
def test_workers_do_not_outlive_the_server(repo, ending):
    repo.write({**PAIR, **filler(200, 100)}).commit()
    with Client(repo.root).initialize() as client:
        workers = eventually(lambda: children(client.process.pid))
        getattr(client.process if ending == "kill" else client, ending)()
        eventually(lambda: not any(map(is_running, workers)))
    assert built(repo.root).freshness_state == "FRESH"
    assert asked(repo.root) == USES


@pytest.mark.parametrize("room", [0, 5_000, 60_000])
def test_a_full_disk(repo, room):
    def full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    repo.write({**PAIR, **filler(60, 200)}).commit()
    failed = cli(repo.root, "build-graph", preexec_fn=full)
    assert failed.returncode == 1
    assert failed.stderr.count(b"\n") == 1
    assert b"disk is full" in failed.stderr or b"too large" in failed.stderr
    assert cli_uses(repo.root, preexec_fn=full) == USES
    assert built(repo.root).freshness_state == "FRESH"
    assert asked(repo.root) == USES


@linux
@pytest.mark.parametrize("what", ["checkout", "cache folder"])
def test_a_read_only_folder(repo, what):
    repo.write(PAIR).commit()
    folder = repo.root if what == "checkout" else cache()
    folder.mkdir(exist_ok=True)
    folder.chmod(0o555)
    options = {"preexec_fn": obey_permissions}
    assert cli_uses(repo.root, **options) == USES
    told = cli_json(repo.root, "status", **options)
    assert what in told["reason"] and "read-only" in told["reason"] and not told["rebuild_helps"]
    assert b"Permission denied" in cli(repo.root, "build-graph", **options).stderr
    folder.chmod(0o755)
    assert cli_json(repo.root, "build-graph", **options)["freshness_state"] == "FRESH"


def damaged(data, chance):
    start = chance.randrange(len(data))
    noise = chance.randbytes(chance.choice([1, 100, 5000]))
    cut, garbled = data[:start], data[:start] + noise + data[start + len(noise) :]
    return chance.choice([cut, garbled, garbled, b""])


@pytest.mark.parametrize("while_open", [True, False])
def test_a_garbled_store_or_status_file(repo, while_open):
    repo.write({**PAIR, **filler(8, 40)}).commit()
    chance = random.Random(6)
    for _ in range(40):
        assert built(repo.root).freshness_state == "FRESH"
        with Navigator(repo.root) as navigator:
            if while_open:
                navigator.status()
            file = chance.choice([store(), store(), repo.root / ".llmc/rag_index_status.json"])
            file.write_bytes(damaged(file.read_bytes(), chance))
            assert uses(navigator) == USES
            assert len(navigator.symbols("_39").items) >= 8
            told = navigator.status()
            assert told.freshness_state == "FRESH" or told.rebuild_helps
            assert any(word in told.reason for word in ("store", "status", "index"))


def test_a_store_from_another_version(repo):
    repo.write(PAIR).commit()
    built(repo.root)
    ours = store()
    ours.rename(older := ours.with_name("0123456789abcdef.db"))
    os.utime(older, (1, 1))
    with sqlite3.connect(ours) as other:
        other.execute("CREATE TABLE pieces (something_else)")
    other.close()
    assert asked(repo.root) == USES
    assert "store" in status(repo.root).reason
    assert built(repo.root).freshness_state == "FRESH"
    assert not older.exists()


def test_the_server_recovers_from_damage_by_itself(repo):
    repo.write(PAIR).commit()
    with Client(repo.root).initialize() as client:
        client.wait_for_status(freshness_state="FRESH", indexing=False)
        since = len(client.received)
        store().write_bytes(b"")
        assert client.references("lib.py", 0, 4) == [("use.py", 0, 16), ("use.py", 1, 0)]
        client.wait_for_status(since, freshness_state="FRESH")


@pytest.mark.parametrize(
    "theirs",
    [
        {"rag_graph.json": {"nodes": [{"id": "gone.target"}], "edges": []}},
        {"rag_graph.json": {"entities": [{"id": "sym:gone.target"}], "relations": []}},
        {"rag/schema_graph.json": {"schema_graph": {"entities": []}}},
        {"rag/index_status.json": {"index_state": "error", "last_error": "no space"}},
    ],
)
def test_llmcs_artifacts_are_neither_believed_nor_damaged(repo, theirs):
    head = repo.write(PAIR).commit()
    theirs = {
        "rag/index_status.json": {"index_state": "fresh", "last_indexed_commit": head}
    } | theirs
    texts = {f".llmc/{path}": json.dumps(value) for path, value in theirs.items()}
    assert asked(repo.write(texts).root) == USES
    assert status(repo.root).source == "LOCAL_FALLBACK"
    assert built(repo.root).freshness_state == "FRESH"
    assert {path: (repo.root / path).read_text() for path in texts} == texts
