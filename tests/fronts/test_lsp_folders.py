"""Which folder answers for a file, and under what name."""

import os
import sys

import pytest
from front_projects import RATE, SHOP, USES_OF_RATE
from lsp_client import Client, ResponseError

NO_INDEX = {"autoIndex": False}


@pytest.fixture
def outside(tmp_path_factory):
    return tmp_path_factory.mktemp("outside")


def change_folders(client, added=(), removed=()):
    event = {
        key: [{"uri": folder.as_uri(), "name": folder.name} for folder in folders]
        for key, folders in (("added", added), ("removed", removed))
    }
    client.notify("workspace/didChangeWorkspaceFolders", {"event": event})


def test_folders_come_and_go(repo, outside):
    repo.write(SHOP)
    (outside / "fees.py").write_text("def rate_card(): ...\n")
    fees = (outside / "fees.py").as_uri()
    with Client(repo.root).initialize(NO_INDEX, folders=[outside]) as client:
        assert client.symbols("rate") == [("rate_card", fees)]

        change_folders(client, added=[repo.root])
        assert client.symbols("rate") == [("rate", "shop/tax.py"), ("rate_card", fees)]
        client.wait_for_status(root=repo.root.as_uri(), files=3)
        assert client.command("status")["root"] == outside.as_uri()
        assert client.command("status", root=repo.root.as_uri())["files"] == 3
        assert client.command("whereUsed", symbol="checkout")["root"] == repo.root.as_uri()

        change_folders(client, removed=[outside])
        assert client.symbols("rate") == [("rate", "shop/tax.py")]


def test_an_open_buffer_moves_into_a_folder_added_later(repo, outside):
    (outside / "lib.py").write_text("def f(): ...\n")
    with Client(outside).initialize(NO_INDEX, folders=[repo.root]) as client:
        client.open("new.py", "import lib\nlib.f()\n")
        change_folders(client, added=[outside])
        assert client.references("lib.py", 0, 4) == [("new.py", 1, 4)]


def test_the_innermost_folder_answers_and_the_outer_one_sees_its_buffers(repo):
    repo.write(SHOP)
    inner = repo.root / "shop"
    with Client(repo.root).initialize(NO_INDEX, folders=[repo.root, inner]) as client:
        assert client.symbols("checkout") == [("checkout", "shop/till.py")]
        assert client.command("status", uri=client.uri("shop/tax.py"))["root"] == inner.as_uri()
        client.open("shop/tax.py", "unsaved = 1\n")
        found = client.command("search", query="unsaved", root=repo.root.as_uri())
        assert [item["file"] for item in found["items"]] == ["shop/tax.py"]


def test_answers_keep_the_link_that_the_folder_was_opened_through(repo, outside):
    repo.write(SHOP)
    link = outside / "link"
    link.symlink_to(repo.root)
    with Client(link).initialize(NO_INDEX) as client:
        assert client.references(*RATE) == USES_OF_RATE
        assert client.references(repo.root / "shop/tax.py", 0, 4) == USES_OF_RATE
        assert client.wait_for_status()["root"] == link.as_uri()


def test_an_open_file_keeps_the_editors_spelling(repo):
    repo.write({"a+é.py": "def f(): ...\n"})
    with Client(repo.root).initialize(NO_INDEX) as client:
        client.open(f"{repo.root.as_uri()}/a+%c3%a9.py", "def f(): ...\nf()\n")
        assert client.references("a+é.py", 0, 4) == [("a+%c3%a9.py", 1, 0)]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8(repo):
    name = os.fsdecode(b"caf\xe9.py")
    (repo.root / name).write_text("def brew(): ...\nbrew()\n")
    with Client(repo.root).initialize(NO_INDEX) as client:
        assert client.references(name, 0, 4) == [("caf%E9.py", 1, 0)]
        assert client.command("search", query="def")["items"][0]["file"] == "caf\ufffd.py"


def test_a_file_with_no_folder_is_answered_from_its_checkout_without_indexing(repo):
    repo.write(SHOP)
    repo.commit()
    with Client(repo.root).initialize(folders=[]) as client:
        client.open("shop/tax.py")
        assert client.references(*RATE) == USES_OF_RATE
        client.wait_for_status(root=repo.root.as_uri(), freshness_state="UNKNOWN")
        client.close("shop/tax.py")
        assert client.symbols("rate") == []
        with pytest.raises(ResponseError, match="is not open, and is in no workspace folder"):
            client.references(*RATE)
    assert not (repo.root / ".llmc").exists()


def test_a_file_in_no_checkout_and_a_buffer_with_no_file_stand_alone(outside):
    (outside / "neighbour.py").write_text("from script import f\n")
    with Client(outside).initialize(folders=[]) as client:
        for file in ("script.py", "untitled:Untitled-1"):
            client.open(file, "def f(): ...\nf()\n")
            assert client.references(file, 0, 4) == [(file, 1, 0)]
    assert [path.name for path in outside.iterdir()] == ["neighbour.py"]


def test_a_worktree_inside_the_folder_answers_for_itself(repo):
    repo.write(SHOP)
    repo.commit()
    repo.git("worktree", "add", "trees/fix")
    with Client(repo.root).initialize(NO_INDEX) as client:
        client.open("trees/fix/shop/tax.py")
        assert client.references("trees/fix/shop/tax.py", 0, 4) == [
            (f"trees/fix/{file}", line, column) for file, line, column in USES_OF_RATE
        ]
        assert client.references(*RATE) == USES_OF_RATE


def test_a_missing_folder_is_reported_and_the_rest_are_served(repo):
    repo.write(SHOP)
    with Client(repo.root).initialize(NO_INDEX, [repo.root / "gone", repo.root]) as client:
        assert "gone is not a folder" in client.wait_for("window/showMessage")["message"]
        assert client.references(*RATE) == USES_OF_RATE
