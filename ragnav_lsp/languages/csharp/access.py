"""Which members code at a site may use: private ones only from inside their type."""

from __future__ import annotations

from collections.abc import Iterator

from ragnav_lsp.facts.model import ScopeKind
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, Symbol, symbol_of
from ragnav_lsp.inference.values import Binding
from ragnav_lsp.languages.csharp import modifiers, namespaces


def types_around(site: Site) -> Iterator[Symbol]:
    """The types that the site stands in, innermost first."""
    scope = site.scope
    while scope > 0:
        around = site.file.facts.scope(scope)
        if around.kind == ScopeKind.MEMBERS:
            yield site.file.semantics.whole_of(symbol_of(site.file, around.owner))
        scope = around.parent


def can_use(resolver: Resolver, site: Site, member: Symbol) -> bool:
    if member.file.is_stub or modifiers.PRIVATE not in member.first().decorators:
        return True
    owner = classes.owner_of(resolver, member)
    return owner is None or any(
        cls in namespaces.parts(resolver, owner) for cls in types_around(site)
    )


def visible(resolver: Resolver, site: Site, candidates: Members) -> Members:
    return tuple(
        member
        for member in candidates
        if not isinstance(member.target, Binding) or can_use(resolver, site, member.target.symbol)
    )


def is_static(member: Member) -> bool:
    """Whether it is reached through its class, as a nested type is too."""
    if not isinstance(member.target, Binding):
        return False
    definition = member.target.symbol.first()
    return definition.kind in namespaces.NAMED_TYPES or modifiers.STATIC in definition.decorators
