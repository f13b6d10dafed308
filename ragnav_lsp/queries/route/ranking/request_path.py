"""Follows a request from where a server hands it in, for "how does a request reach…".

Words alone fail here, as most files of a server speak of requests. So a beam search walks down the
calls from each function that implements a server's interface, such as WSGI. The best chain has the
most of the usual stages of a request in the fewest steps, and keeps clear of error handlers.
"""

from __future__ import annotations

import heapq
import itertools
import math
import re
from collections.abc import Callable, Iterator

from ragnav_lsp.languages import LANGUAGES
from ragnav_lsp.queries.route.ranking.flow import Flow, Step
from ragnav_lsp.queries.route.ranking.ordering import Stop
from ragnav_lsp.queries.route.ranking.question import Asks, Question
from ragnav_lsp.store import terms

_MAX_ENTRIES, _BEAM, _MAX_STEPS = 12, 2, 7
_STEP_COST, _WORK = 0.4, 0.1
_MIN_CALLS = 3
"""A definition that calls fewer names is a helper, and no stage."""
_REQUEST = terms.stem("request")
_TRAVELS = set(terms.of_text("arrive come dispatch flow handle incoming process reach run serve"))
_PLACES = set(terms.of_text("app application controller endpoint function http response server"))
_ROUTING = set(terms.of_text("dispatch resolve route"))
_STAGES = _ROUTING.union(terms.of_text("match middleware view"))
_FAILURES = set(terms.of_text("error exception fail failure panic"))

Chain = list[Stop]


def request_path(flow: Flow, question: Question, rank: Callable[[str], float]) -> Chain:
    """Only the entry, if its calls cannot be followed as far as the routing.

    It is empty if the question has another topic, or if the repository is no server.
    """
    asked = {term for term in question.spelling if question.weights[term] == 1}
    topic = asked - {_REQUEST, *_TRAVELS, *_PLACES, *_STAGES, *question.compounds.values()}
    is_journey = _REQUEST in asked and not asked.isdisjoint(_TRAVELS | _ROUTING)
    if topic or not is_journey or question.asks != Asks.EXPLANATION:
        return []
    entries = itertools.islice(_server_entries(flow, rank), _MAX_ENTRIES)
    chains = (chain for entry in entries for chain in _chains_from(flow, entry))
    best: Chain = max(chains, key=lambda chain: _value(flow, chain), default=[])
    is_routed = any(_ROUTING.intersection(terms.of_name(stop.step.name)) for stop in best)
    return best if is_routed else best[:1]


def is_server_entry(step: Step) -> bool:
    signatures = (own.signature for own in step.file.language.server_interfaces)
    return step.passage.is_code and any(re.search(own, step.passage.text) for own in signatures)


def _server_entries(flow: Flow, rank: Callable[[str], float]) -> Iterator[Step]:
    names = {own.name for language in LANGUAGES for own in language.server_interfaces}
    paths = set(itertools.chain(*flow.files_with(names, rank).values()))
    for path in sorted(paths, key=lambda path: (-rank(path), path)):
        yield from filter(is_server_entry, flow.steps_in(path))


def _chains_from(flow: Flow, entry: Step) -> Iterator[Chain]:
    beam = [[Stop(entry, 1, [])]]
    while beam and len(beam[0]) <= _MAX_STEPS:
        yield from beam
        longer = (own for chain in beam for own in _one_step_longer(flow, chain))
        beam = heapq.nlargest(_BEAM, longer, key=lambda chain: _value(flow, chain))


def _one_step_longer(flow: Flow, chain: Chain) -> Iterator[Chain]:
    for call in flow.all_calls(chain[-1].step):
        step = call.callee
        if (
            flow.count_calls(step) >= _MIN_CALLS
            and _FAILURES.isdisjoint(terms.of_name(step.name))
            and all(stop.step != step for stop in chain)
        ):
            yield [*chain, Stop(step, 1, [call])]


def _value(flow: Flow, chain: Chain) -> float:
    stages = math.fsum(max(_presence(term, stop.step) for stop in chain) for term in _STAGES)
    work = math.fsum(math.log1p(flow.count_calls(stop.step)) for stop in chain)
    return stages + _WORK * work - _STEP_COST * len(chain)


def _presence(term: str, step: Step) -> float:
    """1 if its name has the term, and less if only its text does."""
    count = step.passage.counts.get(term, 0)
    return 1 if term in terms.of_name(step.name) else count / (count + 3)
