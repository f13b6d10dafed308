"""`source`, `implementations`, `records`, and the filters of lineage."""

import json
import subprocess
import sys

import pytest
from lsp_client import Client

from ragnav_lsp import ArgumentError, Navigator
from ragnav_lsp.results import Location

FILES = {
    "shop/pay.py": (
        "class Method:\n"
        "    # In cents.\n"
        "    @property\n"
        "    def fee(self):\n"
        "        return 1\n"
        "\n"
        "    @fee.setter\n"
        "    def fee(self, value): ...\n"
        "\n"
        "    def charge(self): ...\n"
        "\n"
        "class Card(Method):\n"
        "    def charge(self): ...\n"
        "class Debit(Card): ...\n"
        "def pay(method: Method):\n"
        "    method.charge()\n"
        "def swipe():\n"
        "    Card().charge()\n"
    ),
    "shop/tax.go": "package shop\n\n// Rate is whole.\nfunc Rate() int {\n\treturn 2\n}\n",
    "tests/test_pay.py": "from shop.pay import Card\ndef test_card():\n    Card().charge()\n",
}


@pytest.fixture
def navigator(repo):
    with Navigator(repo.write(FILES).root) as navigator:
        yield navigator


def test_source_has_each_accessor_and_the_comment_above(navigator):
    getter, setter = navigator.source("Method.fee").items
    assert getter.text == "    # In cents.\n    @property\n    def fee(self):\n        return 1"
    assert (getter.start_line, getter.line, getter.end_line, setter.line) == (2, 4, 5, 8)
    assert navigator.source("Rate").items[0].text.startswith("// Rate is whole.\nfunc Rate")
    assert navigator.source("shop/tax.go").items[0].end_line == 6
    assert navigator.source("charge", limit=1).truncated
    assert navigator.source("swipes").suggestions == ["swipe"]


def test_implementations_are_subtypes_at_every_depth_or_overrides(navigator):
    assert [item.name for item in navigator.implementations("Method").items] == ["Card", "Debit"]
    (override,) = navigator.implementations("Method.charge").items
    assert override.symbol == "shop.pay.Card.charge"
    assert navigator.implementations("shop/pay.py").items == []


def test_lineage_can_leave_out_tests_and_possible_calls(navigator):
    def callers(**filters):
        items = navigator.lineage("Card.charge", "upstream", **filters).items
        return {item.container for item in items}

    assert callers() == {"pay", "swipe", "test_card"}
    assert callers(tests=False) == {"pay", "swipe"}
    assert callers(possible=False) == {"swipe", "test_card"}


def test_records_bear_on_a_path_from_the_narrowest_scope(navigator, repo):
    repo.write({".palace/rooms/money.jsonc": '{"entryPoints": ["shop"]}'})
    navigator.store("Everywhere.", direct=True)
    navigator.store("The room.", scope="room", scope_path="money", direct=True)
    navigator.store("The file.", scope="file", scope_path="shop/pay.py", direct=True)
    navigator.store("Only proposed.")

    def titles(path):
        return [item.title for item in navigator.records(path).items]

    assert titles("") == titles("shop") == ["The file.", "The room.", "Everywhere."]
    assert titles("shop/tax.go") == ["The room.", "Everywhere."]
    assert titles("tests/test_pay.py") == ["Everywhere."]
    with pytest.raises(ArgumentError, match="outside"):
        navigator.records("../elsewhere")


def test_excerpts_share_their_budget(navigator, repo):
    repo.write({"guide.md": "# Use\n\n```\n# code\n```\n\n# Next\n"})
    places = [Location("shop/pay.py", 1), Location("shop/pay.py", 17), Location("guide.md")]
    long, short, section = navigator.excerpts(places, 110).items
    assert (short.text, short.lines_left_out) == ("def swipe():\n    Card().charge()", 0)
    assert section.text == "# Use\n\n```\n# code\n```"
    assert (long.text, long.lines_left_out) == ("class Method:\n    # In cents.\n    @property", 7)


def test_the_command_line_offers_them(navigator, repo):
    def run(*words):
        command = [sys.executable, "-m", "ragnav_lsp", *words]
        done = subprocess.run(command, cwd=repo.root / "shop", capture_output=True, check=True)
        return done.stdout.decode()

    navigator.store("In cents.", scope="file", scope_path="shop/pay.py", direct=True)
    assert run("source", "swipe").endswith("shop.pay.swipe\ndef swipe():\n    Card().charge()\n")
    assert run("implementations", "Card") == "shop/pay.py:14:7: class shop.pay.Debit\n"
    assert "In cents." in run("records", "pay.py")
    report = json.loads(run("impact", "swipe", "--markdown", "--json"))["markdown"]
    assert report == run("impact", "swipe", "--format", "markdown")


def test_the_language_server_offers_them(repo):
    with Client(repo.write(FILES).root).initialize() as client:
        assert client.command("source", symbol="swipe")["items"][0]["end_line"] == 18
        assert client.command("implementations", symbol="Card")["items"][0]["name"] == "Debit"
        assert client.command("records", path="shop")["items"] == []
        assert "## Main packages" in client.command("overview")["markdown"]
        assert "`swipe`" in client.command("impact", symbol="swipe", markdown=True)["markdown"]
        assert "markdown" not in client.command("impact", symbol="swipe")
