"""Makes a definition of a declared name: settles its scope, its kind and who can see it."""

from __future__ import annotations

from ragnav_lsp.facts.model import (
    CLASSES,
    FUNCTIONS,
    LOCAL_SCOPES,
    VARIABLES,
    Def,
    Flag,
    Kind,
    Role,
    ScopeKind,
)
from ragnav_lsp.languages.tags.extract.captures import Declaration, Name
from ragnav_lsp.languages.tags.extract.walk import SELF, TagWalk


def define(walk: TagWalk, name: Name, declaration: Declaration) -> int | None:
    """Returns the scope that the definition opens, if it opens one."""
    definition = walk.definition(name.node, declaration.kind, declaration.extent)
    definition.name, definition.position = walk.spelled(name.node)
    if not definition.name or "\n" in definition.name:
        return None
    if (holder := walk.qualifier(name)) and holder not in SELF:
        definition.scope = walk.symbols.attached_scope(walk.scope, holder)
    elif definition.kind == Kind.FIELD:
        definition.scope = walk.symbols.enclosing(ScopeKind.MEMBERS, walk.scope) or walk.scope
    definition.kind = _kind(walk, definition)
    if declaration.extent.id not in walk.captures.private and _is_global(walk, definition):
        definition.flags |= Flag.GLOBAL
    is_local = definition.kind in VARIABLES and _is_in_local_scope(walk, definition)
    visible_from = walk.end(declaration.value or name.node) if is_local else 0
    return _open_body(walk, definition, walk.symbols.add(definition, visible_from))


def define_if_first_assignment(walk: TagWalk, name: Name) -> bool:
    """Where assigning declares a variable. False if the name is a variable already."""
    symbols, position = walk.symbols, walk.start(name.node)
    is_local = name.assigned not in ("member", "global")
    outermost = symbols.enclosing(ScopeKind.FUNCTION, walk.scope) if is_local else 0
    earlier = symbols.lexical(walk.text(name.node), walk.scope, Role.WRITE, position)
    if earlier and earlier.first.kind in VARIABLES and earlier.first.scope >= outermost:
        return False
    variable = walk.definition(name.node, Kind.VARIABLE, name.node)
    if is_local:
        symbols.add(variable, visible_from=position)
        return True
    is_member = name.assigned == "member"
    variable.scope = symbols.enclosing(ScopeKind.MEMBERS, walk.scope) if is_member else 0
    variable.kind = Kind.FIELD if variable.scope else Kind.VARIABLE
    variable.flags |= Flag.GLOBAL
    symbols.add(variable)
    return True


def _kind(walk: TagWalk, definition: Def) -> int:
    """A query says `function` or `variable`, and the scope says which sort."""
    if walk.facts.scopes[definition.scope].kind != ScopeKind.MEMBERS:
        return definition.kind
    if definition.kind == Kind.FUNCTION:
        constructors = (walk.symbols.holders.get(definition.scope), walk.dialect.constructor)
        return Kind.CONSTRUCTOR if definition.name in constructors else Kind.METHOD
    return Kind.FIELD if definition.kind == Kind.VARIABLE else definition.kind


def _is_in_local_scope(walk: TagWalk, definition: Def) -> bool:
    return walk.facts.scopes[definition.scope].kind in LOCAL_SCOPES


def _is_global(walk: TagWalk, definition: Def) -> bool:
    """Whether other files could mean it. A function in a block outside any function counts."""
    if definition.kind == Kind.TYPE_PARAMETER:
        return False
    if not _is_in_local_scope(walk, definition):
        return True
    is_in_function = walk.symbols.enclosing(ScopeKind.FUNCTION, walk.scope) > 0
    return definition.kind not in VARIABLES and not is_in_function


def _open_body(walk: TagWalk, definition: Def, index: int) -> int | None:
    if definition.kind in FUNCTIONS:
        return walk.facts.add_scope(ScopeKind.FUNCTION, definition.scope, index)
    if definition.kind in CLASSES or definition.kind == Kind.NAMESPACE:
        kind = ScopeKind.MEMBERS if definition.kind in CLASSES else ScopeKind.NAMESPACE
        body = walk.facts.add_scope(kind, definition.scope, index)
        walk.symbols.set_holder(body, definition.name)
        return body
    return None
