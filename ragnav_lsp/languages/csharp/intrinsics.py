"""Expressions for what the compiler works out by rules that no signature can state.

`operators.py` evaluates them.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.languages.csharp import keys

BINARY: Final = "binary"
COMMON_TYPE: Final = "common type"
PART: Final = "part"


def instance(name: str) -> Expr:
    """A value of a type of the prelude."""
    return expr.InstanceOf(expr.Builtin(name))


BOOLEAN: Final = instance("Boolean")
STRING: Final = instance("String")
VOID: Final = instance("Void")


def _widened(value: Expr) -> Expr:
    return instance(value.builtin) if isinstance(value, expr.Literal) else value


def binary(left: Expr, operator: str, right: Expr) -> Expr:
    """The result of arithmetic, of joining strings, or of an operator that a type declares."""
    left, right = _widened(left), _widened(right)
    if operator == "+" and STRING in (left, right):
        return STRING
    if operator in ("<<", ">>", ">>>") or left is None:
        return left
    return expr.Computed(BINARY, (left, right, keys.of_operator(operator)))


def common_type(alternatives: Iterable[Expr]) -> Expr:
    """A value of the one type that all of these convert to, as the arms of `?:` must."""
    known = (_widened(each) for each in alternatives if each is not None and each != expr.NULL)
    distinct = tuple(dict.fromkeys(known))
    return expr.Computed(COMMON_TYPE, distinct) if distinct[1:] else next(iter(distinct), None)


def part(whole: Expr, number: int) -> Expr:
    """One of the values that a tuple, a record or a `Deconstruct` method gives."""
    return expr.Computed(PART, (whole, str(number))) if whole else None


def method_group(method: Expr, delegate: Expr, type_arguments: tuple[Expr, ...]) -> expr.Call:
    """A method that is passed as a delegate counts as called with the delegate's parameters.

    C# has no other spread of arguments, so `has_spread` marks this case.
    """
    return expr.Call(method, (delegate,), (), type_arguments, has_spread=True)
