"""Classes, interfaces, aliases, enums and namespaces."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.extractor import parts
from ragnav_lsp.languages.typescript import jsdoc
from ragnav_lsp.languages.typescript.extract.context import (
    FUNCTION_NODES,
    Frame,
    has_word,
    instance,
)
from ragnav_lsp.languages.typescript.extract.objects import Objects

_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_FIELDS = ("public_field_definition", "field_definition", "property_signature")


class Classes(Objects):
    def on_class_declaration(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        made = self.definition(name, Kind.CLASS, node) if name else self.nameless(node, Kind.CLASS)
        return self.define_class(node, made)

    on_abstract_class_declaration = on_class_declaration

    def on_class(self, node: Node) -> Expr:
        if not node.is_named:
            return None
        with self.block():
            return self.on_class_declaration(node)

    def define_class(self, node: Node, made: Def, body: Node | None = None) -> Expr:
        """A class or an interface. Its header and initialisers see none of its members."""
        index = self.facts.add(made)
        with self.block(index), self.framed(Frame(self.frame.scope, (expr.SELF, index))):
            made.type_parameters = self.type_parameters(node)
            name = node.child_by_field_name("name")
            if name and self.start(name) != made.position:
                alias = self.definition(name, Kind.ALIAS, name)
                alias.value = (expr.DEF, index)
                self.facts.add(alias)
            members = self.facts.add_scope(ScopeKind.MEMBERS, self.scope, index)
            for part in parts(node):
                if part.type in ("class_heritage", "extends_type_clause"):
                    made.bases += tuple(self.here(b, part) for b in self._bases(part) if b)
                elif part.type == "decorator":
                    self.visit(part)
            self.members(body or node.child_by_field_name("body"), members)
        return (expr.DEF, index)

    def _bases(self, heritage: Node) -> list[Expr]:
        found = []
        for part in parts(heritage):
            if part.type == "implements_clause":
                found += self._bases(part)
            elif heritage.type != "class_heritage":
                found.append(self.named_type(part, Role.INHERIT))
            else:
                is_clause = part.type == "extends_clause"
                field = part.child_by_field_name
                base = self.as_role(field("value") if is_clause else part, Role.INHERIT)
                arguments = self.type_arguments(field("type_arguments")) if is_clause else []
                found.append(base and (expr.APPLY, base, arguments) if arguments else base)
                self.frame.parent = self.here(found[-1], part)
        return found

    def members(self, body: Node | None, scope: int) -> None:
        own = self.frame.this
        for part in parts(body):
            is_static = part.type == "class_static_block" or has_word(part, "static")
            this = self.frame.this = (expr.CLASS_OF, own) if is_static else own
            field = part.child_by_field_name
            for decorator in part.children_by_field_name("decorator"):
                self.visit(decorator)
            if part.type in _METHODS:
                self.function(part, self.method(part, self.key(field("name")), scope), this)
            elif part.type in _FIELDS:
                self._field(part, self.key(field("name") or field("property")), scope)
            elif part.type in ("call_signature", "construct_signature"):
                self.function(part, self._implied(expr.CALLED, Kind.METHOD, part, scope), this)
            elif part.type == "index_signature":
                self.visit(field("index_type"))
                type = self.here(self.visit(field("type")), part)
                for operator in (expr.INDEXED, expr.UNDECLARED):
                    self.facts.add(made := self._implied(operator, Kind.FIELD, part, scope))
                    made.type = type
            else:
                self.visit(part)
        self.frame.this = own

    def _implied(self, name: str, kind: int, node: Node, scope: int) -> Def:
        start = self.start(node)
        return Def(name, kind, scope, start, start, self.end(node), Flag.IMPLIED | Flag.OVERLOAD)

    def _field(self, node: Node, name: Node | None, scope: int) -> None:
        type = self.visit(node.child_by_field_name("type")) or self.documented(node).get(jsdoc.OWN)
        given = node.child_by_field_name("value")
        if name and given and given.type in FUNCTION_NODES:
            made = self.member(name, Kind.METHOD, node, scope)
            self.function(given, made, self.frame.this, instance(type))
            return
        value = self.value(given, instance(type))
        if name:
            made = self.member(name, Kind.FIELD, node, scope)
            made.type, made.value = self.here(type, node), None if type else self.here(value, node)
            self.facts.add(made)

    def on_decorator(self, node: Node) -> Expr:
        for part in parts(node):
            self.as_role(part, Role.CALL)
        return None

    def define_constructor(self, node: Node, made: Def) -> Expr:
        """A function that is used as a class."""
        made.kind = Kind.CLASS
        index = self.facts.add(made)
        with self.block(index):
            members = self.facts.add_scope(ScopeKind.MEMBERS, self.scope, index)
            constructor = self._implied("constructor", Kind.CONSTRUCTOR, node, members)
            constructor.position, constructor.flags = made.position, Flag.IMPLIED
            self.function(node, constructor, (expr.SELF, index))
        return (expr.DEF, index)

    def on_interface_declaration(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        return name and self.define_class(node, self.definition(name, Kind.INTERFACE, node))

    def on_type_alias_declaration(self, node: Node) -> Expr:
        """An alias of an object type is an interface in all that matters here."""
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if name is None or value is None:
            return self.children(node)
        if value.type == "object_type" and not _mapping(value):
            return self.define_class(node, self.definition(name, Kind.INTERFACE, node), value)
        made = self.definition(name, Kind.TYPE, node)
        with self.block(self.facts.add(made)):
            made.body, made.type_parameters = -1, self.type_parameters(node)
            made.type = self.here(self.visit(value), value)
        return None

    def on_object_type(self, node: Node) -> Expr:
        if mapping := _mapping(node):
            return self.mapped(*mapping)
        if not parts(node):
            return expr.NULL
        index, members = self.nameless_class(node, Kind.INTERFACE)
        self.members(node, members)
        return (expr.DEF, index)

    def on_enum_declaration(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) is None:
            return None
        with self.block(
            self.facts.add(self.definition(name, Kind.ENUM, node)), ScopeKind.NAMESPACE
        ):
            for part in parts(node.child_by_field_name("body")):
                self.visit(part.child_by_field_name("value"))
                if key := self.key(part.child_by_field_name("name") or part):
                    made = self.definition(key, Kind.CONSTANT, part)
                    made.value = (expr.LITERAL, f"{self.text(name)}.{made.name}")
                    self.facts.add(made)
        return None

    def on_internal_module(self, node: Node) -> Expr:
        """`namespace A.B {}`, or `declare module "name" {}`, whose names stay inside it."""
        name, names = node.child_by_field_name("name"), []
        while name and name.type in ("nested_identifier", "member_expression"):
            names.append(name.child_by_field_name("property"))
            name = name.child_by_field_name("object")
        around = self.scope
        for one in (name, *reversed(names)):
            is_named = one is not None and one.type != "string"
            owner = (
                self.facts.add(self.definition(one, Kind.NAMESPACE, node))
                if one and is_named
                else -1
            )
            self.scope = self.facts.add_scope(ScopeKind.NAMESPACE, self.scope, owner)
        with self.framed(Frame(self.scope)):
            for statement in parts(node.child_by_field_name("body")):
                self.visit(statement)
        self.scope = around
        return None

    on_module = on_internal_module


def _mapping(type: Node) -> tuple[Node, Node] | None:
    """The signature of a mapped type, and the clause in it that gives the keys."""
    for signature in parts(type)[:1]:
        for clause in parts(signature) if signature.type == "index_signature" else ():
            if clause.type == "mapped_type_clause":
                return signature, clause
    return None
