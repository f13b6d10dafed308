"""Code actions and commands that show a page, over real standard input and output."""

import os
from pathlib import Path
from urllib.parse import unquote

import pytest
from front_projects import SHOP
from lsp_client import CAPABILITIES, Client, ResponseError

SHOW, MESSAGE = "window/showDocument", "window/showMessage"
OPENS = {
    "window": {"showDocument": {"support": True}},
    "textDocument": CAPABILITIES["textDocument"],
}


class Viewer(Client):
    opens = True

    def _receive(self, message):
        if message.get("method") == SHOW:
            self.send({"id": message["id"], "result": {"success": self.opens}})
            message = {"method": SHOW, "params": message["params"]}
        super()._receive(message)


@pytest.fixture
def shop(repo):
    repo.write(SHOP)
    repo.commit()
    return repo


def start(repo, capabilities=OPENS, **params):
    options = {"autoIndex": False, "diagnostics": False}
    return Viewer(repo.root).initialize(options, capabilities=capabilities, **params)


@pytest.fixture
def client(shop):
    with start(shop) as client:
        client.open("shop/tax.py")
        yield client


def actions(client, first=(0, 5), last=None, file="shop/tax.py", **context):
    start, end = ({"line": line, "character": at} for line, at in (first, last or first))
    params = {
        "textDocument": {"uri": client.uri(file)},
        "range": {"start": start, "end": end},
        "context": {"diagnostics": [], **context},
    }
    found = client.request("textDocument/codeAction", params)
    return {action["title"].removeprefix("RagNav: "): action["command"] for action in found}


def run(client, command):
    assert client.request("workspace/executeCommand", command) is None


def route(intent):
    return {"command": "ragnav.showRoute", "arguments": [intent]}


def page(client):
    return Path(unquote(client.heard(SHOW)[-1]["uri"].removeprefix("file://")))


def about(name):
    return [f"callers of {name}", f"callees of {name}", f"route for {name}"]


def test_what_is_offered_follows_the_cursor_or_the_selection(client):
    client.change("shop/tax.py", "x = '😀😀😀', a.rate  # tax is\r\n# due\n\n")
    for first, last, titles in [
        ((0, 14), None, about("a")),
        ((0, 20), None, about("rate")),
        ((0, 17), (0, 18), about("rate")),
        ((0, 16), (0, 21), about("rate")),
        ((0, 14), (0, 20), [*about("rate")[:2], "route for a.rate"]),
        ((0, 24), (1, 5), ["route for tax is # due"]),
        ((1, 0), (99, 0), ["route for # due"]),
        ((0, 2), None, []),
        ((2, 0), None, []),
        ((99, 0), None, []),
    ]:
        assert list(actions(client, first, last)) == titles


def test_pages_are_offered_only_where_they_are_wanted(client):
    assert list(actions(client, triggerKind=1)) == about("rate")
    assert actions(client, triggerKind=2) == actions(client, only=["source"]) == {}
    client.open("notes.txt", "some words", "plaintext")
    assert actions(client, file="notes.txt") == actions(client, file="shop/till.py") == {}
    settings = {"ragnav": {"codeActions": {"pages": False}}}
    client.notify("workspace/didChangeConfiguration", {"settings": settings})
    assert actions(client) == {}


def test_callers_open_as_a_page_in_the_cache(client):
    run(client, actions(client)["callers of rate"])
    tax, till = client.uri("shop/tax.py"), client.uri("shop/till.py")
    assert page(client).parent == Path(os.environ["RAGNAV_CACHE_DIR"], "pages").resolve()
    assert page(client).read_text().splitlines()[:8] == [
        "# Callers of `shop.tax.rate`",
        "",
        f"Function `shop.tax.rate` [`shop/tax.py:1`]({tax}#L1)",
        "",
        "- `shop.till.Till.total`: `return net * rate()`",
        f"  [`shop/till.py:5`]({till}#L5)",
        "  - `shop.till.checkout`: `return till.total(5)`",
        f"    [`shop/till.py:9`]({till}#L9)",
    ]
    run(client, actions(client)["callees of rate"])
    assert [m["message"] for m in client.heard(MESSAGE)] == ["No callees of shop.tax.rate found."]
    assert len(client.heard(SHOW)) == 1


