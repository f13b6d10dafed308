"""Object literals, and the assignments by which JavaScript gives things their members."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import CLASSES, Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.base import Language
from ragnav_lsp.languages.extractor import parts
from ragnav_lsp.languages.typescript import jsdoc
from ragnav_lsp.languages.typescript.extract.context import (
    FUNCTION_NODES,
    OWN_MODULE,
    attribute,
    has_word,
    operated,
    type_of,
)
from ragnav_lsp.languages.typescript.extract.expressions import Expressions

_MOST_OPEN_PARAMETERS = 8
_MOST_ASSIGNED = 4
_CONSTANTS = ("string", "true", "false")


class Objects(Expressions):
    def __init__(self, language: Language, text: bytes) -> None:
        super().__init__(language, text)
        self._on_instances: list[Def] = []

    def finish(self) -> None:
        for made in self._on_instances:
            others = self.facts.bindings.get(made.name, {}).get(made.scope, ())
            is_declared = any(not self.facts.defs[i].flags & Flag.ON_INSTANCE for i in others)
            if not is_declared and len(others) < _MOST_ASSIGNED:
                self.facts.add(made)

    def nameless_class(self, node: Node, kind: int) -> tuple[int, int]:
        """Its definition, and the scope of its members."""
        made = self.nameless(node, kind)
        made.type_parameters = self.open_parameters[-_MOST_OPEN_PARAMETERS:]
        index = self.facts.add(made)
        return index, self.facts.add_scope(ScopeKind.MEMBERS, self.scope, index)

    def on_object(self, node: Node) -> Expr:
        given = self.expected(node)
        if given and not node.named_child_count:
            return expr.NULL
        expected = self.shared(given and self._discriminated(given, node), node)
        index, members = self.nameless_class(node, Kind.STRUCT)
        spread = self.properties(node, members, (expr.SELF, index), expected)
        bases = [self.here(type_of(one), node) for one in reversed(spread) if one]
        is_declared = given and given[0] != expr.ARGUMENT
        if is_declared and any(map(_holds_function, parts(node))):
            bases.append(type_of(expected))  # it implements that type
        self.facts.defs[index].bases = tuple(bases)
        return (expr.INSTANCE, (expr.DEF, index))

    def _discriminated(self, expected: Expr, literal: Node) -> Expr:
        """The alternatives of a union that the literal's first constants leave."""
        pairs = ((p.children[0], p.children[-1]) for p in parts(literal) if p.type == "pair")
        for key, value in [pair for pair in pairs if pair[1].type in _CONSTANTS][:2]:
            expected = (expr.TAGGED, expected, self.text(key), [self.visit(value)], True)
        return expected

    def properties(self, literal: Node, scope: int, this: Expr, expected: Expr) -> list[Expr]:
        """Defines the literal's properties in `scope`, and returns what is spread into it."""
        spread = []
        for part in parts(literal):
            field = part.child_by_field_name
            if part.type == "spread_element":
                spread.append(self.value(next(iter(parts(part)), None), expected))
                continue
            is_method, is_pair = part.type == "method_definition", part.type == "pair"
            name = self.key(field("key") if is_pair else field("name") if is_method else part)
            if name and expected:
                self.use(name, Role.WRITE, (expr.EXPECTED, expected))
            inner = (
                attribute(expected, self.text(name)) if name else operated(expected, expr.INDEXED)
            )
            if is_method:
                self.function(part, self.method(part, name, scope), this, inner)
            elif name:
                self.give(name, part, field("value") if is_pair else None, scope, this, inner)
            elif is_pair:
                self.value(field("value"), inner)
        return spread

    def method(self, node: Node, name: Node | None, scope: int) -> Def:
        if name is None:
            return self.nameless(node, Kind.FUNCTION)
        kind, flags = (
            self._function_kind(scope),
            0 if node.child_by_field_name("body") else Flag.OVERLOAD,
        )
        if has_word(node, "set"):
            kind, flags = Kind.PROPERTY, Flag.SETTER
        elif has_word(node, "get"):
            kind, flags = Kind.PROPERTY, 0
        elif self.text(name) == "constructor":
            kind = Kind.CONSTRUCTOR
        return self.member(name, kind, node, scope, flags)

    def _function_kind(self, scope: int) -> int:
        return Kind.METHOD if self.facts.scopes[scope].kind == ScopeKind.MEMBERS else Kind.FUNCTION

    def give(
        self, name: Node, extent: Node, given: Node | None, scope: int, this: Expr, expected: Expr
    ) -> Expr:
        """Defines a member with the value `given`, or with none, that of the variable so named."""
        is_export = scope == self.facts.exports
        is_function = given is not None and given.type in FUNCTION_NODES
        if given and is_function and (given.type != "arrow_function" or self.frame.scope == 0):
            made = self.member(name, self._function_kind(scope), extent, scope)
            return self.function(given, made, this, expected)
        value = self.value(given, expected) if given else self.use(name, Role.READ)
        is_name = isinstance(value, str) or (bool(value) and value[0] == expr.ATTR)
        kind = (Kind.ALIAS if is_name else Kind.VARIABLE) if is_export else Kind.FIELD
        made = self.member(name, kind, extent, scope)
        made.value = self.here(value, name)
        self.facts.add(made)
        return value

    def on_assignment_expression(self, node: Node) -> Expr:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or right is None:
            return self.children(node)
        if left.type in ("object_pattern", "array_pattern"):
            value = self.shared(self.visit(right), right)
            self.destructure(left, value, lambda target, part: self.assign(target, part))
            return value
        if left.type == "member_expression" and (name := left.child_by_field_name("property")):
            return self._assign_member(node, left, name, right)
        target = self.as_role(left, Role.WRITE)
        value = self.value(right, target)
        self._assigned(target, value, right)
        return value

    def assign(self, target: Node, value: Expr) -> None:
        is_short = target.type == "shorthand_property_identifier_pattern"
        written = self.use(target, Role.WRITE) if is_short else self.as_role(target, Role.WRITE)
        self._assigned(written, value, target)

    def _assigned(self, target: Expr, value: Expr, node: Node) -> None:
        """A variable with no declared type may hold anything that is assigned to it."""
        self.forget(target, self.end(node))
        for index in self.facts.bound(target, self.scope)[:1] if isinstance(target, str) else ():
            held = self.facts.defs[index]
            if held.kind == Kind.VARIABLE and not held.type and value:
                is_union = isinstance(held.value, tuple) and held.value[0] == expr.UNION
                before = held.value[1:] if is_union else (held.value,)
                held.value = expr.union([*before, self.here(value, node)], _MOST_ASSIGNED)

    def on_augmented_assignment_expression(self, node: Node) -> Expr:
        target = self.as_role(node.child_by_field_name("left"), Role.WRITE)
        return expr.union([target, self.value(node.child_by_field_name("right"), target)])

    def on_update_expression(self, node: Node) -> Expr:
        self.as_role(node.child_by_field_name("argument"), Role.WRITE)
        return None

    def _assign_member(self, node: Node, left: Node, name: Node, right: Node) -> Expr:
        receiver, word = self.receiver(left.child_by_field_name("object")), self.text(name)
        if word == "prototype" and (cls := self._class_named(receiver)) is not None:
            return self._replace_prototype(cls, right)
        scope, this = self._holder(receiver, right)
        if scope >= 0 and scope not in self.facts.bindings.get(word, ()) and not _is_empty(right):
            return self.give(name, node, right, scope, this, None)
        target = self.member_of(receiver, name, Role.WRITE)
        value = self.value(right, target)
        self.forget(target, self.end(right))
        if not self.is_typed and receiver and receiver[0] == expr.SELF:
            members = self.facts.defs[receiver[1]].body
            made = self.member(name, Kind.FIELD, node, members, Flag.ON_INSTANCE)
            made.type = self.here(self.documented(node).get(jsdoc.OWN), node)
            made.value = self.here(value, right)
            self._on_instances.append(made)
        return value

    def _replace_prototype(self, cls: int, right: Node) -> Expr:
        made = self.facts.defs[cls]
        if right.type == "object":
            found = self.properties(right, made.body, (expr.SELF, cls), None)
        else:
            found = [self.visit(right)]
        made.bases += tuple(self.here(type_of(one), right) for one in found if one)
        return (expr.INSTANCE, (expr.DEF, cls))

    def _class_named(self, value: Expr) -> int | None:
        bound = self.facts.bound(value, self.scope) if isinstance(value, str) else []
        return next((i for i in bound if self.facts.defs[i].kind == Kind.CLASS), None)

    def _holder(self, receiver: Expr, given: Node) -> tuple[int, Expr]:
        """The scope in which assigning to a member of `receiver` declares it, or -1; and `this`."""
        defs = self.facts.defs
        if isinstance(receiver, str) and (bound := self.facts.bound(receiver, self.scope)):
            first = defs[bound[0]]
            if first.kind == Kind.FUNCTION and first.scope == self.scope:
                return self._namespace_of(first, bound), None
            if first.kind in CLASSES and not self.is_typed:
                return first.body, (expr.DEF, bound[0])
            receiver = None if first.type or self.is_typed else first.value
            receiver = receiver[3] if receiver and receiver[0] == expr.AT else receiver
            is_made_elsewhere = receiver and receiver[0] in (expr.CALL, expr.DEF)
            if (
                is_made_elsewhere
                and first.scope == self.scope == 0
                and given.type in FUNCTION_NODES
            ):
                return self._namespace_of(first, bound), (expr.AT, 0, first.position, first.name)
        if receiver == OWN_MODULE:
            return self.facts.exports, OWN_MODULE
        if isinstance(receiver, tuple) and receiver[0] == expr.INSTANCE and not self.is_typed:
            type = receiver[1]
            index = type[1] if type[0] == expr.DEF else self._class_named(type)
            if index is not None and defs[index].kind in CLASSES:
                return defs[index].body, (expr.SELF, index)
        return -1, None

    def _namespace_of(self, holder: Def, bound: list[int]) -> int:
        """A function or variable holds members through a namespace of its name."""
        for index in bound:
            if self.facts.defs[index].kind == Kind.NAMESPACE:
                return self.facts.defs[index].body
        place = holder.position
        made = Def(holder.name, Kind.NAMESPACE, holder.scope, place, place, place, Flag.IMPLIED)
        return self.facts.add_scope(ScopeKind.MEMBERS, self.scope, self.facts.add(made))


def _holds_function(part: Node) -> bool:
    value = part.child_by_field_name("value")
    return part.type == "method_definition" or (value is not None and value.type in FUNCTION_NODES)


def _is_empty(value: Node) -> bool:
    """Compilers start a module with `exports.a = exports.b = void 0`."""
    while value.type == "assignment_expression":
        value = value.children[-1]
    return value.type == "undefined" or has_word(value, "void")
