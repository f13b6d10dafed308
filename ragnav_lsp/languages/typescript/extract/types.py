"""TypeScript's type expressions. Each handler returns an expression to be read as a type."""

from __future__ import annotations

from collections.abc import Callable

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, Role
from ragnav_lsp.languages.extractor import parts
from ragnav_lsp.languages.typescript.extract.context import (
    STRING,
    Context,
    attribute,
    instance,
    operated,
    type_of,
)

_PREDEFINED = {
    "string": STRING,
    **dict.fromkeys(("number", "bigint", "boolean", "symbol"), (expr.BUILTIN, "Number")),
    **dict.fromkeys(("void", "never", "undefined"), expr.NULL),
}
_MOST_ALTERNATIVES = 12
_MOST_LITERALS = 6

_COMPUTED: dict[str, Callable[[Expr], Expr]] = {
    "ReturnType": lambda value: (expr.CALL, value, []),
    "InstanceType": lambda value: (expr.CALL, value, []),
    "Awaited": lambda value: operated(value, expr.AWAITED),
    "ComponentProps": lambda value: (expr.PARAMETER, value, 0),
    **dict.fromkeys(
        ("Parameters", "ConstructorParameters"),
        lambda value: (expr.TUPLE, *((expr.PARAMETER, value, n) for n in range(4))),
    ),
}
"""The utility types that the prelude cannot spell, as functions of a value of their argument."""


def applied(name: str, *arguments: Expr) -> Expr:
    return (expr.APPLY, (expr.BUILTIN, name), list(arguments))


