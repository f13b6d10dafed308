"""Indexing in the background, the status, the diagnostic and the settings that steer them."""

import json
import subprocess

import pytest
from front_projects import RATE, SHOP, USES_OF_RATE
from lsp_client import PROGRAM, Client, ResponseError

DIAGNOSTICS = "textDocument/publishDiagnostics"


@pytest.fixture
def shop(repo):
    repo.write(SHOP)
    repo.commit()
    return repo


def push_settings(client, **settings):
    client.notify("workspace/didChangeConfiguration", {"settings": {"ragnav": settings}})


def test_a_commit_shows_stale_and_then_fresh(shop):
    with Client(shop.root).initialize() as client:
        client.wait_for_status(freshness_state="FRESH", indexing=False)
        client.wait_for("$/progress", lambda progress: progress["value"]["kind"] == "end")
        token = client.heard("window/workDoneProgress/create")[0]["token"]
        first = client.heard("$/progress")[0]
        assert (first["token"], first["value"]["kind"]) == (token, "begin")

        mark = len(client.received)
        shop.write({"new.py": "x = 1\n"})
        shop.commit()
        head = client.wait_for_status(mark, freshness_state="STALE")["head"]
        fresh = client.wait_for_status(mark, last_indexed_commit=head, indexing=False)
        assert (fresh["freshness_state"], fresh["source"]) == ("FRESH", "RAG_GRAPH")
        assert client.command("status") == fresh

    printed = subprocess.check_output([*PROGRAM, "status", "--json"], cwd=shop.root)
    assert json.loads(printed) == fresh | {"root": str(shop.root.resolve())}


def test_the_diagnostic_lasts_until_its_quick_fix_has_run(shop):
    with Client(shop.root).initialize({"autoIndex": False}) as client:
        client.open("notes.txt", "not source", language="plaintext")
        client.open("shop/tax.py")
        published = client.wait_for(DIAGNOSTICS)
        (diagnostic,) = published["diagnostics"]
        assert published["uri"] == client.uri("shop/tax.py")
        assert [diagnostic[key] for key in ("source", "code", "severity", "message")] == [
            "ragnav",
            "UNKNOWN",
            3,
            client.command("status")["reason"],
        ]

        mark = len(client.received)
        client.close("shop/tax.py")
        client.open("shop/tax.py")
        client.wait_for(DIAGNOSTICS, lambda again: again == published, mark)

        params = {
            "textDocument": {"uri": published["uri"]},
            "range": diagnostic["range"],
            "context": {"diagnostics": [diagnostic], "only": ["quickfix"]},
        }
        (fix,) = client.request("textDocument/codeAction", params)
        mark = len(client.received)
        built = client.request("workspace/executeCommand", fix["command"] | {"workDoneToken": 7})
        assert (built["freshness_state"], built["parsed_files"]) == ("FRESH", 3)
        assert client.heard("$/progress")[-1] == {"token": 7, "value": {"kind": "end"}}
        client.wait_for(DIAGNOSTICS, lambda cleared: cleared["diagnostics"] == [], mark)
        assert client.request("textDocument/codeAction", params) == []

        mark = len(client.received)
        shop.write({"new.py": "x = 1\n"})
        shop.commit()
        (stale,) = client.wait_for(DIAGNOSTICS, since=mark)["diagnostics"]
        assert (stale["code"], stale["severity"]) == ("STALE", 2)
        push_settings(client, diagnostics=False)
        client.wait_for(DIAGNOSTICS, lambda cleared: cleared["diagnostics"] == [], mark)
        assert {p["uri"] for p in client.heard(DIAGNOSTICS)} == {published["uri"]}


def test_indexing_waits_for_the_editors_settings(shop):
    with Client(shop.root) as client:
        client.settings = {"autoIndex": False}
        client.initialize()
        client.open("shop/tax.py")
        client.wait_for(DIAGNOSTICS)
        assert client.heard("$/progress") == []
        assert not (shop.root / ".llmc").exists()

        client.settings = {"autoIndex": True}
        client.notify("workspace/didChangeConfiguration", {"settings": None})
        client.wait_for_status(freshness_state="FRESH")


def test_a_failed_build_is_told_and_tried_again(shop, monkeypatch, tmp_path_factory):
    cache = tmp_path_factory.mktemp("blocked") / "cache"
    cache.write_text("a file where a folder should be")
    monkeypatch.setenv("RAGNAV_CACHE_DIR", str(cache))
    with Client(shop.root).initialize() as client:
        with pytest.raises(ResponseError, match=r"^Cannot ") as failure:
            client.command("buildGraph")
        assert failure.value.code == -32803
        client.wait_for("ragnav/status", lambda status: "Cannot " in status["reason"])
        assert client.references(*RATE) == USES_OF_RATE
        cache.unlink()
        client.wait_for_status(freshness_state="FRESH")


def test_nothing_is_written_into_a_folder_without_git(tmp_path):
    (tmp_path / "a.py").write_text("x = 1\n")
    with Client(tmp_path).initialize() as client:
        assert client.command("buildGraph")["freshness_state"] == "UNKNOWN"
    assert [path.name for path in tmp_path.iterdir()] == ["a.py"]


def test_a_bad_setting_is_reported_and_the_rest_apply(shop):
    with Client(shop.root).initialize({"autoIndex": "no", "exclude": ["till.py"]}) as client:
        assert "autoIndex is ignored" in client.wait_for("window/showMessage")["message"]
        assert client.references(*RATE) == []
        push_settings(client, exclude=[])
        assert client.references(*RATE) == USES_OF_RATE
        assert len(client.heard("window/showMessage")) == 1


def test_a_feature_that_is_off_is_not_offered_and_answers_null(shop):
    with Client(shop.root).initialize({"features": {"callHierarchy": False}}) as client:
        assert "callHierarchyProvider" not in client.capabilities
        assert client.capabilities["definitionProvider"] is True
        push_settings(client, features={"definition": False})
        assert client.request("textDocument/definition", client.at(*RATE)) is None
        assert client.references(*RATE) == USES_OF_RATE
