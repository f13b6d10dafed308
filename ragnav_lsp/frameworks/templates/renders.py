"""Records the places where Python names a template."""

from __future__ import annotations

import glob
import re
from collections.abc import Iterator

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, Link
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
    if name is not None and name.type == "identifier":
        _add_helper(walk, name, context)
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


def _add_helper(walk: PythonWalk, name: Node, context: Expr) -> None:
    facts, scope = walk.facts, syntax.scope_of(walk, name)
    bound = facts.bindings.get(walk.text(name), {}).get(scope, [])
    if len(bound) == 1 and facts.defs[bound[0]].kind == Kind.PARAMETER:
        attributes = (
            expr.Keyword("parameter", expr.Defined(bound[0])),
            expr.Keyword("context", context),
        )
        facts.add_link(Link(kinds.HELPER, "", walk.start(name), scope, attributes), ())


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
    elif syntax.last_name(walk, _call_given(string)) == "join" and string.prev_named_sibling:
        shape = f"*/{shape}"
    stem, _, suffix = shape.rpartition(".")
    if not (stem and suffix.isalnum() and _PATH.fullmatch(shape)) or "*" in text:
        return
    position, scope = strings.content_start(walk, string), syntax.scope_of(walk, string)
    if "*" in shape:
        pattern = expr.Literal("*".join(map(glob.escape, shape.split("*"))))
        link = Link(kinds.PATTERN, text, position, scope, (expr.Keyword("glob", pattern),))
        walk.facts.add_link(link, [suffix])
    else:
        link = Link(kinds.MENTION, text, position, scope, _as_argument(walk, string))
        walk.facts.add_link(link, rules.index_words(text))


def _call_given(value: Node) -> Node | None:
    """The call of which the node is an argument."""
    holder = value.parent
    if holder is not None and holder.type == "keyword_argument":
        holder = holder.parent
    return holder.parent if holder is not None and holder.type == "argument_list" else None


def _as_argument(walk: PythonWalk, string: Node) -> tuple[expr.Keyword, ...]:
    """What is needed if the string turns out to be passed to a helper that renders it."""
    if (call := _call_given(string)) is None or call.type != "call":
        return ()
    given = syntax.arguments_of(call)
    number = given.index(string if string in given else string.parent or string)
    key = str(number) if string in given else walk.text(given[number].children[0])
    return (
        expr.Keyword("callee", syntax.value_of(walk, call.children[0])),
        expr.Keyword("key", expr.Literal(key)),
        expr.Keyword("context", contexts.context_of(walk, *given[number + 1 :])),
    )
