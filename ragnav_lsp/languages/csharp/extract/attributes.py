"""What stands before a declaration: its attributes and its modifiers."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, Role, ScopeKind
from ragnav_lsp.languages.csharp import keys, modifiers
from ragnav_lsp.languages.csharp.extract import calls, nodes, types
from ragnav_lsp.languages.csharp.extract.walk import CSharpWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import parts

handlers = Handlers[CSharpWalk]()

_NOT_PRIVATE = {"public", "protected", "internal"}


@handlers.on("attribute")
def attribute(walk: CSharpWalk, node: Node) -> Expr:
    """`[Slow(1, Reason = "x")]` constructs the class, and then sets a property.

    The call that is returned has those properties among its keywords, for frameworks to read.
    """
    slot = walk.reserve(node)
    name = node.child_by_field_name("name")
    type = types.visit_type(walk, name, Role.CALL, slot, keys.of_attribute)
    arguments, properties = [], []
    for argument in parts(nodes.child(node, "attribute_argument_list")):
        assigned, value = argument.child_by_field_name("name"), nodes.after(argument, "=")
        if assigned and value:
            key = walk.use_name(assigned, Role.WRITE, expr.instance_of(type))
            properties.append(expr.Keyword(key, walk.visit(value)))
        else:
            arguments.append(argument)
    call = calls.complete_call(walk, slot, type, arguments)
    return expr.Call(call.callee, call.arguments, (*call.keywords, *properties))


def keywords_of(walk: CSharpWalk, declaration: Node) -> list[str]:
    return [walk.text(each) for each in declaration.children if each.type == "modifier"]


def decorators_of(walk: CSharpWalk, declaration: Node, is_member: bool = False) -> tuple[Expr, ...]:
    """Visits a declaration's attributes, and gives them with the modifiers that matter."""
    decorators: list[Expr] = []
    is_private = is_member and not _is_in_interface(walk)
    for part in declaration.children:
        if part.type == "attribute_list":
            decorators += map(walk.visit, nodes.children(part, "attribute"))
        elif part.type == "modifier":
            keyword = walk.text(part)
            is_private = is_private and keyword not in _NOT_PRIVATE
            if keyword in modifiers.BY_KEYWORD:
                decorators.append(modifiers.BY_KEYWORD[keyword])
    return (*decorators, modifiers.PRIVATE) if is_private else tuple(decorators)


def _is_in_interface(walk: CSharpWalk) -> bool:
    return walk.cls >= 0 and walk.facts.defs[walk.cls].kind == Kind.INTERFACE


def is_in_type(walk: CSharpWalk) -> bool:
    return walk.facts.scopes[walk.scope].kind == ScopeKind.MEMBERS
