"""What an answer could not see: code that was not analysed, and inference that was cut short."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence

from ragnav_lsp.facts.model import Token
from ragnav_lsp.facts.position import Position
from ragnav_lsp.inference.meaning import NOTHING, meaning_of
from ragnav_lsp.inference.symbols import SourceFile, Symbol
from ragnav_lsp.languages import LANGUAGES, groups_using
from ragnav_lsp.queries import targets
from ragnav_lsp.results import Cursor, Gap, SkippedFile
from ragnav_lsp.search import Analysis
from ragnav_lsp.workspace.gaps import Mentions, mentioned


def in_uses_of(
    analysis: Analysis, target: str | Cursor, symbols: Sequence[Symbol], seems_unused: bool = False
) -> list[Gap]:
    """The gaps of a search for the target, which names `symbols`. Ask once the search is done."""
    shared = [symbol for symbol in symbols if not symbol.is_local()]
    names, groups = {symbol.name for symbol in shared}, _groups(shared)
    if not symbols:
        names = set(filter(None, [targets.typed_name(target)]))
    gaps = budget(analysis) + _unspelled(symbols) + _unparsed(analysis, names, groups)
    if seems_unused and shared:  # these are too common to seek always
        gaps += _in_strings(analysis, names, {symbol.file.language.group for symbol in shared})
        names.update(
            name for each in shared for name in each.file.semantics.names_in_templates(each)
        )
    return gaps + (analysis.view.gaps(names, groups) if names else [])


def _unparsed(analysis: Analysis, names: set[str], groups: set[str]) -> list[Gap]:
    """The files in which a syntax error may hide a use or a definition of one of the names."""
    mentions: Mentions = {}
    for name, group in itertools.product(names, groups or {each.group for each in LANGUAGES}):
        for file in map(analysis.file, analysis.view.files_with(Token.UNPARSED, name, group)):
            if not _are_followed(analysis, file, name, file.facts.unparsed()[name]):
                mentions.setdefault(file.path, set()).add(name)
    return [mentioned(mentions, "file", "near syntax that we cannot parse")] if mentions else []


def _in_strings(analysis: Analysis, names: set[str], groups: set[str]) -> list[Gap]:
    """The files with a string by which a library, or reflection, may look up one of the names."""
    mentions: Mentions = {}
    for path, name, positions in analysis.view.names_in_strings(names, groups):
        file = analysis.file(path)
        if file.facts.problem:  # it has a gap of its own
            continue
        bound = (index for indexes in file.facts.bindings(name).values() for index in indexes)
        explained = {file.facts.definition(index).position for index in bound}
        explained.update(link.position for link in file.facts.all_links() if link.text == name)
        if not _are_followed(analysis, file, name, set(positions) - explained):
            mentions.setdefault(path, set()).add(name)
    return [mentioned(mentions, "file", "as a string, which code may look up")] if mentions else []


def _are_followed(
    analysis: Analysis, file: SourceFile, name: str, positions: Iterable[Position]
) -> bool:
    """Whether the name is a use that means something at each of the positions."""
    uses = {use.position: use for use in file.facts.uses(name)}
    return all(
        position in uses and meaning_of(analysis, file, name, uses[position]) != NOTHING
        for position in positions
    )


def _unspelled(symbols: Sequence[Symbol]) -> list[Gap]:
    paths: dict[str, set[str]] = {}
    for symbol in symbols:
        if message := symbol.file.semantics.unspelled_uses(symbol):
            paths.setdefault(message, set()).add(symbol.file.path)
    return [Gap("unanalysed", message, sorted(own)) for message, own in paths.items()]


def in_callees_of(analysis: Analysis, symbols: Sequence[Symbol]) -> list[Gap]:
    return budget(analysis) + analysis.view.gaps((), _groups(symbols))


def budget(analysis: Analysis) -> list[Gap]:
    if not (paths := sorted(analysis.cut_short)):
        return []
    where = paths[0] if len(paths) == 1 else f"{len(paths)} files"
    message = f"Inference reached a bound in {where}, so uses there may be unsure or missing."
    return [Gap("budget", message, paths)]


def skipped_files(
    analysis: Analysis, target: str | Cursor, symbols: Sequence[Symbol]
) -> list[SkippedFile]:
    """The source files that could not be analysed, and that may define or use the target."""
    name = symbols[0].name if symbols else targets.typed_name(target)
    reasons = analysis.view.unseen(name, _groups(symbols)) if name else {}
    return [SkippedFile(path, reason) for path, reason in sorted(reasons.items())]


def _groups(symbols: Sequence[Symbol]) -> set[str]:
    languages = {symbol.file.language for symbol in symbols}
    return {group for each in languages for group in groups_using(each.host or each.group)}
