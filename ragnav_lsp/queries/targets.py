"""Turns what a caller typed, or a cursor, into the symbols that it names."""

from __future__ import annotations

import os
import re
from itertools import islice

from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.facts.model import Kind, width
from ragnav_lsp.languages import language_of
from ragnav_lsp.languages.base import Language
from ragnav_lsp.paths import reading_order
from ragnav_lsp.queries import symbols
from ragnav_lsp.resolve import Resolver, evaluate, family, members, uses
from ragnav_lsp.resolve.values import Binding, Module, Symbol, Unit, Value
from ragnav_lsp.results import Cursor, Gap, SkippedFile
from ragnav_lsp.store import names

_PLACE = re.compile(r"(.+?):(\d{1,9})(?::(\d{1,9}))?", re.DOTALL)
_MOST_SUGGESTIONS = 5


def label(target: str | Cursor, found: list[Symbol]) -> str:
    """What a result echoes as its `symbol`."""
    if isinstance(target, str):
        return target
    return found[0].name if found else f"{target.path}:{target.line + 1}:{target.column + 1}"


def named(r: Resolver, target: str | Cursor) -> list[Symbol]:
    """One symbol for each thing that `target` may name."""
    if isinstance(target, Cursor):
        return at_cursor(r, target)
    text = target.strip()
    if language_of(text) and (path := _known_path(r, text)):
        return [uses.module_symbol(r, r.unit(path))] if r.view.is_source(path) else []
    if place := _PLACE.fullmatch(text):
        return _at_place(r, place[1], int(place[2]), int(place[3]) if place[3] else None)
    found = _by_name(r, [part for part in symbols.split(text.removesuffix("()")) if part])
    distinct: dict[Symbol, None] = {}
    for symbol in found:
        if not any(twin in distinct for twin in family.twins(r, symbol)):
            distinct[symbol] = None
    return list(distinct)


def at_cursor(r: Resolver, cursor: Cursor) -> list[Symbol]:
    """What the name under the cursor means, or may mean if it is a distinctive one."""
    if not r.view.is_source(cursor.path):
        return []
    unit = r.unit(cursor.path)
    name, meant = uses.at_position(r, unit, cursor.line, cursor.column)
    if meant.symbols or r.view.possible == "never":
        return list(meant.symbols)
    if meant.spelt:
        return list(meant.spelt)
    if meant.unknown:
        return family.sole_family(r, unit, name)[:1]
    return family.overrides(r, meant.receivers, name)[:1]


def units_of(r: Resolver, target: str | Cursor) -> list[Unit]:
    """The file that the question is asked in, which need not be part of the project."""
    inside = isinstance(target, Cursor) and target.path in r.view.snapshot.aside
    return [r.unit(target.path)] if inside and isinstance(target, Cursor) else []


def skipped(r: Resolver, target: str | Cursor, found: list[Symbol]) -> list[SkippedFile]:
    """The files that could not be analysed, and that may define or use the target."""
    name = found[0].name if found else symbols.split(label(target, found))[-1]
    unseen = r.view.unseen(name, {symbol.unit.language.family for symbol in found}) if name else {}
    return [SkippedFile(*pair) for pair in sorted(unseen.items())]


def gaps(r: Resolver, target: str | Cursor, symbols_named: list[Symbol]) -> list[Gap]:
    """The files that may define or use the target, and that an answer cannot see."""
    if not symbols_named:
        is_name = isinstance(target, str) and not _PLACE.fullmatch(target)
        return r.view.gaps(symbols.split(label(target, []))[-1:], ()) if is_name else []
    shared = [symbol for symbol in symbols_named if not symbol.is_local()]
    groups = {symbol.unit.language.family for symbol in shared}
    return r.view.gaps({symbol.name for symbol in shared}, groups) if shared else []


