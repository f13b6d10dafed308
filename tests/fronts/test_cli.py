"""The command line, run as a real process."""

import json
import os
import pty
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from front_projects import SHOP
from lsp_client import PROGRAM

from ragnav_lsp import __version__


@pytest.fixture
def shop(repo):
    repo.write(SHOP)
    repo.commit()
    return repo


def cli(folder, *words):
    return subprocess.run(
        [*PROGRAM, *map(str, words)],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
    )


def as_json(folder, *words):
    return json.loads(cli(folder, *words, "--json").stdout)


def test_version(tmp_path):
    assert cli(tmp_path, "--version").stdout == f"ragnav-lsp {__version__}\n"


def test_a_query_says_its_source_and_never_builds(shop):
    uses = "shop/till.py:1:22: from shop.tax import rate\nshop/till.py:5:22: return net * rate()\n"
    before = cli(shop.root, "where-used", "rate")
    assert (before.returncode, before.stdout) == (0, uses)
    assert before.stderr.endswith("Live scan (index UNKNOWN): complete, but slower\n")
    assert not (shop.root / ".llmc").exists()

    assert cli(shop.root, "build-graph").returncode == 0
    after = cli(shop.root, "where-used", "rate")
    assert after.stdout == uses
    assert after.stderr.endswith("Graph (index FRESH)\n")


def test_status_follows_the_commits(shop):
    built = as_json(shop.root, "build-graph")
    assert built.pop("parsed_files") == 3
    assert as_json(shop.root, "status") == built
    assert (built["root"], built["freshness_state"]) == (str(shop.root.resolve()), "FRESH")
    shop.write({"new.py": "x = 1\n"})
    shop.commit()
    assert cli(shop.root, "status").stdout.startswith("STALE (LOCAL_FALLBACK): ")


def test_a_folder_without_git_gets_its_artifacts(tmp_path):
    (tmp_path / "a.py").write_text("x = 1\n")
    assert as_json(tmp_path, "build-graph")["freshness_state"] == "UNKNOWN"
    assert (tmp_path / ".llmc/rag_graph.json").is_file()


def test_the_repository_is_the_one_around_the_current_folder(shop, tmp_path_factory):
    found = "shop/till.py:4:9: method shop.till.Till.total\n"
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    assert cli(shop.root / "shop", "symbols", "Till.total").stdout == found
    assert cli(elsewhere, "symbols", "Till.total", "-r", shop.root).stdout == found
    assert cli(elsewhere, "--repo", shop.root, "symbols", "Till.total").stdout == found


@pytest.mark.parametrize("path", ["shop/tax.py", "tax.py", "./tax.py", "{root}/shop/tax.py"])
def test_a_position_may_start_at_the_root_or_the_current_folder(shop, path):
    result = as_json(shop.root / "shop", "where-used", path.format(root=shop.root) + ":1:5")
    assert [definition["symbol"] for definition in result["definitions"]] == ["shop.tax.rate"]


def test_only_may_start_at_the_current_folder_and_an_empty_answer_names_it(shop):
    test = "from shop.tax import rate\ndef test_rate(): rate()\ndef test_other(): ...\n"
    shop.write({"tests/test_tax.py": test})

    def tests(only):
        return cli(shop.root / "tests", "impact", "rate", "--tests", "--only", only)

    assert tests("test_tax.py").stdout == "tests/test_tax.py::test_rate\n"
    note = tests("test_tax.py::test_other").stderr.splitlines()[0]
    assert note == "No test in tests/test_tax.py::test_other reaches the change."


def test_the_flags_of_llmc(shop):
    search = as_json(shop.root, "search", "-q", "rate", "-l", "1")
    assert (search["query"], len(search["items"]), search["truncated"]) == ("rate", 1, True)
    lineage = as_json(shop.root, "lineage", "-s", "rate", "-d", "callers", "-m", "5")
    assert lineage["direction"] == "upstream"
    assert [item["symbol"] for item in lineage["items"]] == ["shop.till.Till.total"]


def test_roles_and_tests_narrow_the_uses(shop):
    shop.write({"tests/test_tax.py": "from shop.tax import rate\nrate()\n"})
    narrowed = cli(shop.root, "where-used", "rate", "--roles", "call", "--no-tests")
    assert narrowed.stdout == "shop/till.py:5:22: return net * rate()\n"


def test_lineage_is_a_tree_that_survives_a_cycle(repo):
    repo.write({"m.py": "def a():\n    b()\n    c()\ndef b():\n    a()\ndef c(): ...\n"})
    assert cli(repo.root, "lineage", "a", "--depth", "5").stdout.splitlines() == [
        "m.py:1:5: function m.a",
        "├── m.b  m.py:2:5: b()",
        "│   └── m.a  m.py:5:5: a()",
        "└── m.c  m.py:3:5: c()",
    ]


