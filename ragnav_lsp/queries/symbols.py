"""Symbol search: exact matches first, then ever looser ones, and source before tests in each."""

from __future__ import annotations

import heapq
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from ragnav_lsp.facts.model import KIND_NAMES
from ragnav_lsp.inference.language import Language
from ragnav_lsp.languages import language_of
from ragnav_lsp.paths import reading_order
from ragnav_lsp.queries import describe
from ragnav_lsp.results import Answer, Definition, SymbolInfo, SymbolsResult
from ragnav_lsp.search import Analysis
from ragnav_lsp.store import names
from ragnav_lsp.store.names import Match, Query
from ragnav_lsp.workspace.view import View

_ENOUGH = 10
"""With this many matches, looser ones would only be noise."""
_TIERS = (
    (names.CLOSE, names.EXACT),
    ((names.HUMPS,), names.SAME_LETTERS),
    ((names.SCATTERED,), names.PREFIX),
)
"""The grades that are sought together, unless there is already one match as good as the other."""
_MAX_EXACT = 2000
"""An editor gets this many exact matches whatever the limit, as typing on cannot narrow them."""
_SEPARATOR = re.compile(r"::|[./]|(?<=\w)#")
_RECEIVER = re.compile(r"\(\*?(\w+)(?:\[[\w,]*\])?\)(?=\.)")
"""`(*Cart)` in `(*Cart).Add`, as an outline spells a Go method."""
_PLAIN = bytes.maketrans(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ", b"abcdefghijklmnopqrstuvwxyz")


def workspace_symbols(analysis: Analysis, query: str, limit: int) -> Answer[SymbolInfo]:
    matches, truncated = _best(analysis, query, limit, _MAX_EXACT)
    items = []
    for match in matches:
        span = describe.span(match.path, match.position, match.name)
        container = describe.spelled(match.path, match.container)
        items.append(SymbolInfo(match.name, KIND_NAMES[match.kind], container, span, span))
    return Answer(items=items, truncated=truncated)


def symbols(analysis: Analysis, query: str, limit: int) -> SymbolsResult:
    matches, truncated = _best(analysis, query, limit, 0)
    items = []
    for match in matches:
        name, path, kind = match.name, match.path, match.kind
        line, column = describe.line_and_column(analysis.view, path, match.position)
        symbol = describe.spelled(path, ".".join(containers(analysis, match)[0]), name)
        place = f"{path}:{line}:{column}"
        items.append(Definition(place, symbol, name, KIND_NAMES[kind], path, line, column))
    return SymbolsResult(query=query, items=items, truncated=truncated)


def containers(analysis: Analysis, match: Match) -> list[list[str]]:
    """Each way to spell what holds the symbol, in parts: the language's own, then by its path."""
    language = language_of(match.path)
    assert language
    semantics = analysis.semantics(language)
    qualifiers = [analysis.view.rules(language).qualifier(match.path)]
    if semantics.declares_modules:
        qualifiers[:0] = semantics.qualifiers(analysis.file(match.path))
    return [list(filter(None, f"{each}.{match.container}".split("."))) for each in qualifiers]


def split(query: str) -> list[str]:
    return _SEPARATOR.split(_RECEIVER.sub(r"\1", "".join(query.split())))


def graded(view: View, query: Query, grades: Sequence[int]) -> Iterator[tuple[int, Match]]:
    """Every symbol whose name matches with one of `grades`, best first."""
    unindexed, *stored = view.name_tables(_prefilter(query, grades))
    hidden = view.coverage.hidden
    for grade in grades:
        streams = [(m for m in t.matches(query, grade) if m.path not in hidden) for t in stored]
        if unindexed:
            streams.append(match for match in unindexed.matches(query, grade))
        for match in heapq.merge(*streams) if len(streams) != 1 else streams[0]:
            yield grade, match


def exact(view: View, name: str) -> Iterator[Match]:
    return (match for _, match in graded(view, Query(name), (names.EXACT,)))


def _best(analysis: Analysis, text: str, limit: int, max_exact: int) -> tuple[list[Match], bool]:
    view = analysis.view
    *holders, name = split(text)
    holders = [holder for holder in holders if holder]
    if not name:
        matches = list(islice(_members(view, holders), min(limit, 1 << 60) + 1))
        return matches[:limit], len(matches) > limit
    query, wanted = Query(name), [Query(holder) for holder in holders]
    ranked: list[tuple[int, int, Match]] = []
    for grades, needless_after in _TIERS:
        if ranked and (len(ranked) >= _ENOUGH or ranked[0][1] <= needless_after):
            break
        for grade, match in graded(view, query, grades):
            if len(ranked) > (
                limit if grade and not wanted else max(limit, max_exact, _MAX_EXACT * bool(wanted))
            ):
                break
            if (fit := _best_fit(analysis, match, wanted) if wanted else 0) is not None:
                ranked.append((fit, grade, match))
    if wanted:
        ranked.sort(key=lambda row: (row[1] > names.SAME_LETTERS, row[0], row[1]))
    limit = max(limit, min(max_exact, sum(grade == names.EXACT for _, grade, _ in ranked)))
    return [match for _, _, match in ranked[:limit]], len(ranked) > limit


def _best_fit(analysis: Analysis, match: Match, wanted: list[Query]) -> int | None:
    fits = (_fit(parts, match, wanted) for parts in containers(analysis, match))
    return min((fit for fit in fits if fit is not None), default=None)


def _fit(parts: list[str], match: Match, wanted: list[Query]) -> int | None:
    """How well `Class` in `Class.method` matches what holds the symbol, in order."""
    worst = 0
    in_file = len(parts) - len(match.container.split(".")) if match.container else len(parts)
    for query in reversed(wanted):
        while parts:
            grade = query.grade(parts.pop())
            # A folder is not matched loosely, or every long path would match.
            if grade is not None and (len(parts) >= in_file or grade <= names.PREFIX):
                worst = max(worst, grade)
                break
            worst = max(worst, names.PREFIX)
        else:
            return None
    return worst


def _members(view: View, holders: list[str]) -> Iterator[Match]:
    """For `Class.`, its members. For an empty query, the symbols of the first files."""
    if holders:
        named = graded(view, Query(holders[-1]), (names.EXACT, names.SAME_LETTERS))
        places = [(m.path, f"{m.container}.{m.name}".lstrip(".")) for _, m in named]
    else:
        places = [(path, "") for path in sorted(view.snapshot.keys, key=reading_order)]
    for path, holder in places:
        for own in view.facts(path).listed():
            if not holder or own.container == holder:
                yield Match(0, 0, own.name, 0, path, own.position, own.kind, own.container)


def _prefilter(query: Query, grades: Sequence[int]) -> Callable[[bytes, Language], bool]:
    """Whether a text may define a matching name, so that the live scan parses no other."""
    by_initials = names.INITIALS in grades and len(query.folded) <= names.MAX_INITIALS
    spelled_out = not by_initials and not set(names.LOOSE) & set(grades)
    plain = query.text.isascii() and query.text.strip("_") != ""
    verdicts: dict[bytes, bool] = {}

    def wanted(text: bytes, language: Language) -> bool:
        if plain and spelled_out and query.folded not in text.translate(_PLAIN, b"_"):
            return False
        if not language.defines:
            return True
        for word in language.defined_in(text):
            if word not in verdicts:
                verdicts[word] = query.grade(word.decode(errors="replace")) in grades
            if verdicts[word]:
                return True
        return False

    return wanted
