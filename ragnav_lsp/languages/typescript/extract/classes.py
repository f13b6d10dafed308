"""Classes, interfaces, object types and type aliases, and the members of each."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import has_keyword, parts
from ragnav_lsp.languages.typescript.extract import functions, jsdoc, literals, types
from ragnav_lsp.languages.typescript.extract.walk import FUNCTION_NODES, Frame, ScriptWalk

handlers = Handlers[ScriptWalk]()

_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_COMPOSING = ("union_type", "intersection_type", "conditional_type", "default_type")
_FIELDS = ("public_field_definition", "field_definition", "property_signature")


@handlers.on("class_declaration", "abstract_class_declaration")
def class_declaration(walk: ScriptWalk, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    cls = walk.definition(name, Kind.CLASS, node) if name else walk.anonymous(node, Kind.CLASS)
    return define(walk, node, cls)


@handlers.on("class")
def class_expression(walk: ScriptWalk, node: Node) -> Expr:
    if not node.is_named:  # the keyword
        return None
    with walk.block():
        return class_declaration(walk, node)


@handlers.on("interface_declaration")
def interface_declaration(walk: ScriptWalk, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    if name is None:
        return None
    return define(walk, node, walk.definition(name, Kind.INTERFACE, node, Flag.STRUCTURAL))


@handlers.on("type_alias_declaration")
def type_alias_declaration(walk: ScriptWalk, node: Node) -> Expr:
    """An alias of an object type is an interface in all that matters here."""
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    if name is None or value is None:
        return walk.visit_children(node)
    if value.type == "object_type" and not types.mapping_clause(value):
        return define(
            walk, node, walk.definition(name, Kind.INTERFACE, node, Flag.STRUCTURAL), value
        )
    alias = walk.definition(name, Kind.TYPE, node)
    with walk.block(walk.facts.add(alias)):
        alias.body, alias.type_parameters = -1, types.define_type_parameters(walk, node)
        alias.type = walk.here(walk.visit(value), value)
    return None


@handlers.on("object_type")
def object_type(walk: ScriptWalk, node: Node) -> Expr:
    if clause := types.mapping_clause(node):
        return types.mapped_type(walk, node, clause)
    if not parts(node):  # as a part of a type `{}` adds nothing, and alone it admits any value
        return expr.NULL if node.parent and node.parent.type in _COMPOSING else None
    index = add_anonymous_class(walk, node, Kind.INTERFACE)
    _members(walk, node, walk.facts.defs[index].body)
    return expr.Defined(index)


def add_anonymous_class(walk: ScriptWalk, node: Node, kind: int) -> int:
    """Adds a definition whose body is an empty scope for members."""
    cls = walk.anonymous(node, kind)
    cls.type_parameters = walk.type_parameters
    index = walk.facts.add(cls)
    walk.facts.add_scope(ScopeKind.MEMBERS, walk.scope, index)
    return index


def define(walk: ScriptWalk, node: Node, cls: Def, body: Node | None = None) -> Expr:
    """Adds a class or an interface. Its header and initializers see none of its members."""
    index = walk.facts.add(cls)
    with walk.block(index), walk.in_frame(Frame(walk.frame.scope, expr.Self(index))):
        cls.type_parameters = types.define_type_parameters(walk, node)
        functions.bind_own_name(walk, node, index)
        members = walk.facts.add_scope(ScopeKind.MEMBERS, walk.scope, index)
        for part in parts(node):
            if part.type in ("class_heritage", "extends_type_clause"):
                cls.bases += tuple(walk.here(base, part) for base in _bases(walk, part) if base)
            elif part.type == "decorator":
                walk.visit(part)
        _members(walk, body or node.child_by_field_name("body"), members)
    return expr.Defined(index)


def define_constructor_function(walk: ScriptWalk, node: Node, cls: Def) -> Expr:
    """Adds a function that is used as a class."""
    cls.kind = Kind.CLASS
    index = walk.facts.add(cls)
    with walk.block(index):
        members = walk.facts.add_scope(ScopeKind.MEMBERS, walk.scope, index)
        constructor = _synthetic(walk, "constructor", Kind.CONSTRUCTOR, node, members)
        constructor.position, constructor.flags = cls.position, Flag.SYNTHETIC
        functions.define(walk, node, constructor, expr.Self(index))
    return expr.Defined(index)


def _bases(walk: ScriptWalk, heritage: Node) -> list[Expr]:
    bases = []
    for part in parts(heritage):
        if part.type == "implements_clause":
            bases += _bases(walk, part)
        elif heritage.type != "class_heritage":
            bases.append(walk.visit_as(part, Role.INHERIT))
        else:
            is_clause = part.type == "extends_clause"  # JavaScript's grammar has none
            named = part.child_by_field_name("value") if is_clause else part
            base = walk.visit_as(named, Role.INHERIT)
            arguments = types.type_arguments(walk, part) if is_clause else ()
            bases.append(expr.Subscript(base, arguments) if base and arguments else base)
            walk.frame.base_class = walk.here(bases[-1], part)
    return bases


def _members(walk: ScriptWalk, body: Node | None, scope: int) -> None:
    instance = walk.frame.this
    for part in parts(body):
        kind, child = part.type, part.child_by_field_name
        is_static = kind == "class_static_block" or has_keyword(part, "static")
        this = walk.frame.this = expr.ClassOf(instance) if is_static else instance
        for decorator in part.children_by_field_name("decorator"):
            walk.visit(decorator)
        if kind in _METHODS:
            name = walk.member_name(child("name"))
            functions.define(walk, part, method(walk, part, name, scope), this)
        elif kind in _FIELDS:
            _field(walk, part, walk.member_name(child("name") or child("property")), scope)
        elif kind in ("call_signature", "construct_signature"):
            signature = _synthetic(walk, expr.CALLED, Kind.METHOD, part, scope)
            functions.define(walk, part, signature, this)
        elif kind == "index_signature":
            walk.visit(child("index_type"))
            type = walk.here(walk.visit(child("type")), part)
            for operator in (expr.INDEXED, expr.UNDECLARED):
                member = _synthetic(walk, operator, Kind.FIELD, part, scope)
                member.type = type
                walk.facts.add(member)
        else:
            walk.visit(part)
    walk.frame.this = instance


def method(walk: ScriptWalk, node: Node, name: Node | None, scope: int) -> Def:
    """The definition of a method, an accessor or a constructor, yet to be added."""
    if name is None:
        return walk.anonymous(node, Kind.FUNCTION)
    kind = function_kind(walk, scope)
    flags = 0 if node.child_by_field_name("body") else Flag.SIGNATURE
    if has_keyword(node, "set"):
        kind, flags = Kind.PROPERTY, Flag.SETTER
    elif has_keyword(node, "get"):
        kind, flags = Kind.PROPERTY, 0
    elif walk.text(name) == "constructor":
        kind = Kind.CONSTRUCTOR
    return walk.definition_in(scope, name, kind, node, flags | _modifier_flags(node))


def _modifier_flags(member: Node) -> int:
    flags = 0
    for child in member.children:
        if (kind := child.type) == "?":
            flags |= Flag.OPTIONAL
        elif kind == "static" or (kind == "accessibility_modifier" and child.text != b"public"):
            flags |= Flag.OUTSIDE_SHAPE
    return flags


def function_kind(walk: ScriptWalk, scope: int) -> int:
    return Kind.METHOD if walk.facts.scopes[scope].kind == ScopeKind.MEMBERS else Kind.FUNCTION


def _field(walk: ScriptWalk, node: Node, name: Node | None, scope: int) -> None:
    initializer = node.child_by_field_name("value")
    type = walk.visit(node.child_by_field_name("type"))
    type = type or jsdoc.declared_types(walk, node).get(jsdoc.OWN)
    if name and initializer and initializer.type in FUNCTION_NODES:
        function = walk.definition_in(scope, name, Kind.METHOD, node, _modifier_flags(node))
        functions.define(walk, initializer, function, walk.frame.this, expr.instance_of(type))
        return
    value = walk.visit_expecting(initializer, expr.instance_of(type))
    if isinstance(value, expr.Literal) and not has_keyword(node, "readonly"):
        value = literals.widened(value)
    if name:
        member = walk.definition_in(scope, name, Kind.FIELD, node, _modifier_flags(node))
        member.type, member.value = walk.here(type, node), walk.here(value, node)
        walk.facts.add(member)


def _synthetic(walk: ScriptWalk, name: str, kind: int, node: Node, scope: int) -> Def:
    start = walk.start(node)
    return Def(name, kind, scope, start, start, walk.end(node), Flag.SYNTHETIC | Flag.SIGNATURE)
