"""The extractor for `.svelte` files: props, the markup's blocks and directives, and `$store`."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Kind, Role, Use
from ragnav_lsp.facts.receiver import FieldOf
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.layout import Span
from ragnav_lsp.languages.extraction.parsing import Source
from ragnav_lsp.languages.extraction.recovery import names_in
from ragnav_lsp.languages.extraction.syntax import first_part, parts
from ragnav_lsp.languages.typescript.components.markup import Attribute, Scanner, Tag
from ragnav_lsp.languages.typescript.components.walk import ComponentWalk
from ragnav_lsp.languages.typescript.extract import HANDLERS, classes, variables

handlers = Handlers[ComponentWalk]()

_KEYWORD = re.compile(rb"\s*(:else\s+if\b|[#:/@]\w+|\.\.\.)?")
_EACH = re.compile(rb"(.*)\sas\s(?!const\b)(.*?)(?:\s*\((.*)\))?\s*\Z", re.DOTALL)
_AWAIT = re.compile(rb"(.*)\s(then|catch)(?=\s|\Z)(.*)", re.DOTALL)
_SNIPPET = re.compile(rb"\s*([\w$]+)[^(]*\((.*)\)", re.DOTALL)
_CALLING_DIRECTIVES = ("use", "transition", "in", "out", "animate")
_RUNES = ("$state", "$derived", "$effect", "$props", "$bindable", "$inspect", "$host")


@handlers.on("lexical_declaration")
def declaration(walk: ComponentWalk, node: Node) -> Expr:
    """`let { … } = $props()` declares the props: those of its type, or else its own names."""
    first = len(walk.facts.defs)
    declarator = first_part(node)
    value = declarator and declarator.child_by_field_name("value")
    if declarator is None or value is None or walk.text(value) != "$props()":
        return variables.declaration(walk, node)
    child = declarator.child_by_field_name
    props = walk.shared(expr.instance_of(walk.visit(child("type"))), node)
    variables.bind_pattern(walk, child("name"), props, Kind.VARIABLE, walk.scope)
    if props is None:
        declared = [own for own in walk.facts.defs[first:] if own.scope == walk.scope]
        index = classes.add_anonymous_class(walk, node, Kind.STRUCT)
        for variable in declared:
            members = walk.facts.defs[index].body
            walk.add_hidden(variable.name, walk.at_top(variable.name), members, Kind.ALIAS)
        props = expr.InstanceOf(expr.Defined(index))
    walk.props.append(props)
    return None


@handlers.on("labeled_statement")
def reactive_statement(walk: ComponentWalk, node: Node) -> Expr:
    """`$: total = …` declares `total`, unless the script has."""
    assignment = first_part(node.child_by_field_name("body"))
    if walk.text(node.children[0]) == "$" and assignment:
        if assignment.type == "parenthesized_expression":
            assignment = first_part(assignment) or assignment
        left, right = parts(assignment)[0:1], assignment.child_by_field_name("right")
        if assignment.type == "assignment_expression" and _is_undeclared(walk, left[0]):
            variables.bind_pattern(walk, left[0], walk.visit(right), Kind.VARIABLE, walk.scope)
            return None
    return walk.visit_children(node)


def _is_undeclared(walk: ComponentWalk, target: Node) -> bool:
    names = re.findall(r"[\w$]+", walk.text(target))
    is_pattern = target.type in ("identifier", "object_pattern", "array_pattern")
    return is_pattern and not any(name[0] == "$" or walk.facts.bound(name, 0) for name in names)


_HANDLERS = HANDLERS.overridden_by(handlers)


def extract(source: Source) -> FactsBuilder:
    scanner = Scanner(source.text, single_braces=True)
    pieces = list(scanner)
    scripts = [piece for piece in pieces if isinstance(piece, Tag) and piece.name == "script"]
    walk = ComponentWalk(source, scripts, _HANDLERS)
    walk.visit_scripts()
    walk.props = walk.props or [expr.OWN_MODULE]  # `export let`
    markup = _Markup(walk)
    for piece in pieces:
        if isinstance(piece, Span):
            markup.mustache(piece)
        elif piece.name not in ("script", "style"):
            markup.tag(piece)
    for start in scanner.unclosed_braces[:1]:
        walk.note_unparsed(names_in(source.text, source.text, [Span(start, len(source.text))]))
    _subscribe_to_stores(walk)
    return walk.finish()


def _subscribe_to_stores(walk: ComponentWalk) -> None:
    """`$cart` is a use of `cart`, and has the value that its subscribers are given."""
    facts = walk.facts

    def is_subscription(name: str, use: Use) -> bool:
        is_marked = name.startswith("$") and not facts.bound(name, use.scope)
        return is_marked and name not in _RUNES and bool(facts.bound(name[1:], 0))

    for name, uses in list(walk.bare_uses(is_subscription)):
        store = name[1:]
        facts.uses[name] = [use for use in facts.uses[name] if not use.is_bare]
        facts.uses[store] += [Use(use.position + 1, use.role, use.scope) for use in uses]
        subscriber = expr.ParameterOf(expr.Attribute(store, "subscribe"), 0)
        walk.add_hidden(name, expr.ParameterOf(subscriber, 0), 0)


class _Markup:
    """Visits the markup in order, and keeps track of the blocks and elements that are open."""

    def __init__(self, walk: ComponentWalk) -> None:
        self._walk = walk
        self._outer_scopes: list[int] = []
        """For each open block, the scope around it."""
        self._slots: list[tuple[str, int]] = []
        """For each open element, its name and the scope around it."""
        self._components: list[Expr] = []
        """The props of each open component."""
        self._awaited: dict[int, Expr] = {}
        """What an `{#await}` gives, by its depth among the blocks."""

    def mustache(self, span: Span) -> None:
        walk = self._walk
        match = _KEYWORD.match(walk.file, *span)
        assert match
        keyword, rest = (match[1] or b"").decode(), Span(match.end(), span.end)
        if keyword.startswith("#"):
            self._outer_scopes.append(walk.scope)
        elif keyword.startswith((":", "/")) and self._outer_scopes:
            walk.scope = self._outer_scopes.pop() if keyword[0] == "/" else self._outer_scopes[-1]
        if keyword == "#each" and (each := _EACH.match(walk.file, *rest)):
            items = walk.visit_code(Span(*each.span(1)))
            walk.bind_patterns(Span(*each.span(2)), [expr.operation(items, expr.ELEMENT)])
            if each[3]:
                walk.visit_code(Span(*each.span(3)))
        elif keyword == "#await":
            short = _AWAIT.match(walk.file, *rest)
            promise = walk.visit_code(Span(*short.span(1)) if short else rest)
            self._awaited[len(self._outer_scopes)] = expr.operation(promise, expr.AWAITED)
            if short:
                self._settled(Span(*short.span(3)), short[2] == b"then")
        elif keyword in (":then", ":catch"):
            self._settled(rest, keyword == ":then")
        elif keyword == "#snippet" and (snippet := _SNIPPET.match(walk.file, *rest)):
            start, end = walk.position(snippet.start(1)), walk.position(span.end)
            walk.facts.add(Def(snippet[1].decode(), Kind.FUNCTION, walk.scope, start, start, end))
            for props in filter(None, self._components[-1:]):  # one inside a component is its prop
                walk.use_at(snippet[1].decode(), start, Role.WRITE, FieldOf(props))
            walk.bind_patterns(Span(*snippet.span(2)))
        elif keyword == "@const":
            walk.visit_children(walk.parse(Span(match.start(1) + 1, span.end)))
        elif not keyword.startswith("/"):
            walk.visit_code(rest)
            if keyword.startswith(("#", ":")):
                walk.open_scope()

    def _settled(self, pattern: Span, is_fulfilled: bool) -> None:
        value = self._awaited.get(len(self._outer_scopes)) if is_fulfilled else None
        self._walk.bind_patterns(pattern, [value])

    def tag(self, tag: Tag) -> None:
        walk, component, outer = self._walk, None, self._walk.scope
        if tag.name[0].isupper() or "." in tag.name:
            role = Role.READ if tag.is_closing else Role.CALL
            component = walk.use_path(tag.name, tag.start, role)
        if tag.is_closing:
            if component and self._components:
                self._components.pop()
            if self._slots and self._slots[-1][0] == tag.name:
                walk.scope = self._slots.pop()[1]
            return
        props = walk.props_of(component, tag)
        if component and not tag.is_empty:
            self._components.append(props)
        for attribute in tag.attributes:
            if attribute.name.startswith("let:"):
                end = attribute.start + len(attribute.name.encode())
                walk.bind_patterns(attribute.value or Span(attribute.start + len("let:"), end))
        for attribute in tag.attributes:
            if not attribute.name.startswith("let:"):
                self._attribute(attribute, props)
        if tag.is_empty:
            walk.scope = outer
        elif walk.scope != outer or (self._slots and self._slots[-1][0] == tag.name):
            self._slots.append((tag.name, outer))

    def _attribute(self, attribute: Attribute, props: Expr) -> None:
        walk, expressions = self._walk, attribute.expressions
        directive, _, name = attribute.name.partition("|")[0].rpartition(":")
        start = attribute.start + (len(directive) + 1 if directive else 0)
        if not attribute.name:  # `{size}` stands for `size={size}`
            name = walk.text_at(expressions[0])
            if not name.isidentifier():
                return self.mustache(expressions[0])
        is_handler = directive == "on" or (not directive and name.startswith("on"))
        role = Role.CALL if is_handler else Role.WRITE if directive == "bind" else Role.READ
        expected = None
        if props and directive in ("", "bind"):
            walk.use_at(name, walk.position(start), Role.WRITE, FieldOf(props))
            expected = expr.attribute(props, name) if role == Role.READ else None
        if directive in _CALLING_DIRECTIVES:
            walk.use_path(name, start, Role.CALL)
        elif directive in ("bind", "class", "style") and attribute.value is None:
            walk.use_path(name, start, role)
        for expression in expressions:
            walk.visit_code(expression, role, expected)
        return None
