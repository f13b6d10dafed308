"""Reads the expressions of both dialects. A token that fits nowhere is passed over."""

from __future__ import annotations

from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.facts.receiver import Interpreted
from ragnav_lsp.languages.templates import builtins, rules
from ragnav_lsp.languages.templates.lexer import Token, Type
from ragnav_lsp.languages.templates.walk import TemplateWalk

_CONSTANTS = {"true", "false", "none", "True", "False", "None"}
_OPERATORS = {"and", "in", "not", "==", "!=", "<=", ">=", *"<>+-*/%~"}
_KEYWORDS = {"and", "as", "else", "if", "in", "is", "or"}
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_MAX_STEPS_REPEATED = 4
"""A longer chain of members and filters is stored once, as each step needs all before it."""


class Arguments(NamedTuple):
    positional: list[Expr]
    keywords: list[expr.Keyword]


def expression(walk: TemplateWalk) -> Expr:
    """Takes at least one token."""
    walk.depth += 1
    walk.check_depth()
    alternatives = [operand(walk)]
    while True:
        if walk.accept("or", "else"):
            alternatives.append(operand(walk))
        elif walk.accept("if"):
            operand(walk)
        elif walk.accept("is"):
            _test(walk)
        elif walk.accept(*_OPERATORS):
            walk.accept("in")
            operand(walk)
        else:
            walk.depth -= 1
            return expr.union(alternatives)


def remaining(walk: TemplateWalk) -> None:
    """Reads the rest of the tag as expressions, any of which may be `keyword=value`."""
    while walk.has_more():
        if walk.peek(1).text == "=":
            walk.take()
        else:
            expression(walk)


def operand(walk: TemplateWalk) -> Expr:
    """A value with its members, calls, subscripts and filters."""
    while walk.accept("not", "-", "+", "*", "/"):
        pass
    return with_steps(walk, _primary(walk))


def with_steps(walk: TemplateWalk, value: Expr) -> Expr:
    steps = 0
    while True:
        if walk.accept("."):
            value = member(walk, value)
        elif walk.accept("|"):
            value = apply_filter(walk, value)
        elif walk.accept("("):
            value = _call(walk, value)
        elif walk.accept("["):
            value = _subscript(walk, value)
        else:
            return value
        if (steps := steps + 1) % _MAX_STEPS_REPEATED == 0:
            value = walk.shared(value)


def _call(walk: TemplateWalk, callee: Expr) -> Expr:
    """The use of the callee's name keeps the call, for the sake of a macro's parameters."""
    name = walk.peek(-2)
    uses = walk.facts.uses.get(name.text, [])[-1:]
    positional, keywords = _arguments(walk, ")")
    call = walk.shared(callee and expr.Call(callee, tuple(positional), tuple(keywords)))
    for use in uses:
        if use.position == walk.position(name.offset):
            use.call = call
    return call


def _primary(walk: TemplateWalk) -> Expr:
    token = walk.take()
    if token.type is Type.STRING:
        return expr.Literal(token.text[1:-1], "str")
    if token.type is Type.NUMBER or token.text in _CONSTANTS:
        return expr.NULL
    if token.type is Type.NAME and token.text not in _KEYWORDS:
        if walk.peek().text != "(":
            return walk.use(token)
        _note_url_for(walk, token)
        return walk.use(token, Role.CALL, Interpreted(rules.CALLEE))
    if token.text in _CLOSING:
        items = _arguments(walk, _CLOSING[token.text]).positional
        if token.text == "(":
            return items[0] if len(items) == 1 else expr.Tuple(tuple(items))
        if token.text == "[":
            return expr.builtin_instance("list", expr.union(items) if items else None)
    return None


def _note_url_for(walk: TemplateWalk, callee: Token) -> None:
    if callee.text in ("url_for", "url") and walk.peek(2).text in (",", ")"):
        walk.note_route(walk.peek(1))


