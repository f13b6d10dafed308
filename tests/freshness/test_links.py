"""Links that stay inside the project are followed, and each file is counted once."""

import json
import os

import pytest
from markers import ask_both
from stress import PAIR, USES, cli_json, uses

from ragnav_lsp import Navigator, limits

PYTHON, SCRIPT = "def target(): ...\n", "export function target() {}\n"
PATHS = json.dumps({"compilerOptions": {"paths": {"@lib": ["../shared/a.ts"]}}})
PROJECTS = {
    "a folder, in TypeScript": (
        {"shared/a.ts": SCRIPT, "web/use.ts": "import { target } from './lib/a'\ntarget()"},
        {"web/lib": "../shared"},
    ),
    "a package, in Python": (
        {
            "x/shared/__init__.py": "",
            "x/shared/a.py": PYTHON,
            "web/use.py": "from lib import a\na.target()",
        },
        {"web/lib": "../x/shared"},
    ),
    "a package, in Go": (
        {
            "go.mod": "module m\n",
            "shared/a.go": "package shared\nfunc Target() {}\n",
            "web/use.go": 'package web; import "m/web/lib"\nvar _ = shared.Target\n',
        },
        {"web/lib": "../shared"},
    ),
    "a file under another name": (
        {"shared/a.py": PYTHON, "web/use.py": "import tools\ntools.target()"},
        {"web/tools.py": "../shared/a.py"},
    ),
    "a link inside a linked folder": (
        {"shared/a.ts": SCRIPT, "web/use.ts": "import * as a from './one/two/a'\na.target()"},
        {
            "web/one": "../middle",
            "middle/two": "../shared",
            "middle/back": "../web",
            "loop": "loop",
        },
    ),
    "a tsconfig": (
        {
            "shared/a.ts": SCRIPT,
            "configs/web.txt": PATHS,
            "web/use.ts": "import { target } from '@lib'\ntarget()",
        },
        {"web/tsconfig.json": "../configs/web.txt"},
    ),
}


def link(repo, links):
    for path, target in links.items():
        (repo.root / path).parent.mkdir(exist_ok=True)
        (repo.root / path).unlink(missing_ok=True)
        (repo.root / path).symlink_to(target)
    return repo


@pytest.mark.parametrize("shape", PROJECTS)
def test_an_import_through_a_link(repo, shape):
    files, links = PROJECTS[shape]
    link(repo.write(files), links).commit()
    name = "Target" if "go.mod" in files else "target"
    result = ask_both(repo.root, lambda n: n.where_used(name))
    last = result.items[-1]
    assert (os.path.splitext(last.file)[0], last.line, last.certainty) == ("web/use", 2, "resolved")
    assert (len(result.definitions), result.gaps) == (1, [])


def test_a_test_that_imports_through_a_link_is_selected(repo):
    test = "from tools import target\ndef test_it():\n    target()\n"
    repo.write({"shared/a.py": PYTHON, "web/test_a.py": test})
    link(repo, {"web/tools.py": "../shared/a.py"}).commit()
    repo.write({"shared/a.py": "def target(): return 1\n"})
    tests = ask_both(repo.root, lambda n: n.impact()).tests
    assert [test.id for test in tests] == ["web/test_a.py::test_it"]
    assert cli_json(repo.root, "where-used", "web/tools.py:1:5")["total"] == 2


@pytest.mark.parametrize("watch", [True, False])
def test_changes_to_links_and_linked_configuration_are_seen(repo, watch):
    files, links = PROJECTS["a tsconfig"]
    repo.write({**files, "configs/empty.txt": "{}"}).commit()
    with Navigator(repo.root, watch=watch) as navigator:
        assert not uses(navigator)
        link(repo, links)
        assert uses(navigator)
        repo.write({"configs/web.txt": "{}"})
        assert not uses(navigator)
        repo.write({"configs/web.txt": PATHS})
        assert uses(navigator)
        link(repo, {"web/tsconfig.json": "../configs/empty.txt"})
        assert not uses(navigator)


def test_a_link_that_is_not_followed_is_a_gap_where_it_may_matter(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    repo.write({**PAIR, ".gitignore": "build/\nignored\n", "build/gen.py": ""})
    mattering = {"far": "../outside", "far.py": "../outside/a.py", "gen.py": "build/gen.py"}
    others = dict.fromkeys(["ignored", "node_modules"], "../outside")
    others |= {"far.go": "../outside/a.go", "notes.md": "../outside/a.md", ".#lib.py": "me@host.1"}
    link(repo, mattering | others).git("add", "lib.py")
    repo.git("commit", "-m", "work")
    gaps = ask_both(repo.root, lambda n: n.where_used("target")).gaps
    assert {(gap.kind, file) for gap in gaps for file in gap.files} == {
        ("link", file) for file in mattering
    }


def test_past_the_limit_on_paths_a_link_is_a_gap(repo, monkeypatch):
    monkeypatch.setattr(limits, "LINK_ALIASES", 6)
    link(repo.write(PAIR), {"a": ".", "b": "."})
    with Navigator(repo.root) as navigator:
        assert uses(navigator) == USES
        assert [(g.kind, g.files) for g in navigator.where_used("target").gaps] == [("link", ["b"])]