def suggestions(r: Resolver, target: str | Cursor) -> list[str]:
    """Names near an unknown one."""
    if isinstance(target, Cursor) or _PLACE.fullmatch(target):
        return []
    from rapidfuzz import fuzz, process

    name = symbols.split(target)[-1]
    query = names.Query(name)
    exact = [
        ".".join([m[7], m[2]]).lstrip(".") for _, m in symbols.graded(r.view, query, (names.EXACT,))
    ]

    def near(words: list[str], most: int | None) -> list[str]:
        rows = process.extract(
            name, words, scorer=fuzz.ratio, processor=str.lower, score_cutoff=70, limit=most
        )
        return [row[0] for row in rows]

    def wanted(text: bytes, language: Language) -> bool:
        if not language.defines:
            return True
        return bool(near([word.decode(errors="replace") for word in language.defined_in(text)], 1))

    words = sorted({word for table in r.view.name_tables(wanted) for word in table.names()})
    # The index may still hold names from files that have changed since.
    live = (
        w
        for w in near(words, None)
        if w != name and any(symbols.graded(r.view, names.Query(w), (names.EXACT,)))
    )
    return list(
        islice(dict.fromkeys([*exact, *islice(live, _MOST_SUGGESTIONS)]), _MOST_SUGGESTIONS)
    )


def _known_path(r: Resolver, typed: str) -> str | None:
    snapshot = r.view.snapshot
    for spelt in (
        os.path.join(snapshot.root, typed),
        os.path.realpath(typed) if "\0" not in typed else "",
    ):
        path = (
            os.path.normpath(spelt)
            .removeprefix(os.path.join(snapshot.root, ""))
            .replace(os.sep, "/")
        )
        if path in snapshot.files or path in snapshot.aside:
            return path
    return None


def _at_place(r: Resolver, typed: str, line: int, column: int | None) -> list[Symbol]:
    path = _known_path(r, typed)
    if path is None:
        raise ArgumentError(f"symbol: {typed} is not a file of this project.")
    if not r.view.is_source(path):
        raise ArgumentError(f"symbol: {typed} is not in a language that we analyse.")
    lines = r.view.lines(path)
    if not 1 <= line <= len(lines) or column == 0:
        raise ArgumentError(f"symbol: {typed} has lines 1 to {len(lines)}, with columns from 1.")
    if column is not None:
        return at_cursor(r, Cursor(path, line - 1, width(lines[line - 1][: column - 1])))
    on_line = [d for d in r.unit(path).facts.listed() if d.position >> 16 == line - 1]
    return at_cursor(r, Cursor(path, line - 1, on_line[0].position & 0xFFFF)) if on_line else []


def _by_name(r: Resolver, parts: list[str]) -> list[Symbol]:
    """Definitions whose qualified names end so; else a module; else an inherited name."""
    if not parts:
        return []
    *holders, name = parts
    found = []
    for _, match in symbols.graded(r.view, names.Query(name), (names.EXACT,)):
        if not holders or symbols.containers(r.view, match)[-len(holders) :] == holders:
            unit = r.unit(match[4])
            for scope, indexes in unit.facts.bindings(name).items():
                defs = map(unit.facts.definition, indexes)
                if any(one.position == match[5] and one.kind != Kind.ALIAS for one in defs):
                    found.append(Symbol(unit, scope, name))
    if found := found or _modules(r, parts):
        return found
    for holder in _by_name(r, holders) if len(holders) < 20 else []:
        for receiver in _values(r, holder):
            on_it = (member.found for member in members.find(r, receiver, name))
            found += [
                one.symbol
                for one in on_it
                if isinstance(one, Binding) and not one.symbol.unit.is_prelude
            ]
    return found


def _values(r: Resolver, symbol: Symbol) -> tuple[Value, ...]:
    if symbol.kind() == Kind.MODULE:
        language = symbol.unit.language
        return (Module(r.view.rules(language).module_of(symbol.unit.path), language),)
    return evaluate.value_of_name(r, Binding(symbol, symbol.indexes()))


def _modules(r: Resolver, parts: list[str]) -> list[Symbol]:
    found = []
    for path in sorted((p for p in r.view.snapshot.keys if parts[-1] in p), key=reading_order):
        language = language_of(path)
        if language and r.view.rules(language).qualifier(path).split(".")[-len(parts) :] == parts:
            found.append(uses.module_symbol(r, r.unit(path)))
    return found
