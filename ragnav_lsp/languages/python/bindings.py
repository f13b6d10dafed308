"""The ways in which Python binds a name: assignments, parameters, patterns and imports."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr, builtin_instance, last_name
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind, Use
from ragnav_lsp.languages.base import Language
from ragnav_lsp.languages.python.expressions import Expressions

_SEQUENCES = {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"}
_TYPE_VARIABLES = {"TypeVar", "ParamSpec", "TypeVarTuple"}
_TYPE_FORM = re.compile(
    r"(?:\w+\.)?(?:Union|Optional|Callable|Type|Tuple|List|Dict|Annotated|tuple|list|dict|type)\["
)


class Bindings(Expressions):
    def __init__(self, language: Language, text: bytes) -> None:
        super().__init__(language, text)
        self.receiver = ("", -1)
        """The name of the enclosing method's first parameter, and the scope of its class."""
        self.redirected: dict[tuple[int, str], int] = {}
        """Where `global` and `nonlocal` send the bindings of a name."""

    def add(self, made: Def) -> int:
        if self.redirected and (home := self.redirected.get((made.scope, made.name))) is not None:
            made.value = made.value and (expr.AT, made.scope, made.position, made.value)
            made.scope, made.until, made.skip = home, made.end, 0
        if self.facts.scopes[made.scope].kind == ScopeKind.MEMBERS:
            made.flags |= Flag.LATE
        return self.facts.add(made)

    def bind(self, target: Node, value: Expr, extent: Node, type: Expr = None) -> None:
        kind = target.type
        if kind == "identifier":
            made = self.definition(target, Kind.VARIABLE, extent)
            if self.facts.scopes[self.scope].kind == ScopeKind.MEMBERS:
                made.kind = Kind.FIELD
            elif self.scope == 0 and made.name.isupper():
                made.kind = Kind.CONSTANT
            made.value, made.type = value, type
            self.add(made)
        elif kind == "attribute":
            self._bind_member(target, value, extent, type)
        elif kind in _SEQUENCES:
            self.descend()
            known = True
            for number, part in enumerate(p for p in target.named_children if not p.is_extra):
                known = known and "splat" not in part.type
                element = (
                    (expr.ITEM, value, number) if known else (expr.OPERATOR, value, expr.ELEMENT)
                )
                self.bind(part, value and element, extent)
            self.ascend()
        elif kind in ("list_splat_pattern", "list_splat") and target.named_child_count:
            self.bind(target.named_children[0], builtin_instance("list", value), extent)
        elif kind in ("as_pattern_target", "parenthesized_expression") and target.named_child_count:
            self.descend()
            self.bind(target.named_children[0], value, extent)
            self.ascend()
        else:
            self.visit(target)

    def _bind_member(self, target: Node, value: Expr, extent: Node, type: Expr) -> None:
        owner, name = target.child_by_field_name("object"), target.child_by_field_name("attribute")
        if owner is None or name is None or self.text(owner) != self.receiver[0]:
            self.on_attribute(target, Role.WRITE)
            return
        self.use(name, Role.WRITE, self.visit(owner))
        made = self.definition(name, Kind.FIELD, extent, Flag.ON_INSTANCE)
        made.value, made.type = self.here(value, extent), self.here(type, extent)
        made.scope, made.until, made.skip = self.receiver[1], 0, 0
        self.facts.add(made)

    def on_assignment(self, node: Node) -> Expr:
        target, source = node.child_by_field_name("left"), node.child_by_field_name("right")
        declared = node.child_by_field_name("type")
        if target is None:
            return self.children(node)
        type = self.annotation(declared)
        if (
            source
            and target.type == "identifier"
            and self._declares_type(target, declared, source, node)
        ):
            return None
        value = self.visit(source)
        if source and self.scope == 0 and self.text(target) == "__all__":
            self.facts.public = []
            self._publish(source)
        self.bind(target, value, node, type)
        return value

    def _declares_type(self, name: Node, declared: Node | None, source: Node, extent: Node) -> bool:
        """Defines `name` as a type alias or a type variable, if the assignment makes it one."""
        kind = source.type
        if (declared and self.text(declared).endswith("TypeAlias")) or (
            kind == "subscript" and self.scope == 0 and _TYPE_FORM.match(self.text(source))
        ):
            made = self.definition(name, Kind.TYPE, extent)
            made.type = self.annotation(source)
        elif kind == "call" and self.scope == 0 and b"Var" in self.source[source.start_byte :][:40]:
            function, listed = source.named_children[0], source.named_children[-1]
            if last_name(self.dotted(function)) not in _TYPE_VARIABLES:
                return False
            self.callee(function)
            made = self.definition(name, Kind.TYPE_PARAMETER, extent)
            given = [a.child_by_field_name("value") or a for a in listed.named_children[1:]]
            bounds = [bound for node in given if (bound := self.annotation(node))]
            made.type = expr.union(bounds) if bounds else None
        else:
            return False
        self.add(made)
        return True

    def _publish(self, node: Node) -> None:
        """Adds the strings of `node` to `__all__`. A list that is computed hides nothing."""
        pending = [node]
        while pending:
            part = pending.pop()
            if part.type == "string" and part.named_child_count == 3:
                content = part.named_children[1]
                if self.text(content).isidentifier():
                    name = self.use(content, Role.IMPORT)
                    if self.facts.public is not None:
                        self.facts.public.append(name)
            elif part.type in _SEQUENCES or part.type in ("binary_operator", "argument_list"):
                pending += part.named_children
            elif not part.is_extra:
                self.facts.public = None

    def on_augmented_assignment(self, node: Node) -> Expr:
        target, source = node.child_by_field_name("left"), node.child_by_field_name("right")
        self.visit(source)
        if target and target.type == "identifier":
            if self.use(target, Role.WRITE) == "__all__" and source:
                self._publish(source)
        elif target and target.type == "attribute":
            self.on_attribute(target, Role.WRITE)
        else:
            self.visit(target)
        return None

    def on_expression_statement(self, node: Node) -> Expr:
        if self.source.startswith(b"__all__.", node.start_byte):
            adds = self.source.startswith((b"__all__.append(", b"__all__.extend("), node.start_byte)
            if adds and (added := node.named_children[0].child_by_field_name("arguments")):
                self._publish(added)
            else:
                self.facts.public = None
        return self.children(node)

    def on_global_statement(self, node: Node) -> Expr:
        for child in node.named_children:
            home, name = 0, self.text(child)
            if node.type == "nonlocal_statement":
                around = self._functions_around()
                bound = self.facts.bindings.get(name, {})
                home = next((s for s in around if s in bound), around[0] if around else 0)
            self.redirected[self.scope, name] = home
            self.facts.uses[name].append(Use(self.start(child), Role.READ, self.scope))
        return None

    on_nonlocal_statement = on_global_statement

    def _functions_around(self) -> list[int]:
        found, scope = [], self.facts.scopes[self.scope].parent
        while scope > 0:
            if self.facts.scopes[scope].kind == ScopeKind.FUNCTION:
                found.append(scope)
            scope = self.facts.scopes[scope].parent
        return found

    def parameters(self, node: Node | None, outer: int) -> tuple[int, ...]:
        found, inner, later = [], self.scope, 0
        for parameter in node.named_children if node else ():
            name, type, default, flags = parameter, None, None, later
            if parameter.type != "identifier":
                self.scope = outer
                type = self.here(self.annotation(parameter.child_by_field_name("type")), parameter)
                if given := parameter.child_by_field_name("value"):
                    default, flags = self.here(self.visit(given), parameter), flags | Flag.OPTIONAL
                self.scope = inner
                if parameter.type == "keyword_separator":
                    later = Flag.KEYWORD_ONLY
                while name.named_child_count:
                    if name.type == "list_splat_pattern":
                        type = (expr.APPLY, (expr.BUILTIN, "tuple"), [type])
                        flags, later = Flag.VARIADIC, Flag.KEYWORD_ONLY
                    elif name.type == "dictionary_splat_pattern":
                        type = (expr.APPLY, (expr.BUILTIN, "dict"), [(expr.BUILTIN, "str"), type])
                        flags = Flag.VARIADIC | Flag.KEYWORD_ONLY
                    name = name.named_children[0]
                if name.type != "identifier":
                    continue
            made = self.definition(name, Kind.PARAMETER, parameter, flags)
            made.type, made.value = type, default
            found.append(self.facts.add(made))
        return tuple(found)

    def pattern(self, node: Node, subject: Expr) -> Expr:
        """Binds the captures of a `case` pattern, and returns the class that it tests for."""
        self.descend()
        parts, tested = node.named_children, None
        if node.type == "dotted_name":
            if len(parts) == 1:
                self.bind(parts[0], subject, parts[0])
            else:
                self._chain(parts)
        elif node.type == "class_pattern":
            tested = self._chain(parts[0].named_children)
            for part in parts[1:]:
                inner = part.named_children[0] if part.named_child_count else part
                self.pattern(
                    part, (expr.INSTANCE, tested) if inner.type == "keyword_pattern" else None
                )
        elif node.type == "keyword_pattern":
            name = self.use(parts[0], Role.READ, subject)
            for part in parts[1:]:
                self.pattern(part, subject and (expr.ATTR, subject, name))
        elif node.type == "as_pattern" and len(parts) == 2:
            tested = self.pattern(parts[0], subject)
            self.bind(parts[1], (expr.INSTANCE, tested) if tested else subject, parts[1])
        elif node.type == "splat_pattern" and parts:
            self.bind(parts[0], None, parts[0])
        elif node.type in ("case_pattern", "union_pattern"):
            classes = [self.pattern(part, subject) for part in parts]
            tested = expr.union(classes) if classes and all(classes) else None
        elif node.type != "string":
            for part in parts:
                self.pattern(part, None)
        self.ascend()
        return tested

    def _chain(self, names: list[Node]) -> Expr:
        found: Expr = self.use(names[0], Role.READ)
        for name in names[1:]:
            found = (expr.ATTR, found, self.use(name, Role.READ, found))
        return found

    def on_import_statement(self, node: Node) -> Expr:
        for item in node.children_by_field_name("name"):
            alias, path = (
                item.child_by_field_name("alias"),
                item.child_by_field_name("name") or item,
            )
            module = self._module(path, "")
            if alias:
                self._alias(alias, module, item, renamed=True)
            elif path.named_child_count:
                first = path.named_children[0]
                self._alias(first, (expr.MODULE, self.text(first)), item)
        return None

    def on_import_from_statement(self, node: Node) -> Expr:
        source = node.child_by_field_name("module_name")
        if source is None:
            return None
        if source.type == "relative_import":
            prefix, *rest = source.named_children
            dots = "." * self.text(prefix).count(".")
            module = self._module(rest[-1], dots) if rest else self.facts.module(dots)
        else:
            module = self._module(source, "")
        if any(child.type == "wildcard_import" for child in node.named_children):
            self.facts.imports_all.append(module)
            self.facts.exports_all.append(module)
        for item in node.children_by_field_name("name"):
            alias, name = (
                item.child_by_field_name("alias"),
                item.child_by_field_name("name") or item,
            )
            imported = (expr.ATTR, module, self.use(name, Role.IMPORT, module))
            self._alias(alias or name, imported, item, renamed=alias is not None)
        return None

    on_future_import_statement = Expressions.ignore

    def _module(self, path: Node, dots: str) -> Expr:
        names = []
        for part in path.named_children:
            names.append(self.text(part))
            self.use(part, Role.IMPORT, (expr.DENOTES, (expr.MODULE, dots + ".".join(names))))
        return self.facts.module(dots + ".".join(names))

    def _alias(self, name: Node, target: Expr, extent: Node, renamed: bool = False) -> None:
        made = self.definition(name, Kind.ALIAS, extent)
        made.value = target
        self.add(made)
        if renamed:
            self.use(name, Role.IMPORT, (expr.DENOTES, target))
