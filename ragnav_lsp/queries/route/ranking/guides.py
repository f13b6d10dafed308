"""Finds the section of the documentation that best answers a question.

Pages are not indexed. The likeliest by their paths are read, and scored by counting the
question's stems in them. The best few are then cut into sections, which are scored by their
terms.
"""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp.errors import FileDeleted, Unreadable
from ragnav_lsp.paths import is_test
from ragnav_lsp.queries.route.ranking.question import Asks, Question
from ragnav_lsp.store import terms
from ragnav_lsp.workspace.view import View

_HOW_TO_PAGES, _OTHER_PAGES = 100, 10
"""How many pages are read for "how do I", and for any other intent."""
_SHORTLIST = 4
_TITLE = 0.7
_HEADING = 0.7
_USUAL_PAGE_BYTES = 10_000
_USUAL_SECTION_LINES = 30

_PAGE_PATH = re.compile(
    r"\.(?:md|markdown|mdx|rst|adoc)$|(?:^|/)(?:docs?|documentation)/.*\.txt$", re.IGNORECASE
)
_NO_GUIDE = re.compile(
    r"(?:^|/)(?:\.|(?:change(?:s|log|set)s?|history|news|whats-?new|release(?:s|[_-]?notes)"
    r"|licen[cs]e|authors|code[_-]of[_-]conduct|adrs?|decisions|vendor|node_modules"
    r"|third[_-]?party)\b)",
    re.IGNORECASE,
)
_MARKED_HEADING = re.compile(r"(?:#{1,6}|={1,6}) +(.*\w.*?)[ #]*$")
_UNDERLINE = re.compile(r"([=~^*+#\"'-])\1{2,}\s*$")


class Section(NamedTuple):
    """`line` counts from 1. The text before the first heading has none."""

    heading: str
    line: int
    size: int
    counts: dict[str, int]


class Guide(NamedTuple):
    """`coverage` is the share of the question that the path, the title and the heading have."""

    path: str
    title: str
    section: Section
    score: float
    coverage: float


def best_guide(view: View, question: Question) -> Guide | None:
    words = {term: question.weights[term] for term in question.spelling}
    is_how_to = question.asks == Asks.INSTRUCTIONS
    texts = dict(_pages(view, set(words), _HOW_TO_PAGES if is_how_to else _OTHER_PAGES))
    counts: dict[str, dict[str, int]] = {}
    for path, text in texts.items():
        lowered = text.lower()
        counts[path] = {term: lowered.count(term.encode()) for term in words}
    worth = {
        term: weight
        * math.log(1 + len(texts) / (1 + sum(own[term] > 0 for own in counts.values())))
        for term, weight in words.items()
    }
    page_scores = {
        path: _by_counts(worth, counts[path], 2 + 4 * len(text) / _USUAL_PAGE_BYTES)
        + _by_title(worth, path.rpartition(".")[0])
        for path, text in texts.items()
    }
    guides = []
    for path in sorted(texts, key=lambda path: (-page_scores[path], path))[:_SHORTLIST]:
        sections = _sections(texts[path])
        title = next((section.heading for section in sections if section.heading), "")
        page_score = page_scores[path] + _TITLE * _by_title(worth, title)
        for section in sections:
            if score := _by_counts(worth, section.counts, 1 + section.size / _USUAL_SECTION_LINES):
                score += _HEADING * _by_title(worth, section.heading)
                coverage = _by_title(worth, f"{path} {title} {section.heading}") / sum(
                    worth.values()
                )
                guides.append(Guide(path, title, section, page_score + score, coverage))
    return max(guides, key=lambda guide: guide.score, default=None)


def _by_counts(worth: dict[str, float], counts: dict[str, int], damping: float) -> float:
    return sum(
        worth[term] * count / (count + damping) for term in worth if (count := counts.get(term))
    )


def _by_title(worth: dict[str, float], title: str) -> float:
    own = terms.of_text(title)
    return sum(value for term, value in worth.items() if term in own)


def _pages(view: View, words: set[str], count: int) -> Iterator[tuple[str, bytes]]:
    """Those with the most words in their path, then those nearest to the root."""
    path_terms = _page_paths(view.snapshot.files)
    paths = sorted(path_terms, key=lambda path: -len(words & path_terms[path]))[:count]
    for path in paths:
        view.check()
        try:
            yield path, view.text(path)
        except (FileDeleted, Unreadable):
            continue  # gone, binary or too large: no page that anyone could read


@functools.lru_cache(maxsize=4)
def _page_paths(files: frozenset[str]) -> dict[str, set[str]]:
    """The terms of each page's path."""
    pages = (path for path in files if _PAGE_PATH.search(path))
    guides = (path for path in pages if not _NO_GUIDE.search(path) and not is_test(path))
    in_order = sorted(guides, key=lambda path: (path.count("/"), path))
    return {path: set(terms.of_text(path)) for path in in_order}


@functools.lru_cache(maxsize=200)
def _sections(text: bytes) -> list[Section]:
    """By the headings of Markdown, reStructuredText and AsciiDoc alike."""
    lines = text.decode(errors="replace").split("\n")
    headings, in_fence = {0: ""}, False
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        in_fence ^= line.startswith("```")
        if in_fence:
            continue
        if marked := _MARKED_HEADING.match(line):
            headings[number] = marked[1]
        elif _UNDERLINE.match(below) and terms.words(line) and len(below) >= min(len(line), 4):
            headings[number] = line.strip()
    ends = [*list(headings)[1:], len(lines)]
    return [
        Section(heading, start + 1, end - start, terms.of_text("\n".join(lines[start:end])))
        for (start, heading), end in zip(headings.items(), ends, strict=True)
    ]
