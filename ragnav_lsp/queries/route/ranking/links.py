"""Says how a stop connects to an earlier one."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from ragnav_lsp.facts.model import Role
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.meaning import meaning_of
from ragnav_lsp.inference.symbols import SourceFile, Symbol, enclosing_symbol
from ragnav_lsp.queries import describe
from ragnav_lsp.search import Analysis
from ragnav_lsp.search.importers import imported_by, module_of

_MAX_USES = 6
_FORWARD = {Role.CALL: "called by", Role.INHERIT: "extended by"}
_BACKWARD = {Role.CALL: "calls", Role.INHERIT: "extends"}


class Stop(NamedTuple):
    """A file, with its best symbols first."""

    file: SourceFile
    symbols: list[Symbol]


def link(analysis: Analysis, stop: Stop, earlier: list[Stop]) -> str:
    """A clause for the closest connection that resolves, or nothing."""
    for other in earlier:
        if connection := _use(analysis, other.file, stop.symbols[:1]):
            user, _, role = connection
            return f"{_FORWARD.get(role, 'used by')} {user} in {other.file.path}"
    for other in earlier:
        if connection := _use(analysis, stop.file, _with_owner(analysis, other.symbols)):
            _, used, role = connection
            return f"{_BACKWARD.get(role, 'uses')} {used} in {other.file.path}"
    for other in earlier:
        if _imports(analysis, other.file, stop.file):
            return f"imported by {other.file.path}"
        if _imports(analysis, stop.file, other.file):
            return f"imports {other.file.path}"
    return ""


def _with_owner(analysis: Analysis, symbols: list[Symbol]) -> list[Symbol]:
    """The symbols, and the class of the best one."""
    owner = classes.owner_of(analysis, symbols[0]) if symbols else None
    return [*symbols, owner] if owner else symbols


def _use(
    analysis: Analysis, file: SourceFile, symbols: list[Symbol]
) -> tuple[str, str, int] | None:
    """The user, the symbol used and the role of the first use of any of `symbols` in `file`."""
    for symbol in symbols:
        if symbol.file.language.group != file.language.group:
            continue
        uses = [use for use in file.facts.uses(symbol.name) if use.role != Role.IMPORT]
        for use in sorted(uses, key=lambda use: use.role not in _FORWARD)[:_MAX_USES]:
            if symbol in meaning_of(analysis, file, symbol.name, use).symbols:
                user = enclosing_symbol(file, use.scope)
                name = describe.local_name(user) if user.scope >= 0 else "top-level code"
                return name, describe.local_name(symbol), use.role
    return None


def importers(analysis: Analysis, source_files: list[SourceFile]) -> list[int]:
    """For each file, how many of the others import it."""
    imported = Counter(module for file in source_files for module in imported_by(analysis, file))
    return [imported[module_of(file)] for file in source_files]


def _imports(analysis: Analysis, importer: SourceFile, file: SourceFile) -> bool:
    return module_of(file) in imported_by(analysis, importer)
