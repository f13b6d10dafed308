"""Routes and records through the real command line and the real server."""

import json
import subprocess

import pytest
from knowledge_files import FERRY, record, room
from lsp_client import PROGRAM, Client, ResponseError

DIAGNOSTICS = "textDocument/publishDiagnostics"
ROOM = ".palace/rooms/fares.jsonc"


def cli(repo, *words):
    return subprocess.run([*PROGRAM, *words], cwd=repo.root, capture_output=True, text=True)


def test_the_command_line_prints_a_route_and_its_problems(repo):
    repo.write(FERRY | room("fares", "What we charge", "gone.py") | record("d1", "Fares in cents"))
    done = cli(repo, "route", "fares", "--rule", "v1.0")
    assert done.stdout.splitlines() == [
        "1. room fares: What we charge",
        "   Room name matches intent",
        "2. decision: Fares in cents",
        "   Decision content matches intent",
        "   ragnav-lsp fetch recall_decisions --id d1",
        "3. gone.py",
        "   Room entry point",
    ]
    assert done.stderr.startswith(f"{ROOM}:5:1: The entry point gone.py does not exist.\n")
    assert "Fares in cents" in cli(repo, "fetch", "recall_decisions", "--id", "d1").stdout
    assert "high_water" in cli(repo, "fetch", "explore_file --file harbour/tide table.py").stdout


def test_the_command_line_proposes_and_approves(repo):
    record_id = json.loads(cli(repo, "store", "Red \x1b[31m tide", "--json").stdout)["id"]
    assert cli(repo, "proposals").stdout.splitlines()[1] == "    Red \\x1b[31m tide"
    assert cli(repo, "approve", record_id).stdout.startswith(f"Approved decision {record_id} in ")
    assert cli(repo, "reject", record_id).returncode == 2


def test_the_server_follows_a_record_from_proposal_to_route(repo):
    repo.write(FERRY).commit()
    with Client(repo.root).initialize() as client:
        stored = client.command("store", content="Tide first", scope="room", scopePath="harbour")
        assert [item["id"] for item in client.command("proposals")["items"]] == [stored["id"]]
        client.command("approve", id=stored["id"])
        route = client.command("getRoute", intent="tide", scope="room", rule="v1.0")
        fetched = client.command("fetch", ref=route["nodes"][0]["fetch_ref"])
        assert "Tide first" in fetched["markdown"]
        assert fetched["location"] == {"file": stored["file"], "line": 1, "column": 1}
        with pytest.raises(ResponseError, match="scopePath is required") as refusal:
            client.command("getRoute", intent="tide", scope="file")
        assert refusal.value.code == -32602


def test_a_problem_is_a_diagnostic_until_it_is_mended(repo):
    repo.write(FERRY | room("fares", "", "gone.py")).commit()
    with Client(repo.root).initialize() as client:
        shown = client.wait_for(DIAGNOSTICS, lambda params: params["uri"] == client.uri(ROOM))
        (diagnostic,) = shown["diagnostics"]
        assert diagnostic["message"] == "The entry point gone.py does not exist."
        assert diagnostic["range"]["start"]["line"] == 4
        client.open(ROOM, room("fares", "", "tickets/")[ROOM], "jsonc")
        client.wait_for(DIAGNOSTICS, lambda params: params == shown | {"diagnostics": []})
