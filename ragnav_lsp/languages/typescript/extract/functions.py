"""Functions, their signatures, and the patterns that bind their parameters and variables."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.extractor import parts
from ragnav_lsp.languages.typescript import jsdoc
from ragnav_lsp.languages.typescript.extract.context import (
    Frame,
    attribute,
    has_word,
    instance,
    operated,
    type_of,
)
from ragnav_lsp.languages.typescript.extract.narrowing import Narrowing
from ragnav_lsp.languages.typescript.extract.types import element_type

Binder = Callable[[Node, Expr], object]
"""Takes each name of a pattern, with its value."""

_WITH_DEFAULT = ("assignment_pattern", "object_assignment_pattern")
_MODIFIERS = ("accessibility_modifier", "override_modifier", "readonly")


class Functions(Narrowing):
    def destructure(self, pattern: Node | None, value: Expr, bind: Binder) -> None:
        if pattern is None:
            return
        self.descend()
        field = pattern.child_by_field_name
        if pattern.type in _WITH_DEFAULT:
            default = self.value(field("right"), value)
            self.destructure(field("left"), value and expr.union([value, default]), bind)
        elif pattern.type == "object_pattern":
            for part in parts(pattern):
                self._property(part, value, bind)
        elif pattern.type == "array_pattern":
            number = 0
            for part in pattern.children:
                if part.type == ",":
                    number += 1
                elif part.is_named and not part.is_extra:
                    is_rest = part.type == "rest_pattern"
                    item = value and (value if is_rest else (expr.ITEM, value, number))
                    self.destructure(part, item, bind)
        elif pattern.type == "rest_pattern":
            self.destructure(next(iter(parts(pattern)), None), value, bind)
        else:
            bind(pattern, value)
        self.ascend()

    def _property(self, part: Node, value: Expr, bind: Binder) -> None:
        field = part.child_by_field_name
        if part.type == "rest_pattern":
            return self.destructure(part, value, bind)
        is_pair = part.type == "pair_pattern"
        key = self.key(field("key")) if is_pair else field("left") or part
        if key is None or key.type.endswith(("object_pattern", "array_pattern", "ERROR")):
            inner = operated(value, expr.INDEXED)
        else:
            role = Role.IMPORT if is_imported(value) else Role.READ
            inner = attribute(value, self.use(key, role, value))
        self.destructure(field("value") if is_pair else part, inner, bind)

    def function(self, node: Node, made: Def, this: Expr = None, expected: Expr = None) -> Expr:
        """Adds `made`, the definition of the function `node`, and reads its signature and body.

        `expected` is a value of the type that its place in the text gives it.
        """
        field, index = node.child_by_field_name, self.facts.add(made)
        expected, is_arrow = self.shared(expected, node), node.type == "arrow_function"
        owner = -1 if made.flags & Flag.IMPLIED else index
        with self.block(owner, ScopeKind.FUNCTION) as scope:
            frame = Frame(scope, self.frame.this if is_arrow else this, self.frame.parent)
            with self.framed(frame):
                self._own_name(node, made, index)
                made.type_parameters = self.type_parameters(node)
                documented = self.documented(node)
                made.parameters = self._parameters(node, made, expected, documented)
                declared = field("return_type") or (field("type") if not field("body") else None)
                result = self.visit(declared) or documented.get(jsdoc.RESULT)
                made.type = self.here(result, declared or node)
                frame.expected = instance(made.type) or (expected and (expr.CALL, expected, []))
                if body := field("body"):
                    self._body(node, body, made)
        return (expr.DEF, index)

    def _own_name(self, node: Node, made: Def, index: int) -> None:
        """A function expression's name is in scope inside it alone."""
        name = node.child_by_field_name("name") if node.type == "function_expression" else None
        if name and self.start(name) != made.position:
            alias = self.definition(name, Kind.ALIAS, name)
            alias.value = (expr.DEF, index)
            self.facts.add(alias)

    def _body(self, node: Node, body: Node, made: Def) -> None:
        frame, is_async = self.frame, has_word(node, "async")
        if is_async:
            frame.expected = operated(frame.expected, expr.AWAITED)
        if body.type == "statement_block":
            self.children(body)
        else:
            frame.returns.append(self.here(self.value(body, frame.expected), body))
        if not made.type and not has_word(node, "*"):
            made.value = expr.union(frame.returns)
            if is_async:
                made.value = expr.builtin_instance("Promise", operated(made.value, expr.AWAITED))

    def on_return_statement(self, node: Node) -> Expr:
        for part in parts(node):
            self.frame.returns.append(self.here(self.value(part, self.frame.expected), part))
        return None

    def _parameters(
        self, node: Node, function: Def, expected: Expr, documented: Mapping[str, Expr]
    ) -> tuple[int, ...]:
        found: list[int] = []
        lone = node.child_by_field_name("parameter")
        for declared in [lone] if lone else parts(node.child_by_field_name("parameters")):
            pattern, type, default = self._parameter_parts(declared)
            if documented and pattern.type == "identifier":
                type = documented.get(self.text(pattern))
            if pattern.type == "this":
                self.frame.this = self.shared(instance(type), declared)
                continue
            flags = Flag.OPTIONAL if declared.type == "optional_parameter" or default else 0
            given = expected and (expr.PARAMETER, expected, len(found))
            if pattern.type == "rest_pattern":
                pattern, flags = next(iter(parts(pattern)), pattern), Flag.VARIADIC
                given = expr.builtin_instance("Array", given)
            is_plain = pattern.type in ("identifier", "undefined")
            is_field = is_plain and function.kind == Kind.CONSTRUCTOR and _declares_field(declared)
            if is_plain and not is_field:
                made = self.definition(pattern, Kind.PARAMETER, declared)
            else:
                made = self.nameless(declared, Kind.PARAMETER)
            fallback = self.value(default, instance(type) or given)
            made.type, made.value = type or type_of(given), None if type or given else fallback
            made.flags |= flags
            found.append(self.facts.add(made))
            if not is_plain:
                self.destructure(pattern, (expr.DEF, found[-1]), self._bind_part)
            elif is_field:
                self._parameter_property(pattern, declared, made, function.scope)
        return tuple(found)

    def _parameter_parts(self, declared: Node) -> tuple[Node, Expr, Node | None]:
        """Its pattern, its type and its default."""
        field = declared.child_by_field_name
        if declared.type == "assignment_pattern":
            return field("left") or declared, None, field("right")
        if not declared.type.endswith("_parameter"):
            return declared, None, None
        for decorator in declared.children_by_field_name("decorator"):
            self.visit(decorator)
        return field("pattern") or declared, self.visit(field("type")), field("value")

    def _bind_part(self, name: Node, value: Expr) -> None:
        made = self.definition(name, Kind.VARIABLE, name)
        made.value = value
        self.facts.add(made)

    def _parameter_property(self, name: Node, extent: Node, parameter: Def, members: int) -> None:
        """In the constructor the name stands for the field, so that both have one set of uses."""
        field = self.member(name, Kind.FIELD, extent, members)
        field.type = self.here(parameter.type, extent)
        field.value = self.here(parameter.value, extent)
        alias = self.definition(name, Kind.ALIAS, name)
        alias.value = (expr.DEF, self.facts.add(field))
        self.facts.add(alias)

    def on_arrow_function(self, node: Node) -> Expr:
        made = self.nameless(node, Kind.FUNCTION)
        return self.function(node, made, None, self.expected(node))

    on_function_expression = on_generator_function = on_arrow_function

    def on_function_type(self, node: Node) -> Expr:
        field = node.child_by_field_name
        listed, result = parts(field("parameters")), field("return_type") or field("type")
        names_parameter = result is not None and result.type in ("type_predicate", "asserts")
        if field("type_parameters") or names_parameter:
            return self.function(node, self.nameless(node, Kind.FUNCTION), self.frame.this)
        takes = []
        for declared in listed:
            pattern, type, _ = self._parameter_parts(declared)
            if pattern.type != "this":
                takes.append(element_type(type) if pattern.type == "rest_pattern" else type)
        return (expr.SIGNATURE, takes, self.visit(result))

    on_constructor_type = on_function_type


def is_imported(value: Expr) -> bool:
    """Whether it is another module, or something reached from one by members alone."""
    while isinstance(value, tuple) and value[0] == expr.ATTR:
        value = value[1]
    return isinstance(value, tuple) and value[0] == expr.MODULE and bool(value[1])


def _declares_field(parameter: Node) -> bool:
    return any(child.type in _MODIFIERS for child in parameter.children)
