"""Python's scopes and imports."""

import pytest
from markers import callers, check_definition, check_references, outline, where_used


def test_a_renamed_reexport_is_followed():
    check_references("""
        #- shop/tax.py
        def ra$0te(): ...
        #- shop/__init__.py
        from .tax import rate as vat
        #                ^^^^    ^^^
        #- till.py
        from shop import vat
        #                ^^^
        def total(rate): return rate * vat()
        #                              ^^^
    """)


def test_comments_and_plain_strings_are_not_references():
    check_references("""
        #- a.py
        def ra$0te(): ...
        # the rate
        print("rate", f"rate {rate()}")
        #                     ^^^^
    """)


@pytest.mark.parametrize(
    "use",
    [
        "from pkg.db import scope as g\ndef h(): g()",
        "from pkg import db as k\ndef h(): k.scope()",
        "import pkg.db as b\ndef h(): b.scope()",
        "import pkg.db\ndef h(): pkg.db.scope()",
        "from pkg.db import *\ndef h(): scope()",
        "def h():\n    from pkg.db import (scope,)\n    scope()",
        "try:\n    from pkg.db import scope\nexcept OSError:\n    scope = None\ndef h(): scope()",
    ],
)
@pytest.mark.parametrize("root", ["", "src/", "libs/core/"])
def test_every_import_form_under_any_source_root(use, root):
    files = f"#- {root}pkg/__init__.py\n#- {root}pkg/db.py\ndef sc$0ope(): ...\n#- main.py\n{use}"
    assert callers(files) == ["main.h"]


def test_a_package_variable_read_through_the_package():
    check_references("""
        #- package/__init__.py
        $0x = 1
        #- a.py
        import package
        print(package.x)
        #             ^
    """)


def test_a_folder_without_init_is_a_package():
    assert callers("""
        #- bot/brain.py
        def th$0ink(): ...
        #- bot/main.py
        from . import brain
        def run(): brain.think()
        #- top.py
        from bot.brain import think
        think()
    """) == ["bot.main.run", "top"]


def test_a_namespace_package_spans_two_projects():
    check_definition("""
        #- one/pyproject.toml
        #- one/src/acme/a.py
        import acme.b
        acme.b.he$0lp()
        #- two/pyproject.toml
        #- two/src/acme/b.py
        def help(): ...
        #   ^^^^
    """)


def test_a_script_imports_from_its_own_folder_first():
    check_definition("""
        #- tools/run.py
        from util import he$0lp
        #- tools/util.py
        def help(): ...
        #   ^^^^
        #- util.py
        def help(): ...
    """)


def test_a_root_that_only_the_configuration_names():
    check_definition("""
        #- pyproject.toml
        [tool.pytest.ini_options]
        pythonpath = ["code/python"]
        #- code/python/util.py
        def help(): ...
        #   ^^^^
        #- tests/test_a.py
        from util import he$0lp
    """)


def test_a_module_in_a_package_does_not_shadow_the_standard_library():
    check_references("""
        #- pkg/__init__.py
        #- pkg/json.py
        def du$0mps(): ...
        #- pkg/a.py
        import json
        json.dumps()
    """)


def test_a_star_import_honours_all():
    text = """
        #- a.py
        __all__ = ["shown"]
        def shown(): ...
        def hidden(): ...
        #- b.py
        from a import *
        shown(), hidden()
    """
    assert where_used(text, "shown") == ["a.py:1 import resolved", "b.py:2 call resolved"]
    assert where_used(text, "hidden") == []


def test_a_stub_and_its_module_are_one_symbol():
    check_references(
        """
        #- a.pyi
        def f() -> int: ...
        #   ^
        #- a.py
        def $0f(): return f()
        #   ^           ^
        #- b.py
        from a import f
        #             ^
        """,
        declaration=True,
    )


def test_locals_parameters_and_comprehensions_shadow():
    check_references("""
        #- a.py
        $0x = 1
        def f(x): return x
        def g():
            x = 2
            return lambda: x
        def h(y=x): return [x for x in x]
        #       ^                      ^
        class C:
            x = x
        #       ^
            def m(self): return x
        #                       ^
    """)


def test_global_and_nonlocal():
    assert where_used("""
        #- a.py
        cou$0nt = 0
        def bump():
            global count
            count = count + 1
        def other():
            count = 0
            def inner():
                nonlocal count
                count = 1
    """) == ["a.py:3 read resolved", "a.py:4 write resolved", "a.py:4 read resolved"]


def test_a_keyword_argument_is_a_use_of_the_parameter():
    check_references("""
        #- a.py
        def f(ra$0te): return rate
        #                   ^^^^
        #- b.py
        from a import f
        f(rate=1), print(rate=1)
        # ^^^^
    """)


def test_a_bare_decorator_is_a_reference():
    check_references("""
        #- a.py
        def tra$0ced(f): return f
        @traced
        #^^^^^^
        def g(): ...
    """)


def test_calls_and_reads_at_module_level():
    text = """
        #- a.py
        def ma$0in(): ...
        def run(): print(main())
        main()
        print(main)
    """
    assert [row.split()[1] for row in where_used(text)] == ["call", "call", "read"]
    assert callers(text) == ["a.run", "a"]


def test_a_dotted_string_is_a_use_but_no_reference():
    text = """
        #- shop/tax.py
        def ra$0te(): ...
        #- test_a.py
        from unittest import mock
        from shop import tax
        mock.patch("shop.tax.rate"), mock.patch("other.rate")
        mock.patch.object(tax, "rate")
    """
    assert where_used(text) == ["test_a.py:3 string resolved", "test_a.py:4 string resolved"]
    check_references(text)


def test_a_module_has_uses():
    text = """
        #- shop/tax.py
        #- a.py
        import shop.tax as t
        from shop import tax
    """
    assert where_used(text, "shop.tax") == [f"a.py:{n} import resolved" for n in (1, 1, 2)]


def test_a_name_from_outside_is_followed_within_its_file():
    check_references("""
        #- a.py
        from requests import get
        ge$0t(), get()
        #^^    ^^^
    """)


def test_cyclic_imports_and_bases_end():
    check_definition("""
        #- a.py
        from b import *
        from b import B, lost
        class A(B): ...
        A().no$0thing, lost
        #- b.py
        from a import *
        from a import A, lost
        class B(A): ...
    """)


def test_outline():
    assert outline("""
        #- a.py
        import os
        LIMIT = 1
        class Cart:
            size: int
            def __init__(self):
                self.items = local = []
            @property
            def total(self):
                def inner(): ...
    """) == [
        "constant LIMIT",
        "class Cart",
        "  field size",
        "  constructor __init__",
        "  field items",
        "  property total",
        "    function inner",
    ]


@pytest.mark.parametrize("typed", ["foo(", "x = [1, foo(2", "foo.", "y = ", "if foo(a, {"])
def test_a_half_typed_line_hides_nothing_below_it(typed):
    assert outline(f"""
        #- a.py
        class A:
            def first(self):
                {typed}
            def second(self): ...
        def third(): ...
    """) == ["class A", "  method first", "  method second", "function third"]
