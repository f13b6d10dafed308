"""Cost follows the change, not the repository. These count work, and time nothing."""

import shutil
import sys
import time
from pathlib import Path

import git
import pytest
from stress import PAIR, USES, built, cli_json, cli_uses, filler, uses

import ragnav_lsp
from ragnav_lsp import Navigator


@pytest.fixture
def processes(monkeypatch):
    """The git commands that this process runs."""
    started, execute = [], git.Git.execute

    def counting(runner, command, **options):
        started.append(command)
        return execute(runner, command, **options)

    monkeypatch.setattr(git.Git, "execute", counting)
    return started


@pytest.fixture
def project(repo):
    repo.write({**PAIR, **filler(30)}).commit()
    return repo


def work(navigator):
    state = navigator._repository
    return state.cache.parses, state.tree.sweeps


@pytest.mark.parametrize("watch", [True, False])
def test_an_unchanged_repository_costs_no_parse_and_no_process(project, processes, watch):
    built(project.root)
    time.sleep(0.1)  # a stamp is not trusted while it is young
    with Navigator(project.root, watch=watch) as navigator:
        uses(navigator)
        if watch and not navigator._repository.tree.is_watched:
            pytest.skip(f"inotify is not to be had on this file system of {sys.platform}")
        assert processes
        processes.clear()
        for _ in range(5):
            assert uses(navigator) == USES
        assert (work(navigator), processes) == ((0, 1 if watch else 6), [])


def test_an_edit_costs_one_parse(project):
    built(project.root)
    with Navigator(project.root, watch=True) as navigator:
        navigator.set_buffer("use.py", "import lib; lib.target()")
        assert uses(navigator) == uses(navigator) == [("use.py", 1)]
        assert work(navigator)[0] == 1


def test_a_visited_branch_costs_no_parse(project):
    with Navigator(project.root, watch=True) as navigator:
        navigator.build()
        project.git("checkout", "-b", "other")
        project.write({**filler(30, 2), "use.py": ""}).commit()
        navigator.build()
        project.git("checkout", "main")
        assert uses(navigator) == USES
        assert (navigator.build().parsed_files, work(navigator)[0]) == (0, 0)


def test_with_no_index_only_the_files_that_hold_the_name_are_parsed(project):
    with Navigator(project.root) as navigator:
        assert [item.file for item in navigator.symbols("target").items] == ["lib.py"]
        assert uses(navigator) == USES
        assert work(navigator)[0] <= 3  # and perhaps the prelude


def test_a_change_to_one_language_leaves_the_facts_of_the_others(repo, tmp_path):
    repo.write({**PAIR, "a.go": "package a\n"}).commit()
    copy = shutil.copytree(Path(ragnav_lsp.__file__).parent, tmp_path / "copy/ragnav_lsp")

    def after_changing(file):
        with open(copy / file, "a") as stream:
            stream.write("# changed\n")
        assert cli_json(repo.root, "status", cwd=copy.parent)["rebuild_helps"]
        return cli_json(repo.root, "build-graph", cwd=copy.parent)["parsed_files"]

    assert after_changing("facts/__init__.py") == 3
    assert after_changing("languages/go/__init__.py") == 1
    assert cli_uses(repo.root, cwd=copy.parent) == USES
