"""Works out the tokens under which the index lists a file.

A search opens only the files that have the right token. One token too many costs time. One too few
loses a use, and nothing downstream can notice. So a use gets no token only if it is sure to mean a
definition in its own file.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Flag, Kind, ScopeKind, Token, Use
from ragnav_lsp.facts.receiver import BARE, Denotes, KeyOf, KeywordOf, Receiver

_MAY_MEAN_ANOTHER = Flag.VISIBLE_AFTER_END | Flag.AMBIENT | Flag.GLOBAL
_NOT_SPELLED = Flag.ANONYMOUS | Flag.SYNTHETIC

if TYPE_CHECKING:
    from ragnav_lsp.facts.builder import FactsBuilder


def tokens_of(facts: FactsBuilder, renamed: Iterable[str], bases: Iterable[str]) -> set[str]:
    tokens = {Token.USE + name for name in renamed} | facts.link_tokens
    tokens.update(Token.BASE + name for name in bases)
    tokens.update(Token.ATTACHED + name for name in facts.attached)
    tokens.update(Token.UNPARSED + name for name in facts.unparsed)
    for specifier in facts.specifiers:
        tokens.update(Token.MODULE + word for word in specifier_words(specifier))
    for namespace in facts.imports.namespaces:
        tokens.update(Token.NAMESPACE + word for word in specifier_words(namespace))
    for definition in facts.defs:
        if definition.flags & Flag.GLOBAL:
            tokens.add(Token.GLOBAL + definition.name)
        scope = facts.scopes[definition.scope]
        if scope.kind == ScopeKind.MEMBERS and not definition.flags & _NOT_SPELLED:
            tokens.add(Token.MEMBER + definition.name)
            if scope.owner >= 0 and facts.defs[scope.owner].flags & Flag.STRUCTURAL:
                tokens.add(Token.SHAPE + definition.name)
    for name, uses in facts.uses.items():
        for prefix in _prefixes(facts, name, uses):
            tokens.add(prefix + name)
    return tokens


def link_prefix(kind: str) -> str:
    return f"{Token.LINK}{kind}:"


def specifier_words(specifier: str) -> list[str]:
    """The words under which an import is indexed. One that has only dots is under a dot."""
    return re.findall(r"\w+", specifier) or ["."]


def _prefixes(facts: FactsBuilder, name: str, uses: list[Use]) -> set[str]:
    prefixes = set()
    scope, receiver = -1, None
    for use in uses:
        if use.call and use.receiver is BARE:  # a variable of its name need not hide an overload
            prefixes.add(Token.USE)
        if use.scope == scope and use.receiver == receiver:
            continue
        scope, receiver = use.scope, use.receiver
        if receiver is BARE:
            if Token.USE not in prefixes and not _is_bound_here(facts, name, scope):
                prefixes.add(Token.USE)
        elif type(receiver) is expr.Attribute or type(receiver) is expr.Call:  # the commonest
            prefixes.add(Token.USE)
        elif type(receiver) is KeywordOf:
            prefixes.add(Token.KEYWORD)
        elif type(receiver) is KeyOf:
            prefixes.add(Token.KEYWORD if receiver.is_quoted else Token.USE)
        elif own := _own_receiver(facts, receiver, scope):
            if not _class_declares(facts, own, name):
                prefixes.add(Token.SELF_USE)
        elif not (type(receiver) is Denotes and isinstance(receiver.target, expr.Defined)):
            prefixes.add(Token.USE)
    return prefixes


def _is_bound_here(facts: FactsBuilder, name: str, scope: int) -> bool:
    """Whether a bare name surely means a definition that only this file has."""
    bound = facts.bound(name, scope)
    for index in bound:
        definition = facts.defs[index]
        if definition.kind == Kind.ALIAS or definition.flags & _MAY_MEAN_ANOTHER:
            return False
        if definition.scope == 0 and (facts.imports.package or facts.imports.star_imports):
            return False
    return bool(bound)


def _own_receiver(
    facts: FactsBuilder, receiver: Receiver, scope: int
) -> expr.Self | expr.Super | None:
    """The `self` or `super` that `receiver` surely stands for, if any."""
    if isinstance(receiver, str):
        bound = facts.bound(receiver, scope)
        if len(bound) != 1 or receiver in facts.guards:
            return None
        receiver = facts.defs[bound[0]].value
    return receiver if type(receiver) is expr.Self or type(receiver) is expr.Super else None


def _class_declares(facts: FactsBuilder, receiver: expr.Self | expr.Super, name: str) -> bool:
    """Whether the receiver's own class settles what the member is."""
    if isinstance(receiver, expr.Super) or receiver.cls < 0:
        return False
    members = facts.bindings.get(name, {}).get(facts.defs[receiver.cls].body, ())
    return any(
        not facts.defs[index].flags & (Flag.ON_INSTANCE | Flag.DISTINCT) for index in members
    )
