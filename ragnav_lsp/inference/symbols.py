"""Files, symbols and places, as inference refers to them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.facts.listing import container_name
from ragnav_lsp.facts.model import LOCAL_SCOPES, Def, Flag, Kind, ScopeKind
from ragnav_lsp.facts.position import Position

if TYPE_CHECKING:
    from ragnav_lsp.inference.language import Language
    from ragnav_lsp.inference.semantics import Semantics


class SourceFile:
    """A file with its facts. A resolver makes one for each path, so identity is equality."""

    __slots__ = ("facts", "framework", "is_stub", "language", "path", "semantics")

    def __init__(
        self, path: str, facts: Facts, language: Language, semantics: Semantics, is_stub: bool
    ) -> None:
        self.path, self.facts, self.language, self.semantics = path, facts, language, semantics
        self.is_stub = is_stub
        """Whether it ships with us to stand in for a library. No answer points into a stub."""
        self.framework = ""
        """For the stub of a framework, the framework's name."""

    def is_test_at(self, position: Position) -> bool:
        """Whether the code there is test code, by its file or by a mark in the source."""
        return self.facts.marks_as_test(position) or self.semantics.is_test_file(self)

    def __repr__(self) -> str:
        return f"SourceFile({self.path!r})"


class Symbol(Struct, frozen=True, cache_hash=True):
    """The definitions of one name in one scope. Scope -1 stands for the file itself.

    `only` is the index of a definition that is a symbol by itself (`Flag.DISTINCT`), or -1.
    """

    file: SourceFile
    scope: int
    name: str
    only: int = -1

    def indexes(self) -> tuple[int, ...]:
        if self.only >= 0:
            return (self.only,)
        return self.file.facts.bindings(self.name).get(self.scope, ())

    def definitions(self) -> list[Def]:
        """Without the imports that bind the same name, unless there is nothing else."""
        definitions = [self.file.facts.definition(index) for index in self.indexes()]
        if len(definitions) < 2:
            return definitions
        return [own for own in definitions if own.kind != Kind.ALIAS] or definitions

    def first(self) -> Def:
        """The first of `definitions`. A module has none."""
        facts, indexes = self.file.facts, self.indexes()
        for index in indexes:
            if (definition := facts.definition(index)).kind != Kind.ALIAS:
                return definition
        return facts.definition(indexes[0])

    def kind(self) -> int:
        return self.first().kind if self.scope >= 0 else Kind.MODULE

    def has_flag(self, flag: int) -> bool:
        return any(definition.flags & flag for definition in self.definitions())

    def without_prototypes(self) -> list[Symbol]:
        """The symbol and its redeclarations, less those that only announce another of them."""
        same = self.file.semantics.redeclarations(self)
        return [own for own in same if own.only < 0 or not own.has_flag(Flag.SIGNATURE)] or same

    def is_module(self) -> bool:
        return self.scope < 0

    def is_member(self) -> bool:
        return self.scope > 0 and self.file.facts.scope(self.scope).kind == ScopeKind.MEMBERS

    def is_local(self) -> bool:
        return self.scope > 0 and self.file.facts.scope(self.scope).kind in LOCAL_SCOPES

    def is_test(self) -> bool:
        return self.file.is_test_at(0 if self.is_module() else self.first().position)

    def sort_key(self) -> tuple[str, int, str, int]:
        return self.file.path, self.scope, self.name, self.only


class Site(Struct, frozen=True):
    """Where an expression is read."""

    file: SourceFile
    scope: int
    position: Position


class Body(NamedTuple):
    """A scope that holds members of a class."""

    file: SourceFile
    scope: int


def symbol_of(file: SourceFile, index: int) -> Symbol:
    """The symbol that the definition with this index belongs to."""
    definition = file.facts.definition(index)
    only = index if definition.flags & Flag.DISTINCT else -1
    return Symbol(file, definition.scope, definition.name, only)


def symbols_in(file: SourceFile, indexes: tuple[int, ...]) -> list[Symbol]:
    """The symbols of some definitions that share a name and a scope."""
    if not indexes:
        return []
    if len(indexes) == 1 or not file.facts.definition(indexes[0]).flags & Flag.DISTINCT:
        return [symbol_of(file, indexes[0])]
    return [symbol_of(file, index) for index in indexes]


def symbols_named(file: SourceFile, name: str) -> list[Symbol]:
    """The file's symbols of that name, in every scope."""
    by_scope = file.facts.bindings(name).values()
    return [symbol for indexes in by_scope for symbol in symbols_in(file, indexes)]


def local_name(symbol: Symbol) -> str:
    """The name with those of the definitions around it: `Model.save`."""
    container = container_name(symbol.file.facts, symbol.scope)
    return f"{container}.{symbol.name}" if container else symbol.name


def site_of(file: SourceFile, definition: Def) -> Site:
    """Where a definition's type, value and bases are read."""
    return Site(file, definition.scope, definition.position)


def module_symbol(file: SourceFile) -> Symbol:
    return Symbol(file, -1, file.semantics.module_name(file).rpartition(".")[2])


def enclosing_symbol(file: SourceFile, scope: int) -> Symbol:
    """The named function or class whose code stands in `scope`, or else the module."""
    while scope > 0:
        around = file.facts.scope(scope)
        is_owned = around.owner >= 0 and around.kind != ScopeKind.NAMESPACE
        if is_owned and not file.facts.definition(around.owner).flags & Flag.ANONYMOUS:
            return symbol_of(file, around.owner)
        scope = around.parent
    return module_symbol(file)
