"""Which files count, and that every finished write is seen, by watching and by sweeping."""

import os

import pytest
from repos import Repo

from ragnav_lsp import Navigator
from ragnav_lsp.results import Cursor
from ragnav_lsp.settings import Settings

DEFINES = "def f(): ...\n"


@pytest.fixture(params=["watch", "sweep"])
def navigator(request, repo):
    repo.write({"a.py": DEFINES}).commit()
    with Navigator(repo.root, watch=request.param == "watch") as opened:
        opened.build()
        yield opened


def files(navigator, name="f"):
    return [item.file for item in navigator.symbols(name).items if item.name == name]


def test_new_moved_and_deleted_files(repo, navigator):
    (repo.root / "empty").mkdir()
    assert files(navigator) == ["a.py"]
    repo.write({"empty/b.py": DEFINES, "x/y/z/c.py": DEFINES})
    assert files(navigator) == ["a.py", "empty/b.py", "x/y/z/c.py"]
    (repo.root / "x").rename(repo.root / "w")
    (repo.root / "a.py").unlink()
    assert files(navigator) == ["empty/b.py", "w/y/z/c.py"]
    repo.write({"w/y/z/c.py": "def g(): ...\n"})
    assert files(navigator, "g") == ["w/y/z/c.py"]
    assert (navigator.status().source, navigator.status().changed_files) == ("RAG_GRAPH", 3)


def test_a_write_that_keeps_size_and_mtime(repo, navigator):
    for name in "ghijk":
        before = (repo.root / "a.py").stat()
        repo.write({"a.py": DEFINES.replace("f(", f"{name}(")})
        os.utime(repo.root / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
        assert files(navigator, name) == ["a.py"]


def test_ignore_rules_apply_as_they_change(repo, navigator):
    repo.write({"gen/b.py": DEFINES, "sub/c.py": DEFINES})
    assert files(navigator) == ["a.py", "gen/b.py", "sub/c.py"]
    repo.write({".gitignore": "gen/\na.py\n", "sub/.gitignore": "*\n"})
    assert files(navigator) == ["a.py"]
    repo.git("add", "--force", "gen/b.py")
    assert files(navigator) == ["a.py", "gen/b.py"]
    (repo.root / "sub/.gitignore").unlink()
    assert files(navigator) == ["a.py", "gen/b.py", "sub/c.py"]
    repo.write({".git/info/exclude": "c.py\n"})
    assert files(navigator) == ["a.py", "gen/b.py"]


def test_exclude_from_the_editor_and_from_the_team(repo, navigator):
    repo.write({"old/b.py": DEFINES, "c.py": DEFINES, ".ragnav.toml": 'exclude = ["old/"]'})
    assert files(navigator) == ["a.py", "c.py"]
    navigator.configure(Settings(exclude=("c.*",)))
    assert files(navigator) == ["a.py"]


def test_buffers_lie_over_the_disk(navigator):
    navigator.set_buffer("a.py", "def g(): ...\n")
    navigator.set_buffer("new.py", DEFINES)
    assert (files(navigator), files(navigator, "g")) == (["new.py"], ["a.py"])
    navigator.drop_buffer("a.py")
    assert files(navigator) == ["a.py", "new.py"]


def test_an_open_ignored_file_is_answered_but_stays_out_of_other_answers(repo, navigator):
    text = "from a import f\nf()\n"
    repo.write({".gitignore": "scratch/\n", "scratch/s.py": text})
    navigator.set_buffer("scratch/s.py", text)
    assert navigator.definition(Cursor("scratch/s.py", 1, 0)).items[0].path == "a.py"
    assert navigator.references(Cursor("a.py", 0, 4)).items == []


def test_a_malformed_pattern_is_passed_over(tmp_path):
    files = {".gitignore": "[z-a]\nb.py\n", "a.py": "one = 1", "b.py": "one = 2"}
    with Navigator(Repo(tmp_path, init=False).write(files).root) as navigator:
        assert [item.file for item in navigator.symbols("one").items] == ["a.py"]


def test_ignore_files_and_environments_without_git(tmp_path):
    folder = Repo(tmp_path / "plain", init=False)
    folder.write({".gitignore": "*.py\n!keep*.py\nbuild/\n", "env/pyvenv.cfg": ""})
    folder.write(dict.fromkeys(["a.py", "keep.py", "build/keep.py", "env/keep.py"], DEFINES))
    with Navigator(folder.root) as navigator:
        assert files(navigator) == ["keep.py"]
