"""Reads the dict that a template is given, however it is put together. `kinds.py` has the result.

Each key becomes a definition, so that a template's variable has a place to go to and a value.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import CLASSES, Def, Flag, Kind, Link, ScopeKind
from ragnav_lsp.facts.position import Position, width
from ragnav_lsp.frameworks.templates import kinds, syntax
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.python.extract import strings
from ragnav_lsp.languages.python.extract.walk import PythonWalk

_CONSTRUCTORS = ("dict", "OrderedDict", "Context")
_CONTEXT_FUNCTION = re.compile(rb"def (\w*(?:context|ctx)\w*|\w+(?=\(\s*_?request\b[^,()]*\)))")
_NAMED_IN_TEMPLATES = {*CLASSES, Kind.FUNCTION, Kind.ALIAS}


def context_of(walk: PythonWalk, *dicts: Node | None) -> Expr:
    """The context that these dicts, keyword arguments and `**spreads` make together."""
    values: list[Expr] = []
    pending, seen = [node for node in dicts if node is not None], set()
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            for piece in _pieces(walk, node):
                if isinstance(piece, Node):
                    pending.append(piece)
                else:
                    values.append(piece)
    return expr.union(values)


def _pieces(walk: PythonWalk, node: Node) -> Iterable[Node | Expr]:
    """Parts of a context, and nodes that have more of it."""
    match node.type:
        case "none":
            return ()
        case "pair" | "keyword_argument":
            return (entry(walk, node.children[0], node.children[-1]),)
        case "dictionary" | "dictionary_splat" | "parenthesized_expression":
            return parts(node)
        case "binary_operator" | "boolean_operator" | "conditional_expression":
            return node.children[0], node.children[-1]
        case "identifier":
            return _of_variable(walk, node)
        case "call":
            return _of_call(walk, node)
    return (None,)


def _of_variable(walk: PythonWalk, variable: Node) -> Iterator[Node | Expr]:
    statements, is_assigned = syntax.statements_about(walk, variable)
    name = walk.text(variable)
    if not is_assigned and not any(syntax.assigned_to(walk, each, name) for each in statements):
        yield None
    for statement in statements:
        target, value = map(statement.child_by_field_name, ("left", "right"))
        if target and value and target.type == "identifier":
            yield value
        elif target and value and target.type == "subscript":
            if walk.text(target.children[0]) == name:
                yield entry(walk, target.children[2], value)
        elif (
            statement.type == "call" and walk.text(syntax.holder_of(statement) or statement) == name
        ):
            given, method = syntax.arguments_of(statement), syntax.last_name(walk, statement)
            if method == "update":
                yield from given
            elif method == "setdefault" and len(given) == 2:
                yield entry(walk, given[0], given[1])


def _of_call(walk: PythonWalk, call: Node) -> Iterable[Node | Expr]:
    name, given = syntax.last_name(walk, call), syntax.arguments_of(call)
    if name in _CONSTRUCTORS:
        return given
    if name == "RequestContext":
        return given[1:2]
    if name == "copy" and (original := syntax.holder_of(call)):
        return (original,)
    place = syntax.scope_of(walk, call), walk.start(call)
    if name == "locals":
        return (expr.At(*place, kinds.LOCALS),)
    if name == "get_context_data":
        keywords = (node for node in given if node.type == "keyword_argument")
        return (syntax.own_class(walk, call), *keywords)
    return (expr.At(*place, expr.Call(syntax.value_of(walk, call.children[0]))),)


def entry(walk: PythonWalk, key: Node, value: Node) -> Expr:
    """The variable that a string or a keyword names. None for a key that is computed."""
    is_keyword = key.parent is not None and key.parent.type == "keyword_argument"
    name = walk.text(key) if is_keyword else syntax.text_of(walk, key)
    if not name:
        return None
    position = walk.start(key) if is_keyword else strings.content_start(walk, key)
    is_alias = _names_a_definition(walk, value)
    return define(walk, name, position, syntax.value_of(walk, value), is_alias)


def _names_a_definition(walk: PythonWalk, value: Node) -> bool:
    """Whether a template that gets the value should count as a user of what it names."""
    if value.type == "attribute":
        return bool(walk.imported_name(syntax.value_of(walk, value))) and "request" not in (
            walk.text(value).split(".")
        )
    bound = walk.facts.bound(walk.text(value), syntax.scope_of(walk, value))
    return any(walk.facts.defs[index].kind in _NAMED_IN_TEMPLATES for index in bound)


def define(
    walk: PythonWalk, name: str, position: Position, value: Expr, is_alias: bool = False
) -> expr.Defined:
    """Defines a name for templates, which no Python code sees. Asked again, it gives the same."""
    facts = walk.facts
    for indexes in facts.bindings.get(name, {}).values():
        earlier = facts.defs[indexes[0]]
        if earlier.position == position and earlier.flags & Flag.SYNTHETIC:
            return expr.Defined(indexes[0])
    scope, kind = facts.add_scope(ScopeKind.EXPORTS, 0), Kind.ALIAS if is_alias else Kind.VARIABLE
    end = position + width(name)
    return expr.Defined(
        facts.add(Def(name, kind, scope, position, position, end, Flag.SYNTHETIC, value))
    )


def entries_in(context: Expr) -> list[expr.Defined]:
    return [part for part in parts_of(context) if isinstance(part, expr.Defined)]


def parts_of(context: Expr) -> tuple[Expr, ...]:
    return context.alternatives if isinstance(context, expr.Union) else (context,)


def returned_context(walk: PythonWalk, function: Node) -> Expr:
    return context_of(walk, *syntax.returned_by(walk, function))


def add_context(walk: PythonWalk, owner: int, context: Expr) -> None:
    """Records what a function returns, or what a view class gives to its template."""
    attributes = expr.Keyword("owner", expr.Defined(owner)), expr.Keyword("context", context)
    position = walk.facts.defs[owner].position
    walk.facts.add_link(Link(kinds.CONTEXT, "", position, 0, attributes), ())


def read_context_functions(walk: PythonWalk, root: Node) -> None:
    """Those that have `context` in their name, and those that may be context processors."""
    for name in syntax.matching(walk, root, _CONTEXT_FUNCTION):
        if name.parent and name.type == "identifier":
            add_context_function(walk, name.parent)


def add_context_function(walk: PythonWalk, function: Node) -> None:
    context = returned_context(walk, function)
    if entries_in(context) and (index := syntax.index_of(walk, function)) is not None:
        add_context(walk, index, context)
