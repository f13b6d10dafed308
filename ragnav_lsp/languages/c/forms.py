"""How the extractor tells the semantics what the shared facts have no field for.

Outside functions, every declaration is `DISTINCT`, and `linkage` says which are one symbol. One
that only announces a function, variable or class is a `SIGNATURE`, and one with internal linkage
is `PRIVATE`. A function's `decorators` hold its signature's text, and then the marks below.
"""

from __future__ import annotations

import re
from typing import Final

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def

# A lookup key is a name after one of these, or after nothing where it may mean anything.
TYPE: Final = "type:"
TAG: Final = "struct:"
"""The name follows `struct`, `union`, `enum` or `class`."""

USING_NAMESPACE: Final = "using namespace"
"""The name of the definition that stands for such a directive. Its type is the namespace."""

VIRTUAL: Final = "virtual"
TEST: Final = "test"

# The rules of `Computed` expressions.
THIS: Final = "this"
GLOBAL: Final = "global"
"""`::name`. The operand is its key."""
ARROW: Final = "operator->"
DEREFERENCE: Final = "operator*"
INDEX: Final = "operator[]"
ITERATE: Final = "begin"
SUM: Final = "sum"
"""A sum or a difference whose first term is the operand."""
NTH: Final = "nth"
"""What the item of an initialiser list fills. The second operand is its number."""

# The prelude's classes for the types that are built in.
POINTER: Final = "__pointer"
"""A pointer, an array or a standard iterator."""
INTEGER: Final = "__integer"
REAL: Final = "__real"
CHARACTER: Final = "__character"
BOOLEAN: Final = "__boolean"
VOID: Final = "__void"

ANY_ARGUMENTS: Final = expr.builtin_type(POINTER, None)
"""The type of the parameter `...`."""


def split(key: str) -> tuple[str, str]:
    """The prefix and the name."""
    prefix, colon, name = key.rpartition(":")
    return prefix + colon, name


def is_operator_or_destructor(name: str) -> bool:
    return re.match(r"~|operator(?:\W|new$|delete$|new\[|delete\[)", name) is not None


def pointer_to(type: Expr) -> Expr:
    return type if isinstance(type, expr.Signature) else expr.builtin_type(POINTER, type)


def apply(rule: str, operand: Expr) -> Expr:
    return expr.Computed(rule, (operand,)) if operand else None


def signature(definition: Def) -> Expr:
    """What tells a function from its overloads. Nothing else has one."""
    return definition.decorators[0] if definition.decorators else None
