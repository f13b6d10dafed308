"""Declarations of variables, fields, functions and type names, and the blocks that hold them."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.c import forms
from ragnav_lsp.languages.c.extract import (
    classes,
    declarators,
    expressions,
    functions,
    initializers,
    types,
)
from ragnav_lsp.languages.c.extract.walk import CWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import parts

handlers = Handlers[CWalk]()

_AUTO = "placeholder_type_specifier"
_NAMED_TYPES = ("type_identifier", "qualified_identifier", "template_type")


@handlers.on("compound_statement", "for_statement", "while_statement", "switch_statement")
def block(walk: CWalk, node: Node) -> Expr:
    with walk.inside(walk.facts.add_scope(ScopeKind.BLOCK, walk.scope), node):
        walk.visit_children(node)
    return None


@handlers.on("if_statement")
def if_statement(walk: CWalk, node: Node) -> Expr:
    """A chain of `else if` nests in the tree, and is read in a loop."""
    with walk.in_scope():
        while True:
            otherwise = node.child_by_field_name("alternative")
            for part in node.named_children:
                if part != otherwise:
                    walk.visit(part)
            following = otherwise.named_children if otherwise else []
            if len(following) != 1 or following[0].type != "if_statement":
                walk.visit(otherwise)
                return None
            node = following[0]


@handlers.on("catch_clause")
def catch_clause(walk: CWalk, node: Node) -> Expr:
    with walk.in_scope():
        functions.define_parameters(walk, node)
    return None


@handlers.on("for_range_loop")
def range_loop(walk: CWalk, node: Node) -> Expr:
    with walk.in_scope():
        walk.visit(node.child_by_field_name("initializer"))
        right, type = node.child_by_field_name("right"), node.child_by_field_name("type")
        element = walk.here(forms.apply(forms.ITERATE, walk.visit(right)), node)
        declarator = declarators.read_variable(
            walk, node.child_by_field_name("declarator"), walk.visit(type)
        )
        for variable in _define_variables(walk, declarator, declarator.name or node, 0):
            if type and type.type == _AUTO:
                _infer(walk, variable, declarator, element)
        functions.visit_errors(walk, node)
        walk.visit(node.child_by_field_name("body"))
    return None


@handlers.on("function_definition")
def function_definition(walk: CWalk, node: Node) -> Expr:
    type, outermost = node.child_by_field_name("type"), node.child_by_field_name("declarator")
    declarator = declarators.read(walk, outermost, walk.visit(type))
    name, function = declarator.name, declarator.function
    for part in node.named_children:
        if outermost and part.end_byte <= outermost.start_byte and part != type:
            walk.visit(part)
    if name is None or function is None:
        walk.visit_as(name, Role.READ)
        walk.visit(node.child_by_field_name("body"))
    elif walk.is_in_function() or (type is None and _is_macro(walk, name)):
        functions.define_by_macro(walk, node, name, function)
    else:
        functions.define(walk, node, declarator, _linkage(walk, node))
    return None


def _is_macro(walk: CWalk, name: Node) -> bool:
    """Whether a name that has parameters and no result is other than a constructor's."""
    if name.type not in ("identifier", "field_identifier"):
        return False
    owner = walk.facts.scopes[walk.declaring_scope()].owner
    if walk.is_in_class() and owner >= 0:
        return walk.facts.defs[owner].name != walk.text(name)
    return walk.is_cpp or walk.text(name).isupper()


def _linkage(walk: CWalk, node: Node) -> int:
    flags = 0
    for part in node.named_children:
        if part.type == "storage_class_specifier":
            word = walk.text(part)
            if word == "static":
                flags |= Flag.STATIC if walk.is_in_class() else Flag.PRIVATE
            elif word == "extern" and node.type == "declaration":
                flags |= Flag.SIGNATURE
    return flags


@handlers.on("declaration", "field_declaration")
def declaration(walk: CWalk, node: Node) -> Expr:
    type, listed = node.child_by_field_name("type"), node.children_by_field_name("declarator")
    listed = [each for each in listed if not each.is_missing]
    if not listed and type and classes.declare_alone(walk, type):
        return None
    is_constructed = _is_constructed(walk, type, listed)
    base = walk.visit_as(type, Role.CALL if is_constructed else Role.READ)
    construction = expressions.last_use(walk, type) if type and is_constructed else None
    base, flags = walk.repeatable(base, type or node), _linkage(walk, node)
    for each in listed:
        declarator = declarators.read(walk, each, base)
        name, function = declarator.name, declarator.function
        arguments: tuple[Expr, ...] = ()
        if name and function and type is None and _is_macro(walk, name):
            walk.use(name, Role.CALL)
            functions.visit_as_arguments(walk, function)
        elif name and function and not _has_arguments(walk, function):
            functions.define(walk, node, declarator, flags)
        else:
            arguments = _variable(walk, node, declarator, flags)
        if construction and construction.call is None:
            construction.call = expr.Call(base, arguments)
    for part in node.named_children:
        if part.is_error or part.type in ("bitfield_clause", "attribute_specifier"):
            walk.visit(part)
    return None


