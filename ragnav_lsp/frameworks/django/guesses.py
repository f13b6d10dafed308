"""Rules out guesses that Django's conventions make untenable.

Nothing is known of these receivers but their spelling. That cannot show that a use is of some
member, but it can show that `request.GET.get` is not the `get` of a view.
"""

from __future__ import annotations

import re

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Use
from ragnav_lsp.frameworks.django import hooks, library
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Symbol

_DICTS = frozenset({"GET", "POST", "META", "FILES", "COOKIES", "cleaned_data"})
_DICT_METHODS = frozenset(dir(dict))
_HTTP_METHODS = frozenset({"get", "post", "put", "patch", "delete", "head", "options"})
_NAMES_A_VIEW = re.compile("view|self|cls|handler|api|endpoint", re.IGNORECASE)


def is_ruled_out(resolver: Resolver, member: Symbol, use: Use) -> bool:
    receiver = use.receiver
    if not isinstance(receiver, str | expr.Attribute | expr.Call | expr.Subscript):
        return False
    spelling = expr.callee_name(receiver)
    if spelling in _DICTS:
        return member.name in _DICT_METHODS
    if _is_view_handler(resolver, member):
        return not _NAMES_A_VIEW.search(spelling)
    is_manager = type(receiver) is expr.Attribute and (
        spelling == "objects" or spelling.endswith("_set")
    )
    return is_manager and _is_no_manager(resolver, member, spelling == "objects")


@cached
def _is_view_handler(resolver: Resolver, member: Symbol) -> bool:
    """A method such as `get`, which shares its name with those of dicts, managers and clients."""
    if member.name not in _HTTP_METHODS and member.name not in ("create", "update", "list"):
        return False
    owner = classes.owner_of(resolver, member)
    if owner is None or not library.derives(resolver, owner, "View"):
        return False
    return hooks.hook_of(resolver, owner, member.name) is not None


@cached
def _is_no_manager(resolver: Resolver, member: Symbol, is_sure: bool) -> bool:
    """A class with no base may be a mixin for managers, unless a manager has the name anyway."""
    owner = classes.owner_of(resolver, member)
    if owner is None or library.derives(resolver, owner, "_Queries"):
        return False
    if classes.hierarchy(resolver, owner).frameworks:
        return True
    queries = library.stub_class(resolver, owner, library.MODELS, "_Queries")
    is_plain = not classes.hierarchy(resolver, owner).externals
    return is_sure and is_plain and bool(classes.declared(resolver, queries, member.name))
