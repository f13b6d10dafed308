"""Hovers, highlights and code lenses, over real standard input and output."""

import pytest
from front_projects import SHOP
from lsp_client import CAPABILITIES, Client

from ragnav_lsp.navigator import Navigator
from ragnav_lsp.results import Cursor

RICH = {
    **CAPABILITIES,
    "textDocument": {"hover": {"contentFormat": ["markdown"]}},
    "workspace": {"codeLens": {"refreshSupport": True}},
}
TAX = 'def rate(\n    net: int,\n) -> float:  # why\n    """The <b>rate</b> of `a_b`."""\n'
VIEWS = """\
from flask import Flask

app = Flask(__name__)

@app.post("/bills/<int:id>")
def pay(id): ...

def helper(): ...
"""


def started(repo, capabilities=RICH, **features):
    options = {"autoIndex": False, "features": features}
    return Client(repo.root).initialize(options, capabilities=capabilities)


def decide(repo, text, path):
    with Navigator(repo.root) as nav:
        nav.store(text, scope="file", scope_path=path, direct=True)


def hover(client, *place):
    answer = client.request("textDocument/hover", client.at(*place))
    return answer and answer["contents"]["value"]


def lenses(client, file):
    found = client.request("textDocument/codeLens", {"textDocument": {"uri": client.uri(file)}})
    return [(lens["range"]["start"]["line"], lens["command"]["title"]) for lens in found]


def test_a_hover_has_the_signature_the_documentation_and_the_decisions(repo):
    repo.write({**SHOP, "shop/tax.py": TAX})
    decide(repo, "Rates are never rounded.", "shop/tax.py")
    with started(repo) as client:
        shown = hover(client, "shop/till.py", 4, 22)
        assert shown.startswith("```python\ndef rate(\n    net: int,\n) -> float\n```\n\n")
        assert "The \\<b\\>rate\\</b\\> of `a_b`." in shown
        assert "- [Rates are never rounded.](<file://" in shown
        assert hover(client, "shop/till.py", 1, 0) is None
        apart = client.request("textDocument/hover", client.at("shop/till.py", 4, 22))["decisions"]
        assert apart["value"] == shown[shown.index("Decisions that apply:") :]
    with started(repo, hoverSignature=False) as client:
        assert hover(client, "shop/till.py", 4, 22).startswith("Decisions that apply:")
        assert hover(client, "shop/till.py", 8, 17) is None
    with started(repo, CAPABILITIES) as client:
        assert "The <b>rate</b> of `a_b`." in hover(client, "shop/till.py", 4, 22)


@pytest.mark.parametrize(
    ("file", "text", "signature", "documentation"),
    [
        (
            "a.py",
            "#: In cents.\nprice = {\n    'a': 1,\n}\n",
            "price = {\n    'a': 1,\n}",
            "In cents.",
        ),
        (
            "a.py",
            "@wraps\nclass price(A):\n    '''One.\n\n    Two.'''\n",
            "class price(A)",
            "One.\n\nTwo.",
        ),
        (
            "a.ts",
            "/**\n * In cents.\n */\nexport function price({ a }: { a: 1 }): number {\n}\n",
            "export function price({ a }: { a: 1 }): number",
            "In cents.",
        ),
        ("a.ts", "f(); /* of f */\nfunction price() {}\n", "function price()", ""),
        (
            "a.go",
            "package a\n\n// In\n// cents.\nfunc price(a interface{}) int { return 1 }\n",
            "func price(a interface{}) int",
            "In\ncents.",
        ),
        (
            "a.rs",
            "/// In cents.\n#[inline]\npub fn price<'a>(a: &'a str) -> u8 {\n    1\n}\n",
            "pub fn price<'a>(a: &'a str) -> u8",
            "In cents.",
        ),
        (
            "A.java",
            "class A {\n  /** In cents. */\n  @Override\n  int price() { return 1; }\n}\n",
            "int price()",
            "In cents.",
        ),
    ],
)
def test_signatures_and_documentation_in_each_style(repo, file, text, signature, documentation):
    repo.write({file: text})
    before = text[: text.index("price")].split("\n")
    with Navigator(repo.root) as nav:
        (shown,) = nav.hover(Cursor(file, len(before) - 1, len(before[-1]))).items
    assert (shown.signature, shown.documentation) == (signature, documentation)


def test_highlights_leave_out_a_namesake(repo):
    repo.write({"a.py": "def f(n):\n    n = n + 1\n    return n\n\ndef g(n):\n    return n\n"})
    with started(repo) as client:
        found = client.request("textDocument/documentHighlight", client.at("a.py", 2, 11))
    places = [(*each["range"]["start"].values(), each["kind"]) for each in found]
    assert places == [(0, 6, 3), (1, 4, 3), (1, 8, 2), (2, 11, 2)]


def test_lenses_name_endpoints_and_follow_the_decisions(repo):
    repo.write({"views.py": VIEWS})
    with started(repo) as client:
        assert lenses(client, "views.py") == [(5, "POST /bills/{id}")]
        client.wait_until(lambda: client.heard("workspace/codeLens/refresh"))
        decide(repo, "A bill is paid once.", "views.py")
        client.wait_until(lambda: len(client.heard("workspace/codeLens/refresh")) > 1)
        assert lenses(client, "views.py")[0] == (0, "Decision: A bill is paid once.")


def test_each_can_be_switched_off(repo):
    with started(repo, hover=False, documentHighlight=False, codeLens=False) as client:
        offered = {"hoverProvider", "documentHighlightProvider", "codeLensProvider"}
        assert offered.isdisjoint(client.capabilities)
