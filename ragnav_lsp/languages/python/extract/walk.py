"""The state of one pass over a Python file."""

from __future__ import annotations

import functools
from typing import Self

from msgspec import Struct
from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr, builtin_instance
from ragnav_lsp.facts.model import Def, Flag, Kind, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.parsing import Parsed
from ragnav_lsp.languages.extraction.walk import Walk

STRING = builtin_instance("str")
NUMBER = builtin_instance("int")


class MethodReceiver(Struct, frozen=True):
    """The name of a method's first parameter, and the scope of the method's class."""

    name: str
    class_scope: int


class Function(Struct):
    """The function whose body is being visited. `result` is its declared result."""

    receiver: MethodReceiver | None = None
    result: Expr = None
    returns: list[Expr] = []
    yields: list[Expr] = []


class PythonWalk(Walk):
    def __init__(self, parsed: Parsed, handlers: Handlers[Self], original: bytes) -> None:
        super().__init__(parsed, handlers)
        self._original = original
        self.enclosing_class = -1
        self.function = Function()
        self.is_in_async_with = False
        self.redirected: dict[tuple[int, str], int] = {}
        """For a scope and a name, the scope to which `global` or `nonlocal` sends its bindings."""

    @functools.cached_property
    def original_lines(self) -> list[bytes]:
        """The text as it was before error recovery."""
        return self._original.split(b"\n")

    def is_in_class_body(self) -> bool:
        return self.facts.scopes[self.scope].kind == ScopeKind.MEMBERS

    def here(self, value: Expr, node: Node) -> Expr:
        return value if value is STRING or value is NUMBER else Walk.here(self, value, node)

    def add(self, definition: Def) -> int:
        """Binds a name in the scope where Python would, and returns the definition's index."""
        scope = definition.scope
        if self.redirected and (home := self.redirected.get((scope, definition.name))) is not None:
            if definition.value:
                definition.value = expr.At(scope, definition.position, definition.value)
            definition.scope, definition.until, definition.skip = home, definition.end, 0
        if self.facts.scopes[definition.scope].kind == ScopeKind.MEMBERS:
            definition.flags |= Flag.VISIBLE_AFTER_END
        return self.facts.add(definition)

    def imported_name(self, name: Expr) -> str:
        """The full name of something imported: `typing.cast` for `cast` or `t.cast`, or else ""."""
        if isinstance(name, expr.At):
            return self.imported_name(name.inner)
        if isinstance(name, expr.Module):
            return name.specifier
        if isinstance(name, expr.Attribute):
            base = self.imported_name(name.base)
            return base and f"{base.removesuffix('.')}.{name.name}"
        if isinstance(name, str):
            bound = self.facts.bound(name, self.scope)
            for index in bound:
                if self.facts.defs[index].kind == Kind.ALIAS:
                    return self.imported_name(self.facts.defs[index].value)
            if not bound and expr.Module("typing") in self.facts.imports.star_imports:
                return f"typing.{name}"
        return ""
