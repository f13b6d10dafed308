"""Python's expressions: the uses in each, and where its value comes from."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import NULL, Expr, builtin_instance, last_name
from ragnav_lsp.facts.model import Flag, Kind, Role, ScopeKind, Use
from ragnav_lsp.languages.base import Language
from ragnav_lsp.languages.python.annotations import Annotations

_STRING = builtin_instance("str")
_NUMBER = builtin_instance("int")
_DOTTED = re.compile(rb"""[rRuU]?(["'])([A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)+)\1""")
_WORD_IN_QUOTES = re.compile(rb"""(["'])([A-Za-z_]\w*)\1""")
_NAMES_A_MEMBER = {"getattr", "setattr", "hasattr", "delattr", "object"}  # `patch.object`
_LONGEST_ARGUMENT = 160  # bytes; a longer one is rarely what types a call, and bloats the facts


class Expressions(Annotations):
    def __init__(self, language: Language, text: bytes) -> None:
        super().__init__(language, text)
        self.yields: list[Expr] = []

    def bind(self, target: Node, value: Expr, extent: Node) -> None:
        """Assigns `value` to a name, member or pattern."""
        raise NotImplementedError

    def parameters(self, node: Node | None, outer: int) -> tuple[int, ...]:
        """Defines the parameters in the current scope, reading their defaults in `outer`."""
        raise NotImplementedError

    def here(self, value: Expr, node: Node) -> Expr:
        is_constant = value is NULL or value is _STRING or value is _NUMBER
        return value if is_constant else super().here(value, node)

    on_comment = Annotations.ignore

    def on_none(self, node: Node) -> Expr:
        return NULL

    def on_integer(self, node: Node) -> Expr:
        return _NUMBER

    on_float = on_true = on_false = on_integer

    def on_string(self, node: Node) -> Expr:
        start, end = node.byte_range
        if self.source[start] not in b"\"'":
            for part in node.named_children:
                if part.type == "interpolation":
                    self.children(part)
        if match := _DOTTED.fullmatch(self.source, start, end):
            names = re.split("[.:]", match[2].decode())
            position = self.start(node) + match.start(2) - start + len(names[0]) + 1
            for number, name in enumerate(names[1:], 1):
                receiver = (expr.DOTTED, ".".join(names[:number]))
                self.facts.uses[name].append(Use(position, Role.STRING, self.scope, receiver))
                position += len(name) + 1
        return _STRING

    def on_concatenated_string(self, node: Node) -> Expr:
        self.children(node)
        return _STRING

    def on_parenthesized_expression(self, node: Node) -> Expr:
        values = self._values(node)
        return values[0] if values else None

    def on_await(self, node: Node) -> Expr:
        awaited = self.on_parenthesized_expression(node)
        return awaited and (expr.OPERATOR, awaited, expr.AWAITED)

    def on_yield(self, node: Node) -> Expr:
        value = self.on_parenthesized_expression(node)
        if value and node.child_count > 2 and node.children[1].type == "from":
            value = (expr.OPERATOR, value, expr.ELEMENT)
        self.yields.append(self.here(value, node))
        return None

    def on_tuple(self, node: Node) -> Expr:
        values = self._values(node)
        if len(values) > 8 or any(part.type == "list_splat" for part in node.named_children):
            return builtin_instance("tuple", expr.union(values, 3))
        return (expr.TUPLE, *values)

    on_expression_list = on_tuple

    def on_list(self, node: Node) -> Expr:
        values = self._values(node)
        return builtin_instance(node.type, expr.union(values, 3) if values else None)

    on_set = on_list

    def on_list_splat(self, node: Node) -> Expr:
        inner = self.on_parenthesized_expression(node)
        return inner and (expr.OPERATOR, inner, expr.ELEMENT)

    def on_dictionary(self, node: Node) -> Expr:
        pairs = [pair or (0, None, None) for pair in self._values(node)]
        if not pairs:
            return builtin_instance("dict")
        keys, values = (expr.union([pair[side] for pair in pairs], 3) for side in (1, 2))
        return builtin_instance("dict", keys, values)

    def on_pair(self, node: Node) -> Expr:
        key = self.visit(node.child_by_field_name("key"))
        return (expr.TUPLE, key, self.visit(node.child_by_field_name("value")))

    def on_list_comprehension(self, node: Node) -> Expr:
        outer = self.scope
        inner = self.facts.add_scope(ScopeKind.BLOCK, outer)
        body = node.child_by_field_name("body")
        for clause in node.named_children:
            if clause.type == "for_in_clause":
                source = self.here(self.visit(clause.child_by_field_name("right")), clause)
                self.scope = inner
                if target := clause.child_by_field_name("left"):
                    self.bind(target, source and (expr.OPERATOR, source, expr.ELEMENT), target)
            elif clause != body:
                self.visit(clause)
                if body and clause.named_child_count:
                    self.narrow(clause.named_children[0], True, self.start(body), self.end(body))
        self.scope = inner
        value = self.visit(body)
        halves = value[1:] if value and node.type == "dictionary_comprehension" else (value,)
        contents = [self.here(half, body or node) for half in halves]
        self.scope = outer
        name = node.type.partition("_")[0]
        return builtin_instance(
            {"dictionary": "dict", "generator": "Iterator"}.get(name, name), *contents
        )

    on_set_comprehension = on_list_comprehension
    on_dictionary_comprehension = on_generator_expression = on_list_comprehension

    def on_subscript(self, node: Node) -> Expr:
        parts = node.named_children
        base, *keys = self._values(node)
        if base is None or not keys:
            return None
        if parts[-1].type == "slice":
            return base
        if keys == [_NUMBER] and (digits := self.text(parts[-1])).isdecimal() and len(digits) < 3:
            return (expr.ITEM, base, int(digits))
        return (expr.APPLY, base, keys[:4])

    def on_binary_operator(self, node: Node) -> Expr:
        # A long sum nests to the left, one level for each term, so it is walked in a loop.
        kind, rights, left = node.type, [], node
        while left.type == kind and (inner := left.child_by_field_name("left")):
            rights.append(left)
            left = inner
        value = self.visit(left)
        for step in reversed(rights):
            right, operator = (
                step.child_by_field_name("right"),
                step.child_by_field_name("operator"),
            )
            sign = operator.type if operator else ""
            if sign in ("and", "or") and right:
                self.narrow(left, sign == "and", self.start(right), self.end(node))
            other, left = self.visit(right), right or left
            if sign == "and":
                value = other
            elif sign in ("or", "|"):
                value = expr.union([value, other]) if len(rights) < 16 else None
            elif value is not _STRING:
                method = _ARITHMETIC.get(sign) if value and len(rights) < 4 else None
                value = method and (expr.CALL, (expr.ATTR, value, method), ())
        return value

    on_boolean_operator = on_binary_operator

    def on_conditional_expression(self, node: Node) -> Expr:
        parts = [part for part in node.named_children if not part.is_extra]
        if len(parts) != 3:
            return self.children(node)
        self.visit(parts[1])
        arms = []
        for arm, holds in ((parts[0], True), (parts[2], False)):
            narrowed = self.narrow(parts[1], holds, self.start(arm), self.end(arm))
            value = self.visit(arm)
            arms.append(self.here(value, arm) if narrowed else value)
        return expr.union(arms)

    def on_named_expression(self, node: Node) -> Expr:
        value = self.visit(node.child_by_field_name("value"))
        placed, inner = self.here(value, node), self.scope
        while self.facts.scopes[self.scope].kind == ScopeKind.BLOCK:
            self.scope = self.facts.scopes[self.scope].parent
        if name := node.child_by_field_name("name"):
            self.bind(name, placed, node)
        self.scope = inner
        return value

    def on_lambda(self, node: Node, expected: Expr = None) -> Expr:
        made = self.definition(node.children[0], Kind.FUNCTION, node, Flag.NAMELESS)
        index, outer, branch = self.facts.add(made), self.scope, self.branch
        self.scope, self.branch = self.facts.add_scope(ScopeKind.FUNCTION, outer, index), (0, 0)
        made.parameters = self.parameters(node.child_by_field_name("parameters"), outer)
        if expected:
            for number, parameter in enumerate(made.parameters):
                self.facts.defs[parameter].value = (expr.PARAMETER, expected, number)
        if body := node.child_by_field_name("body"):
            made.value = self.here(self.visit(body), body)
        self.scope, self.branch = outer, branch
        return (expr.DEF, index)

    def callee(self, node: Node | None) -> Expr:
        if node is None:
            return None
        kind = node.type
        if kind == "identifier":
            return self.use(node, Role.CALL)
        if kind == "attribute":
            return self.on_attribute(node, Role.CALL)
        if kind == "list_splat" and node.named_child_count:  # the grammar's reading of `[*f()]`
            return self.callee(node.named_children[0])
        return self.visit(node)

    def on_call(self, node: Node) -> Expr:
        function, *_, listed = node.children
        callee = self.callee(function)
        if listed.type != "argument_list":
            generator = self.visit(listed)
            return callee and (expr.CALL, callee, [generator])
        nodes, name = listed.named_children, last_name(callee)
        if (
            name == "cast"
            and len(nodes) == 2
            and self._is_from(callee, "typing", "typing_extensions")
        ):
            self.visit(nodes[1])
            return (expr.INSTANCE, self.annotation(nodes[0]))
        arguments, keywords = self._arguments(node, callee, nodes) if nodes else ([], {})
        if callee == "super" and self.enclosing_class >= 0:
            return (expr.SUPER, self.enclosing_class)
        if callee == "type" and len(nodes) == 1 and arguments:
            return (expr.CLASS_OF, arguments[0])
        if name in _NAMES_A_MEMBER and len(arguments) > 1 and arguments[0]:
            self._member_in_string(nodes[1], arguments[0])
        if callee is None:
            return None
        return (
            (expr.CALL, callee, arguments, keywords) if keywords else (expr.CALL, callee, arguments)
        )

    def _is_from(self, name: Expr, *modules: str) -> bool:
        """Whether a name such as `cast` or `t.cast` was imported from one of `modules`."""
        first = name if isinstance(name, str) else name[1]
        table = self.facts.bindings.get(first, {}) if isinstance(first, str) else {}
        for indexes in table.values():
            value = self.facts.defs[indexes[0]].value
            if isinstance(value, tuple) and value[0] == expr.ATTR:
                value = value[1]
            if any(value == (expr.MODULE, module) for module in modules):
                return True
        return False

    def _keyword_taker(self, callee: Expr, arguments: list[Expr]) -> Expr:
        """`replace(record, field=1)` hands its keywords to the record's class."""
        copies = arguments and arguments[0] and last_name(callee) in ("replace", "evolve")
        if copies and self._is_from(callee, "dataclasses", "copy", "attr", "attrs"):
            return (expr.CLASS_OF, arguments[0])
        return callee

    def _arguments(
        self, call: Node, callee: Expr, nodes: list[Node]
    ) -> tuple[list[Expr], dict[str, Expr]]:
        arguments: list[Expr] = []
        keywords: dict[str, Expr] = {}
        lambdas: list[tuple[int | str, Node]] = []
        counted = True
        for node in nodes:
            kind = node.type
            key: int | str = len(arguments)
            if kind == "keyword_argument":
                name, *_, inner = node.children
                taker = self._keyword_taker(callee, arguments) if arguments else callee
                key = self.use(name, Role.WRITE, (expr.KEYWORDS, taker)) if callee else ""
                node, kind = inner, inner.type
            elif kind in ("comment", "list_splat", "dictionary_splat"):
                counted = counted and kind == "comment"
                self.visit(node)
                continue
            if kind == "identifier":
                value = self.use(node)
            elif kind == "lambda" and callee and (counted or isinstance(key, str)):
                lambdas.append((key, node))
                value = None
            else:
                value = self.visit(node)
                if node.end_byte - node.start_byte > _LONGEST_ARGUMENT:
                    value = None
            if isinstance(key, int):
                if counted and key < 8:
                    arguments.append(value)
            elif value and value is not _STRING and value is not _NUMBER and len(keywords) < 4:
                keywords[key] = value
        if lambdas:
            # Typed by the other arguments alone, or a lambda's parameters would depend on it.
            plain = self.here((expr.CALL, callee, list(arguments), dict(keywords)), call)
            for key, node in lambdas:
                self.descend()
                value = self.on_lambda(node, (expr.ARGUMENT, plain, key))
                self.ascend()
                if isinstance(key, str):
                    keywords[key] = value
                elif key < len(arguments):
                    arguments[key] = value
        return arguments, keywords

    def _member_in_string(self, node: Node, receiver: Expr) -> None:
        if match := _WORD_IN_QUOTES.fullmatch(self.source, node.start_byte, node.end_byte):
            use = Use(self.start(node) + 1, Role.STRING, self.scope, receiver)
            self.facts.uses[match[2].decode()].append(use)

    def narrow(self, test: Node, holds: bool, start: int, end: int) -> bool:
        """Records what `isinstance` shows from `start` to `end`, where `test` is `holds`."""
        if self.source.find(b"isinstance", test.start_byte, test.end_byte) < 0:
            return False
        pending, narrowed = [(test, holds)], False
        while pending:
            node, holds = pending.pop()
            parts = [part for part in node.named_children if not part.is_extra]
            if node.type in ("not_operator", "parenthesized_expression") and parts:
                pending.append((parts[0], holds != (node.type == "not_operator")))
            elif node.type == "boolean_operator":
                operator = node.child_by_field_name("operator")
                if operator and (operator.type == "and") == holds:
                    pending += [(part, holds) for part in parts]
            elif node.type == "call" and holds and self.text(parts[0]) == "isinstance":
                given = parts[-1].named_children
                if len(given) == 2:
                    self.facts.add_guard(self.dotted(given[0]), self._classes(given[1]), start, end)
                    narrowed = True
        return narrowed

    def dotted(self, node: Node) -> Expr:
        """The expression of a name such as `a.b.c`, with no use recorded."""
        if node.type == "named_expression":
            node = node.named_children[0]
        names = self.text(node).split(".")
        if len(names) > 8 or not all(name.isidentifier() for name in names):
            return None
        found: Expr = names[0]
        for name in names[1:]:
            found = (expr.ATTR, found, name)
        return found

    def _classes(self, node: Node) -> Expr:
        if node.type in ("tuple", "binary_operator"):
            return expr.union([self.dotted(part) for part in node.named_children])
        return self.dotted(node)

    def _values(self, node: Node) -> list[Expr]:
        return [self.visit(part) for part in node.named_children if not part.is_extra]


_ARITHMETIC = {
    "+": "__add__",
    "-": "__sub__",
    "*": "__mul__",
    "/": "__truediv__",
    "%": "__mod__",
    "&": "__and__",
    "@": "__matmul__",
}
