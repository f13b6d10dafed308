"""TypeScript's type expressions. Each handler returns an expression to be read as a type.

An intersection is read as a union, since a member is sought on each part of either.
"""

from __future__ import annotations

from collections.abc import Callable

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import add_type_parameter, first_part, parts
from ragnav_lsp.languages.typescript import PARAMETERS
from ragnav_lsp.languages.typescript.extract import expressions
from ragnav_lsp.languages.typescript.extract.walk import PRIMITIVE_TYPES, STRING, ScriptWalk

handlers = Handlers[ScriptWalk]()

_COMPUTED: dict[str, Callable[[Expr], Expr]] = {
    "ReturnType": expr.Call,
    "InstanceType": expr.Call,
    "Awaited": lambda value: expr.operation(value, expr.AWAITED),
    "ComponentProps": lambda value: expr.ParameterOf(value, 0),
    "Parameters": lambda value: expr.Subscript(PARAMETERS, (value,)),
    "ConstructorParameters": lambda value: expr.Subscript(PARAMETERS, (value,)),
}
"""The utility types that the prelude cannot spell, as functions of a value of their argument."""


@handlers.on(
    *("type_annotation", "parenthesized_type", "readonly_type", "optional_type", "constraint"),
    *("default_type", "literal_type", "opting_type_annotation", "omitting_type_annotation"),
    *("adding_type_annotation", "type_predicate_annotation"),
)
def wrapped(walk: ScriptWalk, node: Node) -> Expr:
    """Visits the parts of a node, and gives what the last of them is."""
    inner = None
    for part in node.named_children:
        if not part.is_extra:
            inner = walk.visit(part)
    return inner


@handlers.on("predefined_type")
def predefined_type(walk: ScriptWalk, node: Node) -> Expr:
    return PRIMITIVE_TYPES.get(walk.text(node))


@handlers.on_name("type_identifier")
def type_name(walk: ScriptWalk, node: Node, role: int = Role.TYPE) -> Expr:
    """`Object` admits nearly every value, so like `any` it says nothing."""
    type = PRIMITIVE_TYPES.get(walk.text(node)) or walk.use(node, role)
    return None if type == "Object" and not walk.facts.defines("Object") else type


@handlers.on_name("nested_type_identifier")
def qualified_type_name(walk: ScriptWalk, node: Node, role: int = Role.TYPE) -> Expr:
    receiver = walk.visit(node.child_by_field_name("module"))
    name = node.child_by_field_name("name")
    return expr.attribute(receiver, walk.use(name, role, receiver)) if name else None


@handlers.on_name("generic_type")
def generic_type(walk: ScriptWalk, node: Node, role: int = Role.TYPE) -> Expr:
    generic = walk.visit_as(node.child_by_field_name("name"), role)
    arguments = type_arguments(walk, node)
    if (name := expr.last_name(generic)) in _COMPUTED and not walk.facts.defines(name):
        value = walk.repeatable(expr.instance_of(arguments[0]), node) if arguments else None
        return expr.type_of(_COMPUTED[name](value)) if value else None
    return expr.Subscript(generic, arguments) if generic else None


def type_arguments(walk: ScriptWalk, node: Node) -> tuple[Expr, ...]:
    """Visits those that a call, a tag or a generic type is given."""
    listed = node.child_by_field_name("type_arguments")
    return tuple(map(walk.visit, parts(listed))) if listed else ()


def define_type_parameters(walk: ScriptWalk, declaration: Node) -> tuple[int, ...]:
    """Defines those of a declaration in the current scope."""
    indexes = []
    for declared in parts(declaration.child_by_field_name("type_parameters")):
        if name := declared.child_by_field_name("name"):
            bound = walk.visit(declared.child_by_field_name("constraint"))
            default = walk.visit(declared.child_by_field_name("value"))
            indexes.append(add_type_parameter(walk, name, declared, bound, default))
    walk.type_parameters += tuple(indexes)
    return tuple(indexes)


@handlers.on("union_type", "intersection_type")
def union_type(walk: ScriptWalk, node: Node) -> Expr:
    """A long union nests to the left, and is walked without recursion."""
    pending, alternatives = [node], []
    while pending:
        part = pending.pop()
        if part.type in ("union_type", "intersection_type"):
            pending += reversed(parts(part))
        else:
            alternatives.append(walk.visit(part))
    return expr.union(alternatives)


