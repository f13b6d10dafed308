"""The overview of a repository or a folder."""

import pytest

from ragnav_lsp import ArgumentError, Navigator
from ragnav_lsp.knowledge.readme import introduction
from ragnav_lsp.results import to_json

SHOP = {
    "README.md": "# Shop\n\n[![CI](ci.svg)](ci)\n\nShop sells tickets. It is small.\n",
    "pyproject.toml": '[project]\nname = "shop"\n[project.scripts]\nshop = "shop.cli:main"\n',
    "shop/__init__.py": "",
    "shop/cli.py": "from shop.core.cart import Cart\n\ndef main():\n    Cart()\n",
    "shop/core/__init__.py": '"""Carts and prices. And more."""\n',
    "shop/core/cart.py": "class Cart:\n    def total(self): ...\nclass Unused: ...\n",
    "shop/web/README.md": "# web\n\n## Install\n\nOr, if you prefer Yarn, use that instead.\n",
    "shop/web/views.py": (
        "from flask import Flask\nfrom shop.core.cart import Cart\napp = Flask(__name__)\n\n"
        "@app.post('/pay')\ndef pay():\n    return Cart().total()\n"
    ),
    "shop/web/other.py": "from library import Cart\nCart()\n",
    "shop/migrations/__init__.py": "",
    "shop/migrations/0001_first.py": "from shop.core.cart import Cart\nCart()\n",
    "tests/test_cart.py": "from shop.core.cart import Cart\ndef test_cart():\n    Cart()\n",
    "tests/site.py": (
        "from flask import Flask\nfrom shop.web.views import pay\n"
        "Flask(__name__).add_url_rule('/only-in-tests', view_func=pay)\n"
    ),
    ".palace/records/cents.md": "---\nstatus: approved\n---\n\nPrices are <b>cents</b>.\n",
}


def overview(repo, files, path=""):
    """Asks the live scan and the graph, which must agree."""
    repo.write(files).commit()
    with Navigator(repo.root) as navigator:
        scanned = navigator.overview(path)
        navigator.build()
        indexed = navigator.overview(path)
    labels = {"source": "LOCAL_FALLBACK", "freshness_state": scanned.freshness_state}
    assert indexed.source == "RAG_GRAPH" and to_json(indexed) | labels == to_json(scanned)
    return indexed


def uses(result):
    return {package.path: [used.name for used in package.uses] for package in result.packages}


def test_it_has_each_part(repo):
    result = overview(repo, SHOP)
    assert uses(result) == {"shop": ["shop/core"], "shop/core": [], "shop/web": ["shop/core"]}
    arrows = {(each.user, each.used) for each in result.arrows}
    assert arrows == {("shop", "shop/core"), ("shop/web", "shop/core")}
    assert [(each.name, each.users) for each in result.types] == [("Cart", 2)]
    for line in (
        "Shop sells tickets. It is small. (`README.md:1`)",
        "- Command `shop`: `shop/cli.py:3`",
        "- `POST /pay` → `pay` at `shop/web/views.py:6`",
        "- `shop/core/` (2 files): Carts and prices. "
        "Most used: `Cart`. Start at `shop/core/cart.py:1`.",
        "- `shop/web/` (2 files): Handles requests under `/pay`. "
        "Start at `shop/web/views.py:1`, then `shop/web/other.py:1`.",
        "- 2 files, in `tests/`",
        r"- Prices are \<b>cents\</b>. (`.palace/records/cents.md:1`)",
        "```mermaid",
    ):
        assert line in result.markdown.split("\n")
    assert [group.prefix for group in result.endpoints] == ["/pay"]
    assert "Yarn" not in result.markdown and "migrations" not in result.markdown


def test_a_folder_has_only_its_own(repo):
    result = overview(repo, SHOP, "shop/core/cart.py")
    assert (result.path, result.about, result.endpoints) == ("shop/core", "Carts and prices.", [])
    with Navigator(repo.root) as navigator, pytest.raises(ArgumentError, match="not a folder"):
        navigator.overview("shop/nowhere")


