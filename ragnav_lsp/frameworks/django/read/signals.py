"""Reads where a signal is given a receiver, and where one is sent."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import FUNCTIONS, Link
from ragnav_lsp.frameworks import python_calls
from ragnav_lsp.frameworks.django import names
from ragnav_lsp.frameworks.django.read import syntax
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.extraction.walk import CallSite
from ragnav_lsp.languages.python.extract.walk import PythonWalk

_SIGN_OF_SIGNALS = re.compile(rb"django|signals|sender=")


def read(walk: PythonWalk, root: Node) -> None:
    if not _SIGN_OF_SIGNALS.search(walk.source):
        return
    for site in walk.calls.get("receiver", ()):
        _read_decorator(walk, site)
    for site in walk.calls.get("connect", ()):
        _read_connect(walk, site)
    for site in (site for name in names.SENDING_CALLS for site in walk.calls.get(name, ())):
        _read_send(walk, site)


def _argument(call: expr.Call, number: int, keyword: str) -> Expr:
    named = [each.value for each in call.keywords if each.name == keyword]
    return next(iter([*named, *call.arguments[number : number + 1]]), None)


def _read_decorator(walk: PythonWalk, site: CallSite) -> None:
    decorated = site.node.parent.parent if site.node.parent else None
    first = next(syntax.arguments_of(site.node), None)
    if not first or not decorated or decorated.type != "decorated_definition":
        return
    if name := decorated.children[-1].child_by_field_name("name"):
        walk.scope = site.scope
        for index in walk.facts.bindings[walk.text(name)].get(site.scope, ()):
            if walk.facts.defs[index].position == walk.start(name):
                place = syntax.last_name_in(walk, site.node.children[0])
                is_list = first.value.type in ("list", "tuple")
                for signal in map(walk.peek, parts(first.value) if is_list else [first.value]):
                    sender = _argument(site.call, 1, "sender")
                    _add(walk, place, expr.Defined(index), walk.text(name), signal, sender)
                    _type_instance(walk, site, index, sender)


def _read_connect(walk: PythonWalk, site: CallSite) -> None:
    function, first = (
        _argument(site.call, 0, "receiver"),
        next(syntax.arguments_of(site.node), None),
    )
    if first and isinstance(site.call.callee, expr.Attribute) and expr.last_name(function):
        walk.scope = site.scope
        node = python_calls.keyword(site.node, "receiver") or first.value
        place, sender = syntax.last_name_in(walk, node), _argument(site.call, 1, "sender")
        _add(walk, place, function, expr.last_name(function), site.call.callee.base, sender)
        for index in walk.facts.bound(function, site.scope) if isinstance(function, str) else ():
            _type_instance(walk, site, index, sender)


def _add(
    walk: PythonWalk, place: syntax.Text, function: Expr, name: str, signal: Expr, sender: Expr
) -> None:
    more = expr.Keyword("signal", signal), expr.Keyword("sender", sender)
    syntax.add_callback(walk, place, function, name, *more)


def _type_instance(walk: PythonWalk, site: CallSite, function: int, sender: Expr) -> None:
    """The parameter `instance` is one of the sender's, or of any if there are several."""
    receiver = walk.facts.defs[function]
    for index in receiver.parameters if receiver.kind in FUNCTIONS else ():
        parameter = walk.facts.defs[index]
        if parameter.name == "instance" and parameter.type is None:
            senders = [walk.here(sender, site.node)]
            if (
                isinstance(earlier := parameter.value, expr.Computed)
                and earlier.rule == names.SENDER
            ):
                senders.append(earlier.operands[1])
            parameter.value = expr.Computed(
                names.SENDER, (expr.Defined(index), expr.union(senders))
            )


def _read_send(walk: PythonWalk, site: CallSite) -> None:
    callee = site.call.callee
    if isinstance(callee, expr.Attribute) and (name := expr.last_name(callee.base)):
        place = syntax.last_name_in(walk, site.node.children[0])
        sender = expr.Keyword("sender", _argument(site.call, 0, "sender"))
        attributes = expr.Keyword("signal", callee.base), sender
        link = Link(names.SEND, place.text, place.position, site.scope, attributes)
        walk.facts.add_link(link, [name])
