"""The gateway's five rows, the artifacts and the store, against real repositories."""

import contextlib
import json
import os
import shutil
import sqlite3
from pathlib import Path

import pytest
from repos import Repo

from ragnav_lsp import Navigator, RagNavError
from ragnav_lsp.gateway import compute_route

FILES = {"lib.py": "def target(): ...\n", "use.py": "from lib import target\ntarget()\n"}


def status_file(repo, path=".llmc/rag_index_status.json", **fields):
    repo.write({path: json.dumps({"repo": "x", "index_state": "fresh", **fields})})


def route(repo):
    decision = compute_route(repo.root)
    return decision.use_rag, decision.freshness_state


def build(root):
    with Navigator(root) as navigator:
        return navigator.build()


def answer(root):
    with Navigator(root) as navigator:
        result = navigator.where_used("target")
    assert [(item.file, item.line) for item in result.items] == [("use.py", 1), ("use.py", 2)]
    return result.source, result.freshness_state


def test_the_five_rows(repo):
    assert route(repo) == (False, "UNKNOWN")
    status_file(repo, last_indexed_commit="0" * 40)
    assert route(repo) == (False, "UNKNOWN")
    head = repo.commit()
    assert route(repo) == (False, "STALE")
    status_file(repo, last_indexed_commit=None)
    assert route(repo) == (False, "UNKNOWN")
    status_file(repo, last_indexed_commit=head, index_state="rebuilding")
    assert route(repo) == (False, "STALE")
    status_file(repo, last_indexed_commit=head)
    assert route(repo) == (True, "FRESH")
    assert compute_route(repo.root).status.last_indexed_commit == head


@pytest.mark.parametrize("text", ["", "{", "[]", "{}", '{"index_state": 3}', "[" * 100_000])
def test_an_unreadable_status_is_unknown(repo, text):
    repo.write({".llmc/rag_index_status.json": text}).commit()
    assert route(repo) == (False, "UNKNOWN")


def test_llmcs_own_status_is_read_second(repo):
    head = repo.commit()
    status_file(repo, ".llmc/rag/index_status.json", last_indexed_commit=head)
    assert route(repo) == (True, "FRESH")
    status_file(repo, index_state="stale")
    assert route(repo) == (False, "STALE")


def test_a_build_writes_both_artifacts_and_leaves_git_clean(repo):
    head = repo.write(FILES).commit()
    build(repo.root)
    status = json.loads((repo.root / ".llmc/rag_index_status.json").read_text())
    assert (status["index_state"], status["last_indexed_commit"]) == ("fresh", head)
    assert json.loads((repo.root / ".llmc/rag_graph.json").read_text()) == {
        "repo": str(repo.root),
        "schema_version": "1",
        "generated_at": status["last_indexed_at"],
        "files": ["lib.py", "use.py"],
    }
    assert repo.git("status", "--porcelain") == ""


def test_answers_say_their_source_through_a_repositorys_life(repo):
    repo.write(FILES).commit()
    assert answer(repo.root) == ("LOCAL_FALLBACK", "UNKNOWN")
    build(repo.root)
    assert answer(repo.root) == ("RAG_GRAPH", "FRESH")
    repo.commit()
    assert answer(repo.root) == ("LOCAL_FALLBACK", "STALE")
    build(repo.root)
    shutil.rmtree(os.environ["RAGNAV_CACHE_DIR"])
    assert route(repo) == (True, "FRESH")
    assert answer(repo.root) == ("LOCAL_FALLBACK", "STALE")


def test_a_damaged_store_falls_back_until_the_next_build(repo):
    repo.write(FILES).commit()
    build(repo.root)
    (store,) = Path(os.environ["RAGNAV_CACHE_DIR"]).glob("*/*.db")
    with contextlib.closing(sqlite3.connect(store)) as database, database:
        database.execute(
            "UPDATE pieces SET data = CAST(data || 'x' AS BLOB) WHERE length(key) = 10"
        )
    assert answer(repo.root) == ("LOCAL_FALLBACK", "STALE")
    with Navigator(repo.root) as navigator:
        assert "damaged" in navigator.status().reason
        assert navigator.build().freshness_state == "FRESH"
    assert answer(repo.root) == ("RAG_GRAPH", "FRESH")


def test_a_store_that_is_just_being_made_is_not_taken_for_damaged(repo):
    repo.write(FILES).commit()
    build(repo.root)
    (store,) = Path(os.environ["RAGNAV_CACHE_DIR"]).glob("*/*.db")
    store.unlink()
    with contextlib.closing(sqlite3.connect(store)) as database:
        database.execute("PRAGMA journal_mode = WAL")
    assert answer(repo.root) == ("LOCAL_FALLBACK", "STALE")
    assert not list(store.parent.glob("*damaged"))


def test_a_build_parses_only_contents_that_it_has_not_seen(repo):
    repo.write({f"m{n}.py": f"def f{n}(): ...\n" for n in range(250)}).commit()
    assert build(repo.root).parsed_files == 250
    repo.git("mv", "m0.py", "moved.py")
    repo.write({"m1.py": "def g(): ...\n"}).commit()
    assert build(repo.root).parsed_files == 1
    with Navigator(repo.root) as navigator:
        assert [item.file for item in navigator.symbols("f0").items] == ["moved.py"]
        assert navigator.symbols("f1").items[0].name == "f10"
    repo.git("checkout", "HEAD~1")
    assert build(repo.root).parsed_files == 0


def test_llmcs_graph_is_left_alone(repo):
    theirs = '{"nodes": [], "edges": []}'
    repo.write({**FILES, ".llmc/rag_graph.json": theirs}).commit()
    assert build(repo.root).freshness_state == "FRESH"
    assert (repo.root / ".llmc/rag_graph.json").read_text() == theirs


def test_nothing_is_written_through_a_link(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.root / ".llmc").symlink_to(tmp_path / "outside")
    repo.write(FILES).commit()
    with pytest.raises(RagNavError, match="symbolic link"):
        build(repo.root)
    assert list((tmp_path / "outside").iterdir()) == []
    assert answer(repo.root) == ("LOCAL_FALLBACK", "UNKNOWN")


def test_a_folder_without_git_is_answered_and_not_written_to(tmp_path):
    folder = Repo(tmp_path / "plain", init=False).write(FILES)
    assert not build(folder.root).rebuild_helps
    assert answer(folder.root) == ("LOCAL_FALLBACK", "UNKNOWN")
    assert sorted(os.listdir(folder.root)) == ["lib.py", "use.py"]
