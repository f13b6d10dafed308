"""Go's expressions: the uses in each, and where its value comes from."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.languages.extractor import parts
from ragnav_lsp.languages.go.types import Types

_LONGEST_ARGUMENT = 80  # bytes; a longer one is rarely what types a call, and bloats the facts
_COMPARISONS = {"==", "!=", "<", "<=", ">", ">=", "&&", "||"}
_TYPES = ("_type", "type_identifier")


class Expressions(Types):
    def on_identifier(self, node: Node, role: int = Role.READ) -> Expr:
        is_blank = node.end_byte - node.start_byte == 1 and self.text(node) == "_"
        return None if is_blank else self.use(node, role)

    on_iota = on_identifier

    def on_selector_expression(self, node: Node, role: int = Role.READ) -> Expr:
        receiver = self.visit(node.child_by_field_name("operand"))
        field = node.child_by_field_name("field")
        name = field and self.use(field, role, receiver)
        return (expr.ATTR, receiver, name) if receiver and name else None

    def as_role(self, node: Node | None, role: int) -> Expr:
        """Visits an expression whose last name is called or written."""
        if node and node.type == "identifier":
            return self.on_identifier(node, role)
        if node and node.type == "selector_expression":
            self.descend()
            found = self.on_selector_expression(node, role)
            self.ascend()
            return found
        return self.visit(node)

    def on_type_identifier(self, node: Node) -> Expr:
        return self.type(node)

    on_qualified_type = on_generic_type = on_pointer_type = on_type_identifier
    on_slice_type = on_array_type = on_map_type = on_channel_type = on_type_identifier
    on_function_type = on_struct_type = on_interface_type = on_type_identifier

    def on_parenthesized_expression(self, node: Node) -> Expr:
        values = [self.visit(part) for part in parts(node)]
        return values[0] if values else None

    on_literal_element = on_slice_expression = on_parenthesized_expression

    def on_variadic_argument(self, node: Node) -> Expr:
        spread = self.on_parenthesized_expression(node)
        return spread and (expr.OPERATOR, spread, expr.INDEXED)

    def on_unary_expression(self, node: Node) -> Expr:
        operand = self.visit(node.child_by_field_name("operand"))
        receives = self.source.startswith(b"<-", node.start_byte)
        return (expr.OPERATOR, operand, expr.ELEMENT) if operand and receives else operand

    def on_binary_expression(self, node: Node) -> Expr:
        """Arithmetic keeps the type of its operands. A long chain is walked without recursion."""
        operator, rights = node.child_by_field_name("operator"), []
        left: Node | None = node
        while left and left.type == "binary_expression":
            rights.append(left.child_by_field_name("right"))
            left = left.child_by_field_name("left")
        values = [self.visit(operand) for operand in (left, *reversed(rights))]
        if operator is None or operator.type in _COMPARISONS:
            return None
        return values[0] if operator.type in ("<<", ">>") else next(filter(None, values), None)

    def on_index_expression(self, node: Node) -> Expr:
        operand = self.visit(node.child_by_field_name("operand"))
        self.visit(node.child_by_field_name("index"))
        return operand and (expr.OPERATOR, operand, expr.INDEXED)

    def on_type_assertion_expression(self, node: Node) -> Expr:
        self.visit(node.child_by_field_name("operand"))
        type = self.type(node.child_by_field_name("type"))
        return type and (expr.INSTANCE, type)

    def on_type_instantiation_expression(self, node: Node) -> Expr:
        generic, *arguments = parts(node)
        return (expr.APPLY, self.type(generic, Role.READ), [self.type(a) for a in arguments])

    def on_type_conversion_expression(self, node: Node) -> Expr:
        """The grammar also reads `f[T](x)` so."""
        target = node.child_by_field_name("type")
        generic = target is not None and target.type == "generic_type"
        type = self.type(target, Role.CALL if generic else Role.TYPE)
        operand = self.visit(node.child_by_field_name("operand"))
        return type and (_call(type, [operand]) if generic else (expr.INSTANCE, type))

    def on_call_expression(self, node: Node) -> Expr:
        function, listed = (
            node.child_by_field_name("function"),
            node.child_by_field_name("arguments"),
        )
        given = parts(listed)
        if function and given and (name := self.text(function)[:8]) in ("new", "make", "append"):
            self.use(function, Role.CALL)
            is_type = name != "append" and not given[0].type.endswith(
                ("call_expression", "literal")
            )
            first = self.type(given[0]) if is_type else self.visit(given[0])
            for argument in given[1:]:
                self.visit(argument)
            return first and (expr.INSTANCE, first) if is_type else first
        callee = self._callee(function, node.child_by_field_name("type_arguments"))
        arguments = []
        for argument in given:
            value = self.visit(argument)
            is_short = argument.end_byte - argument.start_byte <= _LONGEST_ARGUMENT
            arguments.append(value if is_short or argument.type.endswith("literal") else None)
        return callee and _call(callee, arguments)

    def _callee(self, function: Node | None, type_arguments: Node | None) -> Expr:
        if function and function.type == "index_expression":  # `f[T]`, or an item of a table
            operand = self.as_role(function.child_by_field_name("operand"), Role.CALL)
            return (expr.APPLY, operand, [self.visit(function.child_by_field_name("index"))])
        if function and function.type.endswith(_TYPES):
            return self.type(function, Role.CALL)
        callee = self.as_role(function, Role.CALL)
        if type_arguments:
            return (expr.APPLY, callee, self.type_arguments(type_arguments))
        return callee

    def on_composite_literal(self, node: Node) -> Expr:
        type = self.type(node.child_by_field_name("type"))
        value = type and (expr.INSTANCE, type)
        if body := node.child_by_field_name("body"):
            self._elements(body, value)
        return value

    def _elements(self, body: Node, literal: Expr) -> None:
        self.descend()
        for element in parts(body):
            if element.type != "keyed_element":
                self._element(element, literal, expr.INDEXED)
            elif len(pair := parts(element)) == 2:
                name = next(iter(parts(pair[0])), pair[0])
                if name.type in ("identifier", "iota"):
                    self._key(name, literal)
                else:
                    self._element(pair[0], literal, expr.ELEMENT)
                self._element(pair[1], literal, expr.INDEXED)
        self.ascend()

    def _key(self, name: Node, literal: Expr) -> None:
        if _contents(literal):
            self.use(name, Role.READ)
        else:
            self.use(name, Role.WRITE, (expr.KEY, literal))

    def _element(self, node: Node, literal: Expr, operator: str) -> None:
        """An element may leave out its type, which the literal around it then gives."""
        inner = next(iter(parts(node)), None) if node.type == "literal_element" else node
        if inner is None or inner.type != "literal_value":
            self.visit(inner)
        elif contents := _contents(literal):
            self._elements(inner, (expr.INSTANCE, contents[0 if operator == expr.ELEMENT else -1]))
        else:
            self._elements(inner, literal and (expr.OPERATOR, literal, operator))


def _call(callee: Expr, arguments: list[Expr]) -> Expr:
    while arguments and arguments[-1] is None:
        arguments.pop()
    types = callee[2] if isinstance(callee, tuple) and callee[0] == expr.APPLY else None
    return (expr.CALL, callee, arguments, (), types) if types else (expr.CALL, callee, arguments)


def _contents(literal: Expr) -> list[Expr]:
    """The type arguments of a literal that is spelt as a slice, an array or a map."""
    match literal:
        case (expr.INSTANCE, (expr.APPLY, (expr.BUILTIN, _), list(arguments))):
            return arguments
    return []
