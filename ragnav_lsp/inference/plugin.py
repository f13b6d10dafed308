"""A framework's rules of meaning, for what its stubs cannot say.

The hooks for calls and members are asked only about the framework's stubs and the classes that
derive from them. The others are asked about facts that its readers recorded, whose `rule` or `kind`
starts with the framework's name and a dot. Memoized steps call them, so they must have no effects.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Link, Use
from ragnav_lsp.facts.receiver import Interpreted
from ragnav_lsp.inference.meaning import NOTHING, Meaning
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol
from ragnav_lsp.inference.values import UNKNOWN, ClassOf, Function, Instance, SelfInstance, Values

if TYPE_CHECKING:
    from ragnav_lsp.inference.arguments import Arguments
    from ragnav_lsp.inference.members import Member, Members
    from ragnav_lsp.inference.resolver import Resolver


class LinkUse(NamedTuple):
    """The consuming end of a link. It need not be one that the facts hold."""

    file: SourceFile
    link: Link
    is_certain: bool = True


class Registration(LinkUse):
    """The code there only hands the target over, to be called later. It is an ordinary read."""


class OtherName(NamedTuple):
    """A name that a framework derives from a member's, such as `author_id` for `author`."""

    name: str
    is_distinctive: bool = True
    """Whether it is a possible use even on an unknown receiver."""


class Plugin:
    """One object serves one question."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver

    def call_result(self, callee: Function | ClassOf, arguments: Arguments) -> Values | None:
        """What a call gives, if that is not what the stub says."""
        return None

    def keyword_holders(self, callee: Function) -> Values:
        """The instances whose fields are named by the keywords that match no parameter."""
        return ()

    def members(self, receiver: Instance | SelfInstance, name: str, declared: Members) -> Members:
        """What `name` means on the receiver or its class, given the members that are declared."""
        return declared

    def member_value(self, member: Member, value: Values) -> Values:
        """The value of a declared member, given what it would otherwise be."""
        return value

    def evaluate(self, site: Site, value: expr.Computed) -> Values:
        """The value of an expression that a reader put in place of a plain one."""
        return (UNKNOWN,)

    def interpret(self, site: Site, name: str, receiver: Interpreted) -> Meaning:
        """What a name means that a reader found in a string or a keyword."""
        return NOTHING

    def other_names(self, member: Symbol) -> Iterable[OtherName]:
        """The names besides its own for which `members` or `interpret` may give this field."""
        return ()

    def rules_out(self, member: Symbol, use: Use) -> bool:
        """Whether by the framework's conventions a use on an unknown receiver is not this one."""
        return False

    def link_targets(self, file: SourceFile, link: Link) -> Meaning:
        """Where a link leads: surely to `symbols`, possibly to `name_matches`."""
        return NOTHING

    def needs_target(self, link: Link) -> bool:
        """Whether the code fails if the link leads nowhere."""
        return True

    def links_to(self, symbol: Symbol) -> Iterable[LinkUse]:
        """The links that lead to the symbol, and the places where the framework calls it for us.

        Every search asks this, about any symbol, so it must rule most of them out at once.
        """
        return ()

    def is_fixture(self, function: Symbol) -> bool:
        """Whether a test runner calls it for the tests that ask for it."""
        return False

    def runs_with(self, symbol: Symbol) -> Symbol | None:
        """The class or module for whose code the framework runs the symbol unasked."""
        return None

    def only_registers(self, file: SourceFile, name: str, use: Use) -> bool:
        """Whether the use hands over a function whose calls by the framework we can find."""
        return False

    def defers_calls(self, holder: Symbol) -> bool:
        """Whether the calls that a definition holds are made for its users, and not on import."""
        return False

    def loads(self, file: SourceFile) -> bool:
        """Whether the framework imports the file as it starts, though no import names it."""
        return False

    def serves_all_code(self, file: SourceFile) -> bool:
        """Whether what a file that it `loads` hands over may run at any time, as settings do."""
        return False
