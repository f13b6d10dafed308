"""A repository cannot make us run its code, or reach outside it."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from lsp_client import Client
from markers import plain
from stress import PAIR, USES, asked, built, cache, cli, filler

from ragnav_lsp import Navigator, RagNavError


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "secret.py").write_text("def classified(): ...\n")
    (folder / "secret.ts").write_text("export function classified() {}\n")
    return folder


def test_links_and_configuration_lead_nowhere_outside(repo, outside):
    for link, target in (("a.py", "secret.py"), ("folder", ""), ("package.json", "secret.ts")):
        (repo.root / link).symlink_to(outside / target)
    repo.write(
        {
            "use.ts": "import * as a from '../outside/secret'; import * as b from 'x'",
            "tsconfig.json": json.dumps(
                {
                    "extends": "../outside/secret.ts",
                    "compilerOptions": {"paths": {"x": [str(outside / "secret.ts")]}},
                }
            ),
            "pyproject.toml": '[tool.setuptools.packages.find]\nwhere = ["../outside"]\n',
            ".palace/rooms/r.jsonc": json.dumps(
                {"name": "r", "entryPoints": ["../outside/secret.py", "a.py"]}
            ),
        }
    ).commit()
    paths = ("a.py", "folder/secret.py", "../outside/secret.py", str(outside / "secret.py"))
    questions = [
        lambda n: n.search("classified"),
        lambda n: n.symbols("class"),
        lambda n: n.route("secret r"),
        *(lambda n, p=p: n.fetch(f"explore_file --file {p}") for p in paths),
        *(lambda n, p=p: n.outline(p) for p in paths),
        *(lambda n, p=p: n.where_used(f"{p}:1") for p in paths),
        *(lambda n, p=p: n.recall(id=p) for p in paths),
    ]
    built(repo.root)
    with Navigator(repo.root) as navigator:
        for question in questions:
            with contextlib.suppress(RagNavError):
                assert "classified" not in str(plain(question(navigator)) | {"query": ""})


def test_a_committed_status_is_not_believed(repo):
    repo.write({**PAIR, ".llmc/rag_graph.json": '{"files": ["../outside/secret.py"]}'}).commit()
    claim = {"repo": "/", "index_state": "fresh", "last_indexed_commit": repo.commit()}
    assert asked(repo.write({".llmc/rag_index_status.json": json.dumps(claim)}).root) == USES
    assert built(repo.root).files == 2


def test_modules_in_the_repository_are_not_imported(repo, tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    names = ("sitecustomize", "pickle", "msgspec", "tree_sitter", "setup", "conftest")
    repo.write({**filler(40), **{f"{name}.py": trap for name in names}}).commit()
    program = Path(sys.executable).with_name("ragnav-lsp")
    subprocess.run([program, "build-graph"], cwd=repo.root, check=True, capture_output=True)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "text", ["'; DROP TABLE pieces; --", '" OR *', "(a+)+$", ".*", "[", "%s{}", "\\"]
)
def test_a_query_is_only_ever_text(repo, text):
    repo.write({**PAIR, "note.txt": f"see {text} here\n"}).commit()
    built(repo.root)
    with Navigator(repo.root) as navigator:
        assert [item.file for item in navigator.search(text).items] == ["note.txt"]
        assert navigator.symbols(text).items == []
        assert navigator.where_used(text).items == []
        with contextlib.suppress(RagNavError):
            navigator.route(text)
        assert navigator.status().freshness_state == "FRESH"


def test_no_command_lets_an_escape_code_through(repo):
    code = "\x1b]0;title\x07\x9b2J"
    repo.write(
        {
            f"a{code}.py": f'def target():\n    "{code}"\n    target() # {code}\n',
            f"b{code}.py": b"\0\0\1",
            ".palace/rooms/r.jsonc": json.dumps({"name": code, "summary": f"target {code}"}),
        }
    ).commit()
    for words in (
        ["build-graph"],
        ["search", "target"],
        ["symbols", "target"],
        ["where-used", "target"],
        ["lineage", "target"],
        ["route", "target"],
        ["fetch", "explore_rooms"],
        ["store", code],
        ["proposals"],
        ["impact", "target"],
        ["impact", "target", "--format", "dot"],
        ["search", "target", "--json"],
    ):
        done = cli(repo.root, *words)
        assert done.returncode == 0
        assert not {"\x1b", "\x07", "\x9b"} & set((done.stdout + done.stderr).decode())


def test_an_idle_server_writes_nothing_and_starts_no_git(repo, tmp_path, monkeypatch):
    shim, log = tmp_path / "bin/git", tmp_path / "calls"
    shim.parent.mkdir()
    shim.write_text(f'#!/bin/sh\necho "$@" >> {log}\nPATH="{os.environ["PATH"]}" exec git "$@"\n')
    shim.chmod(0o755)
    repo.write(PAIR).commit()
    monkeypatch.setenv("PATH", f"{shim.parent}:{os.environ['PATH']}")

    def traces():
        files = (log, *cache().rglob("*"), *repo.root.rglob("*"))
        return {file: file.stat().st_mtime_ns for file in files}, len(client.received)

    with Client(repo.root).initialize() as client:
        client.wait_for_status(freshness_state="FRESH", indexing=False)
        time.sleep(1.2)  # a stamp is not trusted while it is young
        before = traces()
        time.sleep(2.2)  # the server looks around once a second
        assert traces() == before
        client.references("lib.py", 0, 4)
        assert traces()[0] == before[0]