def test_the_root_of_a_go_module_is_a_package_and_a_room(repo):
    files = {f"part{number}.go": "package kiln\n" for number in range(13)} | {
        "go.mod": "module example.com/kiln\n",
        "cmd/main.go": 'package main\nimport "example.com/kiln"\nfunc main() { kiln.Fire() }\n',
        "kiln.go": "package kiln\nfunc Fire() {}\n",
        "clay/clay.go": "package clay\n\n// Mixer blends clay.\n"
        + "// At length.\n" * 12
        + "type Mixer struct{}\n",
    }
    result = overview(repo, files)
    assert uses(result)["cmd"] == ["."]
    assert "- Program: `cmd/main.go:3`" in result.markdown
    assert "Mixer blends clay. Start at `clay/clay.go:16`." in result.markdown
    with Navigator(repo.root) as navigator:
        assert "- `./`" in navigator.explore_rooms().markdown


@pytest.mark.parametrize(
    "files",
    [
        {
            "web/Page.java": "package a.web;\nimport a.core.Cart;\nclass Page { Cart cart; }\n",
            "core/package-info.java": "/** Has a {@link Cart}. */\npackage a.core;\n",
            "core/Cart.java": "package a.core;\npublic class Cart {}\n",
        },
        {
            "web/Page.cs": "using A.Core;\nnamespace A.Web;\nclass Page { Cart cart; }\n",
            "core/README.md": "Has a `Cart`.\n",
            "core/Cart.cs": "namespace A.Core;\npublic class Cart {}\n",
        },
        {
            "Cargo.toml": '[package]\nname = "a"\n[lib]\npath = "lib.rs"\n',
            "lib.rs": "mod web;\nmod core;\n",
            "web/mod.rs": "use crate::core::Cart;\nfn page(cart: Cart) {}\n",
            "core/mod.rs": "//! Has a [`Cart`][self::Cart].\npub struct Cart;\n",
        },
    ],
    ids=["java", "csharp", "rust"],
)
def test_imports_of_modules_that_the_source_declares(repo, files):
    result = overview(repo, files)
    assert uses(result)["web"] == ["core"]
    assert "): Has a `Cart`. Most used" in result.markdown
    assert [each.name for each in result.types] == ["Cart"]


def test_a_sub_folder_is_named_from_the_root_so_that_it_opens(repo):
    files = {f"plugins/{name}/main.py": "def run(): ...\n" for name in ("mail", "sms")}
    result = overview(repo, {**files, "core/app.py": "def start(): ...\n" * 8})
    assert "Holds `plugins/mail/`, `plugins/sms/`." in result.markdown


def test_a_repository_with_no_code_says_so(repo):
    assert "no code that is analysed" in overview(repo, {"package.json": "{"}).markdown


@pytest.mark.parametrize(
    "readme",
    [
        '<h3><a href="x">Docs</a> | <a href="y">Blog</a></h3>\n<p>Kiln fires pots.</p>\n',
        "====\nKiln\n====\n\n.. image:: badge.svg\n    :target: x\n\nKiln fires\npots.\n",
        "# Kiln\n\n## Install\n\nRun this to install it.\n\n## About\n**Kiln** fires [pots](x).\n",
        "# Kiln\n\n> Kiln fires pots.\n",
    ],
)
def test_the_introduction_of_a_readme(readme):
    assert introduction(readme) == "Kiln fires pots."


def test_a_type_does_not_describe_the_root(repo):
    comment = "// Config is the top of the configuration. " + "It holds many settings. " * 6
    source = f"package app\n\n{comment}\ntype Config struct{{}}\n"
    repo.write({"app.go": source, "server/app.go": source})
    with Navigator(repo.root) as navigator:
        purposes = {package.path: package.purpose for package in navigator.overview().packages}
    assert purposes == {".": "", "server": "Config is the top of the configuration."}
