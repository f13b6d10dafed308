"""Declarations and statements, and the scopes that they open."""

from __future__ import annotations

import functools
import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.extractor import parts
from ragnav_lsp.languages.typescript import WHOLE, is_script, jsdoc, mending
from ragnav_lsp.languages.typescript.extract.context import (
    FUNCTION_NODES,
    has_word,
    instance,
    operated,
    type_of,
)
from ragnav_lsp.languages.typescript.extract.functions import is_imported
from ragnav_lsp.languages.typescript.extract.imports import Imports

_LEAVING = ("return_statement", "throw_statement", "continue_statement", "break_statement")
_TEST_CALL = re.compile(rb"[fx]?(?:describe|it|test|suite|specify|context|bench)(?:\.\w+)*")
_LONGEST_TITLE = 200


class ScriptExtractor(Imports):
    OPAQUE = mending.OPAQUE

    def mend(self, text: bytes) -> bytes:
        for found in mending.INLINE_IMPORT.finditer(text):
            place = (
                text.count(b"\n", 0, found.start()),
                found.start() - text.rfind(b"\n", 0, found.start()) - 1,
            )
            self._inline_imports[place] = found[2].decode(errors="replace")
        return super().mend(mending.completed(mending.respelt(text)))

    @functools.cached_property
    def _inline_imports(self) -> dict[tuple[int, int], str]:
        return {}

    def on_identifier(self, node: Node, role: int = Role.READ) -> Expr:
        if self._inline_imports and (specifier := self._inline_imports.get(node.start_point)):
            return self.facts.module(specifier)
        return super().on_identifier(node, role)

    def finish(self) -> None:
        super().finish()
        if is_script(self.source):
            self._share(0, 0, is_ambient=self.is_typed)

    def _share(self, scope: int, first: int, is_ambient: bool) -> None:
        """Scripts that are not declared to belong together may never meet in one program."""
        for one in self.facts.defs[first:]:
            if one.scope == scope and one.kind != Kind.ALIAS and not one.flags & Flag.NAMELESS:
                has_code = one.value or one.kind in (Kind.CLASS, Kind.FUNCTION)
                is_sure = is_ambient and (scope or one.flags & Flag.OVERLOAD or not has_code)
                one.flags |= Flag.SHARED | (Flag.AMBIENT if is_sure else 0)

    def on_ambient_declaration(self, node: Node) -> Expr:
        first = len(self.facts.defs)
        if not has_word(node, "global"):
            self.children(node)
            if is_script(self.source):
                for one in self.facts.defs[first:]:
                    one.flags |= Flag.SHARED | Flag.AMBIENT if one.scope == 0 else 0
            return None
        with self.block(kind=ScopeKind.NAMESPACE) as scope:
            around, self.frame.scope = self.frame.scope, scope
            for body in parts(node):
                self.children(body)
            self.frame.scope = around
        self._share(scope, first, is_ambient=True)
        return None

    def on_function_declaration(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) is None:
            return self.on_arrow_function(node)
        flags = Flag.OVERLOAD if node.type == "function_signature" else 0
        return self.define_function(node, self.definition(name, Kind.FUNCTION, node, flags))

    on_generator_function_declaration = on_function_signature = on_function_declaration

    def define_function(self, node: Node, made: Def, expected: Expr = None) -> Expr:
        if not self.is_typed and node.type != "arrow_function" and made.name[:1].isupper():
            body = self.source[node.start_byte : node.end_byte]
            if made.name in self._with_prototype or re.search(rb"\bthis\.\w+ *=[^=]", body):
                return self.define_constructor(node, made)
        value = self.function(node, made, None, expected)
        if expected and not made.type:
            made.type = type_of((expr.CALL, expected, []))
        return value

    @functools.cached_property
    def _with_prototype(self) -> set[str]:
        return {name.decode() for name in re.findall(rb"\b([A-Z]\w*)\.prototype\b", self.source)}

    def on_lexical_declaration(self, node: Node) -> Expr:
        scope = self.frame.scope if node.type == "variable_declaration" else self.scope
        kind = Kind.CONSTANT if has_word(node, "const") else Kind.VARIABLE
        declarators = parts(node)
        for declarator in declarators:
            self._declare(declarator, node if len(declarators) == 1 else declarator, kind, scope)
        return None

    on_variable_declaration = on_using_declaration = on_lexical_declaration

    def _declare(self, declarator: Node, extent: Node, kind: int, scope: int) -> None:
        field = declarator.child_by_field_name
        name, given = field("name"), field("value")
        type = self.visit(field("type")) or self.documented(declarator).get(jsdoc.OWN)
        if name is None:
            self.visit(declarator)
        elif name.type != "identifier":
            value = self.value(given, instance(type))
            if type or not is_imported(value):
                value = self.shared(instance(type) or value, given or name)
            self._bind_all(name, value, kind, scope)
        elif given and given.type in FUNCTION_NODES:
            made = self.member(name, Kind.FUNCTION, extent, scope)
            self.define_function(given, made, self.here(instance(type), given))
        elif given and given.type == "class" and not type:
            self.define_class(given, self.member(name, Kind.CLASS, extent, scope))
        else:
            made = self.member(name, kind, extent, scope)
            made.type, made.value = self._from(type, scope, name), expr.NULL
            self._initialise(self.facts.add(made), name, given)

    def _initialise(self, index: int, name: Node, given: Node | None) -> None:
        """Code in the value of a variable that no function holds counts as the variable's own."""
        made = self.facts.defs[index]
        if given is None:
            made.value = None if made.type or made.kind == Kind.CONSTANT else expr.NULL
            return
        is_outer = self.facts.scopes[made.scope].kind in (ScopeKind.MODULE, ScopeKind.NAMESPACE)
        if is_outer and given.type in (
            "object",
            "array",
            "call_expression",
            "new_expression",
            "as_expression",
            "satisfies_expression",
        ):
            with self.block(index):
                value = self.value(given, instance(made.type))
            made.body = -1
        else:
            value = self.value(given, instance(made.type))
        made.value = None if made.type else self._from(value, made.scope, given)
        if is_imported(made.value):
            made.kind = Kind.ALIAS
            if expr.last_name(value) == WHOLE:
                self.use(name, Role.IMPORT, (expr.DENOTES, made.name))

    def _from(self, value: Expr, scope: int, node: Node) -> Expr:
        """`var` declares in the function, but its value is read in the block."""
        return value if scope == self.scope or is_imported(value) else self.here(value, node)

    def _bind_all(self, pattern: Node | None, value: Expr, kind: int, scope: int) -> None:
        def bind(name: Node, part: Expr) -> None:
            made = self.member(name, Kind.ALIAS if is_imported(part) else kind, name, scope)
            made.value = self._from(part, scope, name)
            self.facts.add(made)

        self.destructure(pattern, value, bind)

    def on_statement_block(self, node: Node) -> Expr:
        if not any(part.type.endswith("declaration") for part in node.named_children):
            return self.children(node)
        return self.on_for_statement(node)

    def on_for_statement(self, node: Node) -> Expr:
        with self.block():
            return self.children(node)

    def on_for_in_statement(self, node: Node) -> Expr:
        field = node.child_by_field_name
        source = self.visit(field("right"))
        element = operated(source, expr.ELEMENT) if has_word(node, "of") else None
        if has_word(node, "await"):
            element = operated(element, expr.AWAITED)
        element = self.here(element, node)
        with self.block():
            if (word := field("kind")) is None:
                self.destructure(field("left"), element, self.assign)
            else:
                scope = self.frame.scope if word.type == "var" else self.scope
                self._bind_all(field("left"), element, Kind.VARIABLE, scope)
            self.visit(field("body"))
        return None

    def on_catch_clause(self, node: Node) -> Expr:
        field = node.child_by_field_name
        with self.block() as scope:
            self._bind_all(
                field("parameter"), instance(self.visit(field("type"))), Kind.VARIABLE, scope
            )
            self.visit(field("body"))
        return None

    def on_if_statement(self, node: Node) -> Expr:
        """A chain of `else if` is walked without recursion."""
        link: Node | None = node
        all_leave, rest = True, self.end(node.parent or node)
        is_in_list = node.parent is not None and not node.parent.type.endswith("statement")
        while link and link.type == "if_statement":
            field = link.child_by_field_name
            proof, then, other = (
                self.condition(field("condition")),
                field("consequence"),
                field("alternative"),
            )
            if then:
                self.assume(proof.if_true, self.start(then), self.end(then))
                all_leave = all_leave and _leaves(then)
                end = rest if all_leave and is_in_list else self.end(node)
                self.visit(then)
                self.assume(proof.if_false, self.end(then) + 1, end)
            link = next(iter(parts(other)), None)
        self.visit(link)
        return None

    def on_while_statement(self, node: Node) -> Expr:
        proof, body = (
            self.condition(node.child_by_field_name("condition")),
            node.child_by_field_name("body"),
        )
        if body:
            self.assume(proof.if_true, self.start(body), self.end(body))
        self.visit(body)
        return None

    def on_switch_statement(self, node: Node) -> Expr:
        tested = next(iter(parts(node.child_by_field_name("value"))), None)
        value, tags = self.visit(tested), []
        with self.block():
            for case in parts(node.child_by_field_name("body")):
                tags.append(self.visit(case.child_by_field_name("value")))
                body = case.children_by_field_name("body")
                if tested and body:
                    shown = self.equal(tested, value, list(tags)).if_true
                    self.assume(shown, self.start(body[0]), self.end(case))
                for statement in body:
                    self.visit(statement)
                if body and _leaves(body[-1]):
                    tags = []
        return None

    def on_call_expression(self, node: Node) -> Expr:
        """A test that a call declares by its title holds the code inside it."""
        if (title := self._test_title(node)) is None:
            return super().on_call_expression(node)
        with self.block():
            made = self.definition(title, Kind.FUNCTION, node, Flag.TITLED)
            made.name = made.name.partition("\n")[0][:_LONGEST_TITLE]
        with self.block(self.facts.add(made)):  # beside the title's scope, so that it hides no name
            super().on_call_expression(node)
        return None

    def _test_title(self, call: Node) -> Node | None:
        function = call.child_by_field_name("function")
        if function and function.type == "call_expression":  # `it.each(rows)(title, …)`
            function = function.child_by_field_name("function")
        if not function or not _TEST_CALL.fullmatch(
            self.source, function.start_byte, function.end_byte
        ):
            return None
        given = parts(call.child_by_field_name("arguments"))
        if len(given) < 2 or given[0].type not in ("string", "template_string"):
            return None
        has_body = any(one.type in FUNCTION_NODES for one in given)
        return next(iter(given[0].named_children), None) if has_body else None


def _leaves(statement: Node) -> bool:
    while statement.type == "statement_block" and (inner := parts(statement)):
        statement = inner[-1]
    return statement.type in _LEAVING