class Types(Context):
    """An intersection is read as a union: a member is sought on each part of either."""

    def on_type_annotation(self, node: Node) -> Expr:
        found = [self.visit(part) for part in parts(node)]
        return found[-1] if found else None

    on_parenthesized_type = on_readonly_type = on_optional_type = on_type_annotation
    on_constraint = on_default_type = on_literal_type = on_type_annotation
    on_opting_type_annotation = on_omitting_type_annotation = on_type_annotation
    on_adding_type_annotation = on_type_predicate_annotation = on_type_annotation

    def on_predefined_type(self, node: Node) -> Expr:
        return _PREDEFINED.get(self.text(node))

    def on_type_identifier(self, node: Node, role: int = Role.TYPE) -> Expr:
        name = self.text(node)
        return _PREDEFINED[name] if name in _PREDEFINED else self.use(node, role)

    def on_nested_type_identifier(self, node: Node, role: int = Role.TYPE) -> Expr:
        holder, name = node.child_by_field_name("module"), node.child_by_field_name("name")
        receiver = self.visit(holder)
        return name and attribute(receiver, self.use(name, role, receiver))

    def on_generic_type(self, node: Node, role: int = Role.TYPE) -> Expr:
        generic = self.named_type(node.child_by_field_name("name"), role)
        arguments = self.type_arguments(node.child_by_field_name("type_arguments"))
        if (name := expr.last_name(generic)) in _COMPUTED and not self.facts.defines(name):
            return type_of(_COMPUTED[name](instance(arguments[0]))) if arguments else None
        return generic and (expr.APPLY, generic, arguments)

    def named_type(self, node: Node | None, role: int) -> Expr:
        if node and node.type in ("type_identifier", "nested_type_identifier", "generic_type"):
            return getattr(self, "on_" + node.type)(node, role)
        return self.visit(node)

    def type_arguments(self, listed: Node | None) -> list[Expr]:
        return [self.visit(argument) for argument in parts(listed)]

    def type_parameters(self, node: Node) -> tuple[int, ...]:
        """Defines those of a declaration, in the current scope."""
        found = []
        for declared in parts(node.child_by_field_name("type_parameters")):
            if name := declared.child_by_field_name("name"):
                made = self.definition(name, Kind.TYPE_PARAMETER, declared)
                found.append(self.facts.add(made))
                made.type = self.visit(declared.child_by_field_name("constraint"))
                default = self.visit(declared.child_by_field_name("value"))
                made.value = instance(default)
        self.open_parameters += tuple(found)
        return tuple(found)

    def on_union_type(self, node: Node) -> Expr:
        """A long union nests to the left, and is walked without recursion."""
        pending, found = [node], []
        while pending:
            part = pending.pop()
            if part.type in ("union_type", "intersection_type"):
                pending += reversed(parts(part))
            else:
                found.append(self.visit(part))
        others = [one for one in found if not one or one[0] != expr.LITERAL]
        is_vocabulary = len(found) - len(others) > _MOST_LITERALS
        return expr.union([*others, STRING] if is_vocabulary else found, _MOST_ALTERNATIVES)

    on_intersection_type = on_union_type

    def on_array_type(self, node: Node) -> Expr:
        return applied("Array", self.on_type_annotation(node))

    def on_tuple_type(self, node: Node) -> Expr:
        items = []
        for item in parts(node):
            name = item.child_by_field_name("name") if item.type.endswith("_parameter") else None
            type = self.visit(item.child_by_field_name("type") if name else item)
            is_rest = name is not None and name.type == "rest_pattern"
            items.append(element_type(type) if is_rest else type)
        return (expr.TUPLE, *items)

    def on_rest_type(self, node: Node) -> Expr:
        return element_type(self.on_type_annotation(node))

    def on_this_type(self, node: Node) -> Expr:
        return type_of(self.frame.this)

    def on_type_query(self, node: Node) -> Expr:
        value = self.on_type_annotation(node)
        return value and (expr.TYPEOF, value)

    def on_index_type_query(self, node: Node) -> Expr:
        self.children(node)
        return STRING

    on_template_literal_type = on_index_type_query

    def on_lookup_type(self, node: Node) -> Expr:
        if len(both := parts(node)) != 2:
            return self.children(node)
        holder, index = instance(self.visit(both[0])), both[1]
        literal = next(iter(parts(index)), None) if index.type == "literal_type" else None
        return type_of(self.indexed(holder, literal or index, Role.TYPE))

    def indexed(self, holder: Expr, index: Node, role: int) -> Expr:
        """`holder[index]`, in which a string names a member."""
        if index.type == "number" and (digits := self.text(index)).isdecimal() and len(digits) < 4:
            return holder and (expr.ITEM, holder, int(digits))
        if index.type == "string" and (name := self.key(index)):
            return attribute(holder, self.use(name, role, holder))
        self.visit(index)
        return operated(holder, expr.INDEXED)

    def on_conditional_type(self, node: Node) -> Expr:
        field = node.child_by_field_name
        with self.block():
            self.visit(field("left"))
            self.visit(field("right"))
            then = self.visit(field("consequence"))
            then = then if then == expr.NULL else self.here(then, node)
        return expr.union([then, self.visit(field("alternative"))])

    def on_infer_type(self, node: Node) -> Expr:
        name, *bounds = parts(node)
        made = self.definition(name, Kind.TYPE_PARAMETER, node)
        self.facts.add(made)
        made.type = expr.union([self.visit(bound) for bound in bounds]) if bounds else None
        return made.name

    def mapped(self, signature: Node, clause: Node) -> Expr:
        """A type with the keys of another stands for that one, since its members are declared."""
        keys, name = clause.child_by_field_name("type"), clause.child_by_field_name("name")
        with self.block():
            if name:
                self.facts.add(self.definition(name, Kind.TYPE_PARAMETER, name))
            is_keyof = keys is not None and keys.type == "index_type_query"
            source = self.on_type_annotation(keys) if keys and is_keyof else self.visit(keys)
            self.visit(clause.child_by_field_name("alias"))
            value = self.visit(signature.child_by_field_name("type"))
            return self.here(source if is_keyof else applied("Record", None, value), signature)

    def on_type_predicate(self, node: Node) -> Expr:
        """`x is T`. Only what it says of the first parameter, or of `this`, is kept."""
        name = node.child_by_field_name("name")
        type = self.visit(node.child_by_field_name("type"))
        self.visit(name)
        function = node.parent
        while function and not function.child_by_field_name("parameters"):
            function = function.parent
        first = next(iter(parts(function and function.child_by_field_name("parameters"))), None)
        subject = first and first.child_by_field_name("pattern")
        is_first = name and self.text(name) == (self.text(subject) if subject else "this")
        return applied("Proves", type) if is_first else None


def element_type(collection: Expr) -> Expr:
    return type_of(operated(instance(collection), expr.ELEMENT))
