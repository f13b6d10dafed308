"""Functions and methods, their parameters, and bodies that follow a macro instead of a name."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.c import forms
from ragnav_lsp.languages.c.extract import declarators, types
from ragnav_lsp.languages.c.extract.walk import CWalk
from ragnav_lsp.languages.extraction.syntax import has_keyword, parts

_NOT_OF_THE_TYPE = re.compile(r"/\*.*?\*/|\w*::|\b(?:struct|class|enum|typename)\b|\s+")
_WITH_FIXTURE = ("TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P")


def define(walk: CWalk, node: Node, declarator: declarators.Declarator, flags: int) -> None:
    """`node` is the declaration or the definition that `declarator` stands in."""
    assert declarator.name and declarator.function
    outer, path = walk.scope, types.path_of(declarator.name)
    result = (
        walk.here(declarator.type, node) if outer != walk.declaring_scope() else declarator.type
    )
    types.open_qualifiers(walk, path)
    walk.visit(path.arguments)
    kind = Kind.METHOD if walk.is_in_class() else Kind.FUNCTION
    function = walk.declare(path.name, kind, node, flags)
    function.name, function.type = types.spelling(walk, path.name), result
    if path.qualifiers:
        holders = (walk.text(each) for each in path.qualifiers if each)
        function.label = "::".join([*holders, function.name])
    function.type_parameters = walk.template_parameters.get(outer, ())
    if node.parent and _is_friend(node.parent) and not path.qualifiers:
        _move_out_of_class(walk, function)
    elif kind == Kind.METHOD:
        function.flags &= ~Flag.PRIVATE
        if path.name.type.endswith("identifier") and not node.child_by_field_name("type"):
            function.kind = Kind.CONSTRUCTOR
    if node.type != "function_definition":
        function.flags |= Flag.SIGNATURE
    with walk.inside(_add(walk, function), node):
        function.parameters = define_parameters(walk, declarator.function)
        function.decorators = _marks(walk, node, declarator.function, function.parameters)
        for part in declarator.function.named_children[1:]:
            if part.type == "trailing_return_type":
                function.type = walk.here(walk.visit(part), part)
        if node.type == "function_definition":
            _visit_body(walk, node)
    walk.scope = outer


def _add(walk: CWalk, function: Def) -> int:
    return walk.facts.add_scope(ScopeKind.FUNCTION, walk.scope, walk.facts.add(function))


def _is_friend(parent: Node) -> bool:
    return parent.type == "friend_declaration"


def _move_out_of_class(walk: CWalk, friend: Def) -> None:
    scopes = walk.facts.scopes
    while scopes[friend.scope].kind not in (ScopeKind.MODULE, ScopeKind.NAMESPACE):
        friend.scope = scopes[friend.scope].parent
    friend.kind = Kind.FUNCTION
    friend.flags |= Flag.GLOBAL


def _visit_body(walk: CWalk, node: Node) -> None:
    """All that follows the declarator: old-style parameters, initialisers and the code."""
    declarator = node.child_by_field_name("declarator")
    for part in node.named_children:
        if declarator and part.start_byte >= declarator.end_byte:
            walk.visit(part)


def define_parameters(walk: CWalk, function: Node) -> tuple[int, ...]:
    """Defines them in the current scope, and visits what follows them but for the result."""
    listed = function.child_by_field_name("parameters")
    indexes = []
    for part in listed.children if listed else ():
        if part.type.endswith("parameter_declaration"):
            if walk.text(part) != "void":
                indexes.append(define_parameter(walk, part))
        elif part.type in ("...", "variadic_parameter"):
            rest = walk.anonymous(part, Kind.PARAMETER)
            rest.flags, rest.type = rest.flags | Flag.VARIADIC, forms.ANY_ARGUMENTS
            indexes.append(walk.facts.add(rest))
        elif part.is_error:
            walk.visit(part)
    for part in function.named_children:
        if listed and part.start_byte >= listed.end_byte and part.type != "trailing_return_type":
            walk.visit(part)
    return tuple(indexes)


def define_parameter(walk: CWalk, node: Node) -> int:
    base = walk.visit(node.child_by_field_name("type"))
    declarator = declarators.read_variable(walk, node.child_by_field_name("declarator"), base)
    if declarator.name:
        parameter = walk.definition(declarator.name, Kind.PARAMETER, node)
    else:
        parameter = walk.anonymous(node, Kind.PARAMETER)
    parameter.type = declarator.type
    if default := node.child_by_field_name("default_value"):
        walk.visit(default)
        parameter.flags |= Flag.OPTIONAL
    if node.type.startswith("variadic"):
        parameter.flags |= Flag.VARIADIC
    visit_errors(walk, node)
    return walk.facts.add(parameter)


def visit_errors(walk: CWalk, node: Node) -> None:
    """For a handler that reads only the parts that it knows."""
    if node.has_error:
        for part in node.named_children:
            if part.is_error:
                walk.visit(part)


def _marks(walk: CWalk, node: Node, function: Node, indexes: tuple[int, ...]) -> tuple[Expr, ...]:
    """The signature is the parameters' text without names, defaults and namespaces."""
    names = {walk.facts.defs[index].name for index in indexes}
    spelled = []
    for part in parts(function.child_by_field_name("parameters")):
        words = re.split(r"(\w+)", walk.text(part).partition("=")[0])
        spelled.append("".join(word for word in words if word not in names))
    after = [part for part in function.named_children if part.type.endswith("_qualifier")]
    text = _NOT_OF_THE_TYPE.sub("", ",".join(spelled) if indexes else "")
    signature = expr.Literal(" ".join([text, *map(walk.text, after)]))
    overrides = any(part.type == "virtual_specifier" for part in function.named_children)
    return (signature, forms.VIRTUAL) if overrides or has_keyword(node, "virtual") else (signature,)


def define_by_macro(walk: CWalk, node: Node, macro: Node, function: Node) -> None:
    """`for_each(item, list) {...}` in a function, or `TEST(Suite, Name) {...}` outside one."""
    name, outer = walk.use(macro, Role.CALL), walk.scope
    arguments = parts(function.child_by_field_name("parameters"))
    if name in ("TEST", *_WITH_FIXTURE) and len(arguments) == 2:
        suite, title = arguments
        walk.scope = walk.facts.add_scope(ScopeKind.MEMBERS, outer, attached_to=walk.text(suite))
        if name in _WITH_FIXTURE:
            walk.facts.scopes[walk.scope].target = forms.TYPE + walk.use(suite, Role.TYPE)
        test = walk.definition(title, Kind.METHOD, node, Flag.DISTINCT)
        test.decorators = (None, forms.TEST)
        body = _add(walk, test)
    else:
        visit_as_arguments(walk, function)
        body = walk.facts.add_scope(ScopeKind.BLOCK, outer)
    with walk.inside(body, node):
        _visit_body(walk, node)
    walk.scope = outer


def visit_as_arguments(walk: CWalk, function: Node) -> tuple[Expr, ...]:
    """For a list of arguments that the grammar took for parameters."""
    values: list[Expr] = []
    for argument in parts(function.child_by_field_name("parameters")):
        only = argument.named_children[0] if argument.named_child_count == 1 else None
        if only and only.type == "type_identifier":
            values.append(walk.use(only))
        else:
            walk.visit_children(argument)
            values.append(None)
    return tuple(values)
