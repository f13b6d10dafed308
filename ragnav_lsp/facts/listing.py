"""Which definitions outlines and symbol search show, and under which container's name."""

from __future__ import annotations

from typing import Protocol

from ragnav_lsp.facts.model import FUNCTIONS, LOCAL_SCOPES, Def, Flag, Kind, Scope, ScopeKind

NEVER_LISTED = (Kind.ALIAS, Kind.PARAMETER, Kind.TYPE_PARAMETER)


class Tables(Protocol):
    """Facts, whether finished or still being built."""

    def scope(self, index: int) -> Scope: ...
    def definition(self, index: int) -> Def: ...


def is_listed(facts: Tables, definition: Def) -> bool:
    """True for all but imports, local variables and anonymous things."""
    if definition.kind in NEVER_LISTED or definition.flags & (Flag.ANONYMOUS | Flag.SYNTHETIC):
        return False
    scope = facts.scope(definition.scope)
    if scope.kind in LOCAL_SCOPES:
        return definition.kind not in (Kind.VARIABLE, Kind.CONSTANT)
    if scope.kind == ScopeKind.MEMBERS and scope.owner >= 0 and definition.kind not in FUNCTIONS:
        return not facts.definition(scope.owner).flags & Flag.ANONYMOUS
    return True


def container_name(facts: Tables, index: int) -> str:
    """The dotted names of the definitions around the scope `index`."""
    names = []
    while index > 0:
        scope = facts.scope(index)
        if scope.attached_to:
            names.append(scope.attached_to)
        elif scope.owner >= 0:
            owner = facts.definition(scope.owner)
            if not owner.flags & Flag.ANONYMOUS:
                names.append(owner.name)
            index = owner.scope
            continue
        index = scope.parent
    return ".".join(reversed(names))
