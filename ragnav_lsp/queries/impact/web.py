"""How impact passes through HTTP: a request runs a handler, and naming its route does not."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ragnav_lsp.facts.model import FUNCTIONS, Role
from ragnav_lsp.frameworks.endpoints import record, traffic
from ragnav_lsp.frameworks.endpoints.handlers import may_be_handler
from ragnav_lsp.frameworks.endpoints.listing import endpoints_by_symbol
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import PlacedLink
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.queries.impact.links import Link
from ragnav_lsp.queries.impact.parts import holders
from ragnav_lsp.search import Analysis
from ragnav_lsp.search.links import is_in_use
from ragnav_lsp.search.references import DISPATCHED, Reference, references

_SENDING = (record.REQUEST, record.CALL, record.NAME)


@cached
def is_handler(analysis: Analysis, symbol: Symbol) -> bool:
    may_be = is_in_use(analysis, "endpoints") and may_be_handler(analysis, symbol)
    return may_be and symbol in endpoints_by_symbol(analysis)


def only_makes_url(reference: Reference) -> bool:
    """A test that makes a URL is taken to request it."""
    is_page = bool(reference.file.language.host)
    return reference.link_kind == record.NAME and (is_page or not reference.is_in_test())


def only_routes(analysis: Analysis, reference: Reference) -> bool:
    """Whether the reference puts a handler into a table of routes."""
    symbol, use = reference.symbol, reference.use
    is_run = use.role == Role.CALL and symbol.kind() in FUNCTIONS
    if is_run or use.role in (Role.LINK, Role.INHERIT) or not is_handler(analysis, symbol):
        return False
    routes = (endpoint.route for endpoint in endpoints_by_symbol(analysis)[symbol])
    return any(route.file is reference.file and route.link.scope == use.scope for route in routes)


def redirected(analysis: Analysis, handler: Symbol, names: list[Reference]) -> Iterator[Link]:
    """The tests that get to the handler by a URL which the application makes at one of `names`.

    They call the code that makes it, or follow the redirect of a handler that does.
    """
    makers = dict.fromkeys(maker for name in names for maker in _makers(analysis, name))
    for maker in (pending := list(makers)):
        for use in _uses(analysis, maker):
            if use.link_kind in _SENDING and use.is_in_test():
                is_reached = traffic.is_always_followed(maker.file) or _follows(analysis, use)
            else:
                is_reached = use.use.role == Role.CALL and use.is_in_test()
            if is_reached:
                for end in holders(analysis, use.file, use.use.position):
                    yield Link(handler, end, "link", use.use.position, False)
            elif not use.is_in_test() and (use.use.role == Role.CALL or only_makes_url(use)):
                further = [each for each in _makers(analysis, use) if each not in makers]
                makers.update(dict.fromkeys(further))
                pending += further


def _makers(analysis: Analysis, use: Reference) -> list[Symbol]:
    if use.file.language.host:
        return []  # a client does not follow the links on a page
    return [each for each in holders(analysis, use.file, use.use.position) if not each.is_module()]


@cached
def _uses(analysis: Analysis, symbol: Symbol) -> list[Reference]:
    return references(analysis, [symbol], DISPATCHED)


def _follows(analysis: Analysis, request: Reference) -> bool:
    """A helper that sends the request is taken to follow, as its code is elsewhere."""
    holder = holders(analysis, request.file, request.use.position)[0]
    if holder.is_module() or request.link_kind == record.CALL:
        return True
    return any(traffic.follows_redirects(holder.file, d.start, d.end) for d in holder.definitions())


def unmatched_requests(analysis: Analysis, start: Symbol) -> list[Link]:
    is_served = is_in_use(analysis, "endpoints")
    return _to_senders(analysis, start, traffic.unmatched(analysis)) if is_served else []


def all_requests(analysis: Analysis, start: Symbol) -> list[Link]:
    is_served = is_in_use(analysis, "endpoints")
    return _to_senders(analysis, start, traffic.sent_by_tests(analysis)) if is_served else []


def _to_senders(analysis: Analysis, start: Symbol, requests: Iterable[PlacedLink]) -> list[Link]:
    return [
        Link(start, end, "link", link.position, False)
        for file, link in requests
        for end in holders(analysis, file, link.position)
    ]
