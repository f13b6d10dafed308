"""The state of one question: the files that it has opened, and what it has worked out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, Protocol, Self

from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.facts.model import Link
from ragnav_lsp.facts.tokens import link_prefix
from ragnav_lsp.inference.framework import Framework
from ragnav_lsp.inference.language import Language, load
from ragnav_lsp.inference.memo import Memo
from ragnav_lsp.inference.module_rules import PRELUDE, STUB, ModuleRules
from ragnav_lsp.inference.symbols import SourceFile

if TYPE_CHECKING:
    from ragnav_lsp.inference.plugin import Plugin
    from ragnav_lsp.inference.semantics import Semantics


class StubFacts(NamedTuple):
    framework: str
    facts: Facts


class PlacedLink(NamedTuple):
    file: SourceFile
    link: Link


class Codebase(Protocol):
    """What inference needs of the files. The workspace's `View` is one."""

    def language_of(self, path: str) -> Language | None:
        """None unless the path is that of a source file."""

    def facts(self, path: str) -> Facts: ...

    def prelude(self, language: Language) -> Facts: ...

    def stub(self, language: Language, specifier: str) -> StubFacts | None: ...

    def framework(self, name: str) -> Framework: ...

    def rules(self, language: Language) -> ModuleRules: ...

    def files_with(self, kind: str, name: str, group: str, /) -> Iterator[str]:
        """The files of a language group that have a token, in the order of their paths."""


class Resolver:
    """Nothing here outlives the question, so no conclusion about two files can go stale."""

    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self.memo = Memo(self)
        self.cut_short: set[str] = set()
        """The files in which a bound kept some use from being resolved."""
        self._files: dict[str, SourceFile] = {}
        self._semantics: dict[str, Semantics] = {}
        self._plugins: dict[str, Plugin] = {}
        self._stubs: dict[tuple[Semantics, str], SourceFile | None] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Values lead back to their resolver, and the garbage collector does not track them."""
        self.memo.clear()
        vars(self).clear()

    def file(self, path: str) -> SourceFile:
        if (file := self._files.get(path)) is None:
            facts, language = self.codebase.facts(path), self.codebase.language_of(path)
            assert language
            file = SourceFile(path, facts, language, self.semantics(language), is_stub=False)
            self._files[path] = file
        return file

    def owns(self, file: SourceFile) -> bool:
        """Whether the file is this resolver's, and not another state of the same path."""
        return self._files.get(file.path) is file

    def semantics(self, language: Language) -> Semantics:
        if (semantics := self._semantics.get(language.group)) is None:
            semantics = self._semantics[language.group] = load(language.semantics)(self, language)
        return semantics

    def load_prelude(self, semantics: Semantics) -> SourceFile:
        facts = self.codebase.prelude(semantics.language)
        return SourceFile(PRELUDE, facts, semantics.language, semantics, is_stub=True)

    def stub(self, semantics: Semantics, specifier: str) -> SourceFile | None:
        """The stub that stands in for a framework's module, if we have one."""
        if (semantics, specifier) not in self._stubs:
            file = None
            if stub := self.codebase.stub(semantics.language, specifier):
                file = SourceFile(STUB + specifier, stub.facts, semantics.language, semantics, True)
                file.framework = stub.framework
            self._stubs[semantics, specifier] = file
        return self._stubs[semantics, specifier]

    def plugin(self, rule: str) -> Plugin:
        """That of the framework which a rule or a kind of link starts with."""
        name = rule.partition(".")[0]
        if name not in self._plugins:
            self._plugins[name] = load(self.codebase.framework(name).plugin)(self)
        return self._plugins[name]

    def links(self, kind: str, words: Iterable[str], groups: Iterable[str]) -> list[PlacedLink]:
        """The links of one kind, in all the files that have one of them under one of `words`."""
        prefix, files_with, wanted = link_prefix(kind), self.codebase.files_with, list(words)
        paths = {p for group in groups for word in wanted for p in files_with(prefix, word, group)}
        files = map(self.file, sorted(paths))
        return [PlacedLink(file, link) for file in files for link in file.facts.links(kind)]

    def files_with(self, token: str, name: str, semantics: Semantics) -> Iterator[SourceFile]:
        return map(self.file, self.codebase.files_with(token, name, semantics.language.group))
