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
NULLABLE_TYPE: Final = "nullable type"
LIFTED: Final = "lifted"
UNWRAPPED: Final = "unwrapped"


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
    every = dict.fromkeys(map(_widened, alternatives))
    known = tuple(each for each in every if each is not None and each != expr.NULL)
    common = expr.Computed(COMMON_TYPE, known) if known[1:] else next(iter(known), None)
    return lifted(common) if expr.NULL in every else common


def nullable_type(type: Expr) -> Expr:
    """`T?`, which is `Nullable<T>` for a value type and `T` for any other."""
    return expr.Computed(NULLABLE_TYPE, (type,)) if type else None


def without_question_mark(type: Expr) -> Expr:
    match type:
        case expr.At(scope, position, inner):
            return expr.At(scope, position, without_question_mark(inner))
        case expr.Computed(rule, (inner,)) if rule == NULLABLE_TYPE:
            return inner
    return type


def lifted(value: Expr) -> Expr:
    """The value, or null."""
    return expr.Computed(LIFTED, (value,)) if value else None


def unwrapped(value: Expr) -> Expr:
    """The value, once it is known not to be null."""
    return expr.Computed(UNWRAPPED, (value,)) if value else None


def part(whole: Expr, number: int) -> Expr:
    """One of the values that a tuple, a record or a `Deconstruct` method gives."""
    return expr.Computed(PART, (whole, str(number))) if whole else None


def method_group(method: Expr, delegate: Expr, type_arguments: tuple[Expr, ...]) -> expr.Call:
    """A method that is passed as a delegate counts as called with the delegate's parameters.

    C# has no other spread of arguments, so `has_spread` marks this case.
    """
    return expr.Call(method, (delegate,), (), type_arguments, has_spread=True)
