"""The standard requests and the commands, over real standard input and output."""

import pytest
from front_projects import RATE, SHOP, USES_OF_RATE
from lsp_client import Client, ResponseError


@pytest.fixture
def client(repo):
    repo.write(SHOP)
    repo.commit()
    with Client(repo.root).initialize({"autoIndex": False}) as client:
        yield client


def span(line, start, end):
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


def test_symbols_references_and_definition(client):
    assert client.request("workspace/symbol", {"query": "Till.total"}) == [
        {
            "name": "total",
            "kind": 6,
            "containerName": "Till",
            "location": {"uri": client.uri("shop/till.py"), "range": span(3, 8, 13)},
        }
    ]
    assert client.references(*RATE) == USES_OF_RATE
    assert client.references(*RATE, declaration=True) == [RATE, *USES_OF_RATE]
    assert client.request("textDocument/definition", client.at("shop/till.py", 4, 22)) == [
        {"uri": client.uri("shop/tax.py"), "range": span(0, 4, 8)}
    ]


def test_empty_references_come_with_a_message_only_if_there_is_a_gap(client, repo):
    checkout = "shop/till.py", 6, 4
    assert client.references(*checkout) == []
    repo.write({"[a](b).yml": "run: [shop.till.checkout, shop.tax.rate]\n"})
    assert client.references(*RATE) == USES_OF_RATE
    assert client.heard("window/showMessage") == []

    assert client.references(*checkout) == []
    (shown,) = client.heard("window/showMessage")
    assert shown["message"].startswith("No uses found in what was analysed. Not seen: ")
    assert shown["message"].endswith("See [a] (b).yml.")
    # Most editors ask for the declaration too, which is no use.
    assert client.references(*checkout, declaration=True) == [checkout]
    assert client.heard("window/showMessage") == [shown, shown]


def test_document_symbols_nest_only_for_an_editor_that_can_show_it(client):
    params = {"textDocument": {"uri": client.uri("shop/till.py")}}
    till, checkout = client.request("textDocument/documentSymbol", params)
    assert (till["name"], till["selectionRange"]) == ("Till", span(2, 6, 10))
    assert [child["name"] for child in till["children"]] == ["total"]
    assert (checkout["name"], checkout["range"]["end"]["line"]) == ("checkout", 8)

    with Client(client.root).initialize(capabilities={}) as plain:
        flat = plain.request("textDocument/documentSymbol", params)
    assert [(s["name"], s["location"]["range"]["start"]["line"]) for s in flat] == [
        ("Till", 2),
        ("total", 3),
        ("checkout", 6),
    ]


def test_implementation_and_the_type_hierarchy(client, repo):
    repo.write({"own.py": "from shop.till import Till\nclass Own(Till):\n    def total(self): ..."})
    assert client.request("textDocument/implementation", client.at("shop/till.py", 3, 8)) == [
        {"uri": client.uri("own.py"), "range": span(2, 8, 13)}
    ]
    (till,) = client.request("textDocument/prepareTypeHierarchy", client.at("shop/till.py", 2, 6))
    (own,) = client.request("typeHierarchy/subtypes", {"item": till})
    assert (own["name"], own["selectionRange"]) == ("Own", span(1, 6, 9))
    assert client.request("typeHierarchy/supertypes", {"item": own}) == [till]


def test_the_call_hierarchy_goes_both_ways_and_through_modules(client, repo):
    repo.write({"main.py": "from shop.tax import rate\nrate()\n"})
    (rate,) = client.request("textDocument/prepareCallHierarchy", client.at(*RATE))
    incoming = client.request("callHierarchy/incomingCalls", {"item": rate})
    callers = {call["from"]["name"]: call for call in incoming}
    assert {name: call["fromRanges"] for name, call in callers.items()} == {
        "main": [span(1, 0, 4)],
        "total": [span(4, 21, 25)],
    }
    for call in callers.values():
        outgoing = client.request("callHierarchy/outgoingCalls", {"item": call["from"]})
        assert outgoing == [{"to": rate, "fromRanges": call["fromRanges"]}]


def test_a_buffer_hides_its_file_until_it_is_closed(client):
    client.open("shop/till.py")
    client.change("shop/till.py", "from shop import tax\ntax.rate()\n")
    assert client.references(*RATE) == [("shop/till.py", 1, 4)]
    client.close("shop/till.py")
    assert client.references(*RATE) == USES_OF_RATE


def test_a_request_sees_the_buffers_as_they_were_when_it_came(client):
    client.open("new.py", "def before(): ...\n")
    params = {"textDocument": {"uri": client.uri("new.py")}}
    number = client.start_request("textDocument/documentSymbol", params)
    client.change("new.py", "def after(): ...\n")
    assert [symbol["name"] for symbol in client.result(number)] == ["before"]


def test_positions_are_utf16_and_only_real_line_ends_count(client):
    assert client.capabilities["positionEncoding"] == "utf-16"
    client.open("odd.py", "# \x0c \u2028\r\ndef f(): ...\n'😀\ud83d'; f()\n")
    assert client.references("odd.py", 2, 7, declaration=True) == [
        ("odd.py", 1, 4),
        ("odd.py", 2, 7),
    ]


def test_commands_answer_with_their_root_and_source(client):
    assert "ragnav.symbols" in client.capabilities["executeCommandProvider"]["commands"]
    found = client.command("search", query="0.2")
    assert (found["root"], found["source"]) == (client.root.as_uri(), "LOCAL_FALLBACK")
    assert [(item["file"], item["line"]) for item in found["items"]] == [("shop/tax.py", 2)]
    assert client.command("symbols", query="checkout")["items"][0]["symbol"] == "shop.till.checkout"

    by_name = client.command("whereUsed", symbol="rate", roles=["call"])
    cursor = {"uri": client.uri("shop/tax.py"), "position": {"line": 0, "character": 5}}
    assert client.command("whereUsed", **cursor, roles=["call"])["items"] == by_name["items"]
    assert [(item["line"], item["column"]) for item in by_name["items"]] == [(5, 22)]

    callers = client.command("lineage", **cursor, direction="upstream", depth=2)["items"]
    assert [(item["symbol"], item["depth"]) for item in callers] == [
        ("shop.till.Till.total", 1),
        ("shop.till.checkout", 2),
    ]
    for arguments in ({}, {"arguments": []}, {"arguments": [[]]}):
        params = {"command": "ragnav.status", **arguments}
        assert client.request("workspace/executeCommand", params)["files"] == 3


def test_a_wrong_command_names_the_argument(client):
    for name, given, named in [
        ("nothing", {}, "command"),
        ("search", {}, "query"),
        ("search", {"query": "a", "limit": 0}, "limit"),
        ("lineage", {"symbol": "rate", "depth": "2"}, "depth"),
        ("whereUsed", {"uri": client.uri("shop/tax.py")}, "position"),
        ("whereUsed", {"position": {"line": 0, "character": 0}}, "uri"),
        ("status", {"root": client.root.parent.as_uri()}, "root"),
        ("status", {"root": 1}, "root"),
    ]:
        with pytest.raises(ResponseError, match=f"^{named}") as refusal:
            client.command(name, **given)
        assert refusal.value.code == -32602
