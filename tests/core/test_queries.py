"""Symbols, search, targets and lineage, whatever the language."""

import threading

import pytest
from markers import Fixture, callees, callers, where_used

from ragnav_lsp import ArgumentError, Cancelled, Navigator
from ragnav_lsp.results import to_json

SHOP = Fixture("""
    #- shop/models.py
    class QuerySet:
        def save(self): ...
    class Model:
        def save(self): ...
        def save_all(self): ...
        def autosave(self): ...
    class Order(Model): ...
    def get_user_model(): ...
    #- shop/views.py
    from shop.models import Model, QuerySet
    def view(m: Model, q: QuerySet):
        m.save()
        q.save()
    #- a_test.py
    def save(): ...
""")


def symbols(query):
    return [item.symbol.split(".", 2)[-1] for item in SHOP.ask(lambda n: n.symbols(query)).items]


def test_exact_matches_come_first_and_source_before_tests():
    assert symbols("save") == [
        "QuerySet.save",
        "Model.save",
        "save",
        "Model.save_all",
        "Model.autosave",
    ]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("QS", "QuerySet"),
        ("QuSe", "QuerySet"),
        ("qryst", "QuerySet"),
        ("gum", "get_user_model"),
        ("getUserModel", "get_user_model"),
        ("Model.save", "Model.save"),
        ("QS.sa", "QuerySet.save"),
        ("shop.models.Model.auto", "Model.autosave"),
        ("QuerySet.", "QuerySet.save"),
        ("", "QuerySet"),
    ],
)
def test_symbol_queries(query, first):
    assert symbols(query)[0] == first


@pytest.mark.parametrize("query", ["(", "%", "' OR 1=1", "\\", "[a-", "\0", "é\ud800"])
def test_a_query_is_only_text(query):
    assert symbols(query) == []


def test_search_gives_one_item_a_line_with_its_context():
    fixture = Fixture("#- notes.txt\n1\n2\n3\né a.b a.b\n5\n6\n7\n#- a.py\naxb = 'A.B'")
    assert to_json(fixture.ask(lambda n: n.search("a.b")).items) == [
        {
            "file": "notes.txt",
            "line": 4,
            "column": 3,
            "text": "é a.b a.b",
            "snippet": {
                "text": "2\n3\né a.b a.b\n5\n6\n",
                "location": {"path": "notes.txt", "start_line": 2, "end_line": 6},
            },
            "enrichment": None,
        }
    ]


def test_truncated_means_that_more_exists():
    assert [SHOP.ask(lambda n, k=k: n.search("class ", k)).truncated for k in (2, 3)] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    "target",
    [
        "Model.save",
        "shop.models.Model.save",
        "Order.save",
        "shop/models.py:4:9",
        "shop/views.py:3:8",
    ],
)
def test_ways_to_name_a_target(target):
    result = SHOP.ask(lambda n: n.where_used(target))
    assert [(i.file, i.line, i.column, i.container) for i in result.items] == [
        ("shop/views.py", 3, 7, "view")
    ]


def test_an_ambiguous_name_answers_for_each_definition():
    result = SHOP.ask(lambda n: n.where_used("save"))
    assert len(result.definitions) == 3
    assert [(i.line, i.symbol) for i in result.items] == [
        (3, "shop.models.Model.save"),
        (4, "shop.models.QuerySet.save"),
    ]


def test_an_unknown_name_gets_suggestions():
    result = SHOP.ask(lambda n: n.where_used("QuerrySet"))
    assert (result.items, result.definitions, result.suggestions) == ([], [], ["QuerySet"])


def test_where_used_filters():
    text = """
        #- a.py
        def $0f(): ...
        #- b.py
        from a import f
        f()
        #- tests/test_a.py
        import a
        a.f()
    """
    assert where_used(text, roles=["call"]) == [
        "b.py:2 call resolved",
        "tests/test_a.py:2 call resolved",
    ]
    assert where_used(text, tests=False) == ["b.py:1 import resolved", "b.py:2 call resolved"]


CYCLE = """
    #- m.py
    class Box:
        def __init__(self): c()
    def a(): b()
    def b():
        print(Box())
        return lambda: a()
    def c(): ...
"""


def test_lineage_goes_to_a_depth_and_survives_cycles():
    assert callees(CYCLE, "a") == ["m.b"]
    assert callees(CYCLE, "a", depth=9) == ["m.b", ">m.Box", ">m.a", ">>m.c"]
    assert callers(CYCLE, "c", depth=9) == ["m.Box.__init__", ">m.b", ">>m.a", ">>>m.b"]


def test_a_guess_is_listed_but_followed_only_when_asked():
    text = """
        #- m.py
        class A:
            def wo$0rk(self): ...
        def guess(x): x.work()
        def top(): guess(1)
    """
    assert callers(text, depth=2) == ["m.guess?"]
    assert callers(text, depth=2, guesses=True) == ["m.guess?", ">m.top"]


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("query", lambda n: n.search("")),
        ("query", lambda n: n.symbols("x" * 9999)),
        ("limit", lambda n: n.search("a", 0)),
        ("roles", lambda n: n.where_used("a", roles=["calls"])),
        ("direction", lambda n: n.lineage("a", "up")),
        ("depth", lambda n: n.lineage("a", depth=999)),
        ("symbol", lambda n: n.where_used("../x.py:1:1")),
    ],
)
def test_a_bad_argument_is_named(repo, name, call):
    with Navigator(repo.root) as navigator, pytest.raises(ArgumentError, match=f"^{name}"):
        call(navigator)


def test_a_cancelled_question_stops(repo):
    cancel = threading.Event()
    cancel.set()
    with Navigator(repo.write({"a.py": "x = 1"}).root) as navigator, pytest.raises(Cancelled):
        navigator.pinned(cancel).symbols("x")
