"""The members of a type: fields, events, properties, indexers, methods and operators.

An explicit implementation, such as `void IDisposable.Dispose()`, has its interface for a base.
"""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.facts.receiver import Denotes
from ragnav_lsp.languages.csharp import keys
from ragnav_lsp.languages.csharp.extract import attributes, calls, nodes, signatures, types
from ragnav_lsp.languages.csharp.extract.walk import CSharpWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import first_part, has_keyword, parts

handlers = Handlers[CSharpWalk]()

_FUNCTION_KINDS = {
    "method_declaration": Kind.METHOD,
    "constructor_declaration": Kind.CONSTRUCTOR,
    "local_function_statement": Kind.FUNCTION,
}


@handlers.on("field_declaration", "event_field_declaration")
def field(walk: CSharpWalk, node: Node) -> None:
    if (declaration := nodes.child(node, "variable_declaration")) is None:
        walk.visit_children(node)
        return
    decorators = attributes.decorators_of(walk, node, is_member=True)
    type = types.visit_type(walk, declaration.child_by_field_name("type"))
    for declarator in nodes.children(declaration, "variable_declarator"):
        value = walk.visit_expecting(nodes.after(declarator, "="), expr.instance_of(type))
        if name := declarator.child_by_field_name("name"):
            definition = walk.definition(name, Kind.FIELD, node)
            definition.type, definition.decorators = type, decorators
            is_named = isinstance(value, (str, expr.Attribute, expr.Literal, expr.Joined))
            if type and (is_named or types.may_hold_url(type)):
                definition.value = value  # a method that it holds, or a constant's text
            walk.define(definition)


@handlers.on(*_FUNCTION_KINDS)
def method(walk: CSharpWalk, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        _define_function(walk, node, walk.definition(name, _FUNCTION_KINDS[node.type], node))
    else:
        walk.visit_children(node)


@handlers.on("destructor_declaration")
def finalizer(walk: CSharpWalk, node: Node) -> None:
    name = node.child_by_field_name("name") or node
    definition = walk.definition(nodes.child(node, "~") or name, Kind.METHOD, node)
    definition.name = f"~{walk.name(name)}"
    _define_function(walk, node, definition)


@handlers.on("operator_declaration")
def operator(walk: CSharpWalk, node: Node) -> None:
    symbol = node.child_by_field_name("operator")
    definition = walk.definition(nodes.child(node, "operator") or node, Kind.METHOD, node)
    definition.name = keys.of_operator(walk.text(symbol) if symbol else "")
    _define_function(walk, node, definition)


@handlers.on("conversion_operator_declaration")
def conversion(walk: CSharpWalk, node: Node) -> None:
    keyword = nodes.child(node, "implicit") or nodes.child(node, "explicit") or node
    definition = walk.definition(keyword, Kind.METHOD, node)
    definition.name = f"{keyword.type} operator"
    _define_function(walk, node, definition)


def _define_function(walk: CSharpWalk, node: Node, definition: Def) -> None:
    outer, outer_parameters = walk.scope, walk.type_parameters
    result = _define_signature(walk, node, definition)
    if "async" in attributes.keywords_of(walk, node):
        result = expr.operation(result, expr.AWAITED)
    if initializer := nodes.child(node, "constructor_initializer"):
        _visit_constructor_initializer(walk, initializer)
    signatures.visit_body(walk, node.child_by_field_name("body"), result)
    walk.scope, walk.type_parameters = outer, outer_parameters


def _define_signature(walk: CSharpWalk, node: Node, definition: Def) -> Expr:
    """Enters the member's scope, and returns a value of the type that the member gives."""
    is_member, field = definition.kind != Kind.FUNCTION, node.child_by_field_name
    is_in_extension = is_member and walk.extended >= 0
    if is_in_extension:
        definition.scope = walk.facts.defs[walk.cls].body
    definition.flags |= Flag.DISTINCT
    if explicit := nodes.child(node, "explicit_interface_specifier"):
        definition.bases = (types.visit_type(walk, first_part(explicit)),)
    walk.open_scope(ScopeKind.FUNCTION, walk.define(definition))
    definition.type_parameters = signatures.define_type_parameters(walk, node)
    definition.decorators = attributes.decorators_of(walk, node, is_member and not explicit)
    parameters = signatures.parameters(walk, field("parameters"))
    definition.parameters = tuple(map(walk.define, parameters))
    if is_in_extension:
        definition.parameters = (walk.extended, *definition.parameters)
    if is_in_extension or signatures.extends_its_first(walk, field("parameters")):
        definition.flags |= Flag.GLOBAL
    type = types.visit_type(walk, field("returns") or field("type"))
    definition.type = walk.here(type, node)
    return expr.instance_of(definition.type)


def _visit_constructor_initializer(walk: CSharpWalk, node: Node) -> None:
    """`: base(...)` or `: this(...)`"""
    is_base = has_keyword(node, "base")
    holder = expr.Super(walk.cls) if is_base else expr.Self(walk.cls)
    callee = expr.Attribute(holder, keys.CONSTRUCTORS) if walk.cls >= 0 else None
    slot = walk.reserve(node)
    if keyword := nodes.child(node, "base" if is_base else "this"):
        walk.use_name(keyword, Role.CALL, Denotes(callee), slot)
    calls.complete_call(walk, slot, callee, parts(nodes.child(node, "argument_list")))


@handlers.on("property_declaration", "indexer_declaration", "event_declaration")
def property_declaration(walk: CSharpWalk, node: Node) -> None:
    """The code of all the accessors is the property's."""
    if (name := node.child_by_field_name("name") or nodes.child(node, keys.INDEXER)) is None:
        walk.visit_children(node)
        return
    outer, definition = walk.scope, walk.definition(name, Kind.PROPERTY, node)
    result = _define_signature(walk, node, definition)
    for accessor in parts(node.child_by_field_name("accessors")):
        attributes.decorators_of(walk, accessor)
        if body := accessor.child_by_field_name("body"):
            _visit_accessor(walk, accessor, body, definition)
    value = node.child_by_field_name("value")
    if value is not None and value.type == "arrow_expression_clause":
        signatures.visit_body(walk, value, result)
    else:
        walk.visit_expecting(value, result)
    walk.scope = outer


def _visit_accessor(walk: CSharpWalk, accessor: Node, body: Node, owner: Def) -> None:
    outer, keyword = walk.open_scope(), accessor.child_by_field_name("name")
    if keyword is not None and walk.text(keyword) != "get":
        value = walk.definition(keyword, Kind.VARIABLE, keyword, Flag.SYNTHETIC)
        value.name, value.type = "value", owner.type
        walk.define(value)
    signatures.visit_body(walk, body, expr.instance_of(owner.type))
    walk.scope = outer


@handlers.on("extension_declaration")
def extension_block(walk: CSharpWalk, node: Node) -> None:
    """The members of `extension(Cart cart) { ... }` belong to the class around it."""
    outer, outer_parameters = walk.open_scope(), walk.type_parameters
    signatures.define_type_parameters(walk, node)
    if walk.cls >= 0 and (receiver := nodes.child(node, "receiver_parameter")):
        walk.extended = walk.define(signatures.parameter(walk, receiver))
    walk.visit(nodes.child(node, "extension_body"))
    walk.scope, walk.type_parameters, walk.extended = outer, outer_parameters, -1
