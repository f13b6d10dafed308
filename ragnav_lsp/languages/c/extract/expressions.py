"""Names, members, calls and operators. Each handler returns the expression for its value."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, Role, ScopeKind, Use
from ragnav_lsp.languages.c import forms
from ragnav_lsp.languages.c.extract import functions, initializers, types
from ragnav_lsp.languages.c.extract.walk import CWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import first_part, ignore, operator_chain, parts

handlers = Handlers[CWalk]()
handlers.on("comment", "statement_identifier", "attribute_declaration")(ignore)

_CASTS = ("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast")
_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_INTEGER, _REAL, _BOOLEAN, _CHARACTER = (
    expr.builtin_instance(name)
    for name in (forms.INTEGER, forms.REAL, forms.BOOLEAN, forms.CHARACTER)
)
_STRING = expr.builtin_instance(forms.POINTER, _CHARACTER)
_CONSTANTS = {
    "true": _BOOLEAN,
    "false": _BOOLEAN,
    "char_literal": _CHARACTER,
    "string_literal": _STRING,
    "raw_string_literal": _STRING,
    "null": expr.builtin_instance(forms.POINTER),
    "this": expr.Computed(forms.THIS),
}


@handlers.on(*_CONSTANTS)
def constant(walk: CWalk, node: Node) -> Expr:
    """The grammar takes `TRUE` and `NULL` for keywords, though they are macros."""
    if node.type in ("true", "false", "null") and walk.text(node).isupper():
        walk.use(node)
    return _CONSTANTS[node.type]


@handlers.on("number_literal")
def number(walk: CWalk, node: Node) -> Expr:
    return _REAL if b"." in walk.source[node.start_byte : node.end_byte] else _INTEGER


@handlers.on("concatenated_string", "sizeof_expression", "unary_expression")
def of_fixed_type(walk: CWalk, node: Node) -> Expr:
    walk.visit_children(node)
    return {"concatenated_string": _STRING, "sizeof_expression": _INTEGER}.get(node.type)


@handlers.on_name("identifier")
def identifier(walk: CWalk, node: Node, role: int = Role.READ) -> Expr:
    return walk.use(node, role)


@handlers.on("field_identifier")
def stray_field(walk: CWalk, node: Node) -> Expr:
    walk.use(node, Role.READ, None)
    return None


@handlers.on_name("field_expression")
def member(walk: CWalk, node: Node, role: int = Role.READ) -> Expr:
    holder, name = node.child_by_field_name("argument"), node.child_by_field_name("field")
    receiver = walk.repeatable(walk.visit(holder), holder or node)
    if (operator := node.child_by_field_name("operator")) and operator.type == "->":
        receiver = forms.apply(forms.ARROW, receiver)
    functions.visit_errors(walk, node)
    if name is None:
        return None
    if name.type == "field_identifier":
        return expr.attribute(receiver, walk.use(name, role, receiver))
    path = types.path_of(name)
    return types.use_in(
        walk, types.qualifier_of(walk, path) if path.qualifiers else receiver, path, role
    )


@handlers.on("offsetof_expression")
def offset_of(walk: CWalk, node: Node) -> Expr:
    holder = expr.instance_of(walk.visit(node.child_by_field_name("type")))
    if name := node.child_by_field_name("member"):
        walk.use(name, Role.READ, holder)
    functions.visit_errors(walk, node)
    return _INTEGER


def last_use(walk: CWalk, node: Node) -> Use | None:
    """The use of the name that a node ends in, once it has been visited."""
    if node.type == "field_expression":
        node = node.child_by_field_name("field") or node
    name = types.path_of(node).name
    if name.named_child_count and name.type != "destructor_name":
        return None
    position = walk.start(name)
    for use in reversed(walk.facts.uses.get(types.spelling(walk, name), ())):
        if use.position <= position:
            return use if use.position == position else None
    return None


@handlers.on("call_expression")
def call(walk: CWalk, node: Node) -> Expr:
    """Only C++ needs the arguments, to choose among overloads."""
    function, listed = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    if function is None or listed is None:
        return walk.visit_children(node)
    functions.visit_errors(walk, node)
    callee = walk.visit_as(function, Role.CALL)
    if not walk.is_cpp:
        walk.visit_children(listed)
        return expr.Call(callee) if callee else None
    use, arguments = last_use(walk, function), initializers.visit_list(walk, listed, None)
    type_arguments: tuple[Expr, ...] = ()
    if isinstance(callee, expr.Subscript):
        type_arguments = callee.arguments
        callee = callee.base
    if callee in _CASTS and type_arguments:
        return expr.instance_of(type_arguments[0])
    has_spread = any(part.type == "parameter_pack_expansion" for part in listed.named_children)
    value = walk.repeatable(expr.Call(callee, arguments, (), type_arguments, has_spread), node)
    if use:
        use.call = value
    return value


@handlers.on("new_expression")
def new(walk: CWalk, node: Node) -> Expr:
    named, listed = node.child_by_field_name("type"), node.child_by_field_name("arguments")
    type = walk.visit_as(named, Role.CALL)
    use = last_use(walk, named) if named else None
    arguments = initializers.visit_list(walk, listed, expr.instance_of(type)) if listed else ()
    if use:
        use.call = expr.Call(type, arguments)
    for part in node.named_children:
        if part not in (named, listed):
            walk.visit(part)
    return expr.instance_of(forms.pointer_to(type))


@handlers.on("cast_expression")
def cast(walk: CWalk, node: Node) -> Expr:
    type = walk.visit(node.child_by_field_name("type"))
    walk.visit(node.child_by_field_name("value"))
    functions.visit_errors(walk, node)
    return expr.instance_of(type)


@handlers.on_name("parenthesized_expression")
def parenthesized(walk: CWalk, node: Node, role: int = Role.READ) -> Expr:
    functions.visit_errors(walk, node)
    walk.descend()
    values = [walk.visit_as(part, role) for part in parts(node) if not part.is_error]
    walk.ascend()
    return values[0] if len(values) == 1 and not node.has_error else None


@handlers.on("pointer_expression")
def pointer_operator(walk: CWalk, node: Node) -> Expr:
    operand = walk.visit(node.child_by_field_name("argument"))
    functions.visit_errors(walk, node)
    if walk.source.startswith(b"*", node.start_byte):
        return forms.apply(forms.DEREFERENCE, operand)
    return expr.builtin_instance(forms.POINTER, operand)


@handlers.on("subscript_expression")
def subscript(walk: CWalk, node: Node) -> Expr:
    values = [walk.visit(part) for part in node.named_children]
    return forms.apply(forms.INDEX, values[0])


@handlers.on("assignment_expression", "update_expression")
def assignment(walk: CWalk, node: Node) -> Expr:
    target = first_part(node)
    value = walk.visit_as(target, Role.WRITE)
    for part in node.named_children:
        if part != target:
            walk.visit(part)
    return value


@handlers.on("binary_expression")
def binary(walk: CWalk, node: Node) -> Expr:
    """A sum has the type of its first term, as that of a pointer and a number does."""
    chain = operator_chain(node)
    value = walk.visit(chain.first)
    functions.visit_errors(walk, node)
    for step in chain.steps:
        walk.visit(step.right)
        if step.left != chain.first:
            functions.visit_errors(walk, step.left)
        if step.operator in _COMPARISONS:
            value = _BOOLEAN
        elif step.operator not in ("+", "-") or value is _INTEGER or value is _STRING:
            value = None
    return expr.Computed(forms.SUM, (value,)) if value and value is not _BOOLEAN else value


@handlers.on("conditional_expression", "comma_expression")
def alternatives(walk: CWalk, node: Node) -> Expr:
    values = [walk.repeatable(walk.visit(part), part) for part in parts(node)]
    functions.visit_errors(walk, node)
    known = [value for value in values[1:] if value and value != _CONSTANTS["null"]]
    return known[0] if known else None


@handlers.on("lambda_expression")
def lambda_expression(walk: CWalk, node: Node) -> Expr:
    index = walk.facts.add(walk.anonymous(node, Kind.FUNCTION))
    function = walk.facts.defs[index]
    with walk.in_scope(ScopeKind.FUNCTION, index):
        for part in node.named_children:
            if part.type != "abstract_function_declarator":
                walk.visit(part)
                continue
            function.parameters = functions.define_parameters(walk, part)
            for result in part.named_children:
                if result.type == "trailing_return_type":
                    function.type = walk.here(walk.visit(result), result)
    return expr.Defined(index)


@handlers.on("lambda_capture_initializer")
def capture(walk: CWalk, node: Node) -> Expr:
    if name := node.child_by_field_name("left"):
        variable = walk.declare(name, Kind.VARIABLE, node)
        value = walk.visit(node.child_by_field_name("right"))
        variable.value = expr.At(walk.facts.scopes[walk.scope].parent, variable.position, value)
        walk.facts.add(variable)
    return None
