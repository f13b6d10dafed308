"""What can be scored: a language server, or text search as the baseline."""

from __future__ import annotations

import contextlib
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol

from benchmarks.cases import Truth
from benchmarks.client import Client, LspError, Site

_SUFFIXES = {
    "python": (".py", ".pyi"),
    "typescript": (".ts", ".tsx"),
    "go": (".go",),
    "csharp": (".cs",),
    "rust": (".rs",),
    "java": (".java",),
}
_WORD = {"typescript": r"[\w$]+", "java": r"[\w$]+"}


class Subject(Protocol):
    def ask(self, method: str, name: str, site: Site) -> tuple[set[Site], float]:
        """The answer at `site`, and the seconds it took."""

    def stop(self) -> None: ...


class Grep:
    """Whole-word text search in the language's files."""

    def __init__(self, root: Path, truth: Truth) -> None:
        names = {case.name for case in truth.cases}
        self._found: dict[str, set[Site]] = defaultdict(set)
        for word, site in _words(root, truth.spec["language"]):
            if word in names:
                self._found[word].add(site)

    def ask(self, method: str, name: str, site: Site) -> tuple[set[Site], float]:
        return self._found[name], 0.0

    def stop(self) -> None:
        pass


class Server:
    """It is restarted after a time-out or crash, to spare later cases.

    The file `kept` stays open, since some servers unload a project with no open file.
    """

    def __init__(
        self, launch: Callable[[], Client], kept: str, warmup: float, timeout: float
    ) -> None:
        self._launch, self._kept, self._warmup, self._timeout = launch, kept, warmup, timeout
        self._running = contextlib.ExitStack()
        self._client: Client | None = self._start()

    def ask(self, method: str, name: str, site: Site) -> tuple[set[Site], float]:
        try:
            client = self._client = self._client or self._start()
            client.open(site[0])
            params = client.position(site)
            if method == "references":
                params["context"] = {"includeDeclaration": False}
            try:
                started = time.perf_counter()
                result = client.request(f"textDocument/{method}", params, self._timeout)
                seconds = time.perf_counter() - started
            finally:
                if site[0] != self._kept:
                    client.close(site[0])
        except OSError:
            self.stop()
            raise
        try:
            return client.sites(result), seconds
        except (AttributeError, KeyError, TypeError):
            raise LspError({"message": f"not a list of locations: {result!r:.80}"}) from None

    def stop(self) -> None:
        self._client = None
        self._running.close()

    def _start(self) -> Client:
        client = self._running.enter_context(self._launch())
        client.open(self._kept)
        time.sleep(self._warmup)
        return client


def _words(root: Path, language: str) -> Iterator[tuple[str, Site]]:
    word = re.compile(_WORD.get(language, r"\w+"))
    for file in sorted(root.rglob("*")):
        path = file.relative_to(root)
        if file.suffix in _SUFFIXES[language] and path.parts[0] != ".git" and file.is_file():
            for number, line in enumerate(file.read_text("utf-8-sig", "replace").split("\n")):
                for match in word.finditer(line):
                    yield match[0], (path.as_posix(), number, _units(line[: match.start()]))


def _units(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2
