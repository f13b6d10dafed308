"""The types that JSDoc comments give to JavaScript. The names in a comment are not uses."""

from __future__ import annotations

import re
from collections.abc import Mapping

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind
from ragnav_lsp.facts.position import position_after
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.typescript import WHOLE
from ragnav_lsp.languages.typescript.extract.walk import PRIMITIVE_TYPES, ScriptWalk

handlers = Handlers[ScriptWalk]()

RESULT, OWN = "@returns", "@type"
"""The keys under which `declared_types` has the types that belong to no parameter."""

_TAG = re.compile(r"@(param|arg|argument|returns?|type|typedef)\s*\{([^{}@]++)\}\s*\[?([\w$.]*)")
_TOKEN = re.compile(r"""import\(\s*["']([^"']+)["']\s*\)|[\w$]+|\[\]|\.<|\S""")
_KEYS = {"return": RESULT, "returns": RESULT, "type": OWN}
_VAGUE = ("any", "object", "Object", "Function", "function", "unknown")
_DECLARING = frozenset(
    {
        *("variable_declarator", "lexical_declaration", "variable_declaration", "export_statement"),
        *("assignment_expression", "expression_statement", "pair", "field_definition"),
    }
)


@handlers.on("comment")
def typedefs(walk: ScriptWalk, node: Node) -> Expr:
    if walk.is_typed or walk.source.find(b"@typedef", node.start_byte, node.end_byte) < 0:
        return None
    comment = walk.text(node)
    for tag in _TAG.finditer(comment):
        name = tag[3]
        if tag[1] != "typedef" or not name.isidentifier() or walk.facts.bound(name, walk.scope):
            continue
        if type := _TypeParser(walk, tag[2]).parse():
            start = position_after(walk.start(node), comment[: tag.start(3)])
            alias = Def(name, Kind.TYPE, walk.scope, start, start, start, Flag.SYNTHETIC, type=type)
            walk.facts.add(alias)
    return None


def declared_types(walk: ScriptWalk, node: Node) -> Mapping[str, Expr]:
    """The types in the comment before the declaration that `node` is part of, by parameter."""
    while walk.has_jsdoc:
        before = node.prev_sibling
        if before and before.type == "comment":
            return {
                _KEYS.get(tag[1], tag[3]): _TypeParser(walk, tag[2]).parse()
                for tag in _TAG.finditer(walk.text(before))
                if tag[1] != "typedef"
            }
        if (parent := node.parent) is None or parent.type not in _DECLARING:
            break
        node = parent
    return {}


class _TypeParser:
    """Reads the text between a tag's braces by recursive descent."""

    def __init__(self, walk: ScriptWalk, text: str) -> None:
        self._walk = walk
        self._tokens = list(_TOKEN.finditer(text))[::-1]

    def parse(self) -> Expr:
        type = self._union()
        return None if self._tokens else type

    def _take(self, *words: str) -> bool:
        if is_next := bool(self._tokens) and self._tokens[-1][0] in words:
            self._tokens.pop()
        return is_next

    def _union(self) -> Expr:
        self._walk.descend()
        alternatives = [self._single()]
        while self._take("|", "&"):
            alternatives.append(self._single())
        self._walk.ascend()
        return expr.union(alternatives)

    def _single(self) -> Expr:
        while self._take("?", "!", "readonly"):
            pass
        if self._take("("):
            type = self._union()
            self._take(")")
        else:
            type = self._named()
        while self._take("[]"):
            type = expr.builtin_type("Array", type)
        self._take("=", "?")
        return type

    def _named(self) -> Expr:
        is_value = self._take("typeof")
        if not self._tokens:
            return None
        word, specifier = self._tokens.pop().group(0, 1)
        if not specifier and (
            word in _VAGUE or word in PRIMITIVE_TYPES or not word.replace("$", "_").isidentifier()
        ):
            return PRIMITIVE_TYPES.get(word)
        type: Expr = self._walk.facts.module(specifier) if specifier else word
        while self._take(".") and self._tokens:
            type = expr.Attribute(type, self._tokens.pop()[0])
        if isinstance(type, expr.Module):
            type = expr.Attribute(type, WHOLE)
        if self._take("<", ".<"):
            arguments = [self._union()]
            while self._take(","):
                arguments.append(self._union())
            self._take(">")
            type = expr.Subscript(type, tuple(arguments))
        return expr.TypeOf(type) if is_value else type