@handlers.on("array_type")
def array_type(walk: ScriptWalk, node: Node) -> Expr:
    return expr.builtin_type("Array", wrapped(walk, node))


@handlers.on("tuple_type")
def tuple_type(walk: ScriptWalk, node: Node) -> Expr:
    items = []
    for item in parts(node):
        label = item.child_by_field_name("name") if item.type.endswith("_parameter") else None
        type = walk.visit(item.child_by_field_name("type") if label else item)
        is_rest = label is not None and label.type == "rest_pattern"
        items.append(element_type(type) if is_rest else type)
    return expr.Tuple(tuple(items))


@handlers.on("rest_type")
def rest_type(walk: ScriptWalk, node: Node) -> Expr:
    return element_type(wrapped(walk, node))


def element_type(collection: Expr) -> Expr:
    return expr.type_of(expr.operation(expr.instance_of(collection), expr.ELEMENT))


@handlers.on("this_type")
def this_type(walk: ScriptWalk, node: Node) -> Expr:
    return expr.type_of(walk.frame.this)


@handlers.on("type_query")
def typeof_type(walk: ScriptWalk, node: Node) -> Expr:
    return expr.type_of(wrapped(walk, node))


@handlers.on("index_type_query", "template_literal_type")
def string_type(walk: ScriptWalk, node: Node) -> Expr:
    walk.visit_children(node)
    return STRING


@handlers.on("lookup_type")
def indexed_access_type(walk: ScriptWalk, node: Node) -> Expr:
    if len(operands := parts(node)) != 2:
        return walk.visit_children(node)
    holder, index = operands
    value = walk.repeatable(expr.instance_of(walk.visit(holder)), holder)
    literal = first_part(index) if index.type == "literal_type" else None
    return expr.type_of(expressions.indexed(walk, value, literal or index, Role.TYPE))


@handlers.on("conditional_type")
def conditional_type(walk: ScriptWalk, node: Node) -> Expr:
    child = node.child_by_field_name
    with walk.block():
        walk.visit(child("left"))
        walk.visit(child("right"))
        consequence = walk.here(walk.visit(child("consequence")), node)
    return expr.union([consequence, walk.visit(child("alternative"))])


@handlers.on("infer_type")
def infer_type(walk: ScriptWalk, node: Node) -> Expr:
    name, *bounds = parts(node)
    add_type_parameter(walk, name, node, expr.union(map(walk.visit, bounds)) if bounds else None)
    return walk.text(name)


def mapping_clause(object_type: Node) -> Node | None:
    """The `K in Keys` of a mapped type."""
    signature = first_part(object_type)
    if signature is None or signature.type != "index_signature":
        return None
    return next((part for part in parts(signature) if part.type == "mapped_type_clause"), None)


def mapped_type(walk: ScriptWalk, object_type: Node, clause: Node) -> Expr:
    """A type with the keys of another stands for that one, since its members are declared there."""
    signature, keys = parts(object_type)[0], clause.child_by_field_name("type")
    with walk.block():
        if name := clause.child_by_field_name("name"):
            add_type_parameter(walk, name, name)
        is_keyof = keys is not None and keys.type == "index_type_query"
        source = wrapped(walk, keys) if keys and is_keyof else walk.visit(keys)
        walk.visit(clause.child_by_field_name("alias"))
        value = walk.visit(signature.child_by_field_name("type"))
        type = source if is_keyof else expr.builtin_type("Record", None, value)
        return walk.here(type, signature)


@handlers.on("type_predicate")
def type_predicate(walk: ScriptWalk, node: Node) -> Expr:
    """`x is T`. Only what it says of the first parameter, or of `this`, narrows."""
    name = node.child_by_field_name("name")
    type = walk.visit(node.child_by_field_name("type"))
    walk.visit(name)
    function = node.parent
    while function and not function.child_by_field_name("parameters"):
        function = function.parent
    first = first_part(function and function.child_by_field_name("parameters"))
    subject = first and first.child_by_field_name("pattern")
    is_first = name and walk.text(name) == (walk.text(subject) if subject else "this")
    return expr.builtin_type("Proves", type) if is_first else None
