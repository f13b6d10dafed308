"""Records the places where Python names a template."""

from __future__ import annotations

import glob
import re
from collections.abc import Iterator

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Link
from ragnav_lsp.frameworks.templates import contexts, kinds, syntax
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.python.extract import strings
from ragnav_lsp.languages.python.extract.walk import PythonWalk
from ragnav_lsp.languages.templates import TEMPLATES, rules

_SUFFIXES = "|".join(suffix[1:] for suffix in TEMPLATES.all_suffixes())
_ENDS_AS_A_TEMPLATE = re.compile(rf"""(\.(?:{_SUFFIXES}))["']""".encode())
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%(?:\(\w+\))?[sd]")
_PATH = re.compile(r"[\w.*/@+-]+")


def add_render(
    walk: PythonWalk, name: Node | None, context: Expr, call: Node | None = None
) -> None:
    """`name` chooses the template. The link stands in the scope of `call`, if one renders it."""
    if name is None:
        return
    if name.type == "attribute" and walk.text(name).startswith("self."):
        cls = syntax.around(name, "class_definition")
        if cls is None or (owner := syntax.index_of(walk, cls)) is None:
            return
        if (attribute := syntax.last_name(walk, name)) == "template_name":
            contexts.add_context(walk, owner, context)
        name = syntax.class_attribute(walk, cls, attribute)
    for string in _strings(walk, name) if name else ():
        if (text := syntax.text_of(walk, string)) and not _PLACEHOLDER.search(text):
            position, scope = (
                strings.content_start(walk, string),
                syntax.scope_of(walk, call or string),
            )
            link = Link(kinds.RENDER, text, position, scope, (expr.Keyword("context", context),))
            walk.facts.add_link(link, rules.index_words(text))
        else:
            _add_mention(walk, string)


def _strings(walk: PythonWalk, start: Node) -> Iterator[Node]:
    """The strings that an expression may give, or that a list of names holds."""
    pending, seen = [start], set()
    while pending:
        if (node := pending.pop()) in seen:
            continue
        seen.add(node)
        match node.type:
            case "string":
                yield node
            case "list" | "tuple" | "parenthesized_expression":
                pending += parts(node)
            case "conditional_expression" | "boolean_operator":
                pending += node.children[0], node.children[-1]
            case "identifier":
                statements, _ = syntax.statements_about(walk, node)
                values = (syntax.assigned_to(walk, each, walk.text(node)) for each in statements)
                pending += filter(None, values)


def read_mentions(walk: PythonWalk, root: Node) -> None:
    """A project's own helper, or a setting, may be given a template's name too."""
    linked = {link.position for link in walk.facts.links.get(kinds.RENDER, ())}
    linked.update(link.position for link in walk.facts.links.get(kinds.PATTERN, ()))
    for suffix in syntax.matching(walk, root, _ENDS_AS_A_TEMPLATE):
        string = suffix.parent if suffix.type == "string_content" else None
        if string and strings.content_start(walk, string) not in linked:
            _add_mention(walk, string)


def _add_mention(walk: PythonWalk, string: Node) -> None:
    text = "".join(map(walk.text, string.children[1:-1]))
    shape = _PLACEHOLDER.sub("*", text)
    if string.parent and string.parent.type == "binary_operator" and string.prev_sibling:
        left = string.parent.children[0]
        start = left.children[0] if left.type == "binary_operator" else left
        shape = f"{syntax.text_of(walk, start) or ''}*{shape}"
    stem, _, suffix = shape.rpartition(".")
    if not _PATH.fullmatch(shape) or not suffix.isalnum() or not re.search(r"\w", stem):
        return
    position, scope = strings.content_start(walk, string), syntax.scope_of(walk, string)
    if "*" in shape:
        pattern = expr.Literal("*".join(map(glob.escape, shape.split("*"))))
        link = Link(kinds.PATTERN, text, position, scope, (expr.Keyword("glob", pattern),))
        walk.facts.add_link(link, [suffix])
    else:
        walk.facts.add_link(Link(kinds.MENTION, text, position, scope), rules.index_words(text))
