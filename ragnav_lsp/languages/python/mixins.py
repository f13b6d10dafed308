"""Calls between the bases of one class: a mixin calls `self.helper()`, and its sibling has it.

The subclasses are found through the files that derive from the mixin. Where that finds no such
method, the call remains a possible use of every method of its name.
"""

from __future__ import annotations

from collections.abc import Iterator

from ragnav_lsp import limits
from ragnav_lsp.facts.model import FUNCTIONS, Kind, Token
from ragnav_lsp.inference import classes, members, shapes
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.memo import cached, memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Symbol, symbol_of, symbols_named
from ragnav_lsp.inference.values import (
    Binding,
    SelfInstance,
    Super,
)


def sibling_methods(resolver: Resolver, receiver: SelfInstance | Super, name: str) -> Members:
    """What `name` means in the subclasses of a class that lacks it, unless they declare it."""
    mixin = receiver.cls
    methods: dict[Member, None] = {}
    if any(base.module != "abc" for base in classes.hierarchy(resolver, mixin).externals):
        return ()  # the method is far more likely to be that base's
    for subclass in _subclasses(resolver, mixin) or ():
        order = list(classes.hierarchy(resolver, subclass).ancestors)
        if mixin not in order:
            continue
        start = order.index(mixin) + 1 if isinstance(receiver, Super) else 0
        for member in members.first_declared(resolver, SelfInstance(mixin), order[start:], name):
            if _is_sibling_method(resolver, member, mixin):
                methods[member._replace(is_exact=isinstance(receiver, Super))] = None
    return tuple(methods)


def classes_served(resolver: Resolver, method: Symbol) -> list[Symbol]:
    """The other bases of the subclasses in which `method` is the one that its name means."""
    mixin = classes.owner_of(resolver, method)
    if mixin is None or method.kind() not in (Kind.METHOD, Kind.PROPERTY):
        return []
    own = classes.hierarchy(resolver, mixin).ancestors
    subclasses = _subclasses(resolver, mixin)
    served = (
        ancestor
        for subclass in (_by_rivals(resolver, method, mixin) if subclasses is None else subclasses)
        if shapes.member_of(resolver, subclass, method.name) == method
        for ancestor in classes.hierarchy(resolver, subclass).ancestors
        if ancestor not in own and mixin not in classes.hierarchy(resolver, ancestor).ancestors
    )
    return [cls for cls in dict.fromkeys(served) if not cls.file.is_stub]


def _by_rivals(resolver: Resolver, method: Symbol, owner: Symbol) -> Iterator[Symbol]:
    """For a class with too many subclasses to list, those of the classes that it may override in.

    These are unrelated to it, and call a method of their own that has the same name.
    """
    above = classes.hierarchy(resolver, owner).ancestors
    for file in resolver.files_with(Token.MEMBER, method.name, method.file.semantics):
        calls = [use.position for use in file.facts.uses(method.name) if use.receiver == "self"]
        for member in symbols_named(file, method.name) if calls else ():
            rival = classes.owner_of(resolver, member)
            if (
                rival is None
                or rival in above
                or owner in classes.hierarchy(resolver, rival).ancestors
            ):
                continue
            if any(rival.first().start <= position < rival.first().end for position in calls):
                if (subclasses := _subclasses(resolver, rival)) is None:
                    resolver.cut_short.add(file.path)
                yield from subclasses or ()


def _is_sibling_method(resolver: Resolver, member: Member, mixin: Symbol) -> bool:
    if not isinstance(member.target, Binding) or member.target.symbol.kind() not in FUNCTIONS:
        return False
    owner = member.owner
    return bool(
        owner
        and not owner.file.is_stub
        and mixin not in classes.hierarchy(resolver, owner).ancestors
    )


@memoized(on_cycle=(), on_limit=())
def _subclasses(resolver: Resolver, mixin: Symbol) -> tuple[Symbol, ...] | None:
    """Those at any depth that may bring in another base. None if too many files build on it."""
    group, seen, searched = [mixin], {mixin}, set()
    for cls in group:  # it grows
        paths = _files_deriving(resolver, cls)
        searched.update(paths)
        if len(searched) > limits.MIXIN_FILES:
            return None
        for file in map(resolver.file, paths):
            for index in file.facts.derived()[cls.name]:
                subclass = symbol_of(file, index)
                if (
                    subclass not in seen
                    and (len(subclass.first().bases) > 1 or _files_deriving(resolver, subclass))
                    and mixin in classes.hierarchy(resolver, subclass).ancestors
                ):
                    seen.add(subclass)
                    group.append(subclass)
    return tuple(group[1:])


@cached
def _files_deriving(resolver: Resolver, cls: Symbol) -> list[str]:
    """Those with a class whose base has that name."""
    return list(resolver.codebase.files_with(Token.BASE, cls.name, cls.file.language.group))