def member(walk: TemplateWalk, holder: Expr) -> Expr:
    if walk.peek().type is Type.NUMBER:
        index = walk.take().text
        return expr.item(holder, int(index)) if len(index) == 1 else None
    if (name := walk.take_name()) is None:
        return None
    if walk.peek().text == "(":
        _note_url_for(walk, name)
        return expr.attribute(holder, walk.use(name, Role.CALL, holder))
    return _attribute(holder, walk.use(name, Role.READ, holder))


def _attribute(holder: Expr, name: str) -> Expr:
    return holder and expr.Computed(rules.ATTRIBUTE, (holder, expr.Literal(name)))


def _subscript(walk: TemplateWalk, holder: Expr) -> Expr:
    is_slice = ":" in (walk.peek().text, walk.peek(1).text)
    _arguments(walk, "]")
    return holder if is_slice else expr.operation(holder, expr.INDEXED)


def _arguments(walk: TemplateWalk, closing: str, elements: Expr = None) -> Arguments:
    """`elements` are those of a filter's input, whose attribute a keyword may name."""
    arguments = Arguments([], [])
    while walk.has_more() and not walk.accept(closing):
        if walk.peek(1).text == "=" and (keyword := walk.take_name()):
            walk.take()
            if elements and keyword.text == "attribute":
                _use_quoted_attribute(walk, elements)
            arguments.keywords.append(expr.Keyword(keyword.text, expression(walk)))
        elif not walk.accept(",", ":"):
            arguments.positional.append(expression(walk))
    return arguments


def apply_filter(walk: TemplateWalk, value: Expr) -> Expr:
    if (name := walk.take_name()) is None:
        return None
    function = registered(walk, name, rules.FILTER)
    elements = expr.operation(value, expr.ELEMENT)
    if name.text in builtins.TAKE_AN_ATTRIBUTE and walk.peek().text in (":", "("):
        _use_quoted_attribute(walk, elements, ahead=1)
    arguments: list[Expr] = []
    is_django = walk.peek().text == ":" and walk.peek().offset == name.end
    if is_django:
        walk.take()
        arguments = [_django_argument(walk)]
    elif walk.accept("("):
        arguments = _arguments(walk, ")", elements).positional
    if name.text in ("default", "default_if_none", "d"):
        return expr.union([value, *arguments[:1]])
    if name.text in builtins.KEEP_THEIR_INPUT or (is_django and name.text == "dictsort"):
        return value
    if name.text in builtins.PICK_AN_ELEMENT:
        return elements
    return expr.Call(function, (value, *arguments))


def _django_argument(walk: TemplateWalk) -> Expr:
    """A filter that follows it applies to the whole, not to the argument."""
    walk.accept("-")
    if walk.peek().text == "_" and walk.peek(1).text == "(":
        walk.take()
    value = _primary(walk)
    while walk.accept("."):
        value = walk.shared(member(walk, value))
    return value


def _use_quoted_attribute(walk: TemplateWalk, holder: Expr, ahead: int = 0) -> None:
    string = walk.peek(ahead)
    if string.type is Type.STRING:
        offset = string.offset + 1
        for name in string.text[1:-1].split("."):
            if not name.isidentifier():
                break
            walk.use(Token(Type.NAME, name, offset), Role.READ, holder)
            holder, offset = walk.shared(_attribute(holder, name)), offset + len(name) + 1


def _test(walk: TemplateWalk) -> None:
    """What follows `is`: the name of a Jinja test or, in Django, any value."""
    walk.accept("not")
    if walk.peek().text in _CONSTANTS or walk.peek(1).text == "." or not (name := walk.take_name()):
        operand(walk)
    else:
        with_steps(walk, registered(walk, name, rules.TEST))


def registered(walk: TemplateWalk, name: Token, rule: str) -> Expr:
    """Records a use of a filter, tag or test, and gives the function behind it."""
    return expr.Computed(rule, (expr.Literal(walk.use(name, Role.CALL, Interpreted(rule))),))
