"""Impact: the definitions that have changed, what reaches them, and the tests among that."""

from __future__ import annotations

from ragnav_lsp.errors import Unreadable
from ragnav_lsp.facts.model import Role
from ragnav_lsp.languages import language_of
from ragnav_lsp.queries import describe, targets
from ragnav_lsp.queries.impact import orphans, reach, report
from ragnav_lsp.queries.impact.changes import Change, changes, is_module_level
from ragnav_lsp.queries.impact.parts import holders, in_function, parts_of
from ragnav_lsp.queries.impact.reach import Link
from ragnav_lsp.resolve import Resolver, uses
from ragnav_lsp.resolve.values import Symbol
from ragnav_lsp.results import Cursor, ImpactResult
from ragnav_lsp.snapshot.diff import Difference, differences
from ragnav_lsp.snapshot.text import check_source


def of_target(r: Resolver, target: str | Cursor, depth: int | None, limit: int) -> ImpactResult:
    found = targets.named(r, target)
    symbols = [part for symbol in found for part in _standing_for(r, symbol)]
    changed = [Change("given", symbol) for symbol in dict.fromkeys(symbols)]
    result = _spread(r, r, changed, [], depth, limit)
    result.symbol, result.skipped_files = (
        targets.label(target, found),
        targets.skipped(r, target, found),
    )
    result.gaps += targets.gaps(r, target, found)
    result.definitions = [describe.definition(r, symbol) for symbol in found]
    result.suggestions = [] if found else targets.suggestions(r, target)
    result.records = report.records(r, {symbol.unit.path for symbol in found})
    return result


def _standing_for(r: Resolver, symbol: Symbol) -> list[Symbol]:
    """A file stands for all that is in it, and a local for its function."""
    unit = symbol.unit
    if symbol.scope < 0:
        return [symbol, *(Symbol(unit, part.scope, part.name) for part in parts_of(r, unit))]
    is_inner = in_function(unit, symbol.scope)
    return holders(r, unit, symbol.definitions()[0].position) if is_inner else [symbol]


def of_changes(now: Resolver, base: str, depth: int | None, limit: int) -> ImpactResult:
    commit, differing = differences(now.view.snapshot, base)
    skipped = {one.path: why for one in differing if (why := _why_unanalysed(now, one))}
    sources = [one for one in differing if one.path not in skipped]
    texts = {one.path: one.before for one in sources if one.before is not None}
    before = Resolver(now.view.with_texts(texts))
    skipped |= {
        p: f"at the base, {why}" for p in texts if (why := before.view.facts(p).file.problem)
    }
    paths = {one.path: (one.path in now.view.snapshot.keys, one.path in texts) for one in sources}
    changed = changes(now, before, paths)

    gone = [one.before for one in changed if one.before and one.kind != "modified"]
    hidden = [
        s for p, there in paths.items() if all(there) for s in orphans.unexported(now, before, p)
    ]
    links = []
    for hit, symbol, is_broken in orphans.left_behind(now, before, dict.fromkeys(gone + hidden)):
        if is_broken:
            ends = holders(now, hit.unit, hit.use.position)
            links += [Link(symbol, end, "deleted", hit.use.position, not hit.level) for end in ends]
        elif symbol in gone and hit.use.role != Role.IMPORT:
            links += reach.links_of(now, symbol, hit)
    result = _spread(now, before, changed, links, depth, limit)
    result.base, result.skipped_files = commit, report.skipped(skipped)
    edited = [part for one in changed if (part := one.before or one.now) and part.scope >= 0]
    result.gaps += targets.gaps(now, base, edited) if edited else []
    result.records = report.records(now, {one.path for one in differing})
    return result


def _why_unanalysed(r: Resolver, difference: Difference) -> str:
    path, snapshot = difference.path, r.view.snapshot
    if difference.problem or not language_of(path):
        return difference.problem or "it is not in a language that we analyse"
    try:
        check_source(difference.before or b"")
    except Unreadable as problem:
        return f"at the base, {problem}"
    return (
        r.view.facts(path).file.problem if path in snapshot.keys else snapshot.skipped.get(path, "")
    )


def _spread(
    now: Resolver,
    before: Resolver,
    changed: list[Change],
    links: list[Link],
    depth: int | None,
    limit: int,
) -> ImpactResult:
    for change in changed:
        symbol = change.now
        if symbol and symbol.scope >= 0 and change.kind != "given" and is_module_level(symbol):
            module = uses.module_symbol(now, symbol.unit)
            links.append(Link(symbol, module, "use", symbol.definitions()[0].position))
    found, is_cut = reach.spread(now, [one.now for one in changed if one.now], links, depth)
    return report.result(now, before, changed, found, is_cut, limit)
