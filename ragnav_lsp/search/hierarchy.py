"""The type hierarchy. A type's subtypes are those that name it as a base or have its shape."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator

from ragnav_lsp.facts.model import FUNCTIONS, Flag, Role, Token
from ragnav_lsp.inference import classes, shapes
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import SourceFile, Symbol, symbol_of, symbols_named
from ragnav_lsp.inference.values import Instance
from ragnav_lsp.search import references
from ragnav_lsp.search.analysis import Analysis


def supertypes(analysis: Analysis, cls: Symbol) -> list[Symbol]:
    """The direct bases, and every structural type that the class conforms to."""
    semantics = cls.file.semantics
    ancestors = classes.hierarchy(analysis, cls).ancestors
    members = (member for owner in ancestors for member in classes.own_members(analysis, owner))
    methods = sorted({member.name for member in members if member.kind() in FUNCTIONS})
    declaring = [each for name in methods for each in interfaces_with(analysis, name, semantics)]
    candidates = _closure(declaring, lambda interface: _sub_interfaces(analysis, interface))
    by_shape = [each for each in candidates if each != cls and semantics.conforms(cls, each)]
    by_name = [base for base in _bases(analysis, cls) if semantics.is_subtype(cls, base)]
    return _listable([*by_name, *by_shape])


def subtypes(analysis: Analysis, cls: Symbol) -> list[Symbol]:
    """The direct subclasses, and for a structural type, every class that conforms to it."""
    semantics = cls.file.semantics
    if not semantics.has_subtypes(cls):
        return []
    same = semantics.redeclarations(cls)
    subclasses = direct_subclasses(analysis, cls)
    by_name = [each for each in subclasses if any(semantics.is_subtype(each, c) for c in same)]
    return _listable([*by_name, *_conforming(analysis, cls)])


def descendants(analysis: Analysis, cls: Symbol) -> list[Symbol]:
    """The subtypes at every depth."""
    return _closure([cls], lambda each: subtypes(analysis, each))[1:]


def _conforming(analysis: Analysis, interface: Symbol) -> list[Symbol]:
    """Each such class declares or inherits every method, so the rarest one finds them all."""
    semantics = interface.file.semantics
    is_structural = interface.has_flag(Flag.STRUCTURAL)
    required = shapes.required_members(analysis, interface) if is_structural else []
    if not required:
        return []

    def frequency(name: str) -> int:
        return len(list(analysis.view.files_with(Token.MEMBER, name, semantics.language.group)))

    rarest = min(sorted({member.name for member in required}), key=frequency)
    owners = (
        classes.owner_of(analysis, each) for each in members_named(analysis, rarest, semantics)
    )
    candidates = with_subclasses(analysis, filter(None, owners))
    return [cls for cls in candidates if cls != interface and semantics.conforms(cls, interface)]


def members_named(
    analysis: Analysis, name: str, semantics: Semantics, token: str = Token.MEMBER
) -> Iterator[Symbol]:
    for file in analysis.files_with(token, name, semantics):
        yield from (symbol for symbol in symbols_named(file, name) if symbol.is_member())


@cached
def interfaces_with(analysis: Analysis, name: str, semantics: Semantics) -> list[Symbol]:
    """The structural types that declare a member of that name."""
    members = members_named(analysis, name, semantics, Token.SHAPE)
    owners = (classes.owner_of(analysis, member) for member in members)
    return [owner for owner in owners if owner and owner.has_flag(Flag.STRUCTURAL)]


def _sub_interfaces(analysis: Analysis, interface: Symbol) -> list[Symbol]:
    return [
        each for each in direct_subclasses(analysis, interface) if each.has_flag(Flag.STRUCTURAL)
    ]


@cached
def direct_subclasses(analysis: Analysis, cls: Symbol) -> list[Symbol]:
    """The classes that list this one among their bases."""
    same = set(cls.file.semantics.redeclarations(cls))
    as_base = references.references_in_role(analysis, [cls], Role.INHERIT)
    listing = dict.fromkeys(class_with_base(analysis, reference) for reference in as_base)
    return [each for each in listing if each and not same.isdisjoint(_bases(analysis, each))]


def with_subclasses(analysis: Analysis, start: Iterable[Symbol]) -> list[Symbol]:
    """These classes, then those that inherit from them at any depth."""
    return _closure(start, lambda cls: direct_subclasses(analysis, cls))


def _closure(start: Iterable[Symbol], step: Callable[[Symbol], list[Symbol]]) -> list[Symbol]:
    reached = list(dict.fromkeys(start))
    seen = set(reached)
    for cls in reached:  # it grows
        for other in step(cls):
            if other not in seen:
                seen.add(other)
                reached.append(other)
    return reached


def class_with_base(analysis: Analysis, base: references.Reference) -> Symbol | None:
    """The class whose list of bases holds the use."""
    facts, position = base.file.facts, base.use.position
    derived = _derived_classes(analysis, base.file)
    for place in reversed(
        range(bisect_right(derived, position, key=lambda i: facts.definition(i).start))
    ):
        if position < facts.definition(derived[place]).end:
            return base.file.semantics.whole_of(symbol_of(base.file, derived[place]))
    return None


@cached
def _derived_classes(analysis: Analysis, file: SourceFile) -> list[int]:
    """The definitions that have bases, in the order in which they start."""
    derived = {index for indexes in file.facts.derived().values() for index in indexes}
    return sorted(derived, key=lambda index: (file.facts.definition(index).start, index))


def _bases(analysis: Analysis, cls: Symbol) -> list[Symbol]:
    return [base.cls for base in classes.hierarchy(analysis, cls).bases if type(base) is Instance]


def _listable(types: Iterable[Symbol]) -> list[Symbol]:
    distinct = dict.fromkeys(types)
    return [cls for cls in distinct if not cls.file.is_stub and not cls.has_flag(Flag.ANONYMOUS)]
