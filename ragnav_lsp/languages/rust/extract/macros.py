"""Macro calls and `macro_rules!`. No macro is expanded.

A macro's arguments are read as code where they parse as code, and else as tokens. Items among them
count as declared where the macro is called.
"""

from __future__ import annotations

import re
from itertools import pairwise

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import LOCAL_SCOPES, Flag, Kind, Role
from ragnav_lsp.facts.position import position_after
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.rust import forms
from ragnav_lsp.languages.rust.extract import attributes, expressions, paths, tokens, traits
from ragnav_lsp.languages.rust.extract.walk import RustWalk

handlers = Handlers[RustWalk]()

_MATCHING = ("matches", "assert_matches", "debug_assert_matches")
_QUOTING = ("quote", "quote_spanned", "parse_quote", "parse_quote_spanned")
_PASSING_ON = ("dbg", "pin", "ready")
_NOT_CODE = ("cfg", "stringify")
_NOT_FORMATTING = ("concat", "env", "option_env", "include_str", "include_bytes", "json", "dbg")
_OPERANDS_BEFORE_FORMAT = {
    **dict.fromkeys(("assert", "debug_assert", "ensure"), 1),
    **dict.fromkeys(("assert_eq", "assert_ne", "debug_assert_eq", "debug_assert_ne"), 2),
}
_PLACEHOLDER = re.compile(r"\\u\{\w*\}|\{\{|\{(?P<name>[^\W\d]\w*)?(?::(?P<spec>[^{}]*))?\}")
_COUNT = re.compile(r"[^\W\d]\w*(?=\$)")
_UNWRAPS = re.compile(
    rb"[{(\s]*(?:use\s[^;]*;\s*)*match\s+\$\w+\s*\{\s*[\w:$]*\b(?:Ok|Some)\((\w+)\)\s*=>\s*\1\s*,"
)
_DECLARES_ITEMS = re.compile(rb"\b(?:fn|impl|struct|enum|trait|mod|type|static|macro_rules)\s")


@handlers.on("macro_invocation")
def invocation(walk: RustWalk, node: Node) -> Expr:
    path = node.child_by_field_name("macro")
    macro = paths.path(walk, path, forms.MACROS, Role.CALL)
    group = parts(node)[-1]
    if path is None or group.type != "token_tree":
        return None
    name = path.child_by_field_name("name") or path
    word, first_declared = walk.text(name), len(walk.facts.defs)
    given = _read_arguments(walk, group, name)
    if word.endswith("thread_local"):
        for static in walk.facts.defs[first_declared:]:
            if static.kind == Kind.VARIABLE and static.scope == walk.scope and static.type:
                static.type = expr.builtin_type("LocalKey", static.type)
    if word == "vec":
        return expr.builtin_instance("Vec", given)
    if word in _PASSING_ON:
        return forms.namespace(forms.UNWRAPPED, given) if word == "ready" else given
    return walk.shared(expr.Call(macro, (given,)), node) if macro else None


def _read_arguments(walk: RustWalk, group: Node, macro: Node | None) -> Expr:
    """Returns the value of the only argument, or of any for an array."""
    name, opener = walk.text(macro) if macro else "", walk.source[group.start_byte]
    if name in _NOT_CODE or group.child_count <= 2:
        return None
    if name in _QUOTING:
        _read_interpolations(walk, group)
        return None
    if name == "bitflags":
        _define_flags(walk, group)
        return None
    if macro and name in _MATCHING and (arm := walk.fragments.match(macro, group)):
        walk.visit(arm)
        return None
    if opener != ord("{") and (code := walk.fragments.expression(group)):
        if code.type == "array_expression":
            return expressions.element_of(walk, code)
        return _read_list(walk, parts(code), name)
    if code := walk.fragments.statements(group):
        mark = walk.mark_locals()
        value = attributes.visit_list(walk, code)
        walk.drop_locals(mark)
        return value
    _scan(walk, group, macro, _read_arguments)
    return None


def _scan(walk: RustWalk, group: Node, macro: Node | None, read_group: tokens.GroupReader) -> None:
    tokens.scan(walk, group.children, read_group)
    if macro:
        pieces = tokens.split(group)
        named = {walk.text(piece[0]) for piece in pieces if piece[1:] and piece[1].type == "="}
        _use_captures(walk, [piece[0] for piece in pieces], walk.text(macro), named)


