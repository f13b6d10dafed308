"""`const`, `let`, `var` and `using`."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, Role, ScopeKind
from ragnav_lsp.facts.receiver import Denotes
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import has_keyword, parts
from ragnav_lsp.languages.typescript import WHOLE
from ragnav_lsp.languages.typescript.extract import classes, destructuring, functions, jsdoc
from ragnav_lsp.languages.typescript.extract.walk import FUNCTION_NODES, ScriptWalk, is_imported

handlers = Handlers[ScriptWalk]()

_HOLDING_CODE = (
    *("object", "array", "call_expression", "new_expression"),
    *("as_expression", "satisfies_expression"),
)


@handlers.on("lexical_declaration", "variable_declaration", "using_declaration")
def declaration(walk: ScriptWalk, node: Node) -> Expr:
    scope = walk.frame.scope if node.type == "variable_declaration" else walk.scope
    kind = Kind.CONSTANT if has_keyword(node, "const") else Kind.VARIABLE
    declarators = parts(node)
    for declarator in declarators:
        _declare(walk, declarator, node if len(declarators) == 1 else declarator, kind, scope)
    return None


def _declare(walk: ScriptWalk, declarator: Node, extent: Node, kind: int, scope: int) -> None:
    child = declarator.child_by_field_name
    name, initializer = child("name"), child("value")
    type = walk.visit(child("type")) or jsdoc.declared_types(walk, declarator).get(jsdoc.OWN)
    expected = expr.instance_of(type)
    if name is None:
        walk.visit(declarator)
    elif name.type != "identifier":
        value = walk.visit_expecting(initializer, expected)
        bind_pattern(walk, name, walk.annotated(value, type, initializer or name), kind, scope)
    elif initializer and initializer.type in FUNCTION_NODES:
        function = walk.definition_in(scope, name, Kind.FUNCTION, extent)
        functions.define_named(walk, initializer, function, walk.here(expected, initializer))
    elif initializer and initializer.type == "class" and not type:
        classes.define(walk, initializer, walk.definition_in(scope, name, Kind.CLASS, extent))
    else:
        variable = walk.definition_in(scope, name, kind, extent)
        variable.type = _read_here(walk, type, scope, name)
        index = walk.facts.add(variable)
        if initializer:
            _initialize(walk, index, name, initializer)
        elif not type and kind == Kind.VARIABLE:
            variable.value = expr.NULL


def _initialize(walk: ScriptWalk, index: int, name: Node, initializer: Node) -> None:
    """Code in the value of a variable that no function holds counts as the variable's own."""
    variable = walk.facts.defs[index]
    expected = expr.instance_of(variable.type)
    is_outer = walk.facts.scopes[variable.scope].kind in (ScopeKind.MODULE, ScopeKind.NAMESPACE)
    if is_outer and initializer.type in _HOLDING_CODE:
        with walk.block(index):
            value = walk.visit_expecting(initializer, expected)
        variable.body = -1
    else:
        value = walk.visit_expecting(initializer, expected)
    variable.value = _read_here(walk, value, variable.scope, initializer)
    if is_imported(value) and not variable.type:
        variable.kind = Kind.ALIAS
        if expr.last_name(value) == WHOLE:
            walk.use(name, Role.IMPORT, Denotes(variable.name))


def _read_here(walk: ScriptWalk, value: Expr, scope: int, node: Node) -> Expr:
    """`var` declares in the function, but its value is read in the block."""
    return value if scope == walk.scope or is_imported(value) else walk.here(value, node)


def bind_pattern(
    walk: ScriptWalk, pattern: Node | None, value: Expr, kind: int, scope: int
) -> None:
    """Declares each name of the pattern in `scope`."""

    def bind(name: Node, part: Expr) -> None:
        variable = walk.definition_in(scope, name, Kind.ALIAS if is_imported(part) else kind, name)
        variable.value = _read_here(walk, part, scope, name)
        walk.facts.add(variable)

    destructuring.destructure(walk, pattern, value, bind)
