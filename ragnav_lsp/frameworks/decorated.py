"""Functions that a framework calls because a decorator has registered them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, Link
from ragnav_lsp.inference.plugin import LinkUse
from ragnav_lsp.inference.symbols import Symbol


def registrations(function: Symbol, kind: str, names: re.Pattern[str]) -> Iterator[LinkUse]:
    """A link at each of the function's decorators whose last name matches."""
    for definition in () if function.is_module() else function.definitions():
        for name in map(expr.callee_name, definition.decorators):
            if definition.kind in FUNCTIONS and names.fullmatch(name):
                for use in function.file.facts.uses(name):
                    if definition.start <= use.position < definition.position:
                        yield LinkUse(function.file, Link(kind, name, use.position, use.scope))
