"""Finds definitions by their spelling, for names that cross files with no import that we follow."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ragnav_lsp.facts.model import TYPES, Flag, Kind, Role, Token
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile, Symbol, symbols_named
from ragnav_lsp.paths import folders_above, standing

if TYPE_CHECKING:
    from ragnav_lsp.inference.semantics import Semantics


@cached
def global_symbols(resolver: Resolver, semantics: Semantics, name: str) -> list[Symbol]:
    """The symbols of that name which the extractors have marked `Flag.GLOBAL`."""
    files = resolver.files_with(Token.GLOBAL, name, semantics)
    return [own for file in files for own in symbols_named(file, name) if own.has_flag(Flag.GLOBAL)]


def is_type(symbol: Symbol) -> bool:
    return any(definition.kind in TYPES for definition in symbol.definitions())


def fits_role(symbol: Symbol, role: int) -> bool:
    """A constructor is used by its class's name, and only a type can stand as one."""
    if role in (Role.TYPE, Role.INHERIT):
        return is_type(symbol)
    return symbol.kind() != Kind.CONSTRUCTOR


def nearest_first(file: SourceFile, symbols: Iterable[Symbol]) -> tuple[Symbol, ...]:
    """The file's own, then by the folders that they share with it, then source before tests."""
    around = set(folders_above(file.path))

    def distance(symbol: Symbol) -> tuple[bool, int, int]:
        shared = around.intersection(folders_above(symbol.file.path))
        return symbol.file is not file, -len(shared), standing(symbol.file.path)

    return tuple(sorted(symbols, key=distance))
