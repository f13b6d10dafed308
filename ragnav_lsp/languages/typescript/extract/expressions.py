"""Expressions: the uses in each, and where its value comes from."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.languages.extractor import parts
from ragnav_lsp.languages.typescript.extract import narrowing
from ragnav_lsp.languages.typescript.extract.context import (
    OWN_MODULE,
    STRING,
    attribute,
    instance,
    operated,
)
from ragnav_lsp.languages.typescript.extract.functions import Functions
from ragnav_lsp.languages.typescript.extract.narrowing import NOTHING, Proof

_LONGEST_INLINE = 100  # bytes; each member of a longer receiver would repeat it in the facts
_LONGEST_TUPLE = 4


class Expressions(Functions):
    def on_identifier(self, node: Node, role: int = Role.READ) -> Expr:
        if node.end_byte - node.start_byte == 7 and self.is_global(node, "exports"):
            return OWN_MODULE
        return self.use(node, role)

    def is_global(self, node: Node | None, name: str) -> bool:
        is_name = node is not None and node.type == "identifier" and self.text(node) == name
        return is_name and not self.facts.bound(name, self.scope)

    def is_exports(self, node: Node | None) -> bool:
        """Whether it is `module.exports`."""
        if node is None or node.type != "member_expression":
            return False
        name = node.child_by_field_name("property")
        is_named = name is not None and self.text(name) == "exports"
        return is_named and self.is_global(node.child_by_field_name("object"), "module")

    def on_this(self, node: Node) -> Expr:
        return self.frame.this

    def on_super(self, node: Node) -> Expr:
        this = self.frame.this
        this = this[1] if this and this[0] == expr.CLASS_OF else this
        return (expr.SUPER, this[1]) if this and this[0] == expr.SELF else None

    def on_member_expression(self, node: Node, role: int = Role.READ) -> Expr:
        holder, *_, name = node.children  # inside a type, the fields lead to an inner name
        if self.text(name) == "exports" and self.is_exports(node):
            return OWN_MODULE
        return self.member_of(self.receiver(holder), name, role)

    on_nested_identifier = on_member_expression

    def receiver(self, node: Node | None, role: int = Role.READ) -> Expr:
        value = self.as_role(node, role)
        is_long = node is not None and node.end_byte - node.start_byte > _LONGEST_INLINE
        return self.shared(value, node) if node and is_long else value

    def member_of(self, receiver: Expr, name: Node | None, role: int) -> Expr:
        if name is None:
            return None
        if (word := self.text(name)) == "prototype":
            return instance(receiver)
        if word == "constructor":  # the class, and not the method
            return attribute(receiver, word)
        return attribute(receiver, self.use(name, role, receiver))

    def on_subscript_expression(self, node: Node, role: int = Role.READ) -> Expr:
        holder = self.receiver(node.child_by_field_name("object"))
        index = node.child_by_field_name("index")
        return index and self.indexed(holder, index, role)

    def as_role(self, node: Node | None, role: int) -> Expr:
        """Visits an expression whose last name is called, written or inherited from."""
        while node and node.type == "non_null_expression":
            node = node.children[0]
        if node is None or node.type not in _NAMING:
            return self.visit(node)
        self.descend()
        found = getattr(self, "on_" + node.type)(node, role)
        self.ascend()
        return found

    def on_parenthesized_expression(self, node: Node) -> Expr:
        expected, value = self.expected(node), None
        for part in parts(node):
            value = self.value(part, expected)
            if (proof := self.proof(part)) is not NOTHING:
                self.proofs[node.id] = proof
        return value

    on_non_null_expression = on_sequence_expression = on_parenthesized_expression
    on_jsx_expression = on_parenthesized_expression

    def on_as_expression(self, node: Node) -> Expr:
        """A cast to `any` or `const` hides nothing from us."""
        both, expected = parts(node), self.expected(node)
        if not both:
            return None
        if node.type == "type_assertion":
            cast, operand = self.on_type_annotation(both[0]), both[-1]
        else:
            cast, operand = self.visit(both[1]) if len(both) > 1 else None, both[0]
        value = self.value(operand, instance(cast) or expected)
        return value if node.type == "satisfies_expression" else instance(cast) or value

    on_satisfies_expression = on_type_assertion = on_as_expression

    def on_instantiation_expression(self, node: Node) -> Expr:
        values = [self.visit(part) for part in parts(node)]
        return values[0] if values else None

    def on_template_string(self, node: Node) -> Expr:
        self.children(node)
        return (expr.INSTANCE, STRING)

    def on_regex(self, node: Node) -> Expr:
        return expr.builtin_instance("RegExp")

    def on_await_expression(self, node: Node) -> Expr:
        match value := self.on_type_annotation(node):
            case (expr.INSTANCE, (expr.APPLY, (expr.BUILTIN, "Promise"), [(expr.TYPEOF, inner)])):
                return inner
        return operated(value, expr.AWAITED)

    def on_spread_element(self, node: Node) -> Expr:
        return operated(self.on_type_annotation(node), expr.ELEMENT)

    def on_unary_expression(self, node: Node) -> Expr:
        proof = self.condition(node.child_by_field_name("argument"))
        if proof is not NOTHING and self.source.startswith(b"!", node.start_byte):
            self.proofs[node.id] = Proof(proof.if_false, proof.if_true)
        return None

    def on_binary_expression(self, node: Node) -> Expr:
        """A long chain nests to the left, and is walked without recursion."""
        expected, chain = self.expected(node), [node]
        while (left := chain[-1].child_by_field_name("left")) and left.type == node.type:
            chain.append(left)
        value = self.value(left, expected)
        proof = self.proof(left)
        for link in reversed(chain):
            sign, right = link.child_by_field_name("operator"), link.child_by_field_name("right")
            operator = sign.type if sign else ""
            if right and operator in ("&&", "||", "??"):
                shown = {"&&": proof.if_true, "||": proof.if_false}.get(operator, {})
                self.assume(shown, self.start(right), self.end(right))
                other = self.value(right, expected or (value if operator != "&&" else None))
                proof = narrowing.joined(operator, proof, self.proof(right))
                value = other if operator == "&&" else _either(value, other)
            else:
                other = self.visit(right)
                proof = self.compared(left, operator, value, other) if left else NOTHING
                value = None
            left = link
        if proof.if_true or proof.if_false:
            self.proofs[node.id] = proof
        return value

    def on_ternary_expression(self, node: Node) -> Expr:
        expected, field = self.expected(node), node.child_by_field_name
        arms, values = (field("consequence"), field("alternative")), []
        for arm, shown in zip(arms, self.condition(field("condition")), strict=True):
            if arm:
                self.assume(shown, self.start(arm), self.end(arm))
                value = self.value(arm, expected)
                values.append(self.here(value, arm) if shown else value)
        return expr.union(values)

    def on_array(self, node: Node) -> Expr:
        items, expected = parts(node), self.expected(node)
        if len(items) > 1:
            expected = self.shared(expected, node)
        is_tuple = len(items) <= _LONGEST_TUPLE and all(i.type != "spread_element" for i in items)
        element = operated(expected, expr.INDEXED)
        values = [
            self.value(item, expected and (expr.ITEM, expected, n) if is_tuple else element)
            for n, item in enumerate(items)
        ]
        if is_tuple and values:
            return (expr.TUPLE, *values)
        return expr.builtin_instance("Array", expr.union(values[:3]) if values else None)

    def on_call_expression(self, node: Node) -> Expr:
        field = node.child_by_field_name
        function, listed = field("function") or field("constructor"), field("arguments")
        given = parts(listed) if listed and listed.type == "arguments" else []
        if listed and listed.type != "arguments":
            self.visit(listed)
        method = function and function.child_by_field_name("property")
        if function and method and self.text(method) in ("call", "apply", "bind"):
            return self._indirect_call(function, method, given)
        if function and function.type == "super":
            constructor = attribute(self.on_super(function), "constructor")
            self.use(function, Role.CALL, (expr.DENOTES, constructor) if constructor else None)
            callee = self.frame.parent
        else:
            callee = self.as_role(function, Role.CALL)
        call = self.call(callee, given, self.type_arguments(field("type_arguments")))
        if call and self.is_typed and _is_tested(node):
            lone = callee[1] if not given and callee[0] == expr.ATTR else None
            self.proofs[node.id] = narrowing.predicated(call[2][0] if given else lone, call)
        return call

    on_new_expression = on_call_expression

    def call(self, callee: Expr, given: list[Node], types: list[Expr]) -> Expr:
        """The list of arguments is filled in last, as each may lean on the call for its type."""
        arguments: list[Expr] = []
        call = (expr.CALL, callee, arguments, (), types)[: 5 if types else 3] if callee else None
        for number, argument in enumerate(given):
            value = self.value(argument, call and (expr.ARGUMENT, call, number))
            is_long = argument.end_byte - argument.start_byte > _LONGEST_INLINE
            is_call = call and value and value[0] == expr.CALL
            arguments.append(self.shared(value, argument) if is_long and is_call else value)
        return call

    def _indirect_call(self, function: Node, method: Node, given: list[Node]) -> Expr:
        """`f.call(…)` runs `f`, unless `f` is an object with such a method of its own."""
        word = self.text(method)
        role = Role.READ if word == "bind" else Role.CALL
        target = self.receiver(function.child_by_field_name("object"), role)
        own = self.call(self.member_of(target, method, Role.CALL), given, [])
        if own is None:
            return None
        through = (expr.CALL, target, own[2][1:] if word == "call" else [])
        return self.shared((expr.UNION, target if word == "bind" else through, own), function)

    def on_jsx_opening_element(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        is_component = name is not None and self._is_component(name)
        component = self.as_role(name, Role.CALL) if is_component else None
        props = self.shared(component and (expr.PARAMETER, component, 0), node)
        self.type_arguments(node.child_by_field_name("type_arguments"))
        for given in node.children_by_field_name("attribute"):
            first, *rest = parts(given) or [given]
            if given.type != "jsx_attribute":
                self.visit(given)
                continue
            key = props and self.use(first, Role.WRITE, (expr.EXPECTED, props))
            for value in rest:
                self.value(value, attribute(props, key))
        return None

    on_jsx_self_closing_element = on_jsx_opening_element

    def on_jsx_closing_element(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) and self._is_component(name):
            self.visit(name)
        return None

    def _is_component(self, name: Node) -> bool:
        if name.type == "identifier":
            return not self.text(name)[:1].islower()
        return name.type != "jsx_namespace_name"


_NAMING = ("identifier", "member_expression", "subscript_expression")
_TESTING = frozenset({"parenthesized_expression", "unary_expression", "binary_expression"})


def _is_tested(call: Node) -> bool:
    around = call.parent
    return around is not None and (around.type in _TESTING or around.type == "ternary_expression")


def _either(first: Expr, second: Expr) -> Expr:
    is_union = isinstance(first, tuple) and first[0] == expr.UNION
    return expr.union([*first[1:], second] if is_union else [first, second])
