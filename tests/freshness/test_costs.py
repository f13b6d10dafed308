"""Cost follows the change, not the repository. These count work, and time nothing."""

import subprocess
import sys
import time

import pytest
from stress import PAIR, USES, built, filler, uses

from ragnav_lsp import Navigator


@pytest.fixture
def processes(monkeypatch):
    """The commands that this process starts."""
    started, popen = [], subprocess.Popen

    def counting(command, *arguments, **options):
        started.append(command)
        return popen(command, *arguments, **options)

    monkeypatch.setattr(subprocess, "Popen", counting)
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
