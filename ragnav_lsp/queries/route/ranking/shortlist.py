"""The files that best match an intent: the best by their words, ranked again by their facts."""

from __future__ import annotations

import math
from collections.abc import Callable

from ragnav_lsp.paths import TEST
from ragnav_lsp.queries.route.ranking import links
from ragnav_lsp.queries.route.ranking.definitions import outline_of
from ragnav_lsp.queries.route.ranking.files import FileRanking, Scored
from ragnav_lsp.queries.route.ranking.intent import Intent
from ragnav_lsp.search import Analysis
from ragnav_lsp.store import terms

_MIN_LENGTH = 20
_DEFINES = 1.0
"""What a file gains, in units of a word's rarity, by defining the very name that the intent has."""
_JOINS = 0.5
"""What it gains by defining a name that joins several of the intent's words."""
_BUILT_ON = 0.3
"""What a file gains if all the others on the shortlist import it."""
_LEAST_SHARE = 0.3
"""A file with less than this share of the best score is no stop."""


def shortlist(
    analysis: Analysis,
    intent: Intent,
    ranking: FileRanking,
    count: int,
    pull: Callable[[str], float] | None,
) -> list[Scored]:
    """Best first. `pull` gives a further factor for a path."""
    best = ranking.best(max(_MIN_LENGTH, count), pull)
    files = [scored for scored in best if not analysis.view.facts(scored.path).problem]
    outlines = [outline_of(analysis.view, scored.path, intent.wants_tests) for scored in files]
    for name in dict.fromkeys(intent.names):
        worth = max((ranking.rarity.get(term, 0) for term in terms.of_name(name)), default=0)
        definers = [
            scored for scored, outline in zip(files, outlines, strict=True) if name in outline.names
        ]
        for scored in definers:
            scored.score += _DEFINES * worth / math.sqrt(len(definers))
    source_files = [analysis.file(scored.path) for scored in files]
    for scored, outline, users in zip(
        files, outlines, links.importers(analysis, source_files), strict=True
    ):
        scored.score += _JOINS * outline.joined(intent, ranking.rarity)
        scored.prior *= 1 + _BUILT_ON * users / len(files)
    for scored, file in zip(files, source_files, strict=True):
        if file.semantics.is_test_file(file):  # its path may not have said so
            scored.prior *= ranking.prior(file.path, TEST) / ranking.prior(file.path)
    files.sort(key=lambda scored: (-scored.total, scored.path))
    return [scored for scored in files if scored.total >= _LEAST_SHARE * files[0].total]