def test_a_cut_list_says_so(shop):
    result = cli(shop.root, "where-used", "rate", "--limit", "1")
    assert len(result.stdout.splitlines()) == 1
    assert "Showing 1 of 2. Raise --limit for more.\n" in result.stderr


def test_an_ambiguous_name_says_which_is_which(repo):
    repo.write(dict.fromkeys(("a.py", "b.py"), "def run(): ...\nrun()\n"))
    result = cli(repo.root, "where-used", "run")
    assert result.stdout == "a.py:2:1: run()  [a.run]\nb.py:2:1: run()  [b.run]\n"
    assert "  a.py:1:5: function a.run\n  b.py:1:5: function b.run\n" in result.stderr


def test_a_match_by_name_alone_is_marked(shop):
    shop.write({"guess.py": "def pay(thing):\n    thing.total(1)\n"})
    marked = "guess.py:2:11: thing.total(1)  [possible]\n"
    assert marked in cli(shop.root, "where-used", "Till.total").stdout
    assert "guess.py" not in cli(shop.root, "where-used", "Till.total", "--no-possible").stdout


def test_an_unknown_name_is_an_answer_with_suggestions(shop):
    result = cli(shop.root, "where-used", "chekout")
    assert (result.returncode, result.stdout) == (0, "")
    first_line = result.stderr.splitlines()[0]
    assert first_line.startswith("No definition of chekout found. Did you mean ")
    assert "checkout" in first_line


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["frobnicate"], "frobnicate"),
        (["search"], "query"),
        (["search", "a", "-q", "b"], "query"),
        (["search", "a", "--limit", "many"], "limit"),
        (["search", "a", "--limit", "0"], "limit"),
        (["lineage", "rate", "-d", "sideways"], "direction"),
        (["where-used", "rate", "--roles", "hero"], "roles"),
        (["impact", "--only", "test_missing.py"], "--only"),
        (["status", "--repo", "missing"], "repo"),
    ],
)
def test_a_wrong_call_gets_one_line_and_status_2(shop, words, named):
    result = cli(shop.root, *words)
    assert (result.returncode, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    assert line.startswith("ragnav-lsp: ")
    assert named in line


def test_another_failure_gets_one_line_and_status_1(shop, monkeypatch):
    shop.write({"not-a-folder": ""})
    monkeypatch.setenv("RAGNAV_CACHE_DIR", str(shop.root / "not-a-folder"))
    result = cli(shop.root, "build-graph")
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert line.startswith("ragnav-lsp: Cannot ")


def test_a_reader_that_left_is_no_error(shop):
    read, write = os.pipe()
    os.close(read)
    command = [*PROGRAM, "search", "rate"]
    result = subprocess.run(command, cwd=shop.root, stdout=write, stderr=subprocess.PIPE)
    os.close(write)
    assert (result.returncode, result.stderr) == (0, b"")


def test_control_characters_are_escaped(repo):
    repo.write({"a\x1b.py": "# needle \x1b[2J\x9b\x07\n"})
    assert (
        cli(repo.root, "search", "needle").stdout == "a\\x1b.py:1:3: # needle \\x1b[2J\\x9b\\x07\n"
    )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_an_undecodable_name_keeps_its_bytes(repo):
    name = os.fsdecode(b"caf\xe9.py")
    (repo.root / name).write_text("needle = 1\n")
    assert cli(repo.root, "search", "needle").stdout == f"{name}:1:1: needle = 1\n"
    assert as_json(repo.root, "search", "needle")["items"][0]["file"] == name


def test_a_build_shows_a_bar_only_on_a_terminal(shop, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    command = [*PROGRAM, "build-graph"]
    drawn = b""
    with subprocess.Popen(command, cwd=shop.root, stdout=subprocess.DEVNULL, stderr=terminal):
        os.close(terminal)
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                drawn += chunk
    os.close(screen)
    assert b"Indexing" in drawn
    assert cli(shop.root, "build-graph").stderr == ""


def test_a_warm_query_imports_nothing_slow(shop, monkeypatch):
    shop.write({"pyproject.toml": "", "page.html": "", "a.min.js": "f();" * 10_000})
    time.sleep(0.1)  # a stamp is not trusted while it is young
    cli(shop.root, "build-graph")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    report = cli(shop.root, "lineage", "checkout").stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in report}
    assert "ragnav_lsp.navigator" in imported
    assert not imported & {"pygls", "lsprotocol", "chardet", "rich"}


def test_an_error_names_the_flag(shop):
    assert "--limit " in cli(shop.root, "symbols", "tax", "--limit", "0").stderr
    assert "--scope-path " in cli(shop.root, "route", "tax", "--scope", "file").stderr
