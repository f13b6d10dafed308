"""Runs a language's extractor, so that no file can stop the others from being read."""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable

from ragnav_lsp import limits
from ragnav_lsp.errors import Unreadable
from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.inference.framework import Reader
from ragnav_lsp.inference.language import Language, load
from ragnav_lsp.languages.extraction.parsing import Source

Extractor = Callable[[Source], FactsBuilder]

FAULT = "it trips a fault of ours"

_log = logging.getLogger(__name__)

# Each level of syntax takes a few frames, and inference may be deep in its own when it asks.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 12 * limits.NESTING))


def extract(
    language: Language, text: bytes, readers: tuple[Reader, ...] = (), unsaved: bool = False
) -> bytes:
    """The encoded facts of `text`, which is UTF-8 with `\\n` line ends."""
    extractor: Extractor = load(language.extractor)
    try:
        return extractor(Source(language, text, unsaved, readers)).encode()
    except Unreadable as problem:
        return unreadable(str(problem))
    except Exception as error:
        _log.exception("The %s extractor failed on a file that starts %r", language.name, text[:80])
        return unreadable(f"{FAULT} ({error!r:.100})")


def unreadable(reason: str) -> bytes:
    """The encoded facts of a file that cannot be analysed."""
    facts = FactsBuilder()
    facts.problem = reason
    return facts.encode()
