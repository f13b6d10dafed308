"""The expressions that only Rust has: the extractor writes them, and `evaluation` reads them.

One name can be a type, a value, a macro, a field and a method at once. So a name is always read as
an attribute of a *namespace*: `a.b()` is `b` in `Computed(METHODS, (a,))`. A namespace with no
operand is that of the scopes around the name. A bare string is a type or a module in those scopes.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from ragnav_lsp.facts import expr, model
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind

TYPES: Final = "types"
VALUES: Final = "values"
MACROS: Final = "macros"
IMPORTS: Final = "imports"
"""What a `use` takes: the three namespaces above together."""
METHODS: Final = "methods"
FIELDS: Final = "fields"
NAMESPACES: Final = frozenset({TYPES, VALUES, MACROS, IMPORTS, METHODS, FIELDS})

PARTS: Final = "parts"
"""The fields of the struct or variant that a path names, then the value that is taken apart."""
BUILT: Final = "built"
"""What a struct expression with this path makes."""
TYPE_OBJECT: Final = "type"
"""A type as the start of a path, as in `<[T]>::len`."""
SAME_TYPE: Final = "same"
"""Values that must have one type, such as the arms of a `match`. The best known one stands."""
ASCRIBED: Final = "ascribed"
"""A type that has holes, as `Vec<_>` does, then a value that may fill them."""
FILLED: Final = "filled"
"""A collection, then a tuple of what was put in it."""
UNWRAPPED: Final = "unwrapped"
"""The result of `?`."""
DEREFERENCED: Final = "dereferenced"
"""The result of `*`."""
ARITHMETIC: Final = "arithmetic"
"""The result of an operator: its left operand, then the name of its method as a literal."""

TEST_ATTRIBUTES = frozenset({"test", "bench", "rstest", "test_case", "quickcheck", "proptest"})
"""By their last segment, so `test` covers `tokio::test`."""
UNWRAPS: Final = expr.Computed(UNWRAPPED)
"""The value of a macro that does to its argument what `?` does."""
MACRO_USE: Final = "#![macro_use]"
"""The name of a hidden definition in a file that has this attribute."""
GLOB: Final = "*"
"""The name of the alias that `use path::*` makes. Its value is the namespace IMPORTS of `path`."""

# Specifiers of modules. That of a `mod` declaration is one of the two prefixes, then the inline
# modules around it, then its name or its `#[path]` without the suffix, with slashes between.
CRATE: Final = "crate"
SUPER: Final = "super"
SELF: Final = "self"
EXTERN: Final = "::"
"""The start of `::name`. With a name after it, the crate of that name."""
BY_NAME: Final = "mod:/"
BY_PATH: Final = "path:/"


def namespace(kind: str, holder: Expr) -> Expr:
    return expr.Computed(kind, (holder,)) if holder else None


def same_type(values: Iterable[Expr]) -> Expr:
    known = tuple(dict.fromkeys(filter(None, values)))
    return expr.Computed(SAME_TYPE, known) if len(known) > 1 else next(iter(known), None)


def namespace_of(definition: Def) -> str:
    """A unit or tuple struct is also a value, and an import is whatever it leads to."""
    if definition.kind == Kind.ALIAS:
        return IMPORTS
    if definition.flags & Flag.MACRO:
        return MACROS
    return TYPES if definition.kind in model.TYPES else VALUES
