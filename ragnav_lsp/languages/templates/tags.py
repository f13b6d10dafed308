"""Reads `{% … %}` tags: those that bind names or name other files, and any custom one."""

from __future__ import annotations

from collections.abc import Callable

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, Link, Role, ScopeKind
from ragnav_lsp.facts.receiver import Denotes
from ragnav_lsp.languages.templates import builtins, expressions, rules
from ragnav_lsp.languages.templates.expressions import expression, operand, remaining
from ragnav_lsp.languages.templates.lexer import Token, Type
from ragnav_lsp.languages.templates.walk import TemplateWalk

Assignments = list[tuple[Token, Expr]]

_OPTIONS = {
    *("and", "with", "without", "context", "only", "ignore", "missing"),
    *("trimmed", "notrimmed", "noop", "silent"),
}
"""Words among a tag's arguments that are no variables."""


def read_tag(walk: TemplateWalk) -> None:
    if (name := walk.take_name()) is None:
        return
    if handler := _HANDLERS.get(name.text):
        handler(walk, name)
    elif name.text.startswith("end"):
        walk.close(name.text.removeprefix("end"))
        return
    elif name.text in builtins.TAGS:
        _arguments(walk, None)
    else:
        _arguments(walk, expr.Call(expressions.registered(walk, name, rules.TAG), has_spread=True))
    remaining(walk)


def _arguments(walk: TemplateWalk, result: Expr) -> None:
    """Django's `as name` binds the tag's result."""
    while walk.has_more():
        if walk.accept("as"):
            _bind(walk, _targets(walk), result)
            walk.accept("silent")
        elif walk.peek(1).text == "=":
            walk.take()
        else:
            expression(walk)


def _targets(walk: TemplateWalk) -> list[Token]:
    """`a` or `a, b`, with or without parentheses."""
    names = []
    while True:
        while walk.accept("("):
            pass
        if name := walk.take_name():
            names.append(name)
        while walk.accept(")"):
            pass
        if not walk.accept(","):
            return names


def _bind(walk: TemplateWalk, targets: list[Token], value: Expr) -> None:
    for index, name in enumerate(targets):
        walk.define(name, value if len(targets) == 1 else expr.item(value, index))


def _assignments(walk: TemplateWalk) -> Assignments:
    """All of `a=x b=y`, `a = x, b = y` and `x as a`."""
    assignments: Assignments = []
    while walk.has_more():
        if walk.peek(1).text == "=" and (keyword := walk.take_name()):
            walk.take()
            assignments.append((keyword, walk.shared(expression(walk))))
        elif walk.peek(1).text in (".", "|", "as") or not walk.accept(",", *_OPTIONS):
            value = walk.shared(expression(walk))
            if walk.accept("as") and (name := walk.take_name()):
                assignments.append((name, value))
    return assignments


def _open_with(walk: TemplateWalk, tag: Token, assignments: Assignments) -> None:
    walk.open(tag.text)
    for name, value in assignments:
        walk.define(name, value)


def _with(walk: TemplateWalk, tag: Token) -> None:
    _open_with(walk, tag, _assignments(walk))


def _trans(walk: TemplateWalk, tag: Token) -> None:
    """In Jinja it opens a block. In Django it stands alone, and assigns only with `as`."""
    if any(token.text == "=" for token in walk.tag.tokens):
        _with(walk, tag)
    else:
        walk.accept("trimmed", "notrimmed")
        _arguments(walk, None)


def _for(walk: TemplateWalk, tag: Token) -> None:
    targets = _targets(walk)
    walk.accept("in")
    element = walk.shared(expr.operation(operand(walk), expr.ELEMENT))
    walk.accept("reversed", "recursive")
    walk.open(tag.text)
    first = len(walk.facts.defs)
    _bind(walk, targets, element)
    for variable in walk.facts.defs[first:]:  # Jinja's `if` after the iterable already sees them
        variable.end = walk.position(walk.peek().offset)


def _empty(walk: TemplateWalk, tag: Token) -> None:
    walk.close("for")
    walk.open("for")


def _set(walk: TemplateWalk, tag: Token) -> None:
    if walk.peek(1).text != ".":
        targets = _targets(walk)
        _bind(walk, targets, walk.shared(expression(walk)) if walk.accept("=") else None)
        expressions.with_steps(walk, None)


def _regroup(walk: TemplateWalk, tag: Token) -> None:
    element = walk.shared(expr.operation(operand(walk), expr.ELEMENT))
    if walk.accept("by"):
        expressions.with_steps(walk, expressions.member(walk, element))
    _arguments(walk, None)


