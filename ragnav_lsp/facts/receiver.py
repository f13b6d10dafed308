"""What a use of a name is looked up in.

For `a.b`, the receiver of `b` is the expression `a`, or None if nothing is known of it. The structs
here stand for the other ways in which a name can be used.
"""

from __future__ import annotations

from typing import Final, TypeAlias

from ragnav_lsp.facts.expr import Expr, Node


class Bare(Node, frozen=True, tag=64):
    """The name stands alone, and is looked up in the scopes around it."""


class KeywordOf(Node, frozen=True, tag=65):
    """The name is a keyword argument of a call of `callee`."""

    callee: Expr


class Denotes(Node, frozen=True, tag=66):
    """However it is spelled, the use names this module, member or definition."""

    target: Expr


class FieldOf(Node, frozen=True, tag=67):
    """The name is a field of a literal that should have the type of `expected`.

    If that type is unknown the literal has a type of its own, so this is never a possible hit.
    """

    expected: Expr


class KeyOf(Node, frozen=True, tag=68):
    """The name is a key of `container`, and the language's `resolve_key` says what that means.

    A quoted key can only name a field. A bare one may also be a variable or a constant.
    """

    container: Expr
    is_quoted: bool = False


class NameMatch(Node, frozen=True, tag=69):
    """Only the spelling is there to go by.

    `qualifier` is the name of a type or namespace, None for any other receiver, or "" for none.
    """

    qualifier: str | None


class Interpreted(Node, frozen=True, tag=70):
    """A framework's plugin says what the name means. `rule` starts with the framework's name."""

    rule: str
    operands: tuple[Expr, ...] = ()


Receiver: TypeAlias = Expr | Bare | KeywordOf | Denotes | FieldOf | KeyOf | NameMatch | Interpreted

BARE: Final = Bare()