def _is_constructed(walk: CWalk, type: Node | None, listed: list[Node]) -> bool:
    """Whether the declaration runs a constructor, as `Lock held(mutex);` does."""
    if not (walk.is_cpp and listed and type and type.type in _NAMED_TYPES) or walk.is_in_class():
        return False
    first = listed[0]
    if first.type == "init_declarator":
        name, value = first.child_by_field_name("declarator"), first.child_by_field_name("value")
        return bool(name and value and name.type == "identifier" and value.type.endswith("_list"))
    if first.type == "function_declarator":
        return _has_arguments(walk, first)
    return first.type == "identifier" and walk.is_in_function()


def _has_arguments(walk: CWalk, function: Node) -> bool:
    """In a function, `Lock held(mutex);` is far likelier a variable than a prototype."""
    if not (walk.is_cpp and walk.is_in_function()):
        return False
    listed = parts(function.child_by_field_name("parameters"))
    return bool(listed) and not any(map(_is_surely_a_parameter, listed))


def _is_surely_a_parameter(node: Node) -> bool:
    type, name = node.child_by_field_name("type"), node.child_by_field_name("declarator")
    return bool(type and type.type == "primitive_type" and name and name.type == "identifier")


def _variable(
    walk: CWalk, node: Node, declarator: declarators.Declarator, flags: int
) -> tuple[Expr, ...]:
    """Returns the arguments that it is constructed with."""
    outer, name = walk.scope, declarator.name
    initializer = declarator.initializer or node.child_by_field_name("default_value")
    initializer = initializer or node.child_by_field_name("value")
    if name and name.type == "qualified_identifier":
        path = types.path_of(name)
        types.open_qualifiers(walk, path)
        declarator = declarator._replace(name=path.name)
    if initializer:
        flags &= ~Flag.SIGNATURE
    elif flags & Flag.STATIC:
        flags |= Flag.SIGNATURE
    variables = _define_variables(walk, declarator, node, flags)
    arguments: tuple[Expr, ...] = ()
    if declarator.function:
        arguments = functions.visit_as_arguments(walk, declarator.function)
    elif initializer and initializer.type.endswith("_list"):
        arguments = initializers.visit_list(walk, initializer, expr.instance_of(declarator.type))
    elif initializer:
        value, type = walk.visit(initializer), node.child_by_field_name("type")
        if type and type.type == _AUTO:
            value = walk.here(walk.repeatable(value, initializer), node)
            for variable in variables:
                _infer(walk, variable, declarator, value)
    walk.scope = outer
    return arguments


def _define_variables(
    walk: CWalk, declarator: declarators.Declarator, extent: Node, flags: int
) -> list[Def]:
    if (name := declarator.name) is None:
        return []
    kind = Kind.FIELD if walk.is_in_class() else Kind.VARIABLE
    variables = []
    for own in parts(name) if name.type == "structured_binding_declarator" else [name]:
        if own.named_child_count:  # no name at all, but the remains of a macro's arguments
            walk.visit(own)
            continue
        variable = walk.declare(own, kind, extent, flags)
        variable.type = declarator.type
        if walk.scope != variable.scope:
            variable.type = walk.here(variable.type, own)
        walk.facts.add(variable)
        variables.append(variable)
    return variables


def _infer(walk: CWalk, variable: Def, declarator: declarators.Declarator, value: Expr) -> None:
    """Gives an `auto` variable its value, or its part of that in a structured binding."""
    if declarator.name and declarator.name.type == "structured_binding_declarator":
        number = [walk.start(each) for each in parts(declarator.name)].index(variable.position)
        value = initializers.nth(value, number)
    variable.type, variable.value = None, value


@handlers.on("type_definition")
def type_definition(walk: CWalk, node: Node) -> Expr:
    """`typedef struct Node Node;` only declares the struct again, so that the two are one."""
    type, listed = node.child_by_field_name("type"), node.children_by_field_name("declarator")
    if type and listed and classes.takes_name(type, listed[0]):
        base = classes.define(walk, type, listed.pop(0), node)
    else:
        base = walk.visit(type)
    tag = type.child_by_field_name("name") if type and type.type in classes.KINDS else None
    for each in listed:
        declarator = declarators.read_variable(walk, each, base)
        if declarator.name:
            alias = walk.declare(declarator.name, Kind.TYPE, node)
            alias.type = declarator.type
            if type and tag and each == declarator.name and walk.text(tag) == alias.name:
                alias.flags |= Flag.SIGNATURE
                if type.child_by_field_name("body"):
                    alias.flags |= Flag.SYNTHETIC
            walk.facts.add(alias)
    functions.visit_errors(walk, node)
    return None


@handlers.on("alias_declaration", "concept_definition")
def alias_declaration(walk: CWalk, node: Node) -> Expr:
    if name := node.child_by_field_name("name"):
        alias = walk.declare(name, Kind.TYPE, node)
        for part in parts(node):
            if part != name:
                alias.type = walk.here(walk.visit(part), part)
        walk.facts.add(alias)
    return None
