"""Names, members, subscripts and operators: the uses in each, and where its value comes from."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    ignore,
    operator_chain,
    parts,
)
from ragnav_lsp.languages.python.extract import assignments, displays, narrowing, strings
from ragnav_lsp.languages.python.extract.walk import (
    NUMBER,
    STRING,
    PythonWalk,
)

handlers = Handlers[PythonWalk]()

_OPERATOR_METHODS = {
    "+": "__add__",
    "-": "__sub__",
    "*": "__mul__",
    "/": "__truediv__",
    "%": "__mod__",
    "&": "__and__",
    "@": "__matmul__",
}
_MAY_BE_TEXT = (str, expr.Attribute, expr.Literal, expr.Joined)
_INDEX = re.compile(rb"\d{1,9}")

handlers.on("comment")(ignore)
handlers.on_name("identifier")(PythonWalk.use)


@handlers.on("none")
def none(walk: PythonWalk, node: Node) -> Expr:
    return expr.NULL


@handlers.on("integer", "float", "true", "false")
def number(walk: PythonWalk, node: Node) -> Expr:
    return NUMBER


@handlers.on_name("attribute")
def attribute(walk: PythonWalk, node: Node, role: int = Role.READ) -> Expr:
    children = node.children
    holder = children[0]
    is_name = holder.type == "identifier"  # most are, and this is the hottest handler
    base = walk.use(holder) if is_name else walk.repeatable(walk.visit(holder), holder)
    name = walk.use(children[-1], role, base)
    return expr.ClassOf(base) if name == "__class__" else expr.Attribute(base, name)


@handlers.on_name("subscript")
def subscript(walk: PythonWalk, node: Node, role: int = Role.READ) -> Expr:
    holder, *indexes = parts(node)
    base = walk.visit(holder)
    keys = tuple([walk.visit(index) for index in indexes])
    if base is None or not keys:
        return None
    last = indexes[-1]
    if last.type == "slice":
        return base
    if len(keys) == 1:
        if keys[0] is NUMBER and (digits := _INDEX.fullmatch(walk.source, *last.byte_range)):
            return expr.Item(base, int(digits[0]))
        if strings.name_in(keys[0]):
            base = walk.repeatable(base, holder)
            strings.use_as_key(walk, last, keys[0], base, role if role == Role.WRITE else Role.READ)
    return expr.Subscript(base, keys)


@handlers.on("parenthesized_expression")
def operand(walk: PythonWalk, node: Node) -> Expr:
    """The value of the one expression inside a node."""
    values = [walk.visit(child) for child in node.named_children if not child.is_extra]
    return values[0] if values else None


@handlers.on("await")
def awaited(walk: PythonWalk, node: Node) -> Expr:
    return expr.operation(operand(walk, node), expr.AWAITED)


@handlers.on("list_splat")
def unpacked(walk: PythonWalk, node: Node) -> Expr:
    return expr.operation(operand(walk, node), expr.ELEMENT)


@handlers.on("yield")
def yielded(walk: PythonWalk, node: Node) -> Expr:
    is_delegating = node.child_count > 2 and node.children[1].type == "from"
    value = unpacked(walk, node) if is_delegating else operand(walk, node)
    walk.function.yields.append(walk.here(value, node))
    return None


@handlers.on("comparison_operator")
def comparison(walk: PythonWalk, node: Node) -> Expr:
    operands = node.named_children
    if len(operands) != 2 or operands[0].type != "string":
        return walk.visit_children(node)
    key, container = walk.visit(operands[0]), walk.visit(operands[1])
    if node.children[1].type in ("in", "not in"):
        strings.use_as_key(walk, operands[0], key, container)
    return None


@handlers.on("binary_operator")
def binary_operator(walk: PythonWalk, node: Node) -> Expr:
    """The left operand's method gives the result, except that `|` may give either operand."""
    chain = operator_chain(node)
    alternatives = [walk.visit(chain.first)]
    for left, operator, right in chain.steps:
        other = walk.visit(right)
        if operator == "|":
            alternatives.append(other)
            continue
        value = alternatives[0] if len(alternatives) == 1 else expr.union(alternatives)
        if strings.is_string(value):
            alternatives = [_string_operation(value, operator, other)]
        elif value and (method := _OPERATOR_METHODS.get(operator)):
            is_kept = operator in "+%" and type(other) in _MAY_BE_TEXT
            callee = expr.Attribute(walk.repeatable(value, left), method)
            alternatives = [expr.Call(callee, (other,) if is_kept else ())]
        elif operator == "+" and strings.is_string(other):
            alternatives = [strings.joined([None, other])]
        else:
            alternatives = [None]
    return alternatives[0] if len(alternatives) == 1 else expr.union(alternatives)


def _string_operation(text: Expr, operator: str, other: Expr) -> Expr:
    if text is STRING or strings.is_prose(text):
        return STRING
    if operator == "%":
        values = other.items if isinstance(other, expr.Tuple) else (other,)
        return strings.joined([expr.Call(expr.Attribute(text, "__mod__"), values)])
    return strings.joined([text, other]) if operator == "+" else STRING


@handlers.on("boolean_operator")
def boolean_operator(walk: PythonWalk, node: Node) -> Expr:
    chain = operator_chain(node)
    if narrowing.may_narrow(walk, node):
        narrowing.narrow_operands(walk, chain, walk.end(node))
    alternatives = [walk.visit(chain.first)]
    for step in chain.steps:
        if step.operator == "and":
            alternatives.clear()
        alternatives.append(walk.visit(step.right))
    return expr.union(alternatives)


@handlers.on("conditional_expression")
def conditional(walk: PythonWalk, node: Node, expected: Expr = None) -> Expr:
    children = parts(node)
    if len(children) != 3:
        return walk.visit_children(node)
    consequence, test, alternative = children
    walk.visit(test)
    may_narrow, values = narrowing.may_narrow(walk, test), []
    for arm, holds in ((consequence, True), (alternative, False)):
        value = displays.visit_expecting(walk, arm, expected)
        if may_narrow and narrowing.narrow(walk, test, holds, walk.start(arm), walk.end(arm)):
            value = walk.here(value, arm)
        values.append(value)
    return expr.union(values)


@handlers.on("named_expression")
def named_expression(walk: PythonWalk, node: Node) -> Expr:
    """`name := value` binds outside any comprehension that it stands in."""
    value = walk.repeatable(walk.visit(node.child_by_field_name("value")), node)
    placed, inner = walk.here(value, node), walk.scope
    while walk.facts.scopes[walk.scope].kind == ScopeKind.BLOCK:
        walk.scope = walk.facts.scopes[walk.scope].parent
    if name := node.child_by_field_name("name"):
        assignments.bind(walk, name, placed, node)
    walk.scope = inner
    return value
