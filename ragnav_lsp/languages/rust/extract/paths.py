"""Names and paths: `name`, `a::b::c`, `Vec::<T>::new` and `<T as Trait>::item`."""

from __future__ import annotations

from collections.abc import Iterable

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role, ScopeKind, Use
from ragnav_lsp.facts.position import Position
from ragnav_lsp.facts.receiver import Denotes
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.recovery import RawName
from ragnav_lsp.languages.extraction.syntax import first_part
from ragnav_lsp.languages.rust import forms
from ragnav_lsp.languages.rust.extract.walk import RustWalk

handlers = Handlers[RustWalk]()

IN_SCOPE = {kind: expr.Computed(kind) for kind in (forms.VALUES, forms.MACROS, forms.IMPORTS)}
_NAMES = ("identifier", "type_identifier", "primitive_type", "shorthand_field_identifier")
_SCOPED = ("scoped_identifier", "scoped_type_identifier")
_SEGMENTS = (*_NAMES, "crate", "super", "self", "metavariable")


@handlers.on_name("identifier", "self")
def name(walk: RustWalk, node: Node, role: int = Role.READ) -> Expr:
    return value_name(walk, walk.text(node), walk.start(node), role)


def value_name(walk: RustWalk, word: str, position: Position, role: int) -> Expr:
    """A name that stands alone in an expression."""
    if (index := walk.locals.get(word)) is not None:
        variable = expr.Defined(index)
        walk.use_at(word, position, role, Denotes(variable))
        return variable
    if word == "Self":
        return forms.namespace(forms.TYPE_OBJECT, walk.self_type)
    if word in ("", "_", "self"):
        return None
    walk.use_at(word, position, role, IN_SCOPE[forms.VALUES])
    return expr.Attribute(IN_SCOPE[forms.VALUES], word)


@handlers.on_name("scoped_identifier")
def value_path(walk: RustWalk, node: Node, role: int = Role.READ) -> Expr:
    """A method that is named and not called may be that of any `impl`: no argument chooses."""
    named = path(walk, node, forms.VALUES, role)
    if role == Role.READ and expr.last_name(named).islower() and (use := last_use(walk, named)):
        use.call = expr.Call(named, has_spread=True)
    return named


def path(walk: RustWalk, node: Node | None, namespace: str, role: int) -> Expr:
    """Visits a path whose last segment is in `namespace` and has `role`."""
    if node is None:
        return None
    kind = node.type
    if kind in _SEGMENTS:
        return first_segment(walk, node, namespace, role)
    if kind not in _SCOPED:
        return walk.visit_as(node, role)
    walk.descend()
    start = node.child_by_field_name("path")
    holder = prefix(walk, start, role) if start else expr.Module(forms.EXTERN)
    walk.ascend()
    last = node.child_by_field_name("name")
    return next_segment(walk, holder, last, namespace, role) if last else None


def prefix(walk: RustWalk, node: Node, last_role: int) -> Expr:
    """Visits what stands before a `::`, and returns the module or type object."""
    role = prefix_role(last_role)
    if node.type in _SEGMENTS:
        return first_prefix(walk, node, role)
    if node.type in _SCOPED:
        return walk.repeatable(path(walk, node, forms.TYPES, role), node)
    if node.type == "bracketed_type":
        return walk.repeatable(_bracketed(walk, first_part(node)), node)
    return walk.repeatable(forms.namespace(forms.TYPE_OBJECT, walk.visit_as(node, role)), node)


def prefix_role(last_role: int) -> int:
    if last_role == Role.IMPORT:
        return last_role
    return Role.TYPE if last_role in (Role.TYPE, Role.INHERIT) else Role.READ


def _bracketed(walk: RustWalk, inner: Node | None) -> Expr:
    """`<Type>` or `<Type as Trait>`"""
    if inner is None or inner.type != "qualified_type":
        return forms.namespace(forms.TYPE_OBJECT, walk.visit(inner))
    sides = (walk.visit(inner.child_by_field_name(side)) for side in ("type", "alias"))
    return expr.Computed(forms.TYPE_OBJECT, tuple(sides))


def first_prefix(walk: RustWalk, node: Node, role: int) -> Expr:
    if walk.text(node) == "Self":
        return forms.namespace(forms.TYPE_OBJECT, walk.self_type)
    if node.type == "primitive_type":  # `str::from_utf8` may start with a module
        return walk.use(node, role)
    return first_segment(walk, node, forms.TYPES, role)


def first_segment(walk: RustWalk, node: Node, namespace: str, role: int) -> Expr:
    word = walk.text(node)
    if namespace == forms.VALUES:
        return None if word.startswith("$") else value_name(walk, word, walk.start(node), role)
    if word in ("crate", "$crate"):
        return expr.Module(forms.CRATE)
    if word in ("self", "super"):
        own = _module_around(walk, walk.scope)
        return own if word == "self" else _module_above(walk, own)
    if word == "Self":
        return walk.self_type
    if word in ("", "_") or word.startswith("$"):
        return None
    if node.type == "primitive_type" and role != Role.IMPORT:
        return expr.Builtin(word)
    if namespace == forms.TYPES:
        return walk.use(node, role)
    return expr.Attribute(IN_SCOPE[namespace], walk.use(node, role, IN_SCOPE[namespace]))


def next_segment(walk: RustWalk, holder: Expr, node: Node, namespace: str, role: int) -> Expr:
    word = walk.text(node)
    if word == "super":
        return _module_above(walk, holder)
    if word.startswith("$"):
        return None
    receiver = expr.Computed(namespace, (holder,))
    walk.use(node, role, receiver)
    return expr.Attribute(receiver, word) if holder else None


def _module_around(walk: RustWalk, scope: int) -> Expr:
    scopes = walk.facts.scopes
    while scope > 0 and scopes[scope].kind != ScopeKind.NAMESPACE:
        scope = scopes[scope].parent
    return expr.Defined(scopes[scope].owner) if scope else expr.Module(forms.SELF)


def _module_above(walk: RustWalk, module: Expr) -> Expr:
    if isinstance(module, expr.Defined):
        return _module_around(walk, walk.facts.defs[module.index].scope)
    if not isinstance(module, expr.Module):
        return None
    return expr.Module(f"{module.specifier}/{forms.SUPER}".removeprefix(f"{forms.SELF}/"))


def last_use(walk: RustWalk, named: Expr) -> Use | None:
    """The use that was just recorded for the last segment of a path or a method call."""
    uses = walk.facts.uses.get(named.name) if isinstance(named, expr.Attribute) else None
    return uses[-1] if uses else None


def use_blanked_names(walk: RustWalk, names: Iterable[RawName]) -> None:
    """The names in code that error recovery gave up. Nothing is known of what stands before one."""
    for blanked in names:
        role = Role.CALL if blanked.is_called else Role.READ
        receiver = None if blanked.is_member else IN_SCOPE[forms.IMPORTS]
        walk.use_at(blanked.name, blanked.position, role, receiver)
