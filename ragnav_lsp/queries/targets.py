"""Turns what a caller typed, or a cursor, into the symbols that it names."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.facts.model import Kind
from ragnav_lsp.facts.position import Position, column_of, line_of, width
from ragnav_lsp.inference import bindings, members
from ragnav_lsp.inference.language import Language
from ragnav_lsp.inference.meaning import symbols_of
from ragnav_lsp.inference.symbols import SourceFile, Symbol, module_symbol, symbol_of
from ragnav_lsp.inference.values import Binding, Values
from ragnav_lsp.languages import language_of
from ragnav_lsp.languages.templates import TEMPLATES
from ragnav_lsp.paths import reading_order
from ragnav_lsp.queries import describe, symbols
from ragnav_lsp.results import Certainty, Cursor
from ragnav_lsp.search import Analysis, importers, overrides
from ragnav_lsp.search.cursor import name_at

_PLACE = re.compile(r"(.+?):(\d{1,9})(?::(\d{1,9}))?", re.DOTALL)
_MAX_SUGGESTIONS = 5


class Meant(NamedTuple):
    symbols: list[Symbol]
    certainty: Certainty = "possible"


def label(target: str | Cursor, named: Sequence[Symbol]) -> str:
    """What a result echoes as its `symbol`."""
    if isinstance(target, str):
        return target
    return named[0].name if named else f"{target.path}:{target.line + 1}:{target.column + 1}"


def typed_name(target: str | Cursor) -> str:
    """The last part of a target that is a name, and not a place."""
    is_name = isinstance(target, str) and not _PLACE.fullmatch(target)
    return symbols.split(label(target, []))[-1] if is_name else ""


def named(analysis: Analysis, target: str | Cursor) -> list[Symbol]:
    """One symbol for each thing that `target` may name."""
    if isinstance(target, Cursor):
        return at_cursor(analysis, target)
    text = target.strip()
    if language_of(text) and (path := _known_path(analysis, text)):
        return [module_symbol(analysis.file(path))] if analysis.view.is_source(path) else []
    if templates := _templates_named(analysis, text):
        return templates
    if place := _PLACE.fullmatch(text):
        return _at_place(analysis, place[1], int(place[2]), int(place[3]) if place[3] else None)
    distinct: list[Symbol] = []
    seen: set[Symbol] = set()
    for symbol in _by_name(analysis, list(filter(None, symbols.split(text.removesuffix("()"))))):
        if seen.isdisjoint(symbol.file.semantics.redeclarations(symbol)):
            distinct.append(symbol.without_prototypes()[0])
            seen.add(symbol)
    return distinct


def at_cursor(analysis: Analysis, cursor: Cursor) -> list[Symbol]:
    """What the name under the cursor means, or may mean if it is a distinctive one."""
    return meant_at(analysis, cursor).symbols


def meant_at(analysis: Analysis, cursor: Cursor) -> Meant:
    if not analysis.view.is_source(cursor.path):
        return Meant([])
    file = analysis.file(cursor.path)
    name, meaning = name_at(analysis, file, cursor.line, cursor.column)
    if meaning.symbols or analysis.view.possible == "never":
        return Meant(list(meaning.symbols), "resolved")
    if meaning.name_matches:
        return Meant(list(meaning.name_matches))
    if meaning.unknown:
        return Meant(overrides.sole_override_set(analysis, name, file.semantics.host)[:1])
    return Meant(overrides.overriding(analysis, meaning.receivers, name, file.semantics.host)[:1])


def outside_project(analysis: Analysis, target: str | Cursor) -> list[SourceFile]:
    """The file that the question is asked in, if that is no part of the project."""
    if isinstance(target, Cursor) and target.path in analysis.view.snapshot.outside_project:
        return [analysis.file(target.path)]
    return []


def defined_at(file: SourceFile, name: str, position: Position) -> list[Symbol]:
    """The symbol of a definition that the file lists."""
    indexes = (index for in_scope in file.facts.bindings(name).values() for index in in_scope)
    return [
        symbol_of(file, index)
        for index in indexes
        if (own := file.facts.definition(index)).position == position and own.kind != Kind.ALIAS
    ]


def suggestions(analysis: Analysis, target: str | Cursor) -> list[str]:
    """Names near an unknown one."""
    if not (name := typed_name(target)):
        return []
    from rapidfuzz import fuzz, process

    view = analysis.view

    def near(words: list[str], limit: int | None) -> list[str]:
        rows = process.extract(
            name, words, scorer=fuzz.ratio, processor=str.lower, score_cutoff=70, limit=limit
        )
        return [word for word, *_ in rows]

    def may_define(text: bytes, language: Language) -> bool:
        if not language.defines:
            return True
        return bool(near([word.decode(errors="replace") for word in language.defined_in(text)], 1))

    elsewhere = [describe.spelled(m.path, m.container, m.name) for m in symbols.exact(view, name)]
    words = sorted({word for table in view.name_tables(may_define) for word in table.names()})
    # The index may still hold names from files that have changed since.
    alike = (word for word in near(words, None) if word != name and any(symbols.exact(view, word)))
    return list(dict.fromkeys([*elsewhere, *islice(alike, _MAX_SUGGESTIONS)]))[:_MAX_SUGGESTIONS]


def _templates_named(analysis: Analysis, name: str) -> list[Symbol]:
    """Code knows a template by the end of its path, and so do people."""
    if not name.endswith(TEMPLATES.all_suffixes()):
        return []
    sources = analysis.view.rules(TEMPLATES).project.sources
    paths = (path for path in sources if path.endswith(f"/{name}"))
    return [
        module_symbol(analysis.file(p)) for p in sorted(filter(analysis.view.language_of, paths))
    ]


def _known_path(analysis: Analysis, typed: str) -> str | None:
    snapshot = analysis.view.snapshot
    from_here = os.path.realpath(typed) if "\0" not in typed else ""
    for absolute in (os.path.join(snapshot.root, typed), from_here):
        inside = os.path.normpath(absolute).removeprefix(os.path.join(snapshot.root, ""))
        if (
            path := inside.replace(os.sep, "/")
        ) in snapshot.files or path in snapshot.outside_project:
            return path
    return None


def _at_place(analysis: Analysis, typed: str, line: int, column: int | None) -> list[Symbol]:
    path = _known_path(analysis, typed)
    if path is None:
        raise ArgumentError(f"symbol: {typed} is not a file of this project.")
    if not analysis.view.is_source(path):
        raise ArgumentError(f"symbol: {typed} is not in a language that we analyse.")
    lines = analysis.view.lines(path)
    if not 1 <= line <= len(lines) or column == 0:
        raise ArgumentError(f"symbol: {typed} has lines 1 to {len(lines)}, with columns from 1.")
    if column is not None:
        return at_cursor(analysis, Cursor(path, line - 1, width(lines[line - 1][: column - 1])))
    for listed in analysis.file(path).facts.listed():
        if line_of(listed.position) == line - 1:
            return at_cursor(analysis, Cursor(path, line - 1, column_of(listed.position)))
    return []


def _by_name(analysis: Analysis, parts: list[str]) -> list[Symbol]:
    """Definitions whose qualified names end so; else a module; else what a path leads to."""
    for known in reversed(range(1, len(parts) + 1)):
        if holders := _definitions(analysis, parts[:known]) or _modules(analysis, parts[:known]):
            if named := _inside(analysis, holders, parts[known:]):
                return named
            break
    return _inside(analysis, _libraries(analysis, parts[0]), parts[1:]) if parts else []


def _inside(analysis: Analysis, holders: list[Symbol], names: list[str]) -> list[Symbol]:
    for name in names:
        parts = (
            part for holder in holders for part in holder.file.semantics.redeclarations(holder)
        )
        holders = list(
            dict.fromkeys(own for part in parts for own in _members(analysis, part, name))
        )
    return holders


def _definitions(analysis: Analysis, parts: list[str]) -> list[Symbol]:
    *holders, name = parts
    positions: dict[str, set[Position]] = {}
    for match in symbols.exact(analysis.view, name):
        spellings = symbols.containers(analysis, match) if holders else []
        if not holders or any(spelled[-len(holders) :] == holders for spelled in spellings):
            positions.setdefault(match.path, set()).add(match.position)
    return [
        symbol_of(file, index)
        for file in map(analysis.file, positions)
        for indexes in file.facts.bindings(name).values()
        for index in indexes
        if (own := file.facts.definition(index)).kind != Kind.ALIAS
        and own.position in positions[file.path]
    ]


def _members(analysis: Analysis, holder: Symbol, name: str) -> list[Symbol]:
    receivers: Values = (importers.module_of(holder.file),)
    if not holder.is_module():
        receivers = bindings.value_of(analysis, Binding(holder, holder.indexes()))
    named = (member.target for each in receivers for member in members.find(analysis, each, name))
    return list(symbols_of(analysis, named))


def _modules(analysis: Analysis, parts: list[str]) -> list[Symbol]:
    """The files whose names end so, by their paths or as the source declares."""
    view, modules = analysis.view, []
    for path in sorted((p for p in view.snapshot.keys if parts[-1] in p), key=reading_order):
        if (language := language_of(path)) is None:
            continue
        names, semantics = [view.rules(language).qualifier(path)], analysis.semantics(language)
        if semantics.declares_modules:
            names.append(semantics.module_name(analysis.file(path)))
        if any(name.split(".")[-len(parts) :] == parts for name in names):
            modules.append(module_symbol(analysis.file(path)))
    return modules


def _libraries(analysis: Analysis, name: str) -> list[Symbol]:
    languages = dict.fromkeys(filter(None, map(language_of, analysis.view.snapshot.keys)))
    paths = {path for each in languages for path in analysis.view.rules(each).roots_named(name)}
    return [
        module_symbol(analysis.file(path))
        for path in sorted(paths & analysis.view.snapshot.keys.keys())
    ]
