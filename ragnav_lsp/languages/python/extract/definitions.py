"""Functions, lambdas and classes, with their decorators and parameters."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr, builtin_instance, builtin_type, callee_name, last_name
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    first_part,
    parts,
)
from ragnav_lsp.languages.extraction.walk import UNCONDITIONAL
from ragnav_lsp.languages.python.extract import displays, type_declarations, type_hints
from ragnav_lsp.languages.python.extract.walk import (
    Function,
    MethodReceiver,
    PythonWalk,
)

handlers = Handlers[PythonWalk]()

_IMPLICIT_CLASS_METHODS = {"__new__", "__init_subclass__", "__class_getitem__"}
_ENUM_BASES = {
    f"enum.{name}" for name in ("Enum", "IntEnum", "StrEnum", "ReprEnum", "Flag", "IntFlag")
}
_SCALARS = {expr.NULL, "bool", "bytes", "float", "int"}
"""What a function with one of these result types returns adds nothing, and is not kept."""


@handlers.on("decorated_definition")
def decorated_definition(walk: PythonWalk, node: Node) -> Expr:
    decorators = []
    for child in node.named_children:
        if child.type == "decorator":
            decorators.append(walk.visit_as(first_part(child), Role.CALL))
        elif child.type == "function_definition":
            function_definition(walk, child, node, tuple(decorators))
        elif child.type == "class_definition":
            class_definition(walk, child, node, tuple(decorators))
        else:
            walk.visit(child)
    return None


@handlers.on("function_definition")
def function_definition(
    walk: PythonWalk, node: Node, extent: Node | None = None, decorators: tuple[Expr, ...] = ()
) -> Expr:
    name = node.child_by_field_name("name")
    if name is None:
        return walk.visit_children(node)
    function = walk.definition(name, Kind.FUNCTION, extent or node)
    function.decorators = decorators
    decorator_names = [callee_name(decorator) for decorator in decorators]
    is_method = walk.is_in_class_body()
    if is_method:
        _classify_method(function, decorator_names)
    if "overload" in decorator_names:
        function.flags |= Flag.SIGNATURE
    index = walk.add(function)

    scope, branch, enclosing = walk.scope, walk.branch, walk.function
    if type_parameters := node.child_by_field_name("type_parameters"):
        function.type_parameters = type_declarations.open_type_parameters(walk, type_parameters)
    result = None
    if annotation := node.child_by_field_name("return_type"):
        result = type_hints.read(walk, annotation)
        function.type = walk.here(result, name)
    _open_body(walk, node, index)
    receiver = _take_receiver(walk, function) if is_method else _outer_receiver(walk, function)
    body = walk.function = Function(receiver, result and expr.instance_of(function.type))
    walk.visit(node.child_by_field_name("body"))
    walk.scope, walk.branch, walk.function = scope, branch, enclosing

    if body.yields:
        function.value = builtin_instance("Iterator", expr.union(body.yields))
    elif body.returns and result not in _SCALARS:
        function.value = expr.union(body.returns)
    if "contextmanager" in decorator_names or "asynccontextmanager" in decorator_names:
        function.type = function.type and builtin_type(
            "ContextManager", expr.type_of(expr.operation(body.result, expr.ELEMENT))
        )
        function.value = builtin_instance(
            "ContextManager", expr.operation(function.value, expr.ELEMENT)
        )
    return None


@handlers.on("lambda")
def lambda_function(walk: PythonWalk, node: Node, expected: Expr = None) -> Expr:
    """`expected` is a value of the function type that the context asks for."""
    function = walk.definition(node.children[0], Kind.FUNCTION, node, Flag.ANONYMOUS)
    index, scope, branch = walk.facts.add(function), walk.scope, walk.branch
    _open_body(walk, node, index)
    if expected:
        for number, parameter in enumerate(function.parameters):
            walk.facts.defs[parameter].value = expr.ParameterOf(expected, number)
    if body := node.child_by_field_name("body"):
        function.value = walk.here(walk.visit(body), body)
    walk.scope, walk.branch = scope, branch
    return expr.Defined(index)


def _open_body(walk: PythonWalk, node: Node, index: int) -> None:
    """Enters a function's scope, and defines its parameters there."""
    outer = walk.scope
    walk.scope, walk.branch = walk.facts.add_scope(ScopeKind.FUNCTION, outer, index), UNCONDITIONAL
    indexes, keyword_only = [], 0
    for child in parts(node.child_by_field_name("parameters")):
        kind = child.type
        if kind == "identifier":
            indexes.append(
                walk.facts.add(walk.definition(child, Kind.PARAMETER, child, keyword_only))
            )
        elif kind == "keyword_separator":
            keyword_only = Flag.KEYWORD_ONLY
        elif parameter := _parameter(walk, child, outer):
            parameter.flags |= keyword_only
            indexes.append(walk.facts.add(parameter))
            if parameter.flags & Flag.VARIADIC:
                keyword_only = Flag.KEYWORD_ONLY
    walk.facts.defs[index].parameters = tuple(indexes)


