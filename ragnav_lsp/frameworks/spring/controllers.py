"""Records a route for each method with a mapping, under the `@RequestMapping` of its class."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Kind
from ragnav_lsp.facts.position import Position
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.frameworks.spring import MAPPINGS
from ragnav_lsp.languages.extraction.walk import Walk
from ragnav_lsp.languages.jvm import keys

_PLACEHOLDER = re.compile(r"\\?\$\{[^{}]*\}")


def read(walk: Walk, root: Node) -> None:
    facts = walk.facts
    if not any(specifier.startswith("org.springframework") for specifier in facts.specifiers):
        return
    nodes = {id(site.call): site.node for sites in walk.calls.values() for site in sites}
    declared: set[Position] = set()
    for index, method in enumerate(facts.defs):
        mapping = _annotation(method, "RequestMapping", *MAPPINGS)
        if mapping is None or method.kind != Kind.METHOD:
            continue
        cls = facts.defs[facts.scopes[method.scope].owner]
        if _annotation(cls, "FeignClient"):  # its mappings are another service's
            continue
        around = _annotation(cls, "RequestMapping")
        at = record.place(walk, nodes[id(mapping)], method.scope)
        router = record.inline(cls.position)
        if cls.position not in declared:
            declared.add(cls.position)
            record.router(facts, at, router, prefix=expr.union(_paths(around)), is_application=True)
        methods = _methods(mapping) or _methods(around)
        path, handler = expr.union(_paths(mapping)), expr.Defined(index)
        record.route(facts, at, router, path, handler, methods=methods, by_specificity=True)


def _annotation(definition: Def, *names: str) -> expr.Call | None:
    calls = (each for each in definition.decorators if isinstance(each, expr.Call))
    return next((each for each in calls if expr.callee_name(each) in names), None)


def _items(values: list[Expr]) -> list[Expr]:
    """An element of an annotation is one value or an array."""
    return [item for v in values for item in (v.items if isinstance(v, expr.Tuple) else (v,))]


def _paths(mapping: expr.Call | None) -> list[Expr]:
    if mapping is None:
        return [record.EMPTY]
    named = [each.value for each in mapping.keywords if each.name in ("value", "path")]
    return [_path(each) for each in _items([*mapping.arguments, *named])] or [record.EMPTY]


def _path(value: Expr) -> Expr:
    """A property such as `${api.prefix}` cannot be read, and a final `**` takes the rest."""
    match value:
        case expr.Literal(text):
            first, *rest = _PLACEHOLDER.split(re.sub(r"\*\*$", "{*rest}", text))
            parts = [part for piece in rest for part in (None, record.literal(piece))]
            return record.joined(record.literal(first), *parts)
        case expr.Call(expr.Builtin(), operands):  # a sum of constants
            return record.joined(*operands)
    return value


def _methods(mapping: expr.Call | None) -> list[Expr]:
    if mapping is None:
        return []
    if verb := MAPPINGS.get(expr.callee_name(mapping)):
        return [record.literal(verb)]
    listed = _items([each.value for each in mapping.keywords if each.name == "method"])
    return [record.literal(keys.split(expr.last_name(each)).name) for each in listed]
