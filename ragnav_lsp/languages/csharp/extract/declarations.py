"""The declarations of types: classes, records, structs, interfaces, enums and delegates."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.csharp import keys, modifiers
from ragnav_lsp.languages.csharp.extract import attributes, calls, nodes, signatures, types
from ragnav_lsp.languages.csharp.extract.walk import CSharpWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import has_keyword, parts

handlers = Handlers[CSharpWalk]()

_KINDS = {
    "class_declaration": Kind.CLASS,
    "record_declaration": Kind.CLASS,
    "struct_declaration": Kind.STRUCT,
    "interface_declaration": Kind.INTERFACE,
    "enum_declaration": Kind.ENUM,
}


@handlers.on(*_KINDS)
def type_declaration(walk: CSharpWalk, node: Node) -> None:
    """The members' scope lies inside one for the type parameters, where the bases are read."""
    if (name := node.child_by_field_name("name")) is None:
        walk.visit_children(node)
        return
    kind = Kind.STRUCT if has_keyword(node, "struct") else _KINDS[node.type]
    definition = _type_definition(walk, name, kind, node)
    index = walk.define(definition)
    outer_class, outer_parameters = walk.cls, walk.type_parameters
    outer = walk.open_scope(ScopeKind.BLOCK, index)
    definition.type_parameters = signatures.define_type_parameters(walk, node)
    _define_short_name(walk, definition)
    body = walk.facts.add_scope(ScopeKind.MEMBERS, walk.scope, index)
    if parameter_list := nodes.child(node, "parameter_list"):
        _define_primary_constructor(walk, definition, parameter_list, node)
    if kind != Kind.ENUM:
        definition.bases = _visit_bases(walk, nodes.child(node, "base_list"), body)
    walk.scope, walk.cls = body, index
    definition.decorators = _decorators(walk, node, outer, outer_class)
    if members := node.child_by_field_name("body"):
        walk.visit_children(members)
    walk.scope, walk.cls, walk.type_parameters = outer, outer_class, outer_parameters


def _type_definition(walk: CSharpWalk, name: Node, kind: int, node: Node) -> Def:
    return walk.definition(name, kind, node, 0 if attributes.is_in_type(walk) else Flag.GLOBAL)


def _decorators(walk: CSharpWalk, node: Node, outer: int, outer_class: int) -> tuple[Expr, ...]:
    """A type's attributes see its members. The type around it says whether it is private."""
    own_class, walk.cls = walk.cls, outer_class
    is_nested = walk.facts.scopes[outer].kind == ScopeKind.MEMBERS
    decorators = attributes.decorators_of(walk, node, is_nested)
    walk.cls = own_class
    return decorators


def _define_short_name(walk: CSharpWalk, cls: Def) -> None:
    """This alias is what makes a search for `SlowAttribute` look for `Slow` as well."""
    short = cls.name.removesuffix(keys.ATTRIBUTE_SUFFIX)
    if short and short != cls.name:
        alias = Def(short, Kind.ALIAS, walk.scope, cls.position, cls.position, cls.position)
        alias.flags, alias.value = Flag.SYNTHETIC, cls.name
        walk.facts.add(alias)


def _define_primary_constructor(
    walk: CSharpWalk, cls: Def, parameter_list: Node, node: Node
) -> None:
    """A record's parameters are its properties, and the parts that it is deconstructed into."""
    parameters = signatures.parameters(walk, parameter_list)
    is_record = node.type == "record_declaration"
    for parameter in parameters if is_record else ():
        parameter.kind, parameter.scope = Kind.FIELD, cls.body
    constructor = walk.definition(parameter_list, Kind.CONSTRUCTOR, parameter_list)
    constructor.name, constructor.scope = keys.CONSTRUCTORS, cls.body
    constructor.flags = Flag.SYNTHETIC | Flag.DISTINCT
    constructor.parameters = tuple(map(walk.define, parameters))
    cls.parameters = constructor.parameters if is_record else ()
    walk.define(constructor)


def _visit_bases(walk: CSharpWalk, base_list: Node | None, body: int) -> tuple[Expr, ...]:
    bases: list[Expr] = []
    for part in parts(base_list):
        for piece in parts(part) if part.type == "primary_constructor_base_type" else (part,):
            if piece.type != "argument_list":
                bases.append(walk.here(types.visit_type(walk, piece, Role.INHERIT), piece))
            elif bases:
                outer, walk.scope = walk.scope, body  # the arguments see a record's properties
                calls.complete_call(walk, walk.reserve(piece), bases[-1], parts(piece))
                walk.scope = outer
    return tuple(bases)


@handlers.on("enum_member_declaration")
def enum_member(walk: CSharpWalk, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        member = walk.definition(name, Kind.CONSTANT, node)
        member.type = expr.Defined(walk.cls) if walk.cls >= 0 else None
        member.decorators = (*attributes.decorators_of(walk, node), modifiers.STATIC)
        walk.define(member)
    walk.visit(node.child_by_field_name("value"))


@handlers.on("delegate_declaration")
def delegate(walk: CSharpWalk, node: Node) -> None:
    """A delegate type is another name for a signature."""
    if (name := node.child_by_field_name("name")) is None:
        return
    definition = _type_definition(walk, name, Kind.TYPE, node)
    definition.decorators = attributes.decorators_of(walk, node, attributes.is_in_type(walk))
    outer_parameters = walk.type_parameters
    outer = walk.open_scope(ScopeKind.BLOCK, walk.define(definition))
    definition.body = -1  # the scope holds its parameters, and no members
    definition.type_parameters = signatures.define_type_parameters(walk, node)
    parameters = signatures.parameters(walk, node.child_by_field_name("parameters"))
    result = types.visit_type(walk, node.child_by_field_name("type"))
    signature = expr.Signature(tuple([parameter.type for parameter in parameters]), result)
    definition.type = walk.here(signature, node)
    walk.scope, walk.type_parameters = outer, outer_parameters
