"""References, definition and outline, in an editor's terms."""

from __future__ import annotations

import functools

from ragnav_lsp.facts.listing import is_listed
from ragnav_lsp.facts.model import VARIABLES, Flag, Kind, Role
from ragnav_lsp.inference.meaning import meaning_of
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.paths import standing
from ragnav_lsp.queries import describe, gaps, targets
from ragnav_lsp.results import Answer, Cursor, OutlineNode, Span
from ragnav_lsp.search import Analysis, overrides
from ragnav_lsp.search.references import DISPATCHED, GUESSED, RESOLVED, Reference
from ragnav_lsp.search.references import references as find_references
from ragnav_lsp.workspace.view import View

_MAX_REFERENCES = 20_000


def references(analysis: Analysis, cursor: Cursor, with_declaration: bool) -> Answer[Span]:
    symbols = targets.at_cursor(analysis, cursor)
    level = RESOLVED if analysis.view.possible == "never" else GUESSED
    uses = find_references(analysis, symbols, level, targets.outside_project(analysis, cursor))
    spans = {describe.span_of(reference) for reference in uses if _is_shown(analysis, reference)}
    # The files that we do not analyse are searched only when there is nothing else to show.
    unseen = (
        gaps.budget(analysis)
        if spans
        else gaps.in_uses_of(analysis, cursor, symbols, seems_unused=True)
    )
    for symbol in symbols if with_declaration else ():
        for declared in symbol.file.semantics.redeclarations(symbol):
            path = declared.file.path
            spans.update(
                describe.span(path, own.position, own.name) for own in declared.definitions()
            )
    standing_of = functools.cache(standing)
    items = sorted(sorted(spans), key=lambda span: standing_of(span.path))
    return Answer(
        items=items[:_MAX_REFERENCES], truncated=len(items) > _MAX_REFERENCES, gaps=unseen
    )


def _is_shown(analysis: Analysis, reference: Reference) -> bool:
    if reference.use.role == Role.STRING:
        return False
    if reference.level == RESOLVED or reference.file.path in analysis.cut_short:
        return True
    if reference.level <= trusted_level(analysis, reference.symbol):
        return True
    return analysis.view.possible != "never" and _is_tie(analysis, reference)


def _is_tie(analysis: Analysis, reference: Reference) -> bool:
    """Whether the call is surely of the overload or of one beside it."""
    if reference.symbol.only < 0 or reference.level != DISPATCHED:
        return False
    meaning = meaning_of(analysis, reference.file, reference.name, reference.use)
    return reference.symbol.kind() == Kind.CONSTRUCTOR or reference.symbol in meaning.name_matches


def trusted_level(analysis: Analysis, symbol: Symbol) -> int:
    """How unsure a hit may be in a list that cannot label it."""
    if analysis.view.possible == "never":
        return RESOLVED
    if analysis.view.possible == "always" or symbol.file.semantics.matches_names_only:
        return GUESSED
    if not symbol.is_member():
        return DISPATCHED
    return GUESSED if overrides.is_distinctive(analysis, symbol) else RESOLVED


def definition(analysis: Analysis, cursor: Cursor) -> Answer[Span]:
    symbols = targets.at_cursor(analysis, cursor)
    spans = [
        span
        for symbol in symbols
        for declared in symbol.without_prototypes()
        for span in _definition_spans(declared)
    ]
    # A name that both defines one thing and uses another, as an embedded field does, leads on.
    onward = [span for span in spans if not _holds(span, cursor)] if len(symbols) > 1 else spans
    return Answer(items=list(dict.fromkeys(onward or spans)), gaps=gaps.budget(analysis))


def _definition_spans(symbol: Symbol) -> list[Span]:
    path = symbol.file.path
    if symbol.is_module():
        return [Span(path, 0, 0, 0, 0)]
    definitions = [symbol.first()] if symbol.kind() in VARIABLES else symbol.definitions()
    shown = [own for own in definitions if not own.flags & Flag.SIGNATURE] or definitions
    return [describe.span(path, own.position, own.name) for own in shown]


def _holds(span: Span, cursor: Cursor) -> bool:
    on_line = (span.path, span.line) == (cursor.path, cursor.line)
    return on_line and span.column <= cursor.column <= span.end_column


def outline(view: View, path: str) -> Answer[OutlineNode]:
    if not view.is_source(path):
        return Answer(items=[])
    facts = view.facts(path)
    top: list[OutlineNode] = []
    nodes: dict[int, OutlineNode] = {}
    variables = set()
    for index, definition in enumerate(facts.definitions()):
        if not is_listed(facts, definition):
            continue
        if definition.kind in VARIABLES:  # each is shown once, however often it is assigned
            name, scope = definition.name, definition.scope
            if (scope, name) in variables or index not in facts.bindings(name)[scope]:
                continue
            variables.add((scope, name))
        nodes[index] = OutlineNode(describe.info_of(path, facts, definition), [], definition.label)
    for index in sorted(nodes, key=lambda index: nodes[index].symbol.span):
        scope = facts.definition(index).scope
        while scope > 0 and facts.scope(scope).owner not in nodes:
            scope = facts.scope(scope).parent
        (nodes[facts.scope(scope).owner].children if scope > 0 else top).append(nodes[index])
    return Answer(items=top)
