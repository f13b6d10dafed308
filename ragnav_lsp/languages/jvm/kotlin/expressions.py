"""Kotlin's names, calls, literals and operators."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Flag, Role, ScopeKind
from ragnav_lsp.facts.receiver import BARE, Bare, KeywordOf
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    first_part,
    has_keyword,
    operator_chain,
    parts,
)
from ragnav_lsp.languages.jvm import keys
from ragnav_lsp.languages.jvm.kotlin import types
from ragnav_lsp.languages.jvm.kotlin.types import part_of
from ragnav_lsp.languages.jvm.walk import (
    BOOLEAN,
    NULL,
    STRING,
    JvmWalk,
    LambdaSubject,
    method_key,
    variable_key,
)

handlers: Handlers[JvmWalk] = Handlers()

_CONSTANTS: dict[str, Expr] = {"null": NULL, "true": BOOLEAN, "false": BOOLEAN}
_CLASS = expr.Attribute(expr.Module("kotlin.reflect"), "KClass")
_COPY = method_key("copy")
_SCOPE_FUNCTIONS = {
    **dict.fromkeys(map(method_key, ("apply", "run")), keys.RECEIVER),
    **dict.fromkeys(map(method_key, ("let", "also", "use", "takeIf", "takeUnless")), "it"),
}
"""Each with the name under which its lambda has the value that it is called on."""
_JUMPS = ("break", "continue")
_NAME = re.compile(r"[^\W\d]\w*")


@handlers.on_name("identifier")
def name(walk: JvmWalk, node: Node, role: int = Role.READ) -> Expr:
    if (spelled := walk.text(node)) in _CONSTANTS or spelled in _JUMPS:
        return _CONSTANTS.get(spelled)
    return variable_key(walk.use(node, role))


@handlers.on_name("navigation_expression")
def member(walk: JvmWalk, node: Node, role: int = Role.READ) -> Expr:
    holder, *_, last = parts(node)
    receiver = walk.repeatable(walk.visit(holder), holder)
    if has_keyword(node, "::"):
        if walk.text(last) == "class":
            return expr.InstanceOf(expr.Subscript(_CLASS, (receiver,)))
        walk.use(last, Role.CALL, receiver)
        return None
    return expr.Attribute(receiver, variable_key(walk.use(last, role, receiver)))


@handlers.on("callable_reference")
def reference(walk: JvmWalk, node: Node) -> Expr:
    holder = part_of(node, *types.TYPES)
    receiver = expr.instance_of(walk.visit(holder)) if holder else BARE
    if (named := part_of(node, "identifier")) and walk.text(named) != "class":
        walk.use(named, Role.CALL, receiver)
    return None


@handlers.on("this_expression")
def this(walk: JvmWalk, node: Node) -> Expr:
    """In a lambda it may be the lambda's own receiver, which is unknown."""
    label, scope = part_of(node, "identifier"), walk.scope
    extensions = walk.facts.bindings.get(keys.RECEIVER, {})
    while scope > 0:
        around = walk.facts.scopes[scope]
        if around.owner >= 0 and (
            not label or walk.facts.defs[around.owner].name == walk.text(label)
        ):
            if around.kind == ScopeKind.MEMBERS:
                return expr.Self(around.owner)
            if scope in extensions:
                return expr.Defined(extensions[scope][0])
            if walk.facts.defs[around.owner].flags & Flag.ANONYMOUS:
                return None
        scope = around.parent
    return None


@handlers.on("super_expression")
def super_keyword(walk: JvmWalk, node: Node) -> Expr:
    types.declared_type(walk, node)
    return expr.Super(walk.cls) if walk.cls >= 0 else None


@handlers.on("call_expression")
def call(walk: JvmWalk, node: Node) -> Expr:
    """The grammar reads `f(a) { b }` as a call of a call, and `!f(a)` as a call of `!f`."""
    callee, holders = parts(node)[0], [node]
    if callee.type == "call_expression" and not part_of(node, "value_arguments"):
        callee, holders = parts(callee)[0], [callee, node]
    while callee.type == "unary_expression" and not callee.children[0].is_named and parts(callee):
        callee = parts(callee)[-1]
    if callee.type == "identifier":
        return _named_call(walk, callee, BARE, holders)
    if callee.type == "navigation_expression":
        holder, *_, last = parts(callee)
        return _named_call(walk, last, walk.shared(walk.visit(holder), holder), holders)
    return call_with(walk, walk.visit(callee), holders)


def _named_call(walk: JvmWalk, name: Node, receiver: Expr | Bare, holders: list[Node]) -> Expr:
    slot, key = walk.facts.share(None, walk.scope, walk.start(name)), method_key(walk.text(name))
    callee = key if isinstance(receiver, Bare) else expr.Attribute(receiver, key)
    walk.use_in_call(name, receiver, slot)
    made = call_with(walk, callee, holders)
    walk.facts.fill(slot, made)
    if key == _COPY and not isinstance(receiver, Bare):
        _use_copied_fields(walk, receiver, holders[0])
    walk.note_call(walk.text(name), holders[0], made)
    return slot


