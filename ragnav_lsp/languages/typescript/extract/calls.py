"""Calls and `new`, including those through `call`, `apply` and `bind`."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.facts.receiver import Denotes
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.typescript.extract import expressions, imports, titles, types
from ragnav_lsp.languages.typescript.extract.walk import ScriptWalk

handlers = Handlers[ScriptWalk]()

_INDIRECT = (b"call", b"apply", b"bind")


@handlers.on("call_expression")
def call_expression(walk: ScriptWalk, node: Node) -> Expr:
    function = node.child_by_field_name("function")
    if function is None:
        return walk.visit_children(node)
    if module := imports.loaded_module(walk, node, function):
        return module
    if test := titles.declared_test(walk, node, function):
        with walk.block(walk.facts.add(test)):
            _call(walk, node, function)
        return None
    return _call(walk, node, function)


@handlers.on("new_expression")
def new_expression(walk: ScriptWalk, node: Node) -> Expr:
    callee = walk.visit_as(node.child_by_field_name("constructor"), Role.CALL)
    return _with_arguments(walk, node, callee)


@handlers.on("decorator")
def decorator(walk: ScriptWalk, node: Node) -> Expr:
    for part in parts(node):
        walk.visit_as(part, Role.CALL)
    return None


def _call(walk: ScriptWalk, node: Node, function: Node) -> Expr:
    if walk.source.endswith(_INDIRECT, function.start_byte, function.end_byte):
        method = function.child_by_field_name("property")
        if method and method.text in _INDIRECT:
            return _indirect_call(walk, node, function, method)
    if function.type == "super":
        constructor = expr.attribute(expressions.super_receiver(walk, function), "constructor")
        walk.use(function, Role.CALL, Denotes(constructor) if constructor else None)
        return _with_arguments(walk, node, walk.frame.base_class)
    callee = walk.visit_as(function, Role.CALL)
    if function.type == "call_expression":
        callee = walk.repeatable(callee, function)
    return _with_arguments(walk, node, callee)


def _with_arguments(walk: ScriptWalk, node: Node, callee: Expr) -> Expr:
    """If an argument takes its type from the call, the call gets a slot that it can refer to."""
    listed = node.child_by_field_name("arguments")
    type_arguments = types.type_arguments(walk, node)
    if listed and listed.type != "arguments":  # a tagged template
        walk.visit(listed)
        listed = None
    slot, has_spread = None, False
    arguments: list[Expr] = []
    for argument in parts(listed):
        if callee and walk.takes_context(argument):
            slot = slot or walk.facts.share(None, walk.scope, walk.start(node))
            value = walk.visit_expecting(argument, expr.ExpectedArgument(slot, len(arguments)))
        else:
            value = walk.visit(argument)
            has_spread = has_spread or argument.type == "spread_element"
        if callee and not isinstance(value, (str, expr.InstanceOf, expr.Literal)):
            value = walk.repeatable(value, argument)
        arguments.append(value)
    if not callee:
        return None
    call = expr.Call(callee, tuple(arguments), (), type_arguments, has_spread)
    walk.note_call(expr.last_name(callee), node, call)
    if slot is None:
        return call
    walk.facts.fill(slot, call)
    return slot


def _indirect_call(walk: ScriptWalk, node: Node, function: Node, method: Node) -> Expr:
    """`f.call(…)` runs `f`, unless `f` is an object with such a method of its own."""
    word, holder = walk.text(method), function.children[0]
    role = Role.READ if word == "bind" else Role.CALL
    target = walk.repeatable(walk.visit_as(holder, role), holder)
    direct = _with_arguments(walk, node, expressions.member_of(walk, target, method, Role.CALL))
    if not isinstance(call := walk.unshared(direct), expr.Call):
        return None
    through = expr.Call(target, call.arguments[1:] if word == "call" else ())
    return walk.shared(expr.Union((target if word == "bind" else through, direct)), function)
