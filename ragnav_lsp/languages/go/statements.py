"""Go's declarations and statements, and the scopes that they open."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import BARE, Def, Flag, Kind, Role, ScopeKind, Use
from ragnav_lsp.languages.base import Language
from ragnav_lsp.languages.extractor import parts
from ragnav_lsp.languages.go.expressions import Expressions
from ragnav_lsp.languages.go.modules import likely_name
from ragnav_lsp.languages.go.types import receiver_type, type_name

_DECLARES = re.compile(rb":=|\b(?:var|const|type)\b")
_DANGLING = re.compile(rb"(?m)^([^/\n]*[\w)\]]\.)$(?=\s*(?:\}|(?:if|for|return|var|defer)\b))")
_KINDS = {"struct_type": Kind.STRUCT, "interface_type": Kind.INTERFACE}


class GoExtractor(Expressions):
    OPAQUE = re.compile(
        rb"""//[^\n]*|/\*.*?\*/|`[^`]*+`|"(?:\\.|[^\\"\n])*+"|'(?:\\.|[^\\'\n])*+'""", re.DOTALL
    )

    def __init__(self, language: Language, text: bytes) -> None:
        super().__init__(language, text)
        self._method_scopes: dict[str, int] = {}
        self._block_start = 0

    def mend(self, text: bytes) -> bytes:
        # The grammar would carry `name.` on to the next line.
        return super().mend(_DANGLING.sub(rb"\1__", text))

    def on_package_clause(self, node: Node) -> Expr:
        self.facts.package = "".join(map(self.text, parts(node)))
        return None

    def on_import_spec(self, node: Node) -> Expr:
        """With no name given, the imported package's own clause supplies one."""
        name, path = node.child_by_field_name("name"), node.child_by_field_name("path")
        if path is None or not (specifier := self.text(path).strip('"`')):
            return None
        module, word = self.facts.module(specifier), likely_name(specifier)
        if word and specifier.isascii() and "\n" not in specifier:
            position = self.start(path) + 1 + specifier.rindex(word)
            self.facts.uses[word].append(Use(position, Role.IMPORT, 0, (expr.DENOTES, module)))
        if name is None:
            self.facts.packages.append(specifier)
        elif name.type == "dot":
            self.facts.imports_all.append(module)
        elif name.type == "package_identifier":
            made = self.definition(name, Kind.ALIAS, node)
            made.value = module
            self.facts.add(made)
        return None

    def on_type_spec(self, node: Node) -> Expr:
        name, declared = node.child_by_field_name("name"), node.child_by_field_name("type")
        if name is None or declared is None:
            return self.children(node)
        kind = Kind.TYPE if node.type == "type_alias" else _KINDS.get(declared.type, Kind.CLASS)
        made, around = self.definition(name, kind, _extent(node)), self.scope
        index = self._declare(made)
        self.scope = self.facts.add_scope(ScopeKind.BLOCK, around, index)
        made.body = -1
        made.type_parameters = self.type_parameters(node.child_by_field_name("type_parameters"))
        if kind == Kind.TYPE:
            made.type = self.here(self.type(declared), declared)
        elif kind == Kind.CLASS:
            made.bases = tuple(filter(None, [self.here(self.type(declared), declared)]))
        else:
            self.members(declared, index)
        self.scope = around
        return None

    on_type_alias = on_type_spec

    def on_function_declaration(self, node: Node) -> Expr:
        name, receiver = node.child_by_field_name("name"), node.child_by_field_name("receiver")
        if name is None:
            made = self.nameless(node, Kind.FUNCTION)
        else:
            made = self.definition(name, Kind.METHOD if receiver else Kind.FUNCTION, node)
        if receiver and (owner := receiver_type(receiver)):
            made.scope = self._method_scope(self.text(type_name(owner)))
        index, around = self.facts.add(made), (self.scope, self._block_start)
        self.signature(node, index, receiver)
        if body := node.child_by_field_name("body"):
            self._block_start = self.start(body)
            self.children(body)
        self.scope, self._block_start = around
        return (expr.DEF, index)

    on_method_declaration = on_func_literal = on_function_declaration

    def _method_scope(self, owner: str) -> int:
        if owner not in self._method_scopes:
            self._method_scopes[owner] = self.facts.add_scope(ScopeKind.MEMBERS, 0, -1, owner)
        return self._method_scopes[owner]

    def on_const_declaration(self, node: Node) -> Expr:
        """A constant with no value repeats the one before it."""
        earlier: list[Def] = []
        for spec in parts(node):
            made = self._specify(spec, Kind.CONSTANT)
            if spec.child_by_field_name("value"):
                earlier = made
            for one, model in zip(made, earlier, strict=False):
                one.type, one.value = model.type, model.value
        return None

    def on_var_spec(self, node: Node) -> Expr:
        self._specify(node, Kind.VARIABLE)
        return None

    def _specify(self, spec: Node, kind: int) -> list[Def]:
        names = [name for name in spec.children_by_field_name("name") if name.is_named]
        made = [self.definition(name, kind, _extent(spec)) for name in names]
        source, around = spec.child_by_field_name("value"), self.scope
        named = [one for one in made if one.name != "_"]
        if around == 0 and named:  # the first variable is the container of its initial value
            index, named = self.facts.add(named[0]), named[1:]
            self.scope = self.facts.add_scope(ScopeKind.BLOCK, 0, index)
        type = self.type(spec.child_by_field_name("type"))
        for one, value in zip(made, self._values(source, len(made)), strict=False):
            one.type, one.value = type, None if type else value
        self.scope = around
        for one in named:
            self._declare(one)
        return made

    def _values(self, source: Node | None, count: int) -> list[Expr]:
        """A value for each of `count` names that are assigned together."""
        given = parts(source) if source and source.type == "expression_list" else [source]
        values = [self.visit(one) for one in given]
        if count > 1 and len(values) == 1 and values[0] and values[0][0] == expr.CALL:
            return [(expr.ITEM, values[0], number) for number in range(count)]
        return values + [None] * (count - len(values))

    def _declare(self, made: Def) -> int:
        """A local is in scope from its end. That is recorded only where the block shows it."""
        if self.scope and not (made.kind == Kind.TYPE or made.kind <= Kind.ENUM):
            for use in reversed(self.facts.uses.get(made.name, ())):
                if use.position < self._block_start:
                    break
                if use.receiver == BARE or use.role == Role.WRITE:
                    made.flags |= Flag.LATE
                    break
        return self.facts.add(made)

    def _assign(self, node: Node, targets: Node | None, values: list[Expr]) -> None:
        """`:=` declares the names that the block does not have yet, and writes the others."""
        declares = any(child.type == ":=" for child in node.children)
        for target, value in zip(parts(targets), values, strict=False):
            name = self.text(target) if declares and target.type == "identifier" else "_"
            if name == "_" or self.scope in self.facts.bindings.get(name, ()):
                self.as_role(target, Role.WRITE)
            else:
                made = self.definition(target, Kind.VARIABLE, target)
                made.end, made.value = self.end(node), value
                self._declare(made)

    def on_short_var_declaration(self, node: Node) -> Expr:
        left = node.child_by_field_name("left")
        self._assign(node, left, self._values(node.child_by_field_name("right"), len(parts(left))))
        return None

    on_assignment_statement = on_receive_statement = on_short_var_declaration

    def on_inc_statement(self, node: Node) -> Expr:
        for target in parts(node):
            self.as_role(target, Role.WRITE)
        return None

    on_dec_statement = on_inc_statement

    def on_range_clause(self, node: Node) -> Expr:
        source = self.visit(node.child_by_field_name("right"))
        values = [source and (expr.OPERATOR, source, o) for o in (expr.ELEMENT, expr.INDEXED)]
        self._assign(node, node.child_by_field_name("left"), values)
        return None

    def on_block(self, node: Node) -> Expr:
        around = self._open(node)
        self.children(node)
        self.scope, self._block_start = around
        return None

    on_for_statement = on_expression_switch_statement = on_block
    on_expression_case = on_default_case = on_communication_case = on_block

    def on_if_statement(self, node: Node) -> Expr:
        """A long chain of `else if` is walked without recursion."""
        around = self.scope, self._block_start
        clause: Node | None = node
        while clause and clause.type == "if_statement":
            if clause.child_by_field_name("initializer"):
                self._open(clause)
            following = clause.child_by_field_name("alternative")
            for child in clause.named_children:
                if child != following:
                    self.visit(child)
            clause = following
        self.visit(clause)
        self.scope, self._block_start = around
        return None

    def _open(self, node: Node) -> tuple[int, int]:
        """Opens a block, unless it declares nothing, and returns what was current before."""
        around = self.scope, self._block_start
        if _DECLARES.search(self.source, node.start_byte, node.end_byte):
            self.scope = self.facts.add_scope(ScopeKind.BLOCK, self.scope)
            self._block_start = self.start(node)
        return around

    def on_type_switch_statement(self, node: Node) -> Expr:
        """The switch's variable is one symbol, with the type of each case inside that case."""
        around = self._open(node)
        self.visit(node.child_by_field_name("initializer"))
        subject, name = node.child_by_field_name("value"), ""
        value = self.visit(subject)
        for alias in parts(node.child_by_field_name("alias"))[:1]:
            self._open(node)
            made = self.definition(alias, Kind.VARIABLE, alias)
            made.end, made.value, name = self.end(subject or alias), value, made.name
            self._declare(made)
        for case in parts(node):
            if case.type in ("type_case", "default_case"):
                self._type_case(case, name)
        self.scope, self._block_start = around
        return None

    def _type_case(self, case: Node, name: str) -> None:
        listed = [node for node in case.children_by_field_name("type") if node.is_named]
        types = [self.here(self.type(node), node) for node in listed]
        if len(types) == 1 and self.text(listed[0]) != "nil":
            self.facts.add_guard(name, types[0], self.end(listed[0]), self.end(case))
        around = self._open(case)
        for child in case.named_children:
            if child not in listed:
                self.visit(child)
        self.scope, self._block_start = around


def _extent(spec: Node) -> Node:
    """A declaration of one thing includes its keyword."""
    parent = spec.parent
    alone = parent is not None and parent.child_count == 2 and parent.type.endswith("declaration")
    return parent if parent and alone else spec