def _use_copied_fields(walk: JvmWalk, original: Expr, call: Node) -> None:
    """A data class's `copy` takes each of its properties by name."""
    for argument in parts(part_of(call, "value_arguments")):
        if has_keyword(argument, "=") and (keyword := part_of(argument, "identifier")):
            walk.use(keyword, Role.WRITE, original)


def call_with(walk: JvmWalk, callee: Expr, holders: list[Node]) -> expr.Call:
    """A call with the arguments that stand in `holders`. A last lambda may skip parameters."""
    arguments, keywords, is_open = [], [], False
    for argument in parts(part_of(holders[0], "value_arguments")):
        *before, given = parts(argument) or [argument]
        is_open |= given.type == "spread_expression"
        value = walk.visit(given) if given is not argument else None
        if before and has_keyword(argument, "="):
            keywords.append(expr.Keyword(walk.use(before[-1], Role.READ, KeywordOf(callee)), value))
        else:
            arguments.append(value)
    if trailing := part_of(holders[-1], "annotated_lambda"):
        walk.lambda_subject = _lambda_subject(walk, callee, arguments, trailing)
        arguments.append(walk.visit(part_of(trailing, "lambda_literal")))
        is_open = True
    explicit = types.type_arguments(walk, part_of(holders[0], "type_arguments"))
    return expr.Call(callee, tuple(arguments), tuple(keywords), explicit, is_open)


def _lambda_subject(
    walk: JvmWalk, callee: Expr, arguments: list[Expr], node: Node
) -> LambdaSubject | None:
    if callee == method_key("with") and len(arguments) == 1:
        return LambdaSubject(keys.RECEIVER, walk.here(arguments[0], node))
    if isinstance(callee, expr.Attribute) and not arguments and callee.name in _SCOPE_FUNCTIONS:
        return LambdaSubject(_SCOPE_FUNCTIONS[callee.name], walk.here(callee.base, node))
    return None


@handlers.on("infix_expression")
def infix_call(walk: JvmWalk, node: Node) -> Expr:
    if len(written := parts(node)) != 3:
        return walk.visit_children(node)
    left, operator, right = written
    receiver = walk.shared(walk.visit(left), left)
    callee = expr.Attribute(receiver, method_key(walk.text(operator)))
    made = walk.shared(expr.Call(callee, (walk.visit(right),)), operator)
    walk.use_in_call(operator, receiver, made)
    return made


@handlers.on("binary_expression")
def binary(walk: JvmWalk, node: Node) -> Expr:
    """The grammar reads `make<T> { ... }` as two comparisons."""
    first, steps = operator_chain(node)
    operators, last = [step.operator for step in steps], steps[-1].right if steps else None
    is_call = operators == ["<", ">"] and last is not None and last.type == "lambda_literal"
    value = walk.visit_as(first, Role.CALL if is_call else Role.READ)
    for step in steps:
        walk.visit(step.right)
    return value if set(operators) == {"?:"} else None


@handlers.on("unary_expression")
def unary(walk: JvmWalk, node: Node) -> Expr:
    is_write = has_keyword(node, "++") or has_keyword(node, "--")
    role = Role.WRITE if is_write else Role.READ
    return walk.visit_as(node.child_by_field_name("argument"), role)


@handlers.on("assignment")
def assignment(walk: JvmWalk, node: Node) -> Expr:
    walk.visit_as(node.child_by_field_name("left"), Role.WRITE)
    walk.visit(node.child_by_field_name("right"))
    return None


@handlers.on("as_expression")
def cast(walk: JvmWalk, node: Node) -> Expr:
    walk.visit(node.child_by_field_name("left"))
    return expr.instance_of(walk.visit(node.child_by_field_name("right")))


@handlers.on("parenthesized_expression")
def parenthesized(walk: JvmWalk, node: Node) -> Expr:
    return walk.visit(first_part(node))


@handlers.on("index_expression")
def indexed(walk: JvmWalk, node: Node) -> Expr:
    collection, *_ = [walk.visit(part) for part in parts(node)]
    return expr.operation(collection, expr.INDEXED)


@handlers.on("collection_literal")
def annotation_array(walk: JvmWalk, node: Node) -> Expr:
    return expr.Tuple(tuple([walk.visit(part) for part in parts(node)]))


@handlers.on("return_expression")
def return_expression(walk: JvmWalk, node: Node) -> Expr:
    for part in parts(node)[bool(node.child_by_field_name("label")) :]:
        walk.visit(part)
    return None


@handlers.on("string_literal", "multiline_string_literal")
def string(walk: JvmWalk, node: Node) -> Expr:
    """The grammar takes `$name` on one line for plain text."""
    if b"$" not in walk.source[node.start_byte : node.end_byte]:
        return expr.Literal(walk.text(node).strip('"'), "String")
    follows_dollar = False
    for part in parts(node):
        if part.type == "interpolation":
            walk.visit_children(part)
        elif follows_dollar and (word := _NAME.match(walk.text(part))):
            walk.use_at(word[0], walk.start(part), Role.READ)
        follows_dollar = part.type == "string_content" and walk.text(part) == "$"
    return STRING


@handlers.on("number_literal")
def integer(walk: JvmWalk, node: Node) -> Expr:
    return expr.InstanceOf(expr.Builtin("_long" if walk.text(node).endswith("L") else "_int"))
