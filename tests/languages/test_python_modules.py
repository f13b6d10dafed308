"""Which file an import means in Python."""

import pytest
from markers import callers
from repos import Repo

from ragnav_lsp import Navigator
from ragnav_lsp.inference.module_rules import Project
from ragnav_lsp.languages.python.modules import PythonModules
from ragnav_lsp.results import Cursor


def rules(sources, texts=None):
    """`sources` are paths with spaces between."""
    texts = texts or {}
    configs = [path for path in texts if not path.endswith(".py")]
    paths = frozenset([*sources.split(), *(texts.keys() - configs)])
    return PythonModules(Project("repo", paths, configs, texts.get))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pytest.ini", "[pytest]\npythonpath = gone server/code a"),
        (".pytest.ini", "[pytest]\npythonpath =\n  'server/code'  # ours\n  a"),
        ("tox.ini", "[testenv]\ncommands = pytest\n[pytest]\npythonpath = server\\code a"),
        ("setup.cfg", "[tool:pytest]\npythonpath = ./server/code/ a"),
        ("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = ['server/code', 'a']"),
        ("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = 'server/code a'"),
        ("pyproject.toml", "[tool.pytest]\npythonpath = ['server/code', 'a']"),
        ("pytest.toml", "[pytest]\npythonpath = ['server/code', 'a']"),
    ],
)
def test_pythonpath_is_searched_in_order_before_other_roots(name, text):
    sources = "util.py a/util.py server/code/util.py server/code/queue.py server/code/__init__.py"
    modules = rules(sources, {name: text})
    assert modules.find("tests/test_a.py", "util") == "server/code/util"
    assert modules.find("tests/test_a.py", "queue") == "server/code/queue"
    assert modules.find("main.py", "util") == "util"
    assert not modules.problems()


def test_only_the_file_that_pytest_would_use_orders_the_roots():
    modules = rules(
        "a/util.py b/util.py c/util.py",
        {
            "tox.ini": "[pytest]\npythonpath = a",
            "pytest.ini": "[pytest]\npythonpath = b",
            "web/pytest.ini": "[pytest]\npythonpath = ../c",
            "cli/pyproject.toml": "[tool.ruff]",
        },
    )
    assert modules.find("cli/tests/test_a.py", "util") == "b/util"
    assert modules.find("web/tests/test_a.py", "util") == "c/util"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", "[tool.setuptools.package-dir]\nshop = 'code'\n'shop.tax' = 'vat'"),
        ("pyproject.toml", "[tool.hatch.build.sources]\ncode = 'shop'\nvat = 'shop/tax'"),
        ("setup.cfg", "[options]\npackage_dir =\n  shop = code\n  shop.tax=vat"),
        ("setup.py", "setup(\n  package_dir={\n  'shop': 'code',  # all\n  'shop.tax': 'vat'})"),
    ],
)
def test_package_dir_gives_a_folder_another_name(name, text):
    sources = "p/code/__init__.py p/code/till.py p/vat/__init__.py p/vat/rates.py"
    modules = rules(sources, {f"p/{name}": text})
    assert modules.find("main.py", "shop") == "p/code"
    assert modules.find("main.py", "shop.till") == "p/code/till"
    assert modules.find("main.py", "shop.tax.rates") == "p/vat/rates"
    assert modules.submodule("p/code", "tax") == "p/vat"
    assert modules.find("p/code/till.py", ".tax.rates") == "p/vat/rates"
    assert modules.find("p/vat/rates.py", "..till") == "p/code/till"
    assert modules.find("p/vat/rates.py", "..") == "p/code"
    assert modules.find("main.py", "till") is None
    assert modules.qualifier("p/vat/rates.py") == "shop.tax.rates"


@pytest.mark.parametrize("folder", ["code", "."])
def test_a_mapped_package_is_reached_through_its_namespace(folder):
    prefix = "" if folder == "." else f"{folder}/"
    assert callers(
        f"#- pyproject.toml\n[tool.setuptools]\npackage-dir = {{'acme.shop' = '{folder}'}}\n"
        f"#- {prefix}__init__.py\ndef p$0ay(): ...\n"
        "#- tools/main.py\nimport acme.shop\nacme.shop.pay()"
    )[0].endswith("main")


def test_an_edit_to_package_dir_in_a_setup_script_is_seen(tmp_path):
    files = {"main.py": "import shop\nshop.pay()\n"}
    repo = Repo(tmp_path / "repo").write(
        files | {f"{n}/__init__.py": "def pay(): ...\n" for n in "ab"}
    )
    with Navigator(repo.root) as navigator:
        for folder in "ab":
            repo.write({"setup.py": f"setup(package_dir={{'shop': '{folder}'}})\n"})
            (target,) = navigator.definition(Cursor("main.py", 1, 5)).items
            assert target.path == f"{folder}/__init__.py"


@pytest.mark.parametrize("name", ["chunk", "cgi", "parser", "compression", "tomllib", "test"])
def test_a_name_that_some_python_lacks_is_the_repositorys_own(name):
    assert rules(f"src/{name}.py").find("tests/test_a.py", name) == f"src/{name}"


def test_a_standard_module_is_shadowed_only_from_the_importers_own_root():
    modules = rules("src/json.py")
    assert modules.find("src/main.py", "json") == "src/json"
    assert modules.find("tests/test_a.py", "json") is None
    specifiers = ["os.path", "chunk", "annotationlib", "test", "requests", ".os"]
    assert list(filter(modules.is_standard, specifiers)) == specifiers[:3]
