"""Kotlin's types, type parameters, modifiers and annotations."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Flag, Kind, Role
from ragnav_lsp.facts.receiver import BARE
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    parts,
)
from ragnav_lsp.languages.jvm import keys
from ragnav_lsp.languages.jvm.walk import (
    JvmWalk,
    Modifiers,
)

handlers: Handlers[JvmWalk] = Handlers()

_FLAGS = {"private": Flag.PRIVATE, "abstract": Flag.ABSTRACT, "vararg": Flag.VARIADIC}
TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")


def part_of(node: Node | None, *kinds: str) -> Node | None:
    """The first child of one of these kinds. The grammar names few fields."""
    return next((part for part in parts(node) if part.type in kinds), None)


def declared_type(walk: JvmWalk, node: Node) -> Expr:
    _annotations_on_type(walk, node)
    return walk.visit(part_of(node, *TYPES))


def _annotations_on_type(walk: JvmWalk, node: Node) -> None:
    walk.visit(
        part_of(node, "type_modifiers", "type_parameter_modifiers", "type_projection_modifiers")
    )


@handlers.on_name("user_type")
def named_type(walk: JvmWalk, node: Node, role: int = Role.TYPE) -> Expr:
    _annotations_on_type(walk, node)
    names = [part for part in parts(node) if part.type == "identifier"]
    type: Expr = None
    for name in names:
        spelled = walk.use(name, role if name is names[-1] else Role.TYPE, type or BARE)
        type = expr.Attribute(type, spelled) if type else spelled
    given = [type_arguments(walk, part) for part in parts(node) if part.type == "type_arguments"]
    return expr.Subscript(type, given[-1]) if given else type


def type_arguments(walk: JvmWalk, node: Node | None) -> tuple[Expr, ...]:
    return tuple([declared_type(walk, argument) for argument in parts(node)])


@handlers.on("nullable_type", "parenthesized_type", "non_nullable_type")
def wrapped_type(walk: JvmWalk, node: Node) -> Expr:
    return declared_type(walk, node)


@handlers.on("function_type")
def function_type(walk: JvmWalk, node: Node) -> Expr:
    _annotations_on_type(walk, node)
    written = parts(part_of(node, "function_type_parameters"))
    taken = [
        walk.visit(each) if each.type in TYPES else declared_type(walk, each) for each in written
    ]
    others = [walk.visit(part) for part in parts(node) if part.type in TYPES]
    return expr.Signature(tuple(taken), others[-1] if others else None)


def type_parameters(walk: JvmWalk, declaration: Node) -> tuple[int, ...]:
    """Defines them in the current scope."""
    indexes = []
    for parameter in parts(part_of(declaration, "type_parameters")):
        if name := part_of(parameter, "identifier"):
            definition = walk.define(name, Kind.TYPE_PARAMETER, parameter)
            definition.type = declared_type(walk, parameter)
            indexes.append(walk.facts.add(definition))
    for constraint in parts(part_of(declaration, "type_constraints")):
        declared_type(walk, constraint)
    return tuple(indexes)


def modifiers_of(walk: JvmWalk, declaration: Node) -> Modifiers:
    flags, annotations = 0, []
    for modifier in parts(part_of(declaration, "modifiers")):
        if modifier.type == "annotation":
            annotations.append(walk.visit(modifier))
        else:
            flags |= _FLAGS.get(word := walk.text(modifier), 0)
            annotations += [word] if word in (keys.OPERATOR, *keys.MULTIPLATFORM) else []
    return Modifiers(flags, tuple(annotations))
