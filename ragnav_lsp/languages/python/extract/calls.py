"""Calls and their arguments, and the few functions whose meaning the syntax must know."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr, last_name
from ragnav_lsp.facts.model import Role
from ragnav_lsp.facts.receiver import KeywordOf
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    first_part,
    parts,
)
from ragnav_lsp.languages.python.extract import (
    definitions,
    displays,
    expressions,
    strings,
    type_hints,
)
from ragnav_lsp.languages.python.extract.walk import (
    PythonWalk,
)

handlers = Handlers[PythonWalk]()

_TAKES_A_MEMBER_NAME = {"getattr", "setattr", "hasattr", "delattr", "object"}  # `patch.object`
_TAKES_A_KEY = {"get": Role.READ, "pop": Role.READ, "setdefault": Role.WRITE}
_SPECIAL = {"cast", "super", "type", "join", *_TAKES_A_MEMBER_NAME, *_TAKES_A_KEY}
_CASTS = {"typing.cast", "typing_extensions.cast"}
_COPIES_A_RECORD = {"dataclasses.replace", "copy.replace", "attr.evolve", "attrs.evolve"}


@handlers.on("call")
def call(walk: PythonWalk, node: Node) -> Expr:
    children = node.children
    function, argument_list = children[0], children[-1]
    callee: Expr
    match function.type:
        case "attribute":
            callee = expressions.attribute(walk, function, Role.CALL)
        case "identifier":
            callee = walk.use(function, Role.CALL)
        case "list_splat":  # the grammar's reading of `[*f()]`
            callee = walk.visit_as(first_part(function), Role.CALL)
        case _:
            callee = walk.repeatable(walk.visit(function), function)
    if argument_list.type != "argument_list":
        generator = walk.visit(argument_list)
        return expr.Call(callee, (generator,)) if callee else None
    nodes, name = argument_list.named_children, last_name(callee)
    if name in _SPECIAL:
        return _special_call(walk, node, callee, parts(argument_list))
    result = _with_arguments(walk, node, callee, nodes) if nodes else expr.Call(callee)
    walk.note_call(name, node, result)
    return result if callee else None


def _special_call(walk: PythonWalk, node: Node, callee: Expr, nodes: list[Node]) -> Expr:
    name = last_name(callee)
    if name == "cast" and len(nodes) == 2 and walk.imported_name(callee) in _CASTS:
        target = walk.repeatable(expr.instance_of(type_hints.read(walk, nodes[0])), nodes[0])
        value = displays.visit_expecting(walk, nodes[1], target)
        return target or value
    if name == "join" and len(nodes) == 1 and nodes[0].type == "list":
        # A list forgets the order of its items, which a URL that is joined from them needs.
        return expr.Call(callee, (expr.Tuple(tuple(map(walk.visit, parts(nodes[0])))),))
    result = _with_arguments(walk, node, callee, nodes)
    walk.note_call(name, node, result)
    arguments = result.arguments
    if name == "super" and callee == name and walk.enclosing_class >= 0:
        return expr.Super(walk.enclosing_class)
    if arguments:
        if name == "type" and callee == name and len(nodes) == 1:
            return expr.ClassOf(arguments[0])
        if name in _TAKES_A_KEY and isinstance(callee, expr.Attribute):
            strings.use_as_key(walk, nodes[0], arguments[0], callee.base, _TAKES_A_KEY[name])
        elif name in _TAKES_A_MEMBER_NAME and len(arguments) > 1:
            receiver = walk.repeatable(arguments[0], nodes[0])
            strings.use_as_member(walk, nodes[1], arguments[1], receiver)
    return result


def _with_arguments(walk: PythonWalk, call: Node, callee: Expr, nodes: list[Node]) -> expr.Call:
    """Positional arguments after a `*spread` have no known place, and are left out."""
    arguments: list[Expr] = []
    keywords: dict[str, Expr] = {}
    lambdas: dict[int | str, Node] = {}
    has_spread, keyword_receiver = False, None
    for node in nodes:
        kind = node.type
        key: int | str
        if kind == "keyword_argument":
            children = node.children
            if callee:
                keyword_receiver = keyword_receiver or _keyword_receiver(
                    walk, call, callee, arguments
                )
                key = walk.use(children[0], Role.WRITE, keyword_receiver)
            else:
                key = walk.text(children[0])
            node = children[-1]
            kind = node.type
        elif kind in ("comment", "line_continuation"):
            continue
        elif has_spread or kind in ("list_splat", "dictionary_splat"):
            has_spread = True
            walk.visit(node)
            continue
        else:
            key = len(arguments)
        value: Expr = None
        if kind == "identifier":
            value = walk.use(node)
        elif kind == "string":
            value = strings.string(walk, node)
        elif kind == "lambda" and callee and key not in lambdas:
            lambdas[key] = node
        elif kind in displays.TAKES_EXPECTED and callee:
            value = displays.visit_expecting(
                walk, node, expr.ExpectedArgument(expr.Call(callee), key)
            )
        else:
            value = walk.visit(node)
        if isinstance(key, int):
            arguments.append(value)
        else:
            keywords[key] = value
    if lambdas:
        # A lambda is typed by the other arguments alone, or its parameters would depend on it.
        others = walk.shared(_call(callee, arguments, keywords, has_spread), call)
        for key, node in lambdas.items():
            walk.descend()
            value = definitions.lambda_function(walk, node, expr.ExpectedArgument(others, key))
            walk.ascend()
            if isinstance(key, int):
                arguments[key] = value
            else:
                keywords[key] = value
    if keywords or has_spread:
        return _call(callee, arguments, keywords, has_spread)
    return expr.Call(callee, tuple(arguments))


def _call(
    callee: Expr, arguments: list[Expr], keywords: dict[str, Expr], has_spread: bool
) -> expr.Call:
    named = tuple(map(expr.Keyword, keywords, keywords.values())) if keywords else ()
    return expr.Call(callee, tuple(arguments), named, (), has_spread)


def _keyword_receiver(
    walk: PythonWalk, call: Node, callee: Expr, arguments: list[Expr]
) -> KeywordOf:
    """`replace(record, field=1)` hands its keywords to the record's class."""
    may_copy = arguments and arguments[0] and last_name(callee) in ("replace", "evolve")
    if may_copy and walk.imported_name(callee) in _COPIES_A_RECORD:
        return KeywordOf(walk.shared(expr.ClassOf(arguments[0]), call))
    return KeywordOf(callee)
