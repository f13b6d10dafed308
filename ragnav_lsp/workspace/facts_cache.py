"""Facts and texts by content key: from memory, else from the store, else from the file."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

from ragnav_lsp.errors import StoreError
from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.frameworks import readers_for
from ragnav_lsp.inference.language import Language
from ragnav_lsp.store import terms
from ragnav_lsp.store.database import Database
from ragnav_lsp.store.index import FACTS, TERMS
from ragnav_lsp.workspace.unanalysed_files import UnanalysedFiles

V = TypeVar("V")

_FACTS_BYTES = 12_000_000
"""As encoded. In memory, with the parts that get decoded, they take about twice as much."""
_TEXT_BYTES = 64_000_000


class LruCache(Generic[V]):
    """The most recently used values, up to a total size."""

    def __init__(self, max_size: int, size: Callable[[V], int]) -> None:
        self._values: OrderedDict[bytes, V] = OrderedDict()
        self._max_size, self._size, self._total = max_size, size, 0
        self._lock = threading.Lock()

    def get(self, key: bytes) -> V | None:
        try:
            self._values.move_to_end(key)
            return self._values[key]
        except KeyError:
            return None

    def put(self, key: bytes, value: V) -> None:
        with self._lock:
            if key not in self._values:
                self._values[key] = value
                self._total += self._size(value)
            while self._total > self._max_size:
                self._total -= self._size(self._values.popitem(last=False)[1])

    def get_or_make(self, key: bytes, make: Callable[[], V]) -> V:
        if (value := self.get(key)) is None:
            self.put(key, value := make())
        return value

    def clear(self) -> None:
        with self._lock:
            self._values.clear()
            self._total = 0


class FactsCache:
    """Outlives snapshots, and serves many threads. `parses` counts the files that it parsed."""

    def __init__(self, on_failure: Callable[[StoreError], None]) -> None:
        self.parses = 0
        self.texts: LruCache[bytes] = LruCache(_TEXT_BYTES, len)
        self.unanalysed_files = UnanalysedFiles()
        self.problems: dict[bytes, str] = {}
        """Why contents that were parsed or loaded cannot be analysed."""
        self._facts: LruCache[Facts] = LruCache(_FACTS_BYTES, lambda facts: facts.size + 500)
        self._unsaved: dict[bytes, bytes] = {}
        self._on_failure = on_failure

    def facts(
        self,
        key: bytes,
        language: Language,
        database: Database | None,
        text: Callable[[], bytes],
        keep: bool,
    ) -> Facts:
        """With `keep`, facts that had to be parsed wait for `take_unsaved`."""
        if (facts := self._facts.get(key)) is None:
            data = self._unsaved.get(FACTS + key) or self.stored(FACTS + key, database)
            if data is None:
                from ragnav_lsp.languages.extraction.run import extract

                data = extract(language, text(), readers_for(language), unsaved=not keep)
                self.parses += 1
                if keep:
                    self._unsaved[FACTS + key] = data
            facts = Facts(data)
            if facts.problem:
                self.problems[key] = facts.problem
            self._facts.put(key, facts)
        return facts

    def terms(
        self, key: bytes, database: Database | None, text: Callable[[], bytes], keep: bool
    ) -> dict[str, int]:
        if (data := self.texts.get(TERMS + key) or self.stored(TERMS + key, database)) is None:
            data = terms.encode(text())
            if keep:
                self._unsaved[TERMS + key] = data
        self.texts.put(TERMS + key, data)
        return terms.decode(data)

    def save(self, key: bytes, data: bytes) -> None:
        """Has any other piece wait for `take_unsaved`."""
        self._unsaved[key] = data

    def take_unsaved(self) -> list[tuple[bytes, bytes]]:
        unsaved, self._unsaved = self._unsaved, {}
        return list(unsaved.items())

    def stored(self, key: bytes, database: Database | None) -> bytes | None:
        try:
            return database.get(key) if database else None
        except StoreError as error:
            self._on_failure(error)
            return None
