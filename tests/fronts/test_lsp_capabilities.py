"""A client gets only what it said that it knows, and may send what we do not know."""

import pytest
from front_projects import RATE, SHOP
from lsp_client import Client

NO_INDEX = {"autoIndex": False}
CLASS, STRUCT = 5, 23
EVERY_KIND = {"symbolKind": {"valueSet": list(range(1, 27))}}
ON_RATE = {"start": {"line": 0, "character": 5}, "end": {"line": 0, "character": 5}}


def code_actions(client, **context):
    params = {"textDocument": {"uri": client.uri("shop/tax.py")}, "range": ON_RATE}
    return client.request("textDocument/codeAction", params | {"context": context})


@pytest.mark.parametrize(
    ("capabilities", "in_outline", "in_workspace"),
    [
        ({}, CLASS, CLASS),
        ({"workspace": {"symbol": EVERY_KIND}}, CLASS, STRUCT),
        ({"textDocument": {"documentSymbol": EVERY_KIND}}, STRUCT, CLASS),
        (
            {"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}},
            CLASS,
            CLASS,
        ),
    ],
)
def test_symbol_kinds_are_those_that_the_client_lists(repo, capabilities, in_outline, in_workspace):
    repo.write({"till.go": "package shop\n\ntype Till struct{}\n"})
    with Client(repo.root).initialize(NO_INDEX, capabilities=capabilities) as client:
        params = {"textDocument": {"uri": client.uri("till.go")}}
        (outlined,) = client.request("textDocument/documentSymbol", params)
        (searched,) = client.request("workspace/symbol", {"query": "Till"})
    assert (outlined["kind"], searched["kind"]) == (in_outline, in_workspace)


def test_a_client_without_code_action_literals_gets_commands(repo):
    repo.write(SHOP)
    repo.commit()
    with Client(repo.root).initialize(NO_INDEX, capabilities={}) as client:
        assert client.capabilities["codeActionProvider"] is True
        client.open("shop/tax.py")
        client.wait_for("textDocument/publishDiagnostics")
        commands = code_actions(client, diagnostics=[])
        assert [command["command"] for command in commands] == [
            "ragnav.buildGraph",
            "ragnav.showLineage",
            "ragnav.showLineage",
            "ragnav.showRoute",
        ]
        assert client.request("workspace/executeCommand", commands[0])["freshness_state"] == "FRESH"


def test_values_that_we_do_not_know_are_tolerated(repo):
    repo.write(SHOP)
    beyond = {"start": {"line": -1, "character": 0}, "end": {"line": 0, "character": 2**53}}
    with Client(repo.root).initialize(NO_INDEX) as client:
        client.open("shop/tax.py")
        for oddity in [
            {"tags": [99]},
            {"severity": 0},
            {"severity": 7, "tags": [1, 3], "source": "ragnav"},
            {"range": beyond},
            {"message": {"kind": "markdown", "value": "*odd*"}},
        ]:
            diagnostic = {"range": ON_RATE, "message": "odd", "source": "linter"} | oddity
            actions = code_actions(client, diagnostics=[diagnostic], triggerKind=9)
            assert "RagNav: callers of rate" in [action["title"] for action in actions]

        (item,) = client.request("textDocument/prepareCallHierarchy", client.at(*RATE))
        newer = item | {"kind": 99, "tags": [7]}
        (call,) = client.request("callHierarchy/incomingCalls", {"item": newer})
        assert call["from"]["name"] == "total"