def _block(walk: TemplateWalk, tag: Token) -> None:
    _skip(walk, tag)
    walk.open(tag.text)


def _skip(walk: TemplateWalk, tag: Token) -> None:
    while walk.has_more():
        walk.take()


def _filter(walk: TemplateWalk, tag: Token) -> None:
    expressions.with_steps(walk, expressions.apply_filter(walk, None))


def _macro(walk: TemplateWalk, tag: Token) -> None:
    if name := walk.take_name():
        index = walk.define(name, None, Kind.FUNCTION)
        walk.open(tag.text, ScopeKind.FUNCTION, index)
        walk.facts.defs[index].parameters = _parameters(walk)


def _call(walk: TemplateWalk, tag: Token) -> None:
    walk.open(tag.text)
    _parameters(walk)


def _parameters(walk: TemplateWalk) -> tuple[int, ...]:
    indexes = []
    if walk.accept("("):
        while name := walk.take_name():
            if walk.accept("="):
                expression(walk)
            indexes.append(walk.define(name, None, Kind.PARAMETER))
            walk.accept(",")
        walk.accept(")")
    return tuple(indexes)


def _template_names(walk: TemplateWalk) -> list[Token]:
    """The strings of an expression that chooses a template. One that is built has none."""
    start = walk.peek().offset
    expression(walk)
    tokens = [token for token in walk.tag.tokens if start <= token.offset < walk.peek().offset]
    is_built = any(token.text in ("~", "+", "%", "add", "format") for token in tokens)
    return [] if is_built else [token for token in tokens if token.type is Type.STRING]


def _extends(walk: TemplateWalk, tag: Token) -> None:
    for name in _template_names(walk):
        walk.link_template(rules.EXTENDS, name)


def _include(walk: TemplateWalk, tag: Token) -> None:
    names = _template_names(walk)
    is_isolated = any(token.text in ("only", "without") for token in walk.tag.tokens)
    attributes = [expr.Keyword("only", expr.NULL)] if is_isolated else []
    _open_with(walk, tag, _assignments(walk))
    for name in names:
        walk.link_template(rules.INCLUDE, name, *attributes)
    walk.close(tag.text)


def _imported_module(walk: TemplateWalk) -> Expr:
    names = _template_names(walk)
    for name in names:
        walk.link_template(rules.IMPORT, name)
    return walk.facts.module(names[0].text[1:-1]) if len(names) == 1 else None


def _import(walk: TemplateWalk, tag: Token) -> None:
    module = _imported_module(walk)
    if walk.accept("as") and (name := walk.take_name()):
        walk.define(name, module, Kind.ALIAS)
    _assignments(walk)


def _from(walk: TemplateWalk, tag: Token) -> None:
    module = _imported_module(walk)
    while walk.accept("import", ",") and (name := walk.take_name()):
        walk.use(name, Role.IMPORT, module)
        alias = walk.take_name() if walk.accept("as") else None
        macro = expr.attribute(module, name.text)
        if alias:
            walk.use(alias, Role.IMPORT, Denotes(macro))
        walk.define(alias or name, macro, Kind.ALIAS)
    _assignments(walk)


def _load(walk: TemplateWalk, tag: Token) -> None:
    """`{% load a b %}`, or `{% load some names from a %}`."""
    if any(token.text == "from" for token in walk.tag.tokens):
        while not walk.accept("from"):
            walk.take()
    while walk.has_more():
        if (name := walk.take()).type is Type.NAME:
            link = Link(rules.LOAD, name.text, walk.position(name.offset), walk.scope)
            walk.facts.add_link(link, [name.text])


def _url(walk: TemplateWalk, tag: Token) -> None:
    if walk.peek(1).text != "|":
        walk.note_route(walk.peek())
    _arguments(walk, None)


_HANDLERS: dict[str, Callable[[TemplateWalk, Token], None]] = {
    "autoescape": _skip,
    "block": _block,
    "blocktrans": _with,
    "blocktranslate": _with,
    "call": _call,
    "empty": _empty,
    "extends": _extends,
    "filter": _filter,
    "for": _for,
    "from": _from,
    "import": _import,
    "include": _include,
    "load": _load,
    "localize": _skip,
    "localtime": _skip,
    "macro": _macro,
    "regroup": _regroup,
    "set": _set,
    "templatetag": _skip,
    "trans": _trans,
    "url": _url,
    "with": _with,
}