def test_a_route_by_intent_links_its_files_and_records(client):
    record = client.command("store", content="The tax rate is flat", direct=True)["file"]
    run(client, route("tax rate"))
    text = page(client).read_text()
    assert text.startswith("# Route for `tax rate`\n\n1. ")
    assert f"[`shop/tax.py:1`]({client.uri('shop/tax.py')}#L1)" in text
    assert "Decision `The tax rate is flat`" in text
    assert f"({client.uri(record)}#L1)" in text


def test_callers_are_shown_with_their_gaps(client, shop):
    shop.write({"jobs.yml": "run: [shop.till.checkout, shop.tax.rate]\n"})
    run(client, actions(client)["callers of rate"])
    page = Path(unquote(client.wait_for(SHOW)["uri"].removeprefix("file://"))).read_text()
    assert "[`jobs.yml:1`]" in page.partition("## Not seen")[2]

    callers = {"symbol": "checkout", "direction": "upstream"}
    run(client, {"command": "ragnav.showLineage", "arguments": [callers]})
    message = client.wait_for(MESSAGE)["message"]
    assert "found in what was analysed. Not seen: " in message and "jobs.yml" in message


def test_text_from_the_repository_stays_text(client):
    uri = f"{client.root.as_uri()}/a(1).py"
    client.open(uri, "from shop.tax import rate\ndef f():\n    rate()  # `` [x](y) <b>\x1b\n")
    run(client, actions(client)["callers of rate"])
    text = page(client).read_text()
    assert ": ``` rate() # `` [x](y) <b>\ufffd ```\n" in text
    assert f"[`a(1).py:3`]({client.uri('a(1).py')}#L3)" in text


@pytest.mark.parametrize("capabilities", [{}, OPENS], ids=["cannot", "refuses"])
def test_a_message_stands_in_for_a_page(shop, capabilities):
    with start(shop, capabilities) as client:
        client.opens = False
        client.command("showLineage", symbol="rate", direction="callers")
        summary, _, file = client.wait_for(MESSAGE)["message"].partition(" See ")
        assert summary == "Callers of shop.tax.rate: shop.till.Till.total at shop/till.py:5."
        assert Path(file).read_text().startswith("# Callers of")
        assert len(client.heard(SHOW)) == (1 if capabilities else 0)


@pytest.mark.parametrize("cache", ["repo/cache", "file"])
def test_no_page_is_written_in_the_repository_or_a_broken_cache(shop, tmp_path, monkeypatch, cache):
    (tmp_path / "file").touch()
    monkeypatch.setenv("RAGNAV_CACHE_DIR", str(tmp_path / cache))
    with start(shop) as client:
        client.command("showLineage", symbol="Till.total")
        told = client.heard(MESSAGE)[-1]["message"]
        assert told == "Callees of shop.till.Till.total: shop.tax.rate at shop/till.py:5."
    assert list(tmp_path.rglob("*.md")) == []


def test_helix_gets_a_page_with_links_that_it_can_follow(shop):
    with start(shop, {}, clientInfo={"name": "helix"}) as client:
        run(client, route("rate"))
        assert f"[`shop/tax.py:1`]({client.uri('shop/tax.py')})" in page(client).read_text()


def test_only_the_latest_pages_are_kept(client):
    run(client, route("rate"))
    (page(client).parent / "mine.md").touch()
    for number in range(22):
        run(client, route(f"rate {number}"))
    kept = list(page(client).parent.iterdir())
    assert len(kept) == 21
    assert {page(client), page(client).parent / "mine.md"} <= set(kept)


def test_a_person_sees_a_failure_and_a_program_sees_nothing(client):
    client.command("getRoute", intent="rate")
    client.command("lineage", symbol="rate", direction="callers")
    with pytest.raises(ResponseError):
        client.command("getRoute")
    assert client.heard(SHOW) == client.heard(MESSAGE) == []
    with pytest.raises(ResponseError):
        client.command("showRoute")
    assert client.heard(MESSAGE) == [{"type": 2, "message": "intent: this argument is required."}]
