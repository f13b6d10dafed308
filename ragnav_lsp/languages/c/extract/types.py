"""Types, and the qualified names that types and values share."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role, ScopeKind
from ragnav_lsp.facts.receiver import BARE, Bare, Denotes
from ragnav_lsp.languages.c import forms
from ragnav_lsp.languages.c.extract import declarators
from ragnav_lsp.languages.c.extract.walk import CWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import first_part, parts

handlers = Handlers[CWalk]()

_PRIMITIVES = {
    "void": forms.VOID,
    "bool": forms.BOOLEAN,
    "char": forms.CHARACTER,
    "float": forms.REAL,
    "double": forms.REAL,
}
_TEMPLATES = ("template_type", "template_function", "template_method")
_TYPE_NAMES = ("type_identifier", "namespace_identifier")

Holder = Expr | Bare | Denotes
"""What a name is looked up in. `Denotes` stands for the global namespace."""


class Path(NamedTuple):
    """`a::b::name<T>`. A qualifier is None for the `::` that starts at the global namespace."""

    qualifiers: list[Node | None]
    name: Node
    arguments: Node | None


def path_of(node: Node) -> Path:
    qualifiers = []
    while node.type == "qualified_identifier" and (name := node.child_by_field_name("name")):
        qualifiers.append(node.child_by_field_name("scope"))
        node = name
    if node.type == "dependent_name":
        node = first_part(node) or node
    if node.type in _TEMPLATES and (name := node.child_by_field_name("name")):
        return Path(qualifiers, name, node.child_by_field_name("arguments"))
    return Path(qualifiers, node, None)


def spelling(walk: CWalk, name: Node) -> str:
    """An operator's name is the same however it is spaced."""
    text = walk.text(name)
    if name.type == "operator_cast":
        return " ".join(text.partition("(")[0].split())
    return "".join(text.split()) if name.child_count else text


@handlers.on_name("qualified_identifier", *_TEMPLATES, *_TYPE_NAMES)
def qualified_name(walk: CWalk, node: Node, role: int = Role.READ) -> Expr:
    path = path_of(node)
    if role == Role.READ and path.name.type in _TYPE_NAMES:
        role = Role.TYPE
    return use_in(walk, qualifier_of(walk, path), path, role)


def qualifier_of(walk: CWalk, path: Path) -> Holder:
    holder: Holder = BARE
    for qualifier in path.qualifiers:
        if qualifier is None:
            holder = Denotes(None)
        elif qualifier.type == "decltype":
            holder = expr.ClassOf(expr.instance_of(walk.visit(qualifier)))
        else:
            named = use_in(walk, holder, path_of(qualifier), Role.TYPE)
            holder = walk.repeatable(named, qualifier)
    return holder


def use_in(walk: CWalk, holder: Holder, path: Path, role: int) -> Expr:
    """Records the path's last name."""
    name = spelling(walk, path.name)
    key = forms.TYPE + name if role in (Role.TYPE, Role.INHERIT) else name
    named: Expr = key
    if isinstance(holder, Denotes):
        named = expr.Computed(forms.GLOBAL, (key,))
        holder = Denotes(expr.Attribute(expr.Computed(forms.GLOBAL), key))
    elif not isinstance(holder, Bare):
        named = expr.attribute(holder, key)
    if name:
        walk.use_at(name, walk.start(path.name), role, holder)
    if path.arguments is None:
        return named
    return expr.Subscript(named, tuple(map(walk.visit, parts(path.arguments))))


def open_qualifiers(walk: CWalk, path: Path) -> None:
    """Enters the class or namespace that qualifies the name of a definition."""
    for qualifier in filter(None, path.qualifiers):
        own = path_of(qualifier)
        use_in(walk, BARE, own, Role.TYPE)
        name = walk.text(own.name)
        walk.scope = walk.facts.add_scope(ScopeKind.MEMBERS, walk.scope, attached_to=name)
        walk.facts.scopes[walk.scope].target = forms.TYPE + name


@handlers.on("primitive_type")
def primitive_type(walk: CWalk, node: Node) -> Expr:
    """The grammar counts `size_t` and the like among these, and a repository may define them."""
    name = walk.text(node)
    if name.endswith("_t"):
        walk.use(node, Role.TYPE)
    return expr.Builtin(_PRIMITIVES.get(name, forms.INTEGER))


@handlers.on("sized_type_specifier")
def sized_type(walk: CWalk, node: Node) -> Expr:
    return walk.visit(node.child_by_field_name("type")) or expr.Builtin(forms.INTEGER)


@handlers.on("type_descriptor")
def type_descriptor(walk: CWalk, node: Node) -> Expr:
    base = walk.visit(node.child_by_field_name("type"))
    return declarators.read_variable(walk, node.child_by_field_name("declarator"), base).type


@handlers.on("decltype")
def decltype(walk: CWalk, node: Node) -> Expr:
    return expr.type_of(walk.visit(first_part(node)))


@handlers.on("dependent_type", "trailing_return_type")
def wrapped_type(walk: CWalk, node: Node) -> Expr:
    return walk.visit(first_part(node))


@handlers.on("macro_type_specifier")
def macro_type(walk: CWalk, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    for part in parts(node):
        walk.visit_as(part, Role.CALL if part == name else Role.READ)
    return None
