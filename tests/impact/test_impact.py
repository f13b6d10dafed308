"""What a change reaches, against real repositories and from both sources."""

import subprocess
import sys
import textwrap

import pytest
from markers import Fixture, ask_both
from repos import Repo

from ragnav_lsp import ArgumentError, Navigator, RagNavError

SHOP = """
    #- shop/__init__.py
    #- shop/tax.py
    LIMIT = 1

    def rate():
        return 2

    def other():
        return 3
    #- shop/till.py
    from shop.tax import rate

    def total():
        return rate()

    def idle(): ...
    #- tests/test_till.py
    from shop import till

    def test_total():
        assert till.total() == 2

    def test_idle():
        till.idle()
    #- tests/test_tax.py
    from shop.tax import rate

    def test_rate():
        assert rate() == 2
"""


@pytest.fixture
def edited(repo):
    """Commits a fixture, makes each replacement `path, old, new`, and gives the impact."""

    def edit(text, *replacements, **arguments):
        files = Fixture(text).files
        repo.write(files).commit()
        for path, old, new in replacements:
            assert old in files[path]
            files[path] = files[path].replace(old, textwrap.dedent(new))
        repo.write(files)
        return ask_both(repo.root, lambda navigator: navigator.impact(**arguments))

    return edit


def changed(result):
    return [f"{one.change} {one.name}" for one in result.changed]


def reached(result):
    return [
        f"{one.via} {one.symbol.rpartition('.')[2]}" + "?" * (one.certainty == "possible")
        for one in result.affected
    ]


def selected(result):
    return [one.id.rpartition("/")[2] for one in result.tests]


def test_a_body_reaches_its_callers_and_the_nearest_tests_come_first(edited):
    result = edited(SHOP, ("shop/tax.py", "return 2", "return 5"))
    assert changed(result) == ["modified rate"]
    assert reached(result) == ["call total", "call test_rate", "call test_total"]
    assert selected(result) == ["test_tax.py::test_rate", "test_till.py::test_total"]
    assert result.affected[-1].chain == [
        "shop.tax.rate",
        "shop.till.total",
        "tests.test_till.test_total",
    ]


def test_comments_and_blank_lines_change_nothing(edited):
    result = edited(SHOP, ("shop/tax.py", "def rate():", "# Why 😀\n\n\ndef rate():  # so"))
    assert (result.changed, result.affected, result.tests) == ([], [], [])


def test_a_new_function_is_not_carried_by_imports(edited):
    result = edited(SHOP, ("shop/tax.py", "def other", "def fresh(): ...\ndef other"))
    assert (changed(result), result.affected) == (["added fresh"], [])


@pytest.mark.parametrize("code", ["LIMIT = 2", "LIMIT = 1\nprint(LIMIT)"])
def test_module_level_code_is_carried_by_imports(edited, code):
    result = edited(SHOP, ("shop/tax.py", "LIMIT = 1", code))
    assert selected(result) == ["test_tax.py", "test_till.py"]
    assert "import till" in reached(result)


def test_uses_of_a_renamed_definition_that_were_left_behind_come_first(edited):
    result = edited(SHOP, ("shop/tax.py", "def rate", "def levy"), ("shop/till.py", "rate", "levy"))
    assert [(c.change, c.previous) for c in result.changed if c.name == "levy"] == [
        ("renamed", "shop.tax.rate")
    ]
    assert [(one.via, one.file, one.line) for one in result.affected[:2]] == [
        ("deleted", "tests/test_tax.py", 1),
        ("deleted", "tests/test_tax.py", 4),
    ]
    assert "deleted" not in [one.via for one in result.affected[2:]]


def test_a_deleted_file_and_a_use_in_the_same_file(repo):
    repo.write(Fixture(SHOP).files | {"a.py": "def f(): ...\ndef g():\n    f()\n"}).commit()
    (repo.root / "shop/tax.py").unlink()
    repo.write({"a.py": "def g():\n    f()\n"})
    result = ask_both(repo.root, Navigator.impact)
    assert {"deleted f", "deleted rate", "deleted tax"} <= set(changed(result))
    broken = {(one.file, one.line) for one in result.affected if one.via == "deleted"}
    assert broken == {
        ("a.py", 2),
        *(("shop/till.py", n) for n in (1, 4)),
        *(("tests/test_tax.py", n) for n in (1, 4)),
    }


def test_a_deleted_override_leaves_its_callers_on_the_base(edited):
    result = edited(
        """
        #- a.py
        class A:
            def m(self): ...
        class B(A):
            x = 1
            def m(self): return 1
        #- b.py
        from a import B
        def f(): B().m()
        """,
        ("a.py", "    def m(self): return 1\n", ""),
    )
    assert (changed(result), reached(result)) == (["deleted m"], ["call f"])


