"""Traits and `impl` blocks.

An `impl` is a hidden class. Its `type` is the type that it is for, its one base is its trait, and
it is indexed under the name of the type, or of the trait if it is for any type, a slice or a tuple.
"""

from __future__ import annotations

from itertools import pairwise

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import has_keyword
from ragnav_lsp.languages.rust.extract import tokens, types
from ragnav_lsp.languages.rust.extract.walk import RustWalk

handlers = Handlers[RustWalk]()

_PASSED_TO_TRAIT = ("Item", "Target", "Output")
"""The associated types that the prelude's traits take as a last type argument."""


@handlers.on("trait_item")
def trait(walk: RustWalk, node: Node) -> None:
    field = node.child_by_field_name
    if (name := field("name")) is None:
        walk.visit_children(node)
        return
    definition = walk.item(name, Kind.INTERFACE, node)
    index = walk.facts.add(definition)
    outer_self, walk.self_type = walk.self_type, expr.TypeOf(expr.Self(index))
    with walk.in_scope(ScopeKind.BLOCK):
        definition.type_parameters = types.define_generics(walk, node)
        supertraits = types.bounds(walk, field("bounds"), Role.INHERIT)
        definition.bases = tuple(walk.here(each, node) for each in supertraits)
        with walk.in_scope(ScopeKind.MEMBERS, index):
            walk.visit(field("body"))
    walk.self_type = outer_self


@handlers.on("impl_item")
def impl(walk: RustWalk, node: Node) -> None:
    field, facts, outer_self = node.child_by_field_name, walk.facts, walk.self_type
    header = [walk.text(part) for part in (field("trait"), field("type")) if part]
    definition = walk.hidden(" ".join(f"impl {' for '.join(header)}".split()), Kind.CLASS, node)
    definition.flags |= Flag.DISTINCT
    index = facts.add(definition)
    with walk.in_scope(ScopeKind.BLOCK) as generics:
        types.define_generics(walk, node)
        target = walk.visit(field("type"))
        walk.self_type = definition.type = walk.shared(target, node)
        is_negative = has_keyword(node, "!")
        implemented = walk.visit_as(field("trait"), Role.TYPE if is_negative else Role.INHERIT)
        name = head_name(target)
        is_for_many = not name or generics in facts.bindings.get(name, ())
        key = head_name(implemented) if is_for_many else name
        walk.scope = facts.add_scope(ScopeKind.MEMBERS, generics, index, key)
        facts.scopes[walk.scope].attached_to = name or "_"
        walk.visit(field("body"))
        if implemented and not is_negative:
            definition.bases = (walk.here(_with_associated_types(walk, implemented), node),)
    walk.self_type = outer_self


def define_constants(walk: RustWalk, struct: int, group: Node) -> None:
    """Gives a struct an `impl` with each `const NAME = ..;` among the tokens, of its own type."""
    facts, name, outer = walk.facts, walk.facts.defs[struct].name, (walk.scope, walk.self_type)
    definition = walk.hidden(f"impl {name}", Kind.CLASS, group)
    definition.flags |= Flag.DISTINCT
    walk.self_type = definition.type = expr.Defined(struct)
    walk.scope = facts.add_scope(ScopeKind.MEMBERS, walk.scope, facts.add(definition), name)
    for keyword, token in pairwise(group.children):
        if keyword.type == "const" and token.type == "identifier":
            constant = walk.definition(token, Kind.CONSTANT, token)
            constant.type = definition.type
            facts.add(constant)
    tokens.scan(walk, group.children)
    walk.scope, walk.self_type = outer


def head_name(type: Expr) -> str:
    """`Vec` for `std::vec::Vec<T>`. A slice and a tuple have none that the text spells."""
    if isinstance(type, expr.Subscript):
        return expr.last_name(type.base)
    if isinstance(type, expr.Union):
        return head_name(type.alternatives[0])
    return type.name if isinstance(type, expr.Builtin) else expr.last_name(type)


def _with_associated_types(walk: RustWalk, trait: Expr) -> Expr:
    tables = (walk.facts.bindings.get(name, {}) for name in _PASSED_TO_TRAIT)
    passed = tuple(expr.Defined(table[walk.scope][0]) for table in tables if walk.scope in table)
    if isinstance(trait, expr.Subscript):
        return expr.Subscript(trait.base, trait.arguments + passed)
    return expr.Subscript(trait, passed) if passed else trait


def attach_under_original_names(facts: FactsBuilder) -> None:
    """An `impl` may name its type by a renaming import or a type alias of this file."""
    for name, scopes in list(facts.attached.items()):
        for indexes in facts.bindings.get(name, {}).values():
            alias = facts.defs[indexes[0]]
            if alias.kind in (Kind.ALIAS, Kind.TYPE):
                named = alias.type.inner if isinstance(alias.type, expr.At) else alias.value
                if (original := head_name(named)) and original != name:
                    facts.attached[original] = sorted({*facts.attached.get(original, ()), *scopes})
