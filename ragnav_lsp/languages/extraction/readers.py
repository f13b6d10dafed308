"""Lets frameworks read a file after its language's extractor has."""

from __future__ import annotations

import re

from ragnav_lsp.inference.framework import Reader
from ragnav_lsp.inference.language import load
from ragnav_lsp.languages.extraction.parsing import Parsed
from ragnav_lsp.languages.extraction.walk import Walk


def run_readers(walk: Walk, parsed: Parsed) -> None:
    for reader in parsed.readers:
        if _has_sign_of(reader, walk):
            walk.scope = 0
            load(reader.function)(walk, parsed.root)


def _has_sign_of(reader: Reader, walk: Walk) -> bool:
    if not reader.calls.isdisjoint(walk.calls):
        return True
    if not walk.facts.bindings.keys().isdisjoint(reader.defines):
        return True
    if reader.imports and any(each.startswith(reader.imports) for each in walk.facts.specifiers):
        return True
    return bool(reader.pattern and re.search(reader.pattern, walk.source))