def test_callbacks_overrides_and_inheritance(edited):
    result = edited(
        """
        #- a.py
        class Base:
            def run(self): ...
        class Job(Base):
            def run(self): return step()
        def step(): return 1
        def start(job: Base): job.run()
        def later(): schedule(start)
        class Model:
            "A model."
        class Order(Model): ...
        """,
        ("a.py", "return 1", "return 2"),
        ("a.py", "class Model:", "class Model(dict):"),
    )
    assert reached(result) == [
        "call run",
        "inheritance Order",
        "override start?",
        "callback later?",
    ]


def test_a_special_method_is_reached_by_whoever_makes_an_instance(edited):
    text = "#- a.py\nclass Bag:\n    def __len__(self): return 1\ndef make(): return Bag()"
    assert reached(edited(text, ("a.py", "return 1", "return 2"))) == ["member Bag?", "call make?"]


@pytest.mark.parametrize(("method", "is_imported"), [("__init__", True), ("__len__", False)])
def test_an_instance_made_on_import(edited, method, is_imported):
    text = f"#- a.py\nclass Bag:\n def {method}(s): 1\nbag = Bag()\n#- b.py\nimport a"
    assert ("import b" in reached(edited(text, ("a.py", "1", "2")))) == is_imported


def test_depth_and_limit_say_that_they_cut(edited):
    result = edited(SHOP, ("shop/tax.py", "return 2", "return 5"), depth=1, limit=1)
    assert (reached(result), result.total, result.truncated) == (["call total"], 2, True)
    assert selected(result) == ["test_tax.py::test_rate"]


@pytest.mark.parametrize(
    ("only", "expected"),
    [
        ("test_a.py::Base::test_it", ["test_a.py::Base::test_it"]),
        ("test_a.py::Derived", ["test_a.py::Derived::test_it"]),
        ("test_b.py", ["test_b.py::test_b"]),
        ("./test_b.py::test_b", ["test_b.py::test_b"]),
        ("test_a.py::Base::test", []),
    ],
)
def test_only_keeps_to_one_test_though_others_share_its_code(edited, only, expected):
    text = """
        #- pytest.ini
        [pytest]
        #- tax.py
        def rate(): return 2
        #- test_a.py
        import tax, unittest
        class Base(unittest.TestCase):
            def test_it(self): tax.rate()
        class Derived(Base): ...
        #- test_b.py
        import test_a
        def test_b(): test_a.Base().test_it()
    """
    result = edited(text, ("tax.py", "2", "5"), only=only)
    assert selected(result) == expected
    assert [word for command in result.commands for word in command.argv[3:]] == expected


def test_a_symbol_a_buffer_and_another_base(repo):
    repo.write(Fixture(SHOP).files).commit()
    repo.git("checkout", "-b", "work")
    repo.write({"shop/till.py": "def total(): ...\n"}).commit()
    repo.git("checkout", "main")
    repo.write({"later.py": "x = 1\n"}).commit()
    repo.git("checkout", "work")
    with Navigator(repo.root) as navigator:
        assert navigator.impact().changed == []
        assert {one.file for one in navigator.impact(base="main...").changed} == {"shop/till.py"}
        assert "deleted x" in changed(navigator.impact(base="main"))
        assert selected(navigator.impact("total")) == ["test_till.py::test_total"]
        assert navigator.impact("totall").suggestions == ["total"]
        navigator.set_buffer("shop/till.py", "def total(): return 1\n")
        assert changed(navigator.impact()) == ["modified total"]
        for base in ("nowhere", "--output=x", "main:shop", "^main"):
            with pytest.raises(ArgumentError, match="base"):
                navigator.impact(base=base)


def test_every_shape_of_checkout(repo, tmp_path):
    with Navigator(tmp_path) as navigator, pytest.raises(RagNavError, match="not a git repos"):
        navigator.impact()

    def changes(root):
        with Navigator(root) as navigator:
            return [(one.change, one.file, one.name) for one in navigator.impact().changed]

    repo.write({"part/a.py": "def f(): ...\n", "far/b.py": "", ".gitattributes": "* eol=crlf\n"})
    assert ("added", "part/a.py", "f") in changes(repo.root)
    inner = Repo(repo.root / "part/inner").write({"c.py": "def g(): ...\n"})
    inner.commit()
    repo.commit()
    repo.git("sparse-checkout", "set", "part")
    repo.write({"part/a.py": "def f(): ...\r\n"})
    assert changes(repo.root) == []
    inner.write({"c.py": "def g(): return 1\n"}).commit()
    assert changes(repo.root / "part") == [("modified", "inner/c.py", "g")]


