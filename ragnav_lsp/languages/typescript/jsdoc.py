"""The types that JSDoc comments give to JavaScript. The names in a comment are not uses."""

from __future__ import annotations

import re
from collections.abc import Callable

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr

RESULT, OWN = "@returns", "@type"
"""The keys under which `Tags.types` has the types that belong to no parameter."""

_TAG = re.compile(
    r"@(param|arg|argument|returns?|type|typedef)\s*\{([^{}@]{1,300})\}\s*\[?([\w$.]*)"
)
_TOKEN = re.compile(r"""import\(\s*["']([^"']+)["']\s*\)|[\w$]+|\[\]|\.<|\S""")
_ARRAY = (expr.BUILTIN, "Array")
_VAGUE = ("any", "object", "Object", "Function", "function", "unknown")
_PLAIN: dict[str, Expr] = {
    "string": (expr.BUILTIN, "String"),
    **dict.fromkeys(("number", "boolean"), (expr.BUILTIN, "Number")),
    **dict.fromkeys(("null", "undefined", "void"), expr.NULL),
}


class Tags:
    """`module` gives the expression for a specifier's module, and `whole` names its export."""

    def __init__(self, comment: str, module: Callable[[str], Expr], whole: str) -> None:
        self.types: dict[str, Expr] = {}
        self.aliases: list[tuple[str, int, Expr]] = []
        """Each `@typedef`: its name, the offset of that in the comment, and its type."""
        self._module, self._whole = module, whole
        for tag in _TAG.finditer(comment):
            self._tokens = list(_TOKEN.finditer(tag[2]))[::-1]
            type = self._union()
            type = None if self._tokens else type
            if tag[1] == "typedef":
                self.aliases += [(tag[3], tag.start(3), type)] if tag[3].isidentifier() else []
            else:
                self.types[{"r": RESULT, "t": OWN}.get(tag[1][0], tag[3])] = type

    def _take(self, *words: str) -> bool:
        if found := bool(self._tokens) and self._tokens[-1][0] in words:
            self._tokens.pop()
        return found

    def _union(self) -> Expr:
        found = [self._single()]
        while self._take("|", "&"):
            found.append(self._single())
        return expr.union(found)

    def _single(self) -> Expr:
        while self._take("?", "!", "readonly"):
            pass
        if self._take("("):
            type = self._union()
            self._take(")")
        else:
            type = self._named()
        while self._take("[]"):
            type = (expr.APPLY, _ARRAY, [type])
        self._take("=", "?")
        return type

    def _named(self) -> Expr:
        is_value = self._take("typeof")
        if not self._tokens:
            return None
        first = self._tokens.pop()
        type: Expr = self._module(first[1]) if first[1] else first[0]
        if not first[1] and (
            type in _VAGUE or type in _PLAIN or not type.replace("$", "_").isidentifier()
        ):
            return _PLAIN.get(type)
        while self._take(".") and self._tokens:
            type = (expr.ATTR, type, self._tokens.pop()[0])
        if first[1] and type[0] == expr.MODULE:
            type = (expr.ATTR, type, self._whole)
        if self._take("<", ".<"):
            type = (expr.APPLY, type, [self._union()])
            while self._take(","):
                type[2].append(self._union())
            self._take(">")
        return (expr.TYPEOF, type) if is_value else type
