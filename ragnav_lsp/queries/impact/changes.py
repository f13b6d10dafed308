"""Which definitions differ between two states of the same files."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import VARIABLES, Def, Flag, Kind, Role
from ragnav_lsp.facts.position import column_of, line_of
from ragnav_lsp.inference.symbols import SourceFile, Symbol, local_name, module_symbol
from ragnav_lsp.queries.impact.conventions import conventions_of
from ragnav_lsp.queries.impact.parts import parts_of
from ragnav_lsp.results import ChangeKind
from ragnav_lsp.search import Analysis, importers

_LEFT_BY_A_PART = re.compile(r"(?:[\s;,(){}]|\b(?:export|default|declare|const|let|var|type)\b)*")
"""What stays on a line when a definition is cut out of it."""


class Change(NamedTuple):
    """`now` is the symbol in today's files, and `before` the other in the base's."""

    kind: ChangeKind
    now: Symbol | None
    before: Symbol | None = None


class _Part(NamedTuple):
    symbol: Symbol
    code: str


def changes(
    now: Analysis, before: Analysis, paths: list[str], old_paths: list[str]
) -> list[Change]:
    """`paths` are the changed files that are there now, and `old_paths` those that were before."""
    new = {key: part for path in paths for key, part in _parts(now, path).items()}
    old = {key: part for path in old_paths for key, part in _parts(before, path).items()}
    gone: dict[str, list[Symbol]] = {}
    for key, part in old.items():
        if key not in new:
            gone.setdefault(_without_name(part), []).append(part.symbol)
    result = []
    for key, part in new.items():
        if key in old:
            if part.code != old[key].code:
                result.append(Change("modified", part.symbol, old[key].symbol))
            continue
        alike = gone.get(_without_name(part), [])
        if was := next((other for other in alike if _may_become(other, key)), None):
            alike.remove(was)
            result.append(Change("renamed", part.symbol, was))
        else:
            result.append(Change("added", part.symbol))
    result += [Change("deleted", None, other) for alike in gone.values() for other in alike]
    counts = Counter(symbol.file.path for each in result if (symbol := each.now or each.before))
    serving = {
        new[key].symbol
        for key in new.keys() & old.keys()
        if not key[1] and counts[key[0]] > 1 and _only_imports_differ(now, old[key], new[key])
    }
    return [change for change in result if change.now not in serving]


def _only_imports_differ(analysis: Analysis, old: _Part, new: _Part) -> bool:
    """Whether a module only imports what its changed code needs, or drops what that needed."""
    was, file = old.symbol.file, new.symbol.file
    pattern = conventions_of(analysis, file).plain_import
    if pattern is None or pattern.sub("", old.code).split() != pattern.sub("", new.code).split():
        return False
    before, now = _imported(was), _imported(file)
    added = (name for name in now if now[name] != before.get(name))
    dropped = before.keys() - now.keys()
    return (
        all(name not in before and _is_used(file, name) for name in added)
        and all(_is_used(was, name) and not _is_used(file, name) for name in dropped)
        and not any(_is_imported_from(analysis, file, name) for name in dropped)
    )


def _imported(file: SourceFile) -> dict[str, expr.Expr]:
    aliases = (own for own in file.facts.definitions() if own.kind == Kind.ALIAS)
    return {alias.name: alias.value for alias in aliases if alias.scope == 0}


def _is_used(file: SourceFile, name: str) -> bool:
    return any(use.is_bare and use.role != Role.IMPORT for use in file.facts.uses(name))


def _is_imported_from(analysis: Analysis, file: SourceFile, name: str) -> bool:
    module = importers.module_of(file)
    return any(
        other.semantics.find_module(other, value.base.specifier) == module
        for other in importers.importers(analysis, file)
        for value in _imported(other).values()
        if isinstance(value, expr.Attribute) and isinstance(value.base, expr.Module)
        if value.name == name
    )


def is_module_level(symbol: Symbol) -> bool:
    """Whether changing the symbol changes what an import runs."""
    return symbol.is_module() or (symbol.scope == 0 and symbol.kind() in VARIABLES)


def _may_become(old: Symbol, new: tuple[str, str]) -> bool:
    """A definition is renamed in its place, or moved under its name. A file may be both."""
    holder, _, name = new[1].rstrip("\0").rpartition(".")
    place = old.file.path, local_name(old).rpartition(".")[0]
    return old.is_module() or old.name == name or place == (new[0], holder)


def _without_name(part: _Part) -> str:
    if part.symbol.is_module():
        return "\0" + "\0".join(other.name for other in part.symbol.file.facts.listed()) + part.code
    name = rf"(?<!\w){re.escape(part.symbol.name)}(?!\w)"  # as declared, and in calls of itself
    return re.sub(name + r"(?=\()", "\0", re.sub(name, "\0", part.code, count=1))


def _parts(analysis: Analysis, path: str) -> dict[tuple[str, str], _Part]:
    """The code of each part, less its comments, its blank lines and the parts inside it."""
    from ragnav_lsp.languages.extraction.comments import code_lines

    file = analysis.file(path)
    lines = code_lines(file.language, analysis.view.text(path))
    parts: dict[tuple[str, str], _Part] = {}
    cut: dict[tuple[int, int], str] = {}
    inner_first = sorted(
        parts_of(analysis, file), key=lambda p: (p.definition.end, -p.definition.start)
    )
    for symbol, definition in inner_first:
        if (definition.start, definition.end) not in cut:
            cut[definition.start, definition.end] = _tidy(_cut(lines, definition))
        key = path, _name(symbol, definition)
        parts[key] = _Part(
            symbol,
            (parts[key].code if key in parts else "") + cut[definition.start, definition.end],
        )
    return {(path, ""): _Part(module_symbol(file), _tidy(lines))} | parts


def _name(symbol: Symbol, definition: Def) -> str:
    return local_name(symbol) + "\0" * bool(definition.flags & Flag.TEST_TITLE)


def _cut(lines: list[str], part: Def) -> list[str]:
    """Takes a part's text out of the lines, leaving a mark in its place."""
    taken = []
    for number in range(line_of(part.start), min(line_of(part.end) + 1, len(lines))):
        line = lines[number]
        start = column_of(part.start) if number == line_of(part.start) else 0
        end = column_of(part.end) if number == line_of(part.end) else len(line)
        taken.append(line[start:end])
        lines[number] = line[:start] + "\0" * (end - start) + line[end:]
    return taken


def _tidy(lines: list[str]) -> str:
    kept = []
    for line in lines:
        code = line.replace("\0", "").rstrip()
        if code and not ("\0" in line and _LEFT_BY_A_PART.fullmatch(code)):
            kept.append(code)
    return "\n".join(kept)
