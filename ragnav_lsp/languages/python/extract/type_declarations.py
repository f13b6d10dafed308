"""Declarations of types other than `class`: aliases, type parameters and `TypedDict(...)`."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Kind, Role, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    add_type_parameter,
    first_part,
    parts,
)
from ragnav_lsp.languages.python.extract import strings, type_hints
from ragnav_lsp.languages.python.extract.walk import (
    PythonWalk,
)

handlers = Handlers[PythonWalk]()

_TYPE_FORM = re.compile(
    rb"(?:\w+\.)?(?:Union|Optional|Callable|Type|Tuple|List|Dict|Annotated|tuple|list|dict|type)\["
)
_DECLARING_CALL = re.compile(rb"(?:\w+\.)?(TypeVar|ParamSpec|TypeVarTuple|TypedDict)\(")


@handlers.on("type_alias_statement")
def type_alias_statement(walk: PythonWalk, node: Node) -> Expr:
    head = first_part(node.child_by_field_name("left"))
    if head is None or head.type not in ("identifier", "generic_type"):
        return walk.visit_children(node)  # the grammar's reading of `type(x).y = z`
    name, *parameter_list = head.named_children or [head]
    alias, outer = walk.definition(name, Kind.TYPE, node), walk.scope
    walk.add(alias)
    alias.type_parameters = open_type_parameters(walk, next(iter(parameter_list), None))
    alias.type = walk.here(type_hints.read(walk, node.child_by_field_name("right")), node)
    walk.scope = outer
    return None


def open_type_parameters(walk: PythonWalk, parameter_list: Node | None) -> tuple[int, ...]:
    """Defines those of `class A[T]` in a scope of their own, which becomes the current one."""
    if parameter_list is None:
        return ()
    walk.scope = walk.facts.add_scope(ScopeKind.BLOCK, walk.scope)
    indexes = []
    for parameter in parts(parameter_list):
        name, *clauses = _split_at_colons(parameter)
        while inner := first_part(name):
            name = inner
        bound = default = None
        for colon, clause in zip(clauses[::2], clauses[1::2], strict=False):
            line, column = colon.start_point
            # Error recovery has turned the `=` of a default into a colon.
            if walk.original_lines[line].startswith(b"=", column):
                default = type_hints.read(walk, clause)
            else:
                bound = type_hints.read(walk, clause)
        if isinstance(bound, expr.Tuple):  # constraints
            bound = expr.union(bound.items)
        if name.type == "identifier":
            indexes.append(add_type_parameter(walk, name, parameter, bound, default))
    return tuple(indexes)


def _split_at_colons(node: Node) -> list[Node]:
    """`T: A: B` as its three parts with the colons between them."""
    inner = first_part(node) if node.type == "type" else None
    if inner is None or inner.type != "constrained_type":
        return [node]
    children = [child for child in inner.children if not child.is_extra]
    return [piece for child in children for piece in _split_at_colons(child)]


def declare(
    walk: PythonWalk, name: Node, declared: Node | None, source: Node, extent: Node
) -> bool:
    """Defines `name` as a type if assigning `source` makes it one, and says whether it did."""
    kind = source.type
    if (declared and walk.text(declared).endswith("TypeAlias")) or (
        kind == "subscript" and walk.scope == 0 and _TYPE_FORM.match(walk.source, source.start_byte)
    ):
        alias = walk.definition(name, Kind.TYPE, extent)
        alias.type = type_hints.read(walk, source)
        walk.add(alias)
        return True
    if kind != "call" or not (call := _DECLARING_CALL.match(walk.source, source.start_byte)):
        return False
    callee, arguments = source.children[0], parts(source.children[-1])
    if callee.end_byte != call.end(1):  # the call is only the start of a chain
        return False
    if call[1] != b"TypedDict":
        _type_variable(walk, name, callee, arguments, extent)
    elif len(arguments) > 1 and arguments[1].type == "dictionary":
        _typed_dict(walk, name, callee, arguments, extent)
    else:
        return False
    return True


def _type_variable(
    walk: PythonWalk, name: Node, callee: Node, arguments: list[Node], extent: Node
) -> None:
    walk.visit_as(callee, Role.CALL)
    variable, bounds = walk.definition(name, Kind.TYPE_PARAMETER, extent), []
    for argument in arguments[1:]:
        keyword = argument.child_by_field_name("name")
        given = type_hints.read(
            walk, argument.child_by_field_name("value") if keyword else argument
        )
        if keyword and walk.text(keyword) == "default":
            variable.value = expr.instance_of(given)
        elif given:
            bounds.append(given)
    variable.type = expr.union(bounds) if bounds else None
    walk.add(variable)


def _typed_dict(
    walk: PythonWalk, name: Node, callee: Node, arguments: list[Node], extent: Node
) -> None:
    """`Row = TypedDict("Row", {"key": int})` declares the same as a class with that field."""
    cls = walk.definition(name, Kind.CLASS, extent)
    cls.bases = (walk.visit_as(callee, Role.CALL),)
    for option in arguments[2:]:
        walk.visit(option.child_by_field_name("value"))
    outer = walk.scope
    members = walk.facts.add_scope(ScopeKind.MEMBERS, outer, walk.add(cls))
    for pair in parts(arguments[1]):
        key = pair.child_by_field_name("key")
        declared = walk.here(type_hints.read(walk, pair.child_by_field_name("value")), pair)
        if key and key.type == "string" and (text := strings.text_of(walk, key)):
            position, start, end = (
                strings.content_start(walk, key),
                walk.start(pair),
                walk.end(pair),
            )
            walk.add(Def(text, Kind.FIELD, members, position, start, end, type=declared))
