"""Calls, fields, operators, and the expressions that build a value."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, Role
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import first_part, operator_chain, parts
from ragnav_lsp.languages.rust import forms
from ragnav_lsp.languages.rust.extract import paths, types
from ragnav_lsp.languages.rust.extract.walk import RustWalk

handlers = Handlers[RustWalk]()

_LITERALS = {
    kind: expr.builtin_instance(name)
    for kind, name in (
        *(("string_literal", "str"), ("raw_string_literal", "str"), ("char_literal", "char")),
        *(("boolean_literal", "bool"), ("integer_literal", "number"), ("float_literal", "number")),
    )
}
_OPERATOR_METHODS = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "div",
    "%": "rem",
    "&": "bitand",
    "|": "bitor",
    "^": "bitxor",
    "<<": "shl",
    ">>": "shr",
}
_FILLING_METHODS = ("push", "push_back", "push_front", "insert")


@handlers.on(*_LITERALS)
def literal(walk: RustWalk, node: Node) -> Expr:
    return _LITERALS[node.type]


@handlers.on_name("field_expression")
def field(walk: RustWalk, node: Node, role: int = Role.READ) -> Expr:
    """With the role CALL it is a method: to call a field, one writes `(a.b)()`."""
    holder, name = node.child_by_field_name("value"), node.child_by_field_name("field")
    if holder is None or name is None:
        return walk.visit_children(node)
    value = walk.repeatable(walk.visit(holder), holder)
    if name.type == "integer_literal":
        return expr.attribute(forms.namespace(forms.FIELDS, value), walk.text(name))
    namespace = forms.METHODS if role == Role.CALL else forms.FIELDS
    return paths.next_segment(walk, value, name, namespace, role)


@handlers.on("generic_function")
def generic_function(walk: RustWalk, node: Node) -> Expr:
    types.type_arguments(walk, node.child_by_field_name("type_arguments"))
    return walk.visit(node.child_by_field_name("function"))


@handlers.on("call_expression")
def call(walk: RustWalk, node: Node) -> Expr:
    """Each call is stored once, since its closures and the next call of a chain refer to it."""
    function, given = node.child_by_field_name("function"), None
    if function and function.type == "generic_function":
        given = function.child_by_field_name("type_arguments")
        function = function.child_by_field_name("function")
    callee = _callee(walk, function, walk.expected(node))
    use = paths.last_use(walk, callee)
    type_arguments = types.type_arguments(walk, given)
    slot = walk.facts.share(None, walk.scope, walk.start(node)) if callee else None
    arguments: list[Expr] = []
    for argument in parts(node.child_by_field_name("arguments")):
        if argument.type != "attribute_item":
            expected = expr.ExpectedArgument(slot, len(arguments)) if slot else None
            arguments.append(walk.visit_expecting(argument, expected))
    if slot is None:
        return None
    if use:
        use.call = slot
    name = expr.last_name(callee)
    if name == "collect" and type_arguments:
        walk.facts.fill(slot, expr.Call(callee))
        return walk.shared(expr.Computed(forms.ASCRIBED, (type_arguments[0], slot)), node)
    value = expr.Call(callee, tuple(arguments), type_arguments=type_arguments)
    walk.facts.fill(slot, value)
    walk.note_call(name, node, value)
    if name in _FILLING_METHODS:
        _learn_contents(walk, value, node)
    return slot


def _callee(walk: RustWalk, function: Node | None, expected: Expr) -> Expr:
    """`Default::default()` is that of the type which is expected of it."""
    if expected and function and function.type == "scoped_identifier":
        trait, name = function.child_by_field_name("path"), function.child_by_field_name("name")
        if trait and name and walk.text(trait) == "Default":
            holder = expr.Computed(forms.TYPE_OBJECT, (expr.TypeOf(expected), walk.use(trait)))
            return paths.next_segment(walk, holder, name, forms.VALUES, Role.CALL)
    return walk.visit_as(function, Role.CALL)


def _learn_contents(walk: RustWalk, call: expr.Call, node: Node) -> None:
    """After `let mut items = Vec::new()`, the first `items.push(item)` says what they are."""
    match call.callee:
        case expr.Attribute(expr.Computed(forms.METHODS, [expr.Defined(index)])):
            variable = walk.facts.defs[index]
            is_learnt = isinstance(variable.value, expr.Computed)
            if variable.kind == Kind.VARIABLE and variable.value and not is_learnt:
                contents = walk.shared(expr.Tuple(call.arguments), node)
                variable.value = expr.Computed(forms.FILLED, (variable.value, contents))


@handlers.on("struct_expression")
def struct_expression(walk: RustWalk, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    named = paths.path(walk, name, forms.TYPES, Role.CALL)
    named = named.base if isinstance(named, expr.Subscript) else named
    fields = expr.Computed(forms.PARTS, (named, None))
    for initializer in parts(node.child_by_field_name("body")):
        if initializer.type == "shorthand_field_initializer":
            word = parts(initializer)[-1]
            walk.use(word, Role.WRITE, fields)
            walk.visit(word)
        elif key := initializer.child_by_field_name("field"):
            if key.type == "field_identifier":
                walk.use(key, Role.WRITE, fields)
            expected = expr.Attribute(fields, walk.text(key))
            walk.visit_expecting(initializer.child_by_field_name("value"), expected)
        elif initializer.type == "base_field_initializer":
            walk.visit_expecting(first_part(initializer), forms.namespace(forms.BUILT, named))
        else:
            walk.visit(initializer)
    return forms.namespace(forms.BUILT, named)


@handlers.on("tuple_expression")
def tuple_expression(walk: RustWalk, node: Node) -> Expr:
    return expr.Tuple(tuple([walk.visit(item) for item in parts(node)]))


@handlers.on("array_expression")
def array(walk: RustWalk, node: Node) -> Expr:
    return expr.builtin_instance("slice", element_of(walk, node))


def element_of(walk: RustWalk, array: Node) -> Expr:
    """Visits the items of an array. They all have one type, so the first few tell it."""
    length = array.child_by_field_name("length")
    values = [walk.visit(item) for item in parts(array)]
    return walk.shared(forms.same_type(values[: 1 if length else 3]), array)


@handlers.on("range_expression")
def range_expression(walk: RustWalk, node: Node) -> Expr:
    ends = forms.same_type([walk.visit(end) for end in parts(node)])
    return expr.builtin_instance("Range", ends)


@handlers.on("index_expression")
def index(walk: RustWalk, node: Node) -> Expr:
    """A range gives a slice, which is taken for the collection itself."""
    operands = parts(node)
    indexed, *_ = [walk.visit(operand) for operand in operands]
    is_slice = operands[-1].type == "range_expression"
    return indexed if is_slice else expr.operation(indexed, expr.INDEXED)


@handlers.on("reference_expression")
def reference(walk: RustWalk, node: Node) -> Expr:
    return walk.visit_expecting(node.child_by_field_name("value"), walk.expected(node))


@handlers.on("unary_expression")
def unary(walk: RustWalk, node: Node) -> Expr:
    """References are not told from what they point at, so `*` only matters for a `Deref` type."""
    operand = walk.visit(first_part(node))
    is_dereference = walk.source[node.start_byte] == ord("*")
    return forms.namespace(forms.DEREFERENCED, operand) if is_dereference else operand


@handlers.on("try_expression")
def question_mark(walk: RustWalk, node: Node) -> Expr:
    return forms.namespace(forms.UNWRAPPED, walk.visit(first_part(node)))


@handlers.on("await_expression")
def await_expression(walk: RustWalk, node: Node) -> Expr:
    return expr.operation(walk.visit(first_part(node)), expr.AWAITED)


@handlers.on("type_cast_expression")
def cast(walk: RustWalk, node: Node) -> Expr:
    walk.visit(node.child_by_field_name("value"))
    return expr.instance_of(walk.visit(node.child_by_field_name("type")))


@handlers.on("binary_expression")
def binary(walk: RustWalk, node: Node) -> Expr:
    """An operator calls a method of its left operand. Only the last of a chain is worked out."""
    first, steps = operator_chain(node)
    left = walk.visit(first) if steps else walk.visit_children(node)
    for step in steps:
        walk.visit(step.right)
    if not steps or (method := _OPERATOR_METHODS.get(steps[-1].operator)) is None:
        return _LITERALS["boolean_literal"]
    return expr.Computed(forms.ARITHMETIC, (left, expr.Literal(method))) if left else None


@handlers.on("assignment_expression", "compound_assignment_expr")
def assignment(walk: RustWalk, node: Node) -> None:
    """A variable that was declared with no value, or as `None`, gets its type from here."""
    target = walk.visit_as(node.child_by_field_name("left"), Role.WRITE)
    value = walk.visit_expecting(node.child_by_field_name("right"), target)
    if isinstance(target, expr.Defined) and value and node.type == "assignment_expression":
        variable = walk.facts.defs[target.index]
        is_open = variable.value is None or expr.last_name(variable.value) == "None"
        if variable.kind == Kind.VARIABLE and is_open:
            variable.value = walk.shared(value, node)
