"""The form in which the store keeps a file's facts, and `Facts`, which reads it.

The facts are cut into pieces that are encoded one by one, so that a question decodes only the
definitions and names that it touches.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Final, Generic, NamedTuple, TypeVar

from msgspec import Raw, Struct, msgpack

from ragnav_lsp.facts.expr import At
from ragnav_lsp.facts.model import Def, Extent, Guard, Imports, Link, Listed, Scope, Use, lies_in
from ragnav_lsp.facts.position import Position
from ragnav_lsp.facts.tables import Packed, PackedList, PackedTable

T = TypeVar("T")


class Encoded(Struct, Generic[T], array_like=True, gc=False):
    """`T` is a piece: the value itself to the writer, and its undecoded bytes to the reader."""

    tokens: T
    listed: T
    problem: str
    scopes: Packed
    defs: Packed
    shared: Packed
    bindings: Packed
    uses: Packed
    guards: Mapping[str, T]
    links: Mapping[str, T]
    derived: T
    renames: dict[str, list[int]]
    attached: dict[str, list[int]]
    specifiers: T
    imports: Imports
    tests: list[Extent]
    unparsed: T


class Summary(Struct, array_like=True, gc=False):
    """The start of Encoded, which is all that an index needs."""

    tokens: list[str]
    listed: list[Listed]
    problem: str


class NamedUse(NamedTuple):
    name: str
    use: Use


summary_of = msgpack.Decoder(Summary).decode
_decode_pieces = msgpack.Decoder(Encoded[Raw]).decode
_decode_scope = msgpack.Decoder(Scope).decode
_decode_def = msgpack.Decoder(Def).decode
_decode_shared = msgpack.Decoder(At).decode
_decode_bindings = msgpack.Decoder(tuple[str, dict[int, tuple[int, ...]]]).decode
_decode_uses = msgpack.Decoder(tuple[str, list[Use]]).decode
_decode_guards = msgpack.Decoder(list[Guard]).decode
_decode_links = msgpack.Decoder(list[Link]).decode
_decode_numbers_by_name = msgpack.Decoder(dict[str, list[int]]).decode
_decode_strings = msgpack.Decoder(list[str]).decode
_decode_listed = msgpack.Decoder(list[Listed]).decode
_UNBOUND: Final[dict[int, tuple[int, ...]]] = {}


class Facts:
    """A file's facts, decoded on demand. They never change, so threads may share them."""

    __slots__ = (
        *("_bindings", "_defs", "_links", "_pieces", "_scopes"),
        *("_all_bindings", "_all_defs", "_all_scopes", "_all_shared", "_all_uses"),
        *("attached", "guarded", "imports", "problem", "renames", "size"),
    )

    def __init__(self, data: bytes | memoryview) -> None:
        pieces = self._pieces = _decode_pieces(data)
        tables = pieces.scopes, pieces.defs, pieces.shared, pieces.bindings, pieces.uses
        self.size = len(data) - sum([table.overhead() for table in tables])
        """The bytes that the facts themselves take, which is a measure of the file's code."""
        self.problem = pieces.problem
        """Why the file could not be analysed. Its other facts are then empty."""
        self.imports = pieces.imports
        self.renames = pieces.renames
        """For a name, the aliases that give another name to what it names."""
        self.attached = pieces.attached
        """For a type's name, the scopes whose members are declared apart from that type."""
        self.guarded = pieces.guards.keys()
        """The names whose type some test narrows."""
        self._all_scopes = PackedList(pieces.scopes, _decode_scope)
        self._all_defs = PackedList(pieces.defs, _decode_def)
        self._all_shared = PackedList(pieces.shared, _decode_shared)
        self._all_bindings = PackedTable(pieces.bindings, _decode_bindings)
        self._all_uses = PackedTable(pieces.uses, _decode_uses)
        self._scopes: dict[int, Scope] = {}
        self._defs: dict[int, Def] = {}
        self._links: dict[str, list[Link]] = {}
        self._bindings: dict[str, dict[int, tuple[int, ...]]] = {}

    def scope(self, index: int) -> Scope:
        if (scope := self._scopes.get(index)) is None:
            scope = self._scopes[index] = self._all_scopes.at(index)
        return scope

    def definition(self, index: int) -> Def:
        if (definition := self._defs.get(index)) is None:
            definition = self._defs[index] = self._all_defs.at(index)
        return definition

    def definitions(self) -> list[Def]:
        return [self.definition(index) for index in range(len(self._all_defs))]

    def shared(self, index: int) -> At:
        return self._all_shared.at(index)

    def bindings(self, name: str) -> dict[int, tuple[int, ...]]:
        """The definitions of `name` by scope, each in the order of the text."""
        if (table := self._bindings.get(name)) is None:
            if (table := self._all_bindings.get(name)) is None:
                return _UNBOUND
            self._bindings[name] = table
        return table

    def bound_names(self) -> Iterable[str]:
        return (name for name, _ in self._all_bindings)

    def uses(self, name: str) -> list[Use]:
        return self._all_uses.get(name) or []

    def all_uses(self) -> list[NamedUse]:
        """In the order of the text."""
        uses = [NamedUse(name, use) for name, named in self._all_uses for use in named]
        return sorted(uses, key=lambda named: named.use.position)

    def guards(self, name: str) -> list[Guard]:
        return _decode_guards(self._pieces.guards[name])

    def derived(self) -> dict[str, list[int]]:
        """For the name of a base, the classes that list it. It is "" for a base with no name."""
        return _decode_numbers_by_name(self._pieces.derived)

    def unparsed(self) -> dict[str, list[Position]]:
        """Where each name stands in code with a syntax error, which may be misread."""
        return _decode_numbers_by_name(self._pieces.unparsed)

    def links(self, kind: str) -> list[Link]:
        if (links := self._links.get(kind)) is None:
            if (piece := self._pieces.links.get(kind)) is None:
                return []
            links = self._links[kind] = _decode_links(piece)
        return links

    def all_links(self) -> list[Link]:
        return [link for kind in self._pieces.links for link in self.links(kind)]

    def marks_as_test(self, position: Position) -> bool:
        """Whether the source itself says that the code there is for tests only."""
        return lies_in(self._pieces.tests, position)

    def tokens(self) -> list[str]:
        return _decode_strings(self._pieces.tokens)

    def specifiers(self) -> list[str]:
        """The modules that the file imports, as it spells them."""
        return _decode_strings(self._pieces.specifiers)

    def listed(self) -> list[Listed]:
        return _decode_listed(self._pieces.listed)
