"""The kinds of work in a build. Each runs here or in a worker, and writes its own results."""

from __future__ import annotations

import os
from collections.abc import Mapping

from ragnav_lsp.errors import Unreadable
from ragnav_lsp.frameworks import readers_for
from ragnav_lsp.languages import language_of
from ragnav_lsp.languages.extraction.run import extract
from ragnav_lsp.snapshot.keys import text_with_key
from ragnav_lsp.snapshot.text import read_bytes
from ragnav_lsp.store import terms
from ragnav_lsp.store.database import Database
from ragnav_lsp.store.index import FACTS, TERMS, write_terms, write_tokens


def parse(database: Database, root: str, keys: Mapping[str, bytes]) -> list[str]:
    """Stores these files' facts and terms, and returns the files that have changed meanwhile."""
    pieces, moved = [], []
    for path, key in keys.items():
        language = language_of(path)
        try:
            text = text_with_key(read_bytes(os.path.join(root, path)), language, key)
        except (FileNotFoundError, Unreadable):
            text = None
        if language and text is not None:
            pieces.append((TERMS + key, terms.encode(text)))
            if database.get(FACTS + key) is None:
                pieces.append((FACTS + key, extract(language, text, readers_for(language))))
        else:
            moved.append(path)
    database.write(pieces)
    return moved


def index_tokens(database: Database, root: str, keys: Mapping[str, bytes]) -> list[str]:
    write_tokens(database, keys)
    return []


def index_terms(database: Database, root: str, keys: Mapping[str, bytes]) -> list[str]:
    write_terms(database, keys)
    return []
