"""Narrows a scan to the files that may hold a name, once a question has asked for many names.

Every text is split once into runs of ASCII letters and digits. A file that has a name as a word has
each of that name's runs, so too many files may be given and never too few.
"""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Collection, Mapping

_BLANKING = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
_SCANS_BEFORE_SPLITTING = 20
"""Splitting the texts costs about as much as this many scans of them."""


class WordIndex:
    def __init__(self, texts: Mapping[str, bytes]) -> None:
        self.texts = texts
        self._scans = 0

    def candidates(self, name: str) -> Collection[str]:
        """In the order of the texts."""
        self._scans += 1
        runs = _runs(name.encode(errors="replace"))
        if self._scans <= _SCANS_BEFORE_SPLITTING or not runs:
            return self.texts.keys()
        lists = [self._paths_by_run.get(run, []) for run in runs]
        shortest = min(lists, key=len)
        common = set(shortest).intersection(*lists)
        return [path for path in shortest if path in common]

    @functools.cached_property
    def _paths_by_run(self) -> dict[bytes, list[str]]:
        paths_by_run = defaultdict(list)
        for path, text in self.texts.items():
            for run in _runs(text):
                paths_by_run[run].append(path)
        return paths_by_run


def _runs(text: bytes) -> set[bytes]:
    return set(text.translate(_BLANKING).split())
