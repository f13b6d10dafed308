"""Says of a stop in the code what it does, and how it follows from the stops before it."""

from __future__ import annotations

from collections.abc import Sequence

from ragnav_lsp.facts.model import CLASSES, Role
from ragnav_lsp.facts.position import line_of
from ragnav_lsp.queries import declarations, describe
from ragnav_lsp.queries.route.ranking.flow import Call, Step, endpoints_of
from ragnav_lsp.queries.route.ranking.ordering import Stop
from ragnav_lsp.queries.route.ranking.question import Question
from ragnav_lsp.queries.route.ranking.request_path import is_server_entry
from ragnav_lsp.search import Analysis
from ragnav_lsp.store import terms


def reason(analysis: Analysis, question: Question, stop: Stop, route: Sequence[Stop]) -> str:
    """Clauses with semicolons between them."""
    step = stop.step
    summary = declarations.summary(describe.info(step.symbol), analysis.view.lines(step.file.path))
    clauses = [
        summary.replace("; ", ", ").removesuffix("."),
        _endpoint(analysis, step) if not stop.calls else "",
        _arrival(stop.calls) if stop.calls else _return(stop),
        "" if stop.calls else _departure(step, route),
        _evidence(question, step),
    ]
    text = "; ".join(filter(None, clauses)) or "it lies next to the matches in the call graph"
    # A description may open with a name, whose case matters.
    return text if clauses[0] else text[0].upper() + text[1:]


def _endpoint(analysis: Analysis, step: Step) -> str:
    handled = endpoints_of(analysis, step)
    if not handled:
        return "takes requests from the server" if is_server_entry(step) else ""
    more = f" and {len(handled) - 1} more" * (len(handled) > 1)
    return " ".join(["handles", *handled[0].methods[:1], handled[0].path]) + more


def _arrival(calls: list[Call]) -> str:
    first, last = calls[0], calls[-1]
    if len(calls) == 1 and last.field:
        place = f"{_name(last.caller)} calls at line {line_of(last.position) + 1}"
        return f"sets {last.field}, which {place}"
    if last.role == Role.INHERIT:
        verb = "extended"
    elif last.role != Role.CALL:
        verb = "used"
    else:
        verb = "created" if last.callee.passage.listed.kind in CLASSES else "called"
    hedge = "may be " * any(call.certainty < 1 for call in calls)
    if len(calls) > 1:
        return f"{hedge}reached from {_name(first.caller)} through {_name(last.caller)}"
    return f"{hedge}{verb} by {_name(first.caller)} at line {line_of(first.position) + 1}"


def _departure(step: Step, route: Sequence[Stop]) -> str:
    following = [later.step for later in route if later.calls and later.calls[0].caller == step]
    return f"leads to {', '.join(map(_name, following[:2]))}" if following else ""


def _return(stop: Stop) -> str:
    call = stop.call_back
    if call is None:
        return ""
    verb = {Role.CALL: "call", Role.INHERIT: "extend"}.get(call.role, "use")
    return f"{f'may {verb}' if call.certainty < 1 else f'{verb}s'} {_name(call.callee)}"


def _evidence(question: Question, step: Step) -> str:
    """A synonym is quoted only from the name, or from a text that has none of the words."""
    sought = {*question.spelling, *question.synonyms}
    in_name = sought.intersection(terms.of_text(_name(step)))
    in_text = question.spelling.keys() & step.passage.counts.keys()
    if not in_name and not in_text:
        in_text = sought & step.passage.counts.keys()
    in_text -= set(map(question.asked, in_name))
    places = ((in_name, "the name"), (in_text, "the text"))
    parts = [f"{words} in {place}" for own, place in places if (words := question.quote(own))]
    return f"matched {' and '.join(parts)}" if parts else ""


def _name(step: Step) -> str:
    listed = step.passage.listed
    return describe.spelled(step.file.path, listed.container, listed.name)
