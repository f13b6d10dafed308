"""Rule v3.0 follows a request from the function that a server calls."""

import pytest
from markers import Fixture

VIEWS = "".join(
    f"#- views/{name}.py\ndef {name}_view(request):\n    return request.view\n"
    for name in ("cart", "home", "login")
)
WSGI = Fixture(
    """
#- core/gateway.py
from core.base import Base
class Gateway(Base):
    def __call__(self, environ, start_response):
        reply = self.answer(dict(environ))
        start_response(reply.status)
#- core/base.py
from core.table import Table
class Base:
    def load(self):
        middleware = sorted(self.middleware)
        self._chain = wrap(self._inner, list(middleware))
    def answer(self, request):
        audit(repr(request))
        return self._chain(request) or self.route_error(request)
    def route_error(self, request):
        "Shows the view, the route and the middleware that failed to dispatch."
        print(repr(request), len(request))
    def _inner(self, request):
        view = Table().resolve(request)
        return view(request)
#- core/table.py
class Table:
    def resolve(self, request):
        return next(route for route in sorted(self.routes) if route.match(request))
"""
    + VIEWS
)


def stops(intent, fixture, **options):
    nodes = fixture.ask(lambda navigator: navigator.route(intent, **options)).nodes
    return [node for node in nodes if node.kind == "file"]


@pytest.mark.parametrize(
    "intent", ["how does a request reach a view", "what happens when a request comes in"]
)
def test_the_route_runs_from_the_server_to_the_routing_and_ends_there(intent):
    entry, _, setter, *_ = route = stops(intent, WSGI)
    assert [stop.symbol for stop in route] == [
        *("Gateway.__call__", "Base.answer", "Base.load", "Base._inner", "Table.resolve")
    ]
    assert entry.reason.startswith("Takes requests from the server; leads to Base.answer")
    assert setter.reason.startswith("Sets _chain, which Base.answer calls at line 8")


def test_the_limit_holds():
    assert len(stops("how does a request reach a view", WSGI, max_nodes=2)) == 2


def test_an_entry_with_no_word_of_the_question_is_kept():
    server = Fixture("#- gate.py\ndef gate(environ, start_response): ...\n" + VIEWS)
    assert stops("how does a request reach a view", server)[0].symbol == "gate"


def test_a_question_with_a_topic_of_its_own_is_answered_by_that():
    assert stops("how is a login request handled", WSGI)[0].symbol == "login_view"


def test_without_a_server_the_words_decide():
    route = stops("how does a request reach a view", Fixture(VIEWS))
    assert {stop.symbol for stop in route} == {"cart_view", "home_view", "login_view"}


@pytest.mark.parametrize(
    ("server", "entry"),
    [
        ("#- gate.py\nasync def gate(scope, receive, send): ...\n", "gate"),
        (
            "#- gate.go\npackage shop\ntype Gate struct{}\n"
            "func (g *Gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {}\n"
            "#- view.go\npackage shop\nfunc ViewRequest() {}\n",
            "Gate.ServeHTTP",
        ),
        (
            "#- Gate.java\nclass Gate {\n"
            "  void service(HttpServletRequest in, HttpServletResponse out) {}\n}\n",
            "Gate.service",
        ),
    ],
)
def test_an_entry_that_leads_nowhere_still_opens_the_route(server, entry):
    route = stops("how does a request reach a view", Fixture(server + VIEWS))
    assert route[0].symbol == entry
    assert "cart_view" in [stop.symbol for stop in route]
