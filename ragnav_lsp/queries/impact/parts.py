"""The parts of a file that impact tells apart: its module, and what no function holds."""

from __future__ import annotations

from bisect import bisect_right
from typing import NamedTuple

from ragnav_lsp.facts.listing import is_listed
from ragnav_lsp.facts.model import Def, Flag, ScopeKind
from ragnav_lsp.facts.position import Position
from ragnav_lsp.frameworks.endpoints.handlers import defined_handlers
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.symbols import SourceFile, Symbol, module_symbol, symbol_of
from ragnav_lsp.search import Analysis


class Part(NamedTuple):
    symbol: Symbol
    definition: Def


@cached
def parts_of(analysis: Analysis, file: SourceFile) -> list[Part]:
    """In the order of the text, an outer one first. Tests and handlers are parts anywhere."""
    handlers = defined_handlers(analysis, file)
    parts = [
        Part(symbol_of(file, index), definition)
        for index, definition in enumerate(file.facts.definitions())
        if index in handlers or _stands_alone(file, definition)
    ]
    return sorted(parts, key=lambda part: (part.definition.start, -part.definition.end))


def _stands_alone(file: SourceFile, definition: Def) -> bool:
    if not is_listed(file.facts, definition) or definition.flags & Flag.ON_INSTANCE:
        return False
    return bool(definition.flags & Flag.TEST_TITLE) or not in_function(file, definition.scope)


def in_function(file: SourceFile, scope: int) -> bool:
    """Whether code in the scope waits for a call, instead of running on import."""
    while scope > 0 and file.facts.scope(scope).kind != ScopeKind.FUNCTION:
        scope = file.facts.scope(scope).parent
    return scope > 0


def holders(analysis: Analysis, file: SourceFile, position: Position) -> list[Symbol]:
    """The innermost part at a position: several for `a = b = f()`, and else the module."""
    parts = parts_of(analysis, file)
    innermost: list[Part] = []
    for index in reversed(range(bisect_right(parts, position, key=lambda p: p.definition.start))):
        candidate = parts[index].definition
        first = innermost[0].definition if innermost else candidate
        if candidate.start != first.start:
            break
        if position < candidate.end == first.end:
            innermost.append(parts[index])
    return [part.symbol for part in innermost] or [module_symbol(file)]