def test_records_and_unanalysed_files_are_named(edited):
    record = "#- .palace/records/{}.md\n---\nstatus: {}\nscope: file\nscope_path: {}\n---\nWhole.\n"
    text = textwrap.dedent(SHOP) + "#- page.html\n<p>\n"
    for row in (
        ("a", "approved", "shop/tax.py"),
        ("b", "proposed", "shop/tax.py"),
        ("c", "approved", "shop/till.py"),
    ):
        text += record.format(*row)
    result = edited(
        text,
        ("shop/tax.py", "return 3", "return 4"),
        ("page.html", "p", "b"),
        ("tests/test_tax.py", "2", "2" + "+f()" * 10_000),
    )
    assert [one.fetch_ref for one in result.records] == ["recall_decisions --id a"]
    assert [one.file for one in result.skipped_files] == ["page.html", "tests/test_tax.py"]


SUITES = """
    #- lib.py
    def a(): return 1
    def b(): return 1
    def c(): return 1
    def d(): return 1
    def e(): return 1
    #- tests/conftest.py
    import pytest, lib
    @pytest.fixture(name="thing")
    def make_thing(): return lib.a()
    @pytest.fixture
    def outer(thing): return thing
    #- tests/test_fixtures.py
    import pytest
    def test_direct(thing): ...
    def test_through(outer): ...
    @pytest.mark.usefixtures("thing")
    def test_marked(): ...
    def test_not(): helper(1)
    def helper(thing): ...
    #- tests/test_auto.py
    import pytest, lib
    @pytest.fixture(autouse=True)
    def always(): lib.b()
    def test_any(): ...
    #- tests/test_cases.py
    import unittest, lib
    class Mixin:
        def test_shared(self): lib.c()
    class One(Mixin, unittest.TestCase):
        def setUp(self): lib.d()
        def test_own(self): self.check()
        def check(self): lib.e()
    class Two(Mixin, unittest.TestCase): ...
"""


@pytest.mark.parametrize(
    ("name", "expected", "count"),
    [
        ("a", [f"test_fixtures.py::test_{n}" for n in ("direct", "marked", "through")], 3),
        ("b", ["test_auto.py"], 1),
        ("c", ["test_cases.py::One::test_shared", "test_cases.py::Two::test_shared"], 2),
        ("d", ["test_cases.py::One"], 2),
        ("e", ["test_cases.py::One::test_own"], 1),
    ],
)
def test_pytest_accepts_what_is_selected(repo, edited, name, expected, count):
    assert (
        selected(edited(SUITES, ("lib.py", f"{name}(): return 1", f"{name}(): return 2")))
        == expected
    )

    def run(module, *words):
        command = [sys.executable, "-B", "-m", module, *words]
        return subprocess.run(command, cwd=repo.root, capture_output=True, text=True, check=True)

    printed = run("ragnav_lsp", "impact", "--tests").stdout.split()
    assert f"{count} passed" in run("pytest", "-p", "no:cacheprovider", *printed).stdout
    if name in "cde":
        printed = run("ragnav_lsp", "impact", "--runner", "unittest").stdout.split()
        assert f"Ran {count} test" in run("unittest", *printed).stderr


def test_go_and_jest(repo, edited):
    result = edited(
        """
        //- go.mod
        module shop
        //- tax/tax.go
        package tax
        // Rate is the rate.
        func Rate() int { return 1 }
        //- tax/tax_test.go
        package tax
        func TestRate(t *testing.T) { t.Run("x", func(t *testing.T) { Rate() }) }
        func TestOther(t *testing.T) {}
        //- web/cart.ts
        export const price = () => 1
        export function name() {}
        //- web/cart.test.ts
        import { price, name } from './cart'
        describe('cart', () => {
          it('has a price', () => { expect(price()).toBe(1) })
          it('has a name', () => { name() })
        })
        //- web/other.spec.ts
        import { name } from './cart'
        test('name', () => name())
        """,
        ("tax/tax.go", "return 1", "return 2"),
        ("web/cart.ts", "=> 1", "=> 2\nexport function more() {}"),
    )
    assert [(one.runner, one.id, one.names) for one in result.tests] == [
        ("go", "./tax", ["TestRate"]),
        ("jest", "web/cart.test.ts", ["cart", "has a price"]),
    ]
    command = [sys.executable, "-m", "ragnav_lsp", "impact", "--runner"]
    printed = [
        subprocess.check_output([*command, r], cwd=repo.root).split() for r in ("go", "vitest")
    ]
    assert printed == [[b"./tax", b"-run=^(TestRate)$"], [b"web/cart.test.ts"]]


def test_a_name_that_is_no_longer_exported(edited):
    result = edited(
        "//- a.ts\nexport function f() {}\n//- b.ts\nimport {f} from './a'\nconst g = () => f()",
        ("a.ts", "export ", ""),
    )
    assert reached(result) == ["deleted b", "deleted g"]
