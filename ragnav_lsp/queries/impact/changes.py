"""Which definitions differ between two states of the same files."""

from __future__ import annotations

import re
from typing import NamedTuple

from ragnav_lsp.facts.model import VARIABLES, Def, Flag
from ragnav_lsp.queries import describe
from ragnav_lsp.queries.impact.parts import parts_of
from ragnav_lsp.resolve import Resolver, uses
from ragnav_lsp.resolve.values import Symbol
from ragnav_lsp.results import ChangeKind

_LEFT_BY_A_PART = re.compile(r"(?:[\s;,(){}]|\b(?:export|default|declare|const|let|var|type)\b)*")
"""What stays on a line when a definition is cut out of it."""


class Change(NamedTuple):
    """`now` is the symbol in today's files, and `before` the one in the base's."""

    kind: ChangeKind
    now: Symbol | None
    before: Symbol | None = None


class _Part(NamedTuple):
    symbol: Symbol
    code: str


def changes(now: Resolver, before: Resolver, paths: dict[str, tuple[bool, bool]]) -> list[Change]:
    """`paths` says of each changed file whether it is there now, and whether it was before."""
    new = {k: p for path, there in paths.items() if there[0] for k, p in _parts(now, path).items()}
    old = {k: p for path, was in paths.items() if was[1] for k, p in _parts(before, path).items()}
    gone: dict[str, list[Symbol]] = {}
    for key, part in old.items():
        if key not in new:
            gone.setdefault(_without_name(part), []).append(part.symbol)
    found = []
    for key, part in new.items():
        if key in old:
            if part.code != old[key].code:
                found.append(Change("modified", part.symbol, old[key].symbol))
            continue
        alike = gone.get(_without_name(part), [])
        if was := next((one for one in alike if _may_become(before, one, key)), None):
            alike.remove(was)
            found.append(Change("renamed", part.symbol, was))
        else:
            found.append(Change("added", part.symbol))
    return found + [Change("deleted", None, one) for alike in gone.values() for one in alike]


def is_module_level(symbol: Symbol) -> bool:
    """Whether changing the symbol changes what an import runs."""
    return symbol.scope < 0 or (symbol.scope == 0 and symbol.kind() in VARIABLES)


def _may_become(r: Resolver, old: Symbol, new: tuple[str, str]) -> bool:
    """A definition is renamed in its place, or moved under its name. A file may be both."""
    holder, _, name = new[1].rstrip("\0").rpartition(".")
    place = old.unit.path, describe.local_name(r, old).rpartition(".")[0]
    return old.scope < 0 or old.name == name or place == (new[0], holder)


def _without_name(part: _Part) -> str:
    if part.symbol.scope < 0:
        return "\0" + "\0".join(one.name for one in part.symbol.unit.facts.listed()) + part.code
    name = rf"(?<!\w){re.escape(part.symbol.name)}(?!\w)"  # as declared, and in calls of itself
    return re.sub(name + r"(?=\()", "\0", re.sub(name, "\0", part.code, count=1))


def _parts(r: Resolver, path: str) -> dict[tuple[str, str], _Part]:
    """The code of each part, less its comments, its blank lines and the parts inside it."""
    from ragnav_lsp.languages.comments import code_lines

    unit = r.unit(path)
    lines = code_lines(unit.language, r.view.text(path))
    found: dict[tuple[str, str], _Part] = {}
    cut: dict[tuple[int, int], str] = {}
    for one in sorted(parts_of(r, unit), key=lambda one: (one.end, -one.start)):  # inner ones first
        symbol = Symbol(unit, one.scope, one.name)
        if (one.start, one.end) not in cut:
            cut[one.start, one.end] = _tidy(_cut(lines, one))
        key = path, _name(r, symbol, one)
        found[key] = _Part(
            symbol, (found[key].code if key in found else "") + cut[one.start, one.end]
        )
    return {(path, ""): _Part(uses.module_symbol(r, unit), _tidy(lines))} | found


def _name(r: Resolver, symbol: Symbol, one: Def) -> str:
    return describe.local_name(r, symbol) + "\0" * bool(one.flags & Flag.TITLED)


def _cut(lines: list[str], part: Def) -> list[str]:
    """Takes a part's text out of the lines, leaving a mark in its place."""
    taken = []
    for number in range(part.start >> 16, min((part.end >> 16) + 1, len(lines))):
        line = lines[number]
        start = part.start & 0xFFFF if number == part.start >> 16 else 0
        end = part.end & 0xFFFF if number == part.end >> 16 else len(line)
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