def _read_list(walk: RustWalk, arguments: list[Node], macro: str) -> Expr:
    """In `name = value`, the name is only a label."""
    named, values = set(), []
    for argument in arguments:
        label = argument.child_by_field_name("left")
        if argument.type == "assignment_expression" and label and label.type == "identifier":
            named.add(walk.text(label))
            walk.visit(argument.child_by_field_name("right"))
        elif _may_be_type(walk, argument):
            values.append(paths.path(walk, argument, forms.IMPORTS, Role.READ))
        else:
            values.append(walk.visit(argument))
    _use_captures(walk, arguments, macro, named)
    return values[0] if len(values) == 1 else None


def _may_be_type(walk: RustWalk, argument: Node) -> bool:
    is_path = argument.type in ("identifier", "scoped_identifier")
    return is_path and walk.text(argument).rpartition("::")[2][:1].isupper()


def _use_captures(walk: RustWalk, arguments: list[Node], macro: str, named: set[str]) -> None:
    """The variables that a format string names: `{name}` and `{:width$}`."""
    candidates = arguments[_OPERANDS_BEFORE_FORMAT.get(macro, 0) :]
    literal = next((each for each in candidates if each.type.endswith("string_literal")), None)
    if literal is None or not macro or macro in _NOT_FORMATTING:
        return
    text, position, done = walk.text(literal), walk.start(literal), 0
    for placeholder in _PLACEHOLDER.finditer(text):
        words = [placeholder.span("name")] if placeholder["name"] else []
        if placeholder["spec"]:
            words += [count.span() for count in _COUNT.finditer(text, *placeholder.span("spec"))]
        for start, end in words:
            position, done = position_after(position, text[done:start]), start
            word = text[start:end]
            if word not in named and (word in walk.locals or word.isupper()):
                paths.value_name(walk, word, position, Role.READ)


def _define_flags(walk: RustWalk, group: Node) -> None:
    """`struct Name: u8 { const A = 1; }` declares a struct with constants of its own type."""
    name = None
    for before, token in pairwise(group.children):
        if before.type == "struct" and token.type == "identifier":
            name = token
        elif name and token.type == "token_tree" and walk.source[token.start_byte] == ord("{"):
            struct = walk.definition(name, Kind.STRUCT, name)
            struct.end = walk.end(token)
            traits.define_constants(walk, walk.facts.add(struct), token)
            name = None


def _read_interpolations(walk: RustWalk, template: Node) -> None:
    """A template is code for another crate. Only `#name` is ours."""
    pending = [template]
    while pending:
        for token in pending.pop().named_children:
            if token.type == "token_tree":
                pending.append(token)
            elif token.type == "identifier" and walk.source[token.start_byte - 1] == ord("#"):
                paths.name(walk, token)


@handlers.on("macro_definition")
def definition(walk: RustWalk, node: Node) -> None:
    """A macro is a function whose result is that of its rules, where those are plain code."""
    if (name := node.child_by_field_name("name")) is None:
        return
    macro = walk.item(name, Kind.FUNCTION, node, Flag.MACRO)
    if walk.facts.scopes[walk.scope].kind not in LOCAL_SCOPES or "macro_export" in macro.decorators:
        macro.flags |= Flag.GLOBAL
    index = walk.facts.add(macro)
    rules = (rule.child_by_field_name("right") for rule in parts(node))
    bodies = [body for body in rules if body is not None]
    around = dict(walk.locals)
    with walk.function_body(index):
        walk.locals.update(around)
        macro.value = walk.shared(forms.same_type([_read_rule(walk, b) for b in bodies]), node)
    if any(_UNWRAPS.match(walk.source, *body.byte_range) for body in bodies):
        macro.value = forms.UNWRAPS


def _read_rule(walk: RustWalk, body: Node, macro: Node | None = None) -> Expr:
    """The items in a rule are declared wherever it is expanded, so they are read as tokens."""
    if macro is None and not _DECLARES_ITEMS.search(walk.source, *body.byte_range):
        is_block = walk.source[body.start_byte] == ord("{")
        if is_block and (code := walk.fragments.expression(body)):
            return walk.visit(code)
    _scan(walk, body, macro, _read_rule)
    return None
