"""A definition's modifiers and attributes, which the facts keep among its decorators."""

from __future__ import annotations

from typing import Final

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Def
from ragnav_lsp.languages.csharp import keys

STATIC: Final = expr.Literal("static")
PUBLIC: Final = expr.Literal("public")
PRIVATE: Final = expr.Literal("private")
ABSTRACT: Final = expr.Literal("abstract")
OVERRIDE: Final = expr.Literal("override")
PARTIAL: Final = expr.Literal("partial")
FILE_LOCAL: Final = expr.Literal("file")
BY_REFERENCE: Final = expr.Literal("ref")
ALIAS: Final = expr.Literal("using")
NULLABLE: Final = expr.Literal("?")
"""A parameter's type is written with a `?`."""

BY_KEYWORD: Final = {
    "public": PUBLIC,
    "static": STATIC,
    "const": STATIC,
    "abstract": ABSTRACT,
    "override": OVERRIDE,
    "partial": PARTIAL,
    "file": FILE_LOCAL,
    "ref": BY_REFERENCE,
    "out": BY_REFERENCE,
}
"""Those that are kept as they are written. A member is private unless something says otherwise."""


def attributes(definition: Def) -> list[tuple[str, expr.Call]]:
    """Each attribute's name, without the suffix `Attribute`, and its arguments."""
    calls = (each for each in definition.decorators if isinstance(each, expr.Call))
    return [
        (keys.parse(expr.last_name(call.callee)).name.removesuffix(keys.ATTRIBUTE_SUFFIX), call)
        for call in calls
    ]
