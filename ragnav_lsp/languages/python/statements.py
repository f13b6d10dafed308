"""Python's compound statements: functions, classes and the branches that bindings stand in."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr, builtin_instance, last_name
from ragnav_lsp.facts.model import END_OF_FILE, Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.base import Language
from ragnav_lsp.languages.python.bindings import Bindings

_LEAVES = {"return_statement", "raise_statement", "continue_statement", "break_statement"}
_IMPLICIT_CLASS_METHODS = {"__new__", "__init_subclass__", "__class_getitem__"}
_DANGLING = re.compile(rb"(?m)^([^#\n]*[\w)\]]\.|[^#\n]*[\w\]] ?= ?)$")


class PythonExtractor(Bindings):
    OPAQUE = re.compile(
        rb'''#[^\n]*|"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\''''
        rb"""|"(?:\\.|[^\\"\n])*+"|'(?:\\.|[^\\'\n])*+\'""",
        re.DOTALL,
    )

    def __init__(self, language: Language, text: bytes) -> None:
        super().__init__(language, text)
        self.returns: list[Expr] = []

    def mend(self, text: bytes) -> bytes:
        # The grammar would carry `name.` or `name =` on to the next line.
        return super().mend(_DANGLING.sub(rb"\1__", text))

    def finish(self) -> None:
        """An assignment to a property or method of the receiver is a write, and makes no field."""
        defs = self.facts.defs
        for table in self.facts.bindings.values():
            for scope, indexes in table.items():
                if len(indexes) > 1 and any(defs[i].kind != Kind.FIELD for i in indexes):
                    table[scope] = [i for i in indexes if not defs[i].flags & Flag.ON_INSTANCE]

    def on_decorated_definition(self, node: Node) -> Expr:
        decorators = []
        for child in node.named_children:
            if child.type == "decorator" and child.named_child_count:
                inner = child.named_children[0]
                decorators.append(self.visit(inner) if inner.type == "call" else self.callee(inner))
            elif child.type == "function_definition":
                self.on_function_definition(child, node, decorators)
            elif child.type == "class_definition":
                self.on_class_definition(child, node)
            else:
                self.visit(child)
        return None

    def on_function_definition(
        self, node: Node, extent: Node | None = None, decorators: list[Expr] | None = None
    ) -> Expr:
        name = node.child_by_field_name("name")
        if name is None:
            return self.children(node)
        made = self.definition(name, Kind.FUNCTION, extent or node)
        made.decorators = tuple(decorators or ())
        marks = [last_name(d[1] if d and d[0] == expr.CALL else d) for d in made.decorators]
        in_class = self.facts.scopes[self.scope].kind == ScopeKind.MEMBERS
        if in_class:
            _classify_method(made, marks)
        if "overload" in marks:
            made.flags |= Flag.OVERLOAD
        index = self.add(made)

        around = self.scope, self.branch, self.receiver, self.returns, self.yields
        made.type_parameters = self._type_parameters(node)
        outer = self.scope
        result = self.here(self.annotation(node.child_by_field_name("return_type")), name)
        self.scope, self.branch = self.facts.add_scope(ScopeKind.FUNCTION, outer, index), (0, 0)
        self.returns, self.yields = [], []
        made.parameters = self.parameters(node.child_by_field_name("parameters"), outer)
        if in_class:
            self._take_receiver(made)
        elif any(self.facts.defs[p].name == self.receiver[0] for p in made.parameters):
            self.receiver = ("", -1)
        self.visit(node.child_by_field_name("body"))
        made.type, made.value = result, expr.union(self.returns) if self.returns else None
        if self.yields:
            made.value = builtin_instance("Iterator", expr.union(self.yields))
        if "contextmanager" in marks or "asynccontextmanager" in marks:
            generator = (expr.INSTANCE, made.type) if made.type else made.value
            entered = (expr.OPERATOR, generator, expr.ELEMENT)
            made.type, made.value = None, builtin_instance("ContextManager", entered)
        if made.type:
            made.value = None
        self.scope, self.branch, self.receiver, self.returns, self.yields = around
        return None

    def _take_receiver(self, method: Def) -> None:
        self.receiver = ("", -1)
        on_class = method.flags & Flag.CLASS_RECEIVER
        if not method.parameters or not (on_class or method.flags & Flag.RECEIVER):
            return
        first = self.facts.defs[method.parameters[0]]
        if not first.flags & Flag.VARIADIC:
            own = (expr.SELF, self.enclosing_class)
            first.value = (expr.CLASS_OF, own) if on_class else own
            self.receiver = (first.name, method.scope)

    def on_class_definition(self, node: Node, extent: Node | None = None) -> Expr:
        name = node.child_by_field_name("name")
        if name is None:
            return self.children(node)
        made = self.definition(name, Kind.CLASS, extent or node)
        index = self.add(made)
        around = self.scope, self.branch, self.receiver, self.enclosing_class
        made.type_parameters = self._type_parameters(node)
        bases = []
        listed = node.child_by_field_name("superclasses")
        for base in listed.named_children if listed else ():
            if base.type == "keyword_argument":
                self.visit(base.child_by_field_name("value"))
            elif not base.is_extra:
                found = self.annotation(base, Role.INHERIT)
                if self.text(base) != "object":
                    bases.append(self.here(found, base) if made.type_parameters else found)
        made.bases = tuple(bases)
        self.scope, self.branch = self.facts.add_scope(ScopeKind.MEMBERS, self.scope, index), (0, 0)
        self.receiver, self.enclosing_class = ("", -1), index
        self.visit(node.child_by_field_name("body"))
        if any(last_name(base).endswith(("Enum", "Flag")) for base in bases):
            made.kind = Kind.ENUM
            for member in self.facts.defs[index:]:
                if member.scope == self.scope and member.kind == Kind.FIELD:
                    member.value = (
                        (expr.INSTANCE, (expr.DEF, index))
                        if member.flags & Flag.LATE
                        else member.value
                    )
        self.scope, self.branch, self.receiver, self.enclosing_class = around
        return None

    def _type_parameters(self, node: Node, listed: Node | None = None) -> tuple[int, ...]:
        """Defines those of `class A[T]` in a scope of their own, which becomes the current one."""
        listed = listed or node.child_by_field_name("type_parameters")
        if listed is None:
            return ()
        self.scope = self.facts.add_scope(ScopeKind.BLOCK, self.scope)
        found = []
        for parameter in listed.named_children:
            name, bound = parameter, None
            while name.named_child_count:
                if name.type == "constrained_type":
                    bound = self.annotation(name.named_children[-1])
                name = name.named_children[0]
            if name.type == "identifier":
                made = self.definition(name, Kind.TYPE_PARAMETER, parameter)
                made.type = bound
                found.append(self.facts.add(made))
        return tuple(found)

    def on_type_alias_statement(self, node: Node) -> Expr:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        head = left.named_children[0] if left and left.named_child_count else None
        if head is None or head.type not in ("identifier", "generic_type"):
            return self.children(node)  # the grammar's reading of `type(x).y = z`
        name, *listed = head.named_children or [head]
        made, outer = self.definition(name, Kind.TYPE, node), self.scope
        self.add(made)
        made.type_parameters = self._type_parameters(node, listed[0] if listed else None)
        made.type = self.here(self.annotation(right), node)
        self.scope = outer
        return None

    def on_return_statement(self, node: Node) -> Expr:
        if node.named_child_count:
            value = self.on_parenthesized_expression(node)
            self.returns.append(self.here(value, node.children[-1]))
        return None

    def on_assert_statement(self, node: Node) -> Expr:
        self.children(node)
        if node.named_child_count:
            self.narrow(node.named_children[0], True, self.end(node), self._block_end(node))
        return None

    def on_if_statement(self, node: Node) -> Expr:
        end = self.end(node)
        for clause in (node, *node.children_by_field_name("alternative")):
            test = clause.child_by_field_name("condition")
            body = clause.child_by_field_name("consequence") or clause.child_by_field_name("body")
            self.visit(test)
            if body is None:
                continue
            if test and self.source.find(b"isinstance", test.start_byte, test.end_byte) >= 0:
                self.narrow(test, True, self.start(body), self.end(body))
                last = self._block_end(node) if clause is node and _leaves(body) else end
                self.narrow(test, False, self.end(body), last)
            self._in_branch(body, end)
        for child in node.named_children:
            if child.is_error:
                self.visit(child)
        return None

    def on_while_statement(self, node: Node) -> Expr:
        for child in node.named_children:
            if child.type in ("block", "else_clause"):
                self._in_branch(child, 0)
            else:
                self.visit(child)
        return None

    def on_for_statement(self, node: Node) -> Expr:
        target, source = node.child_by_field_name("left"), node.child_by_field_name("right")
        value, branch = self.visit(source), self.branch
        for child in node.named_children:
            if child == target and source:
                self.branch = (self.end(node), 0)
                self._bind_from(child, value and (expr.OPERATOR, value, expr.ELEMENT), source)
                self.branch = branch
            elif child != source:
                self._in_branch(child, 0)
        return None

    def _bind_from(self, target: Node, value: Expr, source: Node) -> None:
        """Binds a target that takes effect once `source`, further on, has been read."""
        first = len(self.facts.defs)
        self.bind(target, value, target)
        for made in self.facts.defs[first:]:
            made.end = max(made.end, self.end(source))

    def on_try_statement(self, node: Node) -> Expr:
        for child in node.named_children:
            if child.type == "finally_clause":
                self.children(child)
            else:
                self._in_branch(child, 0)
        return None

    def on_except_clause(self, node: Node) -> Expr:
        for child in node.named_children:
            parts = child.named_children
            if child.type == "as_pattern" and len(parts) == 2:
                caught = self.visit(parts[0])
                if isinstance(caught, tuple) and caught[0] == expr.TUPLE:
                    caught = (expr.UNION, *caught[1:])
                self.bind(parts[1], caught and (expr.CALL, caught, ()), parts[1])
            else:
                self.visit(child)
        return None

    def on_as_pattern(self, node: Node) -> Expr:
        """The `manager as name` of a `with` statement."""
        parts = [part for part in node.named_children if not part.is_extra]
        if len(parts) != 2:
            return self.children(node)
        manager, statement = self.visit(parts[0]), node.parent
        while statement and statement.type not in ("with_statement", "block"):
            statement = statement.parent
        is_async = statement is not None and statement.children[0].type == "async"
        entered = (expr.CALL, (expr.ATTR, manager, "__aenter__" if is_async else "__enter__"), ())
        self.bind(parts[1], manager and entered, parts[1])
        return None

    def on_match_statement(self, node: Node) -> Expr:
        subjects = [self.visit(subject) for subject in node.children_by_field_name("subject")]
        subject = subjects[0] if len(subjects) == 1 else None
        body, branch = node.child_by_field_name("body"), self.branch
        for clause in body.named_children if body else ():
            self.branch = (self.end(clause), self.end(node))
            for part in clause.named_children:
                if part.type != "case_pattern":
                    self.visit(part)
                elif tested := self.pattern(part, subject):
                    self.facts.add_guard(subject, tested, self.end(part), self.end(clause))
        self.branch = branch
        return None

    def _in_branch(self, body: Node, alternatives_end: int) -> None:
        """Visits code that may not run. Up to `alternatives_end` comes code that runs instead."""
        around = self.branch
        leaves = alternatives_end and _leaves(body, ("return", "raise"))
        self.branch = (self.end(body), END_OF_FILE if leaves else alternatives_end)
        self.visit(body)
        self.branch = around

    def _block_end(self, statement: Node) -> int:
        return self.end(statement.parent or statement)


def _leaves(body: Node, ways: tuple[str, ...] = ("",)) -> bool:
    """Whether a block ends in a statement that leaves it, in one of the `ways` given."""
    count = body.named_child_count
    last = body.named_children[count - 1].type if count else ""
    return last in _LEAVES and last.startswith(ways)


def _classify_method(made: Def, marks: list[str]) -> None:
    made.kind = Kind.CONSTRUCTOR if made.name in ("__init__", "__new__") else Kind.METHOD
    if "classmethod" in marks or made.name in _IMPLICIT_CLASS_METHODS:
        made.flags |= Flag.CLASS_RECEIVER
    elif "staticmethod" not in marks:
        made.flags |= Flag.RECEIVER
    if "setter" in marks or "deleter" in marks:
        made.kind, made.flags = Kind.PROPERTY, made.flags | Flag.SETTER
    elif any("property" in mark.lower() or mark == "getter" for mark in marks):
        made.kind = Kind.PROPERTY
