"""The members of a store that strings name: Pinia's and Vuex's `map…` helpers, and `dispatch`.

Pinia's helpers are given their store. Vuex's is not followed, so those uses are possible.
"""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, Role
from ragnav_lsp.facts.position import width
from ragnav_lsp.frameworks.vue import MAPPERS, SENDERS
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.extraction.walk import CallSite
from ragnav_lsp.languages.typescript.extract.walk import ScriptWalk

_RUN = ("mapActions", "mapMutations")


def read(walk: ScriptWalk, root: Node) -> None:
    for name in (*MAPPERS, *SENDERS):
        for site in walk.calls.get(name, ()):
            walk.scope = site.scope
            if not (arguments := parts(site.node.child_by_field_name("arguments"))):
                continue
            if name in MAPPERS:
                is_given_store = len(arguments) > 1 and arguments[0].type == "identifier"
                store = expr.Call(site.call.arguments[0]) if is_given_store else None
                for item in parts(arguments[-1]):
                    string = item.child_by_field_name("value") or item
                    _use(walk, string, Role.CALL if name in _RUN else Role.READ, store)
            elif _is_on_store(walk, site):
                _use(walk, arguments[0], Role.CALL, None)


def _is_on_store(walk: ScriptWalk, site: CallSite) -> bool:
    """`store.commit(…)`, or the `commit` that an action takes out of its context."""
    callee = site.call.callee
    if isinstance(callee, expr.Attribute):
        return expr.last_name(callee.base).lstrip("$") in ("store", "context")
    bound = [walk.facts.defs[index] for index in walk.facts.bound(str(callee), site.scope)]
    return any(own.kind == Kind.VARIABLE and type(own.value) is expr.Attribute for own in bound)


def _use(walk: ScriptWalk, string: Node, role: int, store: Expr) -> None:
    """The name follows the namespaces in `user/login`."""
    text = walk.string_text(string) or ""
    name = text.rpartition("/")[2]
    if name.isidentifier():
        walk.use_at(name, walk.start(string) + 1 + width(text) - width(name), role, store)
