"""What declares or writes a variable or a constant: `var`, `const`, `:=`, `=` and `range`."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.facts.receiver import BARE
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import has_keyword, parts
from ragnav_lsp.languages.go.extract import nodes, types
from ragnav_lsp.languages.go.extract.walk import GoWalk

handlers = Handlers[GoWalk]()


@handlers.on("var_spec")
def var_spec(walk: GoWalk, node: Node) -> None:
    _define_spec(walk, node, Kind.VARIABLE)


@handlers.on("const_declaration")
def const_declaration(walk: GoWalk, node: Node) -> None:
    """A constant with no value repeats the last one that has a value."""
    models: list[Def] = []
    for spec in parts(node):
        constants = _define_spec(walk, spec, Kind.CONSTANT)
        if spec.child_by_field_name("value"):
            models = constants
            for model in models:
                model.value = walk.repeatable(model.value, spec)
        for constant, model in zip(constants, models, strict=False):
            constant.type, constant.value = model.type, model.value


@handlers.on("short_var_declaration", "assignment_statement", "receive_statement")
def assignment(walk: GoWalk, node: Node) -> None:
    targets = parts(node.child_by_field_name("left"))
    _assign(walk, node, targets, _values(walk, node.child_by_field_name("right"), len(targets)))


@handlers.on("range_clause")
def range_clause(walk: GoWalk, node: Node) -> None:
    collection = walk.visit(node.child_by_field_name("right"))
    values = [expr.operation(collection, expr.ELEMENT), expr.operation(collection, expr.INDEXED)]
    _assign(walk, node, parts(node.child_by_field_name("left")), values)


@handlers.on("inc_statement", "dec_statement")
def increment(walk: GoWalk, node: Node) -> None:
    for target in parts(node):
        walk.visit_as(target, Role.WRITE)


def declare(walk: GoWalk, variable: Def) -> None:
    """A local is in scope only past its declaration: the second `x` of `x := x` is another.

    The flag that says so makes lookups dearer, so it is set only if the block has such a use.
    """
    if walk.scope:
        for use in reversed(walk.facts.uses.get(variable.name, ())):
            if use.position < walk.block_start:
                break
            if use.receiver is BARE or use.role == Role.WRITE:
                variable.flags |= Flag.VISIBLE_AFTER_END
                break
    walk.facts.add(variable)


def _define_spec(walk: GoWalk, spec: Node, kind: int) -> list[Def]:
    """`a, b T = x, y`. The result has a definition for each name, `_` too."""
    names = [name for name in spec.children_by_field_name("name") if name.is_named]
    extent, outer = nodes.extent(spec), walk.scope
    definitions = [walk.definition(name, kind, extent) for name in names]
    undeclared = [definition for definition in definitions if definition.name != "_"]
    if outer == 0 and undeclared:
        # In a package, what the initial value calls is called by the first variable.
        owner = walk.facts.add(undeclared.pop(0))
        walk.scope = walk.facts.add_scope(ScopeKind.BLOCK, outer, owner)
    type = types.declared_type(walk, spec, len(names))
    values = _values(walk, spec.child_by_field_name("value"), len(names))
    walk.scope = outer
    for definition, value in zip(definitions, values, strict=False):
        definition.type, definition.value = type, None if type else value
    for definition in undeclared:
        declare(walk, definition)
    return definitions


def _values(walk: GoWalk, source: Node | None, count: int) -> list[Expr]:
    """Visits the right side of an assignment, and gives a value for each of `count` targets."""
    if source is None:
        return [None] * count
    given = parts(source) if source.type == "expression_list" else [source]
    values = [walk.visit(node) for node in given]
    if count > 1 and len(values) == 1 and isinstance(values[0], expr.Call):
        results = walk.repeatable(values[0], source)
        return [expr.Item(results, index) for index in range(count)]
    return values + [None] * (count - len(values))


def _assign(walk: GoWalk, statement: Node, targets: list[Node], values: list[Expr]) -> None:
    """`:=` declares the names that the block does not have yet, and writes the others."""
    may_declare = has_keyword(statement, ":=")
    for target, value in zip(targets, values, strict=False):
        if may_declare and _is_new_name(walk, target):
            variable = walk.definition(target, Kind.VARIABLE, target)
            variable.end, variable.value = walk.end(statement), value
            declare(walk, variable)
        else:
            walk.visit_as(target, Role.WRITE)


def _is_new_name(walk: GoWalk, target: Node) -> bool:
    if target.type != "identifier" or (name := walk.text(target)) == "_":
        return False
    return walk.scope not in walk.facts.bindings.get(name, ())
