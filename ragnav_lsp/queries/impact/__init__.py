"""Impact: the definitions that have changed, what reaches them, and the tests among that."""

from __future__ import annotations

from typing import NamedTuple

from ragnav_lsp.errors import ArgumentError, Unreadable
from ragnav_lsp.inference.symbols import Symbol, module_symbol
from ragnav_lsp.knowledge import records
from ragnav_lsp.languages import language_of
from ragnav_lsp.queries import arguments, describe, gaps, targets
from ragnav_lsp.queries.impact import orphans, reach, report
from ragnav_lsp.queries.impact.changes import Change, changes, is_module_level
from ragnav_lsp.queries.impact.conventions import conventions_of
from ragnav_lsp.queries.impact.links import Link
from ragnav_lsp.queries.impact.parts import holders, in_function, parts_of
from ragnav_lsp.results import Cursor, ImpactResult
from ragnav_lsp.search import Analysis
from ragnav_lsp.snapshot.diff import Difference, differences
from ragnav_lsp.snapshot.text import check_source


class Bounds(NamedTuple):
    """How much of an impact is wanted. `Navigator.impact` says what each means."""

    depth: int | None
    limit: int
    only: str | None


def _checked(analysis: Analysis, bounds: Bounds) -> Bounds:
    """A misspelt file would select no test, and look like a change that none reaches."""
    if bounds.only is None:
        return bounds
    snapshot = analysis.view.snapshot
    given, separator, names = bounds.only.partition("::")
    path = arguments.path_inside("only", given, snapshot.root)
    if path not in snapshot.files and path not in snapshot.buffers:
        raise ArgumentError(f"only: {given!r:.80} is not a file of this repository.")
    return bounds._replace(only=path + separator + names)


def of_target(analysis: Analysis, target: str | Cursor, bounds: Bounds) -> ImpactResult:
    bounds = _checked(analysis, bounds)
    named = targets.named(analysis, target)
    symbols = [part for symbol in named for part in _standing_for(analysis, symbol)]
    changed = [Change("given", symbol) for symbol in dict.fromkeys(symbols)]
    result = _spread(analysis, analysis, changed, [], bounds)
    result.symbol = targets.label(target, named)
    result.skipped_files = gaps.skipped_files(analysis, target, named)
    result.gaps += gaps.in_uses_of(analysis, target, named, seems_unused=not result.tests)
    result.definitions = [describe.definition(analysis.view, symbol) for symbol in named]
    result.suggestions = [] if named else targets.suggestions(analysis, target)
    result.records = report.records(analysis, {symbol.file.path for symbol in named})
    return result


def _standing_for(analysis: Analysis, symbol: Symbol) -> list[Symbol]:
    """A file stands for all that is in it, and a local for its function."""
    file = symbol.file
    if symbol.is_module():
        return [symbol, *(part.symbol for part in parts_of(analysis, file))]
    is_inner = in_function(file, symbol.scope)
    return holders(analysis, file, symbol.first().position) if is_inner else [symbol]


def of_changes(now: Analysis, base: str, bounds: Bounds) -> ImpactResult:
    bounds = _checked(now, bounds)
    commit, differing = differences(now.view.snapshot, base)
    differing = [each for each in differing if not each.path.startswith(f"{records.FOLDER}/")]
    skipped = {each.path: why for each in differing if (why := _why_unanalysed(now, each))}
    sources = [each for each in differing if each.path not in skipped]
    texts = {each.path: each.before for each in sources if each.before is not None}
    with Analysis(now.view.with_texts(texts)) as before:
        for path in texts:
            if problem := before.view.facts(path).problem:
                skipped[path] = f"at the base, {problem}"
        present = [each.path for each in sources if each.path in now.view.snapshot.keys]
        changed = changes(now, before, present, list(texts))
        replaced = {path for each in differing for path in each.replaced_by}.difference(present)
        for path in sorted(replaced & now.view.snapshot.keys.keys()):
            whole = _standing_for(now, module_symbol(now.file(path)))
            changed += [Change("modified", symbol) for symbol in dict.fromkeys(whole)]
        links = orphans.links(now, before, changed, [path for path in present if path in texts])
        result = _spread(now, before, changed, links, bounds)
    result.base, result.skipped_files = commit, report.skipped(skipped)
    edited = [part for each in changed if (part := _named_elsewhere(now, each))]
    result.gaps += (
        gaps.in_uses_of(now, base, edited, not result.tests) if edited else gaps.budget(now)
    )
    result.records = report.records(now, {each.path for each in differing})
    return result


def _named_elsewhere(analysis: Analysis, change: Change) -> Symbol | None:
    """What another file may name: no module, and no hook such as Go's `init`."""
    symbol = change.before or change.now
    if symbol is None or symbol.is_module():
        return None
    return None if conventions_of(analysis, symbol.file).runs_with_module(symbol) else symbol


def _why_unanalysed(analysis: Analysis, difference: Difference) -> str:
    path, snapshot = difference.path, analysis.view.snapshot
    if difference.problem or not language_of(path):
        return difference.problem or "it is not in a language that we analyse"
    try:
        check_source(difference.before or b"")
    except Unreadable as problem:
        return f"at the base, {problem}"
    return (
        analysis.view.facts(path).problem
        if path in snapshot.keys
        else snapshot.skipped.get(path, "")
    )


def _spread(
    now: Analysis,
    before: Analysis,
    changed: list[Change],
    links: list[Link],
    bounds: Bounds,
) -> ImpactResult:
    for change in changed:
        symbol = change.now
        if symbol and symbol.scope >= 0 and change.kind != "given" and is_module_level(symbol):
            module = module_symbol(symbol.file)
            links.append(Link(symbol, module, "use", symbol.first().position))
    reached = reach.spread(now, changed, links, bounds.depth)
    return report.result(now, before, changed, reached, bounds.limit, bounds.only)
