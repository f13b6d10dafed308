"""References, definition and outline, in an editor's terms."""

from __future__ import annotations

from ragnav_lsp.facts.builder import is_listed
from ragnav_lsp.facts.model import VARIABLES, Flag, Role
from ragnav_lsp.paths import standing
from ragnav_lsp.queries import describe, targets
from ragnav_lsp.resolve import Resolver, family, search
from ragnav_lsp.resolve.values import Symbol
from ragnav_lsp.results import Answer, Cursor, OutlineNode, Span
from ragnav_lsp.workspace.view import View

_MOST_REFERENCES = 20_000


def references(r: Resolver, cursor: Cursor, declaration: bool) -> Answer[Span]:
    found: set[Span] = set()
    symbols = targets.at_cursor(r, cursor)
    level = search.RESOLVED if r.view.possible == "never" else search.GUESSED
    for hit, symbol in search.uses_of_each(r, symbols, level, targets.units_of(r, cursor)):
        if hit.use.role != Role.STRING and (not hit.level or hit.level <= trusted_level(r, symbol)):
            found.add(describe.span(hit.unit.path, hit.use.position, hit.name))
    gaps = [] if found else targets.gaps(r, cursor, symbols)
    for symbol in symbols if declaration else ():
        for twin in family.twins(r, symbol):
            found.update(
                describe.span(twin.unit.path, d.position, d.name) for d in twin.definitions()
            )
    standings = {path: standing(path) for path in {span.path for span in found}}
    items = sorted(sorted(found), key=lambda span: standings[span.path])
    return Answer(
        items=items[:_MOST_REFERENCES], truncated=len(items) > _MOST_REFERENCES, gaps=gaps
    )


def trusted_level(r: Resolver, symbol: Symbol) -> int:
    """How unsure a hit may be in a list that cannot label it."""
    if r.view.possible == "never":
        return search.RESOLVED
    if r.view.possible == "always" or symbol.unit.language.by_name:
        return search.GUESSED
    if not symbol.is_member():
        return search.DISPATCHED
    return search.GUESSED if family.is_distinctive(r, symbol) else search.RESOLVED


def definition(r: Resolver, cursor: Cursor) -> Answer[Span]:
    found, meant = [], targets.at_cursor(r, cursor)
    for symbol in meant:
        for twin in family.twins(r, symbol):
            path, defs = twin.unit.path, twin.definitions()
            if not defs:
                found.append(Span(path, 0, 0, 0, 0))
                continue
            defs = defs[:1] if defs[0].kind in VARIABLES else defs
            shown = [one for one in defs if not one.flags & Flag.OVERLOAD] or defs
            found += [describe.span(path, one.position, one.name) for one in shown]
    # A name that both defines one thing and uses another, as an embedded field does, leads on.
    onward = [s for s in found if not _holds(s, cursor)] if len(meant) > 1 else found
    return Answer(items=list(dict.fromkeys(onward or found)))


def _holds(span: Span, cursor: Cursor) -> bool:
    on_line = (span.path, span.line) == (cursor.path, cursor.line)
    return on_line and span.column <= cursor.column <= span.end_column


def outline(view: View, path: str) -> Answer[OutlineNode]:
    if not view.is_source(path):
        return Answer(items=[])
    facts = view.facts(path)
    top: list[OutlineNode] = []
    nodes: dict[int, OutlineNode] = {}
    seen = set()
    for index, one in enumerate(facts.definitions()):
        if not is_listed(one, facts.scope, facts.definition):
            continue
        if one.kind in VARIABLES:
            if (one.scope, one.name) in seen or index not in facts.bindings(one.name)[one.scope]:
                continue
            seen.add((one.scope, one.name))
        nodes[index] = OutlineNode(describe.info_of(path, facts, one), [])
    for index, node in sorted(nodes.items(), key=lambda pair: pair[1].symbol.span):
        scope = facts.definition(index).scope
        while scope > 0 and facts.scope(scope).owner not in nodes:
            scope = facts.scope(scope).parent
        (nodes[facts.scope(scope).owner].children if scope > 0 else top).append(node)
    return Answer(items=top)
