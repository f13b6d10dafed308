"""Assignments, which give a variable more values and by which JavaScript declares members."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import CLASSES, Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import has_keyword
from ragnav_lsp.languages.typescript.extract import (
    destructuring,
    expressions,
    imports,
    jsdoc,
    literals,
    narrowing,
)
from ragnav_lsp.languages.typescript.extract.walk import FUNCTION_NODES, ScriptWalk

handlers = Handlers[ScriptWalk]()


class Holder(NamedTuple):
    """The scope in which an assignment declares a member, and `this` in a function assigned."""

    scope: int
    this: Expr = None


@handlers.on("assignment_expression")
def assignment(walk: ScriptWalk, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is None or right is None:
        return walk.visit_children(node)
    if left.type in ("object_pattern", "array_pattern"):
        value = walk.shared(walk.visit(right), right)
        assign_pattern(walk, left, value)
        return value
    if walk.is_module_exports(left):
        return imports.export_whole(walk, left, right)
    if left.type == "member_expression" and (name := left.child_by_field_name("property")):
        return _assign_member(walk, node, left.children[0], name, right)
    target = walk.visit_as(left, Role.WRITE)
    value = walk.visit_expecting(right, target)
    _record(walk, target, value, right)
    return value


def assign_pattern(walk: ScriptWalk, pattern: Node | None, value: Expr) -> None:
    def assign(target: Node, part: Expr) -> None:
        if target.type == "shorthand_property_identifier_pattern":
            _record(walk, walk.use(target, Role.WRITE), part, target)
        else:
            _record(walk, walk.visit_as(target, Role.WRITE), part, target)

    destructuring.destructure(walk, pattern, value, assign)


def _record(walk: ScriptWalk, target: Expr, value: Expr, node: Node) -> None:
    """A variable may hold anything that is assigned to it anywhere."""
    narrowing.forget(walk, target, walk.end(node))
    bound = walk.facts.bound(target, walk.scope) if value and isinstance(target, str) else []
    if bound and walk.facts.defs[bound[0]].kind == Kind.VARIABLE:
        variable, values = walk.facts.defs[bound[0]], walk.assigned[bound[0]]
        initial = expr.At(variable.scope, variable.position, variable.value)
        earlier = values[-1] if values else initial
        values.append(walk.here(value, node))
        if (values[:-1] or variable.value) and _root(walk, value) == target:
            # `a = a.next()` is a cycle and gives nothing, so it is also read on the value before.
            values.append(walk.shared(_with_root(walk, value, earlier), node))


def _root(walk: ScriptWalk, chain: Expr) -> Expr:
    """What a chain of members and calls starts from."""
    while isinstance(chain := walk.unshared(chain), (expr.Attribute, expr.Call, expr.Operation)):
        chain = _operand(chain)
    return chain


def _operand(link: expr.Attribute | expr.Call | expr.Operation) -> Expr:
    if isinstance(link, expr.Attribute):
        return link.base
    return link.callee if isinstance(link, expr.Call) else link.operand


def _with_root(walk: ScriptWalk, chain: Expr, root: Expr) -> Expr:
    """The same chain, starting from `root`."""
    link = walk.unshared(chain)
    if not isinstance(link, (expr.Attribute, expr.Call, expr.Operation)):
        return root
    operand = _with_root(walk, _operand(link), root)
    if isinstance(link, expr.Call):
        return expr.Call(operand, link.arguments, (), link.type_arguments, link.has_spread)
    if isinstance(link, expr.Attribute):
        return expr.Attribute(operand, link.name)
    return expr.Operation(operand, link.operator)


def finish(walk: ScriptWalk) -> None:
    """Adds what takes the whole file to know."""
    facts = walk.facts
    undeclared = []
    for member in walk.instance_fields:
        declared = facts.bindings.get(member.name, {}).get(member.scope)
        if declared and facts.defs[declared[0]].kind == Kind.FIELD:
            walk.assigned[declared[0]].append(member.value)
        elif not declared and not walk.is_typed:
            undeclared.append(member)
    for member in undeclared:
        facts.add(member)
    for index, values in walk.assigned.items():
        variable = facts.defs[index]
        if not isinstance(walk.unshared(variable.type), expr.Builtin):
            is_unset = variable.value is None and (variable.type or variable.kind == Kind.FIELD)
            variable.value = expr.union(values if is_unset else [variable.value, *values])


@handlers.on("augmented_assignment_expression")
def augmented_assignment(walk: ScriptWalk, node: Node) -> Expr:
    target = walk.visit_as(node.child_by_field_name("left"), Role.WRITE)
    return expr.union([target, walk.visit_expecting(node.child_by_field_name("right"), target)])


@handlers.on("update_expression")
def update_expression(walk: ScriptWalk, node: Node) -> Expr:
    walk.visit_as(node.child_by_field_name("argument"), Role.WRITE)
    return None


def _assign_member(walk: ScriptWalk, node: Node, owner: Node, name: Node, right: Node) -> Expr:
    receiver, word = walk.repeatable(walk.visit(owner), owner), walk.text(name)
    if word == "prototype" and (cls := _class_named(walk, receiver)) is not None:
        return _replace_prototype(walk, cls, right)
    holder = _holder(walk, receiver, right)
    if holder and holder.scope not in walk.facts.bindings.get(word, ()) and not _is_void(right):
        return literals.define_member(walk, name, node, right, holder.scope, holder.this)
    target = expressions.member_of(walk, receiver, name, Role.WRITE)
    value = walk.visit_expecting(right, target)
    narrowing.forget(walk, target, walk.end(right))
    if isinstance(receiver, expr.Self):
        members = walk.facts.defs[receiver.cls].body
        member = walk.definition_in(members, name, Kind.FIELD, node, Flag.ON_INSTANCE)
        member.type = walk.here(jsdoc.declared_types(walk, node).get(jsdoc.OWN), node)
        member.value = walk.here(literals.widened(value), right)
        walk.instance_fields.append(member)
    return value


def _replace_prototype(walk: ScriptWalk, index: int, right: Node) -> Expr:
    cls = walk.facts.defs[index]
    if right.type == "object":
        inherited = literals.define_properties(walk, right, cls.body, expr.Self(index))
    else:
        inherited = [walk.visit(right)]
    cls.bases += tuple(walk.here(expr.type_of(value), right) for value in inherited if value)
    return expr.InstanceOf(expr.Defined(index))


def _class_named(walk: ScriptWalk, value: Expr) -> int | None:
    bound = walk.facts.bound(value, walk.scope) if isinstance(value, str) else []
    return next((index for index in bound if walk.facts.defs[index].kind == Kind.CLASS), None)


def _holder(walk: ScriptWalk, receiver: Expr, right: Node) -> Holder | None:
    """Where assigning to a member of `receiver` declares that member, if it does."""
    defs = walk.facts.defs
    if isinstance(receiver, str) and (bound := walk.facts.bound(receiver, walk.scope)):
        named = defs[bound[0]]
        if named.kind == Kind.FUNCTION and named.scope == walk.scope:
            return Holder(_namespace_of(walk, named, bound))
        if walk.is_typed or named.type:
            return None
        if named.kind in CLASSES:
            return Holder(named.body, expr.Defined(bound[0]))
        receiver = named.value.inner if isinstance(named.value, expr.At) else named.value
        is_made_elsewhere = isinstance(receiver, (expr.Call, expr.Shared, expr.Defined))
        if is_made_elsewhere and named.scope == walk.scope == 0 and right.type in FUNCTION_NODES:
            return Holder(_namespace_of(walk, named, bound), expr.At(0, named.position, named.name))
    if receiver == expr.OWN_MODULE:
        return Holder(walk.exports, expr.OWN_MODULE)
    if isinstance(receiver, expr.InstanceOf) and not walk.is_typed:
        type = receiver.type
        index = type.index if isinstance(type, expr.Defined) else _class_named(walk, type)
        if index is not None and defs[index].kind in CLASSES:
            return Holder(defs[index].body, expr.Self(index))
    return None


def _namespace_of(walk: ScriptWalk, named: Def, bound: list[int]) -> int:
    """A function or variable holds members through a namespace of its name."""
    for index in bound:
        if walk.facts.defs[index].kind == Kind.NAMESPACE:
            return walk.facts.defs[index].body
    place = named.position
    namespace = Def(named.name, Kind.NAMESPACE, named.scope, place, place, place, Flag.SYNTHETIC)
    return walk.facts.add_scope(ScopeKind.MEMBERS, walk.scope, walk.facts.add(namespace))


def _is_void(value: Node) -> bool:
    """Compilers start a module with `exports.a = exports.b = void 0`."""
    while value.type == "assignment_expression":
        value = value.children[-1]
    return value.type == "undefined" or has_keyword(value, "void")
