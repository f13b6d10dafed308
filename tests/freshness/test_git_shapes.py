"""Every shape of git checkout gives right answers, and git is only ever read."""

import os
import shutil

import pytest
from repos import Repo
from stress import PAIR, USES, asked, built, cli_json, cli_uses, status, uses

from ragnav_lsp import Navigator

LOCAL = ("-c", "protocol.file.allow=always")


def right_before_and_after_a_build(root, expected=USES, state="FRESH"):
    assert asked(root) == expected
    assert built(root).freshness_state == state
    assert asked(root) == expected


def test_no_commit_yet(repo):
    right_before_and_after_a_build(repo.write(PAIR).root, state="UNKNOWN")
    assert "no commit yet" in status(repo.root).reason


def test_a_detached_head(repo):
    repo.git("checkout", "--detach", repo.write(PAIR).commit())
    right_before_and_after_a_build(repo.root)
    repo.commit()
    assert status(repo.root).freshness_state == "STALE"


def test_a_new_worktree_parses_nothing_and_answers_for_itself(repo, tmp_path):
    repo.write(PAIR).commit()
    built(repo.root)
    repo.git("worktree", "add", tmp_path / "other")
    assert built(tmp_path / "other").parsed_files == 0
    (tmp_path / "other/use.py").write_text("\nimport lib; lib.target()\n")
    assert asked(tmp_path / "other") == [("use.py", 2)]
    assert asked(repo.root) == USES


@pytest.mark.parametrize("as_submodule", [True, False])
def test_a_repository_inside_another_keeps_its_own_rules_and_head(repo, tmp_path, as_submodule):
    source = Repo(tmp_path / "source").write({**PAIR, ".gitignore": "junk.py\n"})
    source.commit()
    repo.git(*LOCAL, *(["submodule", "add"] if as_submodule else ["clone"]), source.root, "inner")
    repo.commit()
    inner = Repo(repo.root / "inner", init=False).write({"junk.py": PAIR["use.py"]})
    right_before_and_after_a_build(repo.root, [("inner/use.py", 1), ("inner/use.py", 2)])
    right_before_and_after_a_build(inner.root)
    with Navigator(repo.root, watch=True) as outer:
        assert len(uses(outer)) == 2
        inner.write({"use.py": ""}).commit()
        assert uses(outer) == []
    assert status(inner.root).freshness_state == "STALE"


def test_a_sparse_and_shallow_clone(repo, tmp_path):
    repo.write({**PAIR, "far/use.py": PAIR["use.py"]}).commit()
    repo.commit()
    repo.git("clone", "--sparse", "--depth=1", repo.root.as_uri(), tmp_path / "thin")
    thin = Repo(tmp_path / "thin", init=False)
    right_before_and_after_a_build(thin.root)
    with Navigator(thin.root, watch=True) as navigator:
        assert uses(navigator) == USES
        thin.git("sparse-checkout", "add", "far")
        assert len(uses(navigator)) == 4


def test_a_subfolder_of_its_repository(repo):
    repo.write({f"part/{path}": text for path, text in PAIR.items()})
    repo.write({".gitignore": "junk.py\n", "part/junk.py": PAIR["use.py"], "up.py": "target()"})
    repo.commit()
    right_before_and_after_a_build(repo.root / "part")


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}, "ownership"), ({"PATH": ""}, "not on PATH")],
)
def test_when_git_cannot_be_used_the_reason_says_why(repo, change, cause):
    repo.write({**PAIR, ".gitignore": "junk.py\n", "junk.py": PAIR["use.py"]}).commit()
    environment = os.environ | change
    assert cli_uses(repo.root, env=environment) == USES
    assert cause in cli_json(repo.root, "status", env=environment)["reason"]


def test_the_variables_of_another_repositorys_hook_are_not_obeyed(repo, tmp_path):
    other = Repo(tmp_path / "other").write({"junk.py": ""})
    other.commit()
    head = repo.write({**PAIR, ".gitignore": "junk.py\n", "junk.py": PAIR["use.py"]}).commit()
    hook = {"GIT_DIR": other.root / ".git", "GIT_INDEX_FILE": other.root / ".git/index"}
    assert cli_uses(repo.root, env=os.environ | hook) == USES
    assert cli_json(repo.root, "status", env=os.environ | hook)["head"] == head


def test_with_ignore_case_a_file_is_tracked_under_any_spelling(repo):
    repo.write(PAIR).commit()
    repo.write({".git/info/exclude": "*.py\n"}).git("config", "core.ignoreCase", "true")
    (repo.root / "use.py").rename(repo.root / "Use.py")
    assert asked(repo.root) == [("Use.py", 1), ("Use.py", 2)]
    assert cli_json(repo.root, "impact")["changed"] == []


def test_impact_sees_changes_that_git_is_told_to_overlook(repo):
    repo.write({"a.py": "def a(): ...\n", "b.py": "def b(): ...\n", "c.py": ""})
    (repo.root / "link.py").symlink_to("a.py")
    (repo.root / "kept.py").symlink_to("a.py")
    repo.commit()
    repo.git("update-index", "--assume-unchanged", "a.py")
    repo.git("update-index", "--skip-worktree", "b.py", "c.py")
    repo.write({"a.py": "def a(): 1\n", "b.py": "def b(): 1\n"})
    for path in ("c.py", "link.py"):
        (repo.root / path).unlink()
    (repo.root / "link.py").symlink_to("b.py")
    impact = cli_json(repo.root, "impact")
    assert [change["name"] for change in impact["changed"]] == ["a", "b"]
    assert [skipped["file"] for skipped in impact["skipped_files"]] == ["link.py"]


def test_gits_own_files_are_never_written(repo):
    repo.write(PAIR).commit()
    os.utime(repo.root / "lib.py", (1, 1))  # `git status` would now refresh the index
    (repo.root / ".git/index.lock").touch()

    def stamps():
        return {p: p.stat().st_mtime_ns for p in (repo.root / ".git", *repo.root.glob(".git/**/*"))}

    before = stamps()
    right_before_and_after_a_build(repo.root)
    assert stamps() == before


@pytest.mark.parametrize("name", ["x", "x=y"])
def test_nothing_that_the_repository_configures_is_run(repo, tmp_path, name):
    repo.write({**PAIR, ".gitattributes": f"* filter={name} diff=x\n"}).commit()
    os.utime(repo.root / ".git/index", (1, 1))  # git now trusts no stamp, and compares contents
    trap = tmp_path / "trap"
    trap.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    trap.chmod(0o755)
    for hook in ("post-index-change", "reference-transaction", "post-checkout"):
        shutil.copy(trap, repo.root / ".git/hooks" / hook)
    shutil.copy(trap, repo.root / "git")
    for key in (
        "core.fsmonitor",
        "core.pager",
        "diff.external",
        "diff.x.textconv",
        f"filter.{name}.clean",
        f"filter.{name}.smudge",
        f"filter.{name}.process",
    ):
        repo.git("config", key, str(trap))
    repo.write({"lib.py": PAIR["lib.py"] + "x = 1\n", "new.py": ""})
    options = {"cwd": repo.root, "env": os.environ | {"PATH": ".:" + os.environ["PATH"]}}
    for words in (["build-graph"], ["where-used", "target"], ["store", "a decision"], ["impact"]):
        cli_json(repo.root, *words, **options)
    assert not (tmp_path / "ran").exists()
