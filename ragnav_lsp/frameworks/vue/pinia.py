"""Joins the parts of a Pinia store that is defined by options, so that `this` has them all."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Kind
from ragnav_lsp.languages.typescript.extract.walk import ScriptWalk


def read(walk: ScriptWalk, root: Node) -> None:
    for site in walk.calls["defineStore"]:
        for argument in site.call.arguments[:2]:
            if options := _literal(walk, argument):
                _join(walk, options, expr.At(site.scope, walk.start(site.node), argument))


def _join(walk: ScriptWalk, options: Def, value: Expr) -> None:
    facts = walk.facts
    state = expr.TypeOf(expr.Call(expr.Attribute(value, "state")))
    parts = {member.name: _literal(walk, member.value) for member in _members(facts, options)}
    if getters := parts.get("getters"):
        getters.bases += (state,)
        for getter in _members(facts, getters):
            if getter.kind == Kind.METHOD:
                getter.kind = Kind.PROPERTY
                for index in getter.parameters[:1]:
                    facts.defs[index].type = state
    if actions := parts.get("actions"):
        actions.bases += (expr.TypeOf(expr.Attribute(value, "getters")) if getters else state,)


def _literal(walk: ScriptWalk, value: Expr) -> Def | None:
    """The class of an object literal."""
    match walk.unshared(value):
        case expr.InstanceOf(expr.Defined(index)):
            return walk.facts.defs[index]
    return None


def _members(facts: FactsBuilder, cls: Def) -> list[Def]:
    return [definition for definition in facts.defs if definition.scope == cls.body]
