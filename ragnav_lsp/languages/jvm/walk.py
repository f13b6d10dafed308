"""What the Java and Kotlin extractors share: the state of the pass, packages, and imports."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import CLASSES, Def, Flag, Kind, Role, ScopeKind, Use
from ragnav_lsp.facts.receiver import Receiver
from ragnav_lsp.languages.extraction.recovery import Recovery
from ragnav_lsp.languages.extraction.walk import Walk
from ragnav_lsp.languages.jvm import KOTLIN, keys

RECOVERY = Recovery(
    re.compile(
        rb"""//[^\n]*|/\*.*?\*/|"{3}.*?"{3}|"(?:\\.|[^\\"\n])*+"|'(?:\\.|[^\\'\n])*+'""", re.DOTALL
    )
)

STRING = expr.InstanceOf(expr.Builtin("String"))
BOOLEAN = expr.InstanceOf(expr.Builtin("_boolean"))
NULL = expr.Literal("null")


class Modifiers(NamedTuple):
    """An annotation is a `Call` of its name, whether or not it has arguments.

    The few modifiers of Kotlin that `keys` names are among them, as plain words.
    """

    flags: int = 0
    annotations: tuple[Expr, ...] = ()


class LambdaSubject(NamedTuple):
    """The value that a function such as `apply` or `let` gives its lambda, as `this` or `it`."""

    name: str
    value: Expr


class JvmWalk(Walk):
    cls: int = -1
    """The definition of the innermost class."""
    components: tuple[int, ...] = ()
    """If that is a record, the definitions of its fields."""
    result: Expr = None
    """The type that the innermost function has to return."""
    returned: list[Expr] | None = None
    """In a lambda, what its `return` statements have given so far."""
    context: Node | None = None
    """In Kotlin, the context parameters that the next declaration takes."""
    lambda_subject: LambdaSubject | None = None
    """In Kotlin, that of the next lambda."""

    def define(self, name: Node, kind: int, extent: Node, flags: int = 0) -> Def:
        """Each declaration is a symbol of its own. It is yet to be added to the facts."""
        if self.scope > 0:
            flags |= Flag.DISTINCT
        elif self.language is KOTLIN:
            flags |= Flag.DISTINCT | (0 if flags & Flag.PRIVATE else Flag.GLOBAL)
        elif kind in CLASSES:  # nothing else at the top of a Java file can have its name
            flags |= Flag.GLOBAL
        return self.definition(name, kind, extent, flags)

    def add_local(self, name: Node, extent: Node, type: Expr, value: Expr = None) -> int:
        """A declared type says all there is to know, but a string may be a request's URL."""
        local = self.define(name, Kind.VARIABLE, extent, Flag.VISIBLE_AFTER_END)
        local.type, local.value = type, value if type in (None, "String") else None
        return self.facts.add(local)

    def in_class_body(self) -> bool:
        return self.facts.scopes[self.scope].kind == ScopeKind.MEMBERS

    def use_in_call(self, name: Node, receiver: Receiver, call: Expr) -> None:
        """Records the name of a call, whose arguments choose among its overloads."""
        if spelled := self.text(name):
            use = Use(self.start(name), Role.CALL, self.scope, receiver, call)
            self.facts.uses[spelled].append(use)

    def imported(self, names: Sequence[Node], is_star: bool) -> Expr:
        """Records the uses in an import. By custom, a package's name has no capitalised part."""
        words = [self.text(name) for name in names]
        last = len(words) - (not is_star)
        length = next((n for n, word in enumerate(words) if word[:1].isupper()), last)
        target: Expr = expr.Module(".".join(words[:length]) or ".")
        for name in names[length:]:
            target = expr.Attribute(target, self.use(name, Role.IMPORT, target))
        self.facts.specifiers.add(".".join(words[: length + 1]))
        return target

    def add_import(self, names: Sequence[Node], node: Node, renamed: Node | None = None) -> None:
        if any(child.type in ("asterisk", "*") for child in node.children):
            self.facts.imports.star_imports.append(self.imported(names, is_star=True))
        elif names:
            alias = self.definition(renamed or names[-1], Kind.ALIAS, node)
            alias.value = self.imported(names, is_star=False)
            self.facts.add(alias)


def accessor(field: Def, name: str, scope: int, holder: int, signature: expr.Signature) -> Def:
    """A generated method in `scope` whose uses count as uses of a field of the class `holder`."""
    flags, place = Flag.SYNTHETIC | Flag.DISTINCT, field.position
    target = expr.Attribute(expr.Self(holder), field.name)
    return Def(name, Kind.ALIAS, scope, place, place, place, flags, target, signature)


def method_key(name: str) -> str:
    return name + keys.METHOD


def variable_key(name: str) -> str:
    return name + keys.VARIABLE
