"""Rule v2.0: the ranking of code, and which knowledge joins it."""

import json

import pytest
from markers import Fixture, ask_both

from ragnav_lsp import ArgumentError, Navigator

APP = Fixture('''
    #- app/sessions/__init__.py
    """Keeps people signed in."""
    #- app/sessions/expiry.py
    from app.sessions.store import SessionStore
    def expire_sessions(store: SessionStore):
        store.drop_expired()
    #- app/sessions/store.py
    class SessionStore:
        def load(self): ...
        def drop_expired(self): ...
    #- app/billing/invoices.py
    def total(): ...
    def remind():
        """Sends a letter when an invoice is overdue."""
    #- app/billing/trials.py
    def end_trial():
        """A trial expires after a month."""
    #- tests/test_sessions.py
    def test_expired_sessions_are_dropped(): "expire session expire session"
    #- vendor/sessions.py
    def expire_sessions(): ...
''')
INTENT = "how are sessions expired"


def route(navigator, intent, **options):
    return navigator.route(intent, rule="v2.0", **options)


def files(result):
    return [node.id for node in result.nodes if node.kind == "file"]


def test_a_stop_names_its_symbol_its_match_and_its_link():
    first, second = [n for n in APP.ask(lambda n: route(n, INTENT)).nodes if n.kind == "file"][:2]
    assert (first.id, first.symbol, first.location.line) == (
        "app/sessions/expiry.py",
        "expire_sessions",
        2,
    )
    assert second.symbol == "SessionStore.drop_expired"
    assert second.reason == (
        'Matched "sessions", "expired" in the name; '
        "called by expire_sessions in app/sessions/expiry.py"
    )


def test_a_room_is_derived_from_the_package():
    room = APP.ask(lambda n: route(n, INTENT)).nodes[0]
    assert (room.kind, room.fetch_ref) == ("room", "explore_rooms")
    assert room.id in ("app", "app/sessions")


def test_a_docstring_leads_to_its_function():
    (stop,) = [n for n in APP.ask(lambda n: route(n, "overdue letters")).nodes if n.kind == "file"]
    assert (stop.id, stop.symbol) == ("app/billing/invoices.py", "remind")


def test_tests_and_vendored_code_rank_low_unless_asked_for():
    assert files(APP.ask(lambda n: route(n, INTENT)))[:2] == [
        "app/sessions/expiry.py",
        "app/sessions/store.py",
    ]
    assert (
        files(APP.ask(lambda n: route(n, "tests of expired sessions")))[0]
        == "tests/test_sessions.py"
    )


@pytest.mark.parametrize(
    ("scope", "path"), [("file", "app/billing/trials.py"), ("room", "app/billing")]
)
def test_scope_pulls_the_route(scope, path):
    assert (
        files(APP.ask(lambda n: route(n, "expiry", scope=scope, scope_path=path)))[0]
        == "app/billing/trials.py"
    )


def test_an_unknown_scope_is_named():
    with pytest.raises(ArgumentError, match="scopePath"):
        APP.ask(lambda n: route(n, INTENT, scope="file", scope_path="gone.py"))


@pytest.mark.parametrize("intent", ["quantum zebra", "   ", "?!"])
def test_an_intent_that_matches_nothing(intent):
    result = APP.ask(lambda n: route(n, intent))
    assert result.nodes == []
    assert result.message.startswith("Nothing matches")


@pytest.mark.parametrize("limit", range(4))
def test_the_limit_holds(limit):
    assert len(APP.ask(lambda n: route(n, INTENT, max_nodes=limit)).nodes) == limit


def test_unsaved_buffers_are_seen():
    def ask(navigator):
        navigator.set_buffer("app/billing/invoices.py", "def refund_zebra(): ...\n")
        return route(navigator, "zebra refunds and overdue letters")

    assert [n.symbol for n in APP.ask(ask).nodes if n.kind == "file"] == ["refund_zebra"]


def test_only_approved_confident_records_that_match_appear(repo):
    room = {
        "name": "auth",
        "summary": "Sessions and tokens",
        "entryPoints": ["app/billing/invoices.py"],
    }
    repo.write({**APP.files, ".palace/rooms/auth.jsonc": json.dumps(room)})
    with Navigator(repo.root) as navigator:
        for number in range(25):
            navigator.store(f"Invoices use format {number}", direct=True)
        wanted = navigator.store("Sessions expire after two weeks", direct=True).id
        navigator.store("Sessions should never expire")
        navigator.store("Sessions may leak", kind="learning", confidence=0.4, direct=True)
    repo.commit()
    nodes = ask_both(repo.root, lambda n: route(n, INTENT)).nodes
    assert [(n.kind, n.id) for n in nodes if n.kind != "file"] == [
        ("room", "auth"),
        ("decision", wanted),
    ]
    assert nodes[-1].reason == "Entry point of the room auth"


def test_a_decomposed_accent_matches_a_composed_one(repo):
    repo.write({"a.py": "# The cafe\u0301 opens.\n", "b.py": "# Other.\n"})
    with Navigator(repo.root) as navigator:
        nodes = route(navigator, "caf\u00e9").nodes
    assert [node.id for node in nodes if node.kind == "file"] == ["a.py"]
