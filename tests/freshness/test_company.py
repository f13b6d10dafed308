"""Several programs on one repository, and a store that stays bounded."""

import json
import shutil
import subprocess

from lsp_client import Client
from repos import Repo
from stress import PAIR, PROGRAM, USES, built, cache, filler, store, uses

from ragnav_lsp import Navigator
from ragnav_lsp.store import prune


def start(repo, *words):
    command = [*PROGRAM, "--repo", repo.root, *words, "--json"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def finish(process):
    output, errors = process.communicate(timeout=120)
    assert (process.returncode, errors) == (0, b"")
    return json.loads(output)


def test_builds_at_once_parse_each_file_once(repo):
    repo.write({**PAIR, **filler(100, 30)}).commit()
    results = [finish(process) for process in [start(repo, "build-graph") for _ in range(4)]]
    assert sorted(result["parsed_files"] for result in results) == [0, 0, 0, 102]
    assert {result["freshness_state"] for result in results} == {"FRESH"}


def test_two_editors_and_several_command_lines(repo):
    repo.write({**PAIR, **filler(40)}).commit()
    with Client(repo.root).initialize() as one, Client(repo.root).initialize() as two:
        one.open("use.py", "import lib\nlib.target()\n")
        for turn in range(3):
            head = repo.write(
                {"use.py": "\n" * turn + PAIR["use.py"], **filler(40, 1, f"t{turn}_")}
            ).commit()
            builds = [start(repo, "build-graph") for _ in range(2)]
            queries = [start(repo, "where-used", "target") for _ in range(2)]
            while any(process.poll() is None for process in builds):
                assert one.references("lib.py", 0, 4) == [("use.py", 1, 4)]
                assert two.references("lib.py", 0, 4) == [
                    ("use.py", turn, 16),
                    ("use.py", turn + 1, 0),
                ]
            for result in map(finish, queries):
                assert [item["line"] for item in result["items"]] == [turn + 1, turn + 2]
            assert {finish(process)["head"] for process in builds} == {head}
            for client in (one, two):
                client.wait_for_status(freshness_state="FRESH", head=head)
        assert "locked" not in one.log() + two.log()


def test_the_store_stays_bounded_over_a_thousand_branch_switches(repo, monkeypatch):
    monkeypatch.setattr(prune, "_SPARE_BYTES", 20_000)
    repo.write(PAIR).commit()
    history = "".join(
        f"commit refs/heads/b{n}\ncommitter T <t@example.invalid> 0 +0000\ndata 0\n"
        f"from refs/heads/main^0\nM 644 inline own.py\n"
        f"data <<E\n{filler(1, 10, f'{n}_')['pkg/m0.py']}E\n"
        for n in range(1000)
    )
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=repo.root, input=history.encode(), check=True
    )
    sizes = []
    with Navigator(repo.root, watch=True) as navigator:
        for n in range(1000):
            repo.git("checkout", "--quiet", f"b{n}")
            assert navigator.build().parsed_files == (1 if n else 3)
            sizes.append(sum(file.stat().st_size for file in store().parent.iterdir()))
        assert uses(navigator) == USES
    assert max(sizes[500:]) <= max(sizes[:250]) * 1.2


def test_the_store_of_a_repository_that_is_gone_is_removed(repo, tmp_path):
    gone = Repo(tmp_path / "gone").write(PAIR)
    gone.commit()
    built(gone.root)
    folder = store().parent
    (cache() / "not ours").mkdir()
    shutil.rmtree(gone.root)
    repo.commit()
    built(repo.root)
    assert not folder.exists()
    assert (cache() / "not ours").exists()