def _parameter(walk: PythonWalk, node: Node, outer: int) -> Def | None:
    """A parameter that is more than a name. Its annotation and default are read in `outer`."""
    inner, walk.scope = walk.scope, outer
    declared = walk.here(type_hints.read(walk, node.child_by_field_name("type")), node)
    default, flags = None, 0
    if given := node.child_by_field_name("value"):
        default = walk.here(displays.visit_expecting(walk, given, expr.instance_of(declared)), node)
        flags = Flag.OPTIONAL
    walk.scope = inner
    name = node
    while name.named_child_count:
        if name.type == "list_splat_pattern":
            declared, flags = builtin_type("tuple", declared), Flag.VARIADIC
        elif name.type == "dictionary_splat_pattern":
            declared = _keywords_type(declared)
            flags = Flag.VARIADIC | Flag.KEYWORD_ONLY
        name = name.named_children[0]
    if name.type != "identifier":
        return None
    parameter = walk.definition(name, Kind.PARAMETER, node, flags)
    parameter.type, parameter.value = declared, default
    return parameter


def _keywords_type(declared: Expr) -> Expr:
    """The type of `**keywords`, whose annotation is that of each value or `Unpack[a TypedDict]`."""
    match declared:
        case expr.At(scope, position, expr.Subscript(form, (row,))) if last_name(form) == "Unpack":
            return expr.At(scope, position, row)
    return builtin_type("dict", expr.Builtin("str"), declared)


def _classify_method(method: Def, decorators: list[str]) -> None:
    method.kind = Kind.CONSTRUCTOR if method.name in ("__init__", "__new__") else Kind.METHOD
    if "classmethod" in decorators or method.name in _IMPLICIT_CLASS_METHODS:
        method.flags |= Flag.CLASS_RECEIVER
    elif "staticmethod" not in decorators:
        method.flags |= Flag.RECEIVER
    if "setter" in decorators or "deleter" in decorators:
        method.kind, method.flags = Kind.PROPERTY, method.flags | Flag.SETTER
    elif any("property" in name.lower() or name == "getter" for name in decorators):
        method.kind = Kind.PROPERTY


def _take_receiver(walk: PythonWalk, method: Def) -> MethodReceiver | None:
    """Gives a method's first parameter the instance or the class as its value."""
    if not method.parameters or not method.flags & (Flag.RECEIVER | Flag.CLASS_RECEIVER):
        return None
    first = walk.facts.defs[method.parameters[0]]
    if first.flags & Flag.VARIADIC:
        return None
    instance = expr.Self(walk.enclosing_class)
    first.value = expr.ClassOf(instance) if method.flags & Flag.CLASS_RECEIVER else instance
    return MethodReceiver(first.name, method.scope)


def _outer_receiver(walk: PythonWalk, function: Def) -> MethodReceiver | None:
    """A function inside a method sees that method's receiver, unless a parameter hides it."""
    receiver = walk.function.receiver
    names = (walk.facts.defs[index].name for index in function.parameters)
    return None if receiver is None or receiver.name in names else receiver


@handlers.on("class_definition")
def class_definition(
    walk: PythonWalk, node: Node, extent: Node | None = None, decorators: tuple[Expr, ...] = ()
) -> Expr:
    name = node.child_by_field_name("name")
    if name is None:
        return walk.visit_children(node)
    cls = walk.definition(name, Kind.CLASS, extent or node)
    cls.decorators = decorators
    index = walk.add(cls)
    outer = walk.scope, walk.branch, walk.function, walk.enclosing_class
    cls.type_parameters = type_declarations.open_type_parameters(
        walk, node.child_by_field_name("type_parameters")
    )
    bases = []
    for argument in parts(node.child_by_field_name("superclasses")):
        if argument.type == "keyword_argument":
            walk.visit(argument.child_by_field_name("value"))
            continue
        base = type_hints.read(walk, argument, Role.INHERIT)
        if _is_enum(walk, base):
            cls.kind = Kind.ENUM
        elif _may_be_protocol(walk, base):
            cls.flags |= Flag.STRUCTURAL
        if base or walk.text(argument) != "object":
            bases.append(walk.here(base, argument) if cls.type_parameters else base)
    cls.bases = tuple(bases)
    walk.scope = walk.facts.add_scope(ScopeKind.MEMBERS, walk.scope, index)
    walk.branch, walk.function, walk.enclosing_class = UNCONDITIONAL, Function(), index
    walk.visit(node.child_by_field_name("body"))
    walk.scope, walk.branch, walk.function, walk.enclosing_class = outer
    return None


def _is_enum(walk: PythonWalk, base: Expr) -> bool:
    """Whether this file alone shows the base to be an enum. The semantics see other files too."""
    local = walk.facts.bound(base, walk.scope) if isinstance(base, str) else ()
    if any(walk.facts.defs[index].kind == Kind.ENUM for index in local):
        return True
    return walk.imported_name(base) in _ENUM_BASES


def _may_be_protocol(walk: PythonWalk, base: Expr) -> bool:
    """It may come by way of another module, so the semantics check that it is that of `typing`."""
    name = base.base if isinstance(base, expr.Subscript) else base
    module, _, original = (walk.imported_name(name) or last_name(name)).rpartition(".")
    return original == "Protocol" and module != "asyncio"
