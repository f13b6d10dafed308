"""Definitions, scopes and uses, and the encoded form in which the store keeps them.

A position is one number, `line << 16 | column`, counted from 0 with columns in UTF-16 units.
"""

from __future__ import annotations

from typing import Any, Final

from msgspec import Raw, Struct, msgpack

from ragnav_lsp.facts.expr import Expr

END_OF_FILE: Final = 1 << 62


class Kind:
    """What a definition is. Plain numbers, as these are compared in the hottest loops."""

    NAMESPACE: Final = 0
    CLASS: Final = 1
    INTERFACE: Final = 2
    STRUCT: Final = 3
    ENUM: Final = 4
    TYPE: Final = 5
    """Another name for the type in `type`."""
    FUNCTION: Final = 6
    METHOD: Final = 7
    CONSTRUCTOR: Final = 8
    PROPERTY: Final = 9
    """A function that is read like a field."""
    FIELD: Final = 10
    VARIABLE: Final = 11
    CONSTANT: Final = 12
    PARAMETER: Final = 13
    TYPE_PARAMETER: Final = 14
    ALIAS: Final = 15
    """An import or re-export: another name for what `value` names, and no symbol of its own."""
    MODULE: Final = 16
    """A whole file. No definition has this kind."""


KIND_NAMES: Final = (
    *("namespace", "class", "interface", "struct", "enum", "type", "function", "method"),
    *("constructor", "property", "field", "variable", "constant", "parameter", "type_parameter"),
    *("variable", "module"),
)
CLASSES: Final = frozenset({Kind.CLASS, Kind.INTERFACE, Kind.STRUCT, Kind.ENUM})
FUNCTIONS: Final = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR, Kind.PROPERTY})
VARIABLES: Final = frozenset({Kind.FIELD, Kind.VARIABLE, Kind.CONSTANT, Kind.PARAMETER})
TYPES: Final = CLASSES | {Kind.TYPE, Kind.TYPE_PARAMETER, Kind.NAMESPACE}


class Flag:
    NAMELESS: Final = 1
    """A lambda or literal type. Its name is made up, and it is never listed."""
    LATE: Final = 2
    """The name is in scope only past the end of the definition."""
    ON_INSTANCE: Final = 4
    """A field made by assigning to the receiver inside a method."""
    RECEIVER: Final = 8
    """A method whose first parameter takes the instance that it is called on."""
    CLASS_RECEIVER: Final = 16
    """A method whose first parameter is filled however it is called."""
    OVERLOAD: Final = 32
    """One of several signatures, which hide the implementation from callers."""
    SETTER: Final = 64
    VARIADIC: Final = 128
    """A parameter that takes all remaining arguments. Its `type` is that of the collection."""
    OPTIONAL: Final = 256
    KEYWORD_ONLY: Final = 512
    IMPLIED: Final = 1024
    """The text does not spell its name, so it is never listed."""
    TITLED: Final = 2048
    """A test that a call declares. Its name is its title, which symbol search leaves out."""
    SHARED: Final = 4096
    """Other files may mean it by its name, with no import that we follow."""
    AMBIENT: Final = 8192
    """A shared definition that the language declares to be in scope in every file."""


class Role:
    CALL: Final = 0
    IMPORT: Final = 1
    READ: Final = 2
    WRITE: Final = 3
    INHERIT: Final = 4
    TYPE: Final = 5
    STRING: Final = 6


class ScopeKind:
    MODULE: Final = 0
    MEMBERS: Final = 1
    """Its names are reached through a receiver, or from code that stands directly in it."""
    FUNCTION: Final = 2
    BLOCK: Final = 3
    NAMESPACE: Final = 4
    """Its names are reached through a receiver, and from all code inside it."""
    EXPORTS: Final = 5
    """What importers see, in a language where that is not the module's own scope."""


class Token:
    """Prefixes that turn a name into an index token. A file has the token when it..."""

    USE: Final = "u"
    """...uses the name in a way that can reach another file, other than as below."""
    SELF_USE: Final = "s"
    """...uses a member of that name on the receiver of a class that does not declare it."""
    KEYWORD: Final = "k"
    """...passes an argument by that keyword."""
    MEMBER: Final = "m"
    """...defines a member of that name."""
    SHARED: Final = "g"
    """...has a shared definition of that name."""
    MODULE: Final = "w"
    """...imports a module whose specifier has that word."""


class Scope(Struct, array_like=True, omit_defaults=True, gc=False):
    """`owner` is the definition whose body this is, or -1.

    Members declared apart from their type stand in a scope that names it in `attached_to`.
    """

    kind: int
    parent: int
    owner: int = -1
    attached_to: str = ""


class Def(Struct, array_like=True, omit_defaults=True, gc=False):
    """One binding of a name. `position` is that of the name; `start` and `end` enclose it all.

    For a function, `type` is the declared result and `value` what it returns. For a type parameter,
    `type` is its bound. Both are read in `scope`, at `position`. A binding inside a branch is sure
    to hold from `end` to `until`, does not hold from there to `skip`, and may hold after that.
    """

    name: str
    kind: int
    scope: int
    position: int
    start: int
    end: int
    flags: int = 0
    value: Expr = None
    type: Expr = None
    until: int = 0
    skip: int = 0
    body: int = -1
    parameters: tuple[int, ...] = ()
    type_parameters: tuple[int, ...] = ()
    bases: tuple[Expr, ...] = ()
    decorators: tuple[Expr, ...] = ()


def may_be(definitions: list[Def], role: int) -> bool:
    """Whether a use may mean this member, in a language that keeps methods and fields apart."""
    excluded = VARIABLES if role == Role.CALL else FUNCTIONS
    return any(one.kind not in excluded for one in definitions)


BARE: Final = 0


class Use(Struct, array_like=True, omit_defaults=True, gc=False):
    """One occurrence of a name. `receiver` is BARE for a name that stands alone."""

    position: int
    role: int
    scope: int
    receiver: Expr = BARE


class Guard(Struct, array_like=True, gc=False):
    """From `start` to `end`, a test has shown that `subject` has the type `type`."""

    subject: Expr
    type: Expr
    start: int
    end: int


class Listed(Struct, array_like=True, gc=False):
    """A definition that symbol search offers."""

    name: str
    kind: int
    container: str
    position: int


class Encoded(Struct, array_like=True, gc=False):
    """A file's facts, cut into pieces so that a question decodes only the names it touches."""

    tokens: Raw
    listed: Raw
    problem: str
    """Why the file could not be analysed. Its other facts are then empty."""
    scopes: list[Raw]
    defs: list[Raw]
    bindings: dict[str, Raw]
    uses: dict[str, Raw]
    guards: dict[str, list[Guard]]
    renames: dict[str, list[int]]
    """For a name, the aliases that give what it names another name."""
    specifiers: Raw
    exports: int
    """The scope that importers see."""
    imports_all: list[Expr]
    """Modules all of whose public names are in scope here."""
    exports_all: list[Expr]
    """Modules all of whose public names importers see here."""
    public: list[str] | None
    """The names that an import of everything takes, where the file lists them."""
    package: str
    """The package that the file declares itself part of."""
    packages: list[str]
    """Imports that give no name, as the package that each finds declares its own."""


class Summary(Struct, array_like=True, gc=False):
    """The start of Encoded, which is all that an index needs."""

    tokens: list[str]
    listed: list[Listed]
    problem: str


summary_of = msgpack.Decoder(Summary).decode
_encoded = msgpack.Decoder(Encoded).decode
_scope = msgpack.Decoder(Scope).decode
_def = msgpack.Decoder(Def).decode
_bindings = msgpack.Decoder(dict[int, tuple[int, ...]]).decode
_uses = msgpack.Decoder(list[Use]).decode
_tokens = msgpack.Decoder(list[str]).decode
_listed = msgpack.Decoder(list[Listed]).decode
_UNBOUND: Final[dict[int, tuple[int, ...]]] = {}


class Facts:
    """A file's facts, decoded on demand. They never change, so threads may share them."""

    __slots__ = ("_bindings", "_defs", "_scopes", "file", "size")

    def __init__(self, data: bytes | memoryview) -> None:
        self.file = _encoded(data)
        self.size = len(data)
        self._scopes: list[Any] = self.file.scopes
        self._defs: list[Any] = self.file.defs
        self._bindings: dict[str, Any] = self.file.bindings

    def scope(self, index: int) -> Scope:
        scope: Scope | Raw = self._scopes[index]
        if isinstance(scope, Raw):
            scope = self._scopes[index] = _scope(scope)
        return scope

    def definition(self, index: int) -> Def:
        found: Def | Raw = self._defs[index]
        if isinstance(found, Raw):
            found = self._defs[index] = _def(found)
        return found

    def definitions(self) -> list[Def]:
        return [self.definition(index) for index in range(len(self._defs))]

    def scopes(self) -> list[Scope]:
        return [self.scope(index) for index in range(len(self._scopes))]

    def bindings(self, name: str) -> dict[int, tuple[int, ...]]:
        """The definitions of `name` by scope, each in the order of the text."""
        table: dict[int, tuple[int, ...]] | Raw = self._bindings.get(name, _UNBOUND)
        if isinstance(table, Raw):
            table = self._bindings[name] = _bindings(table)
        return table

    def uses(self, name: str) -> list[Use]:
        raw = self.file.uses.get(name)
        return _uses(raw) if raw is not None else []

    def uses_between(self, start: int, end: int) -> list[tuple[str, Use]]:
        """Every use from `start` to `end` with its name, in the order of the text."""
        found = [
            (name, use)
            for name, raw in self.file.uses.items()
            for use in _uses(raw)
            if start <= use.position < end
        ]
        return sorted(found, key=lambda pair: pair[1].position)

    def tokens(self) -> list[str]:
        return _tokens(self.file.tokens)

    def specifiers(self) -> list[str]:
        """The modules that the file imports, as it spells them."""
        return _tokens(self.file.specifiers)

    def listed(self) -> list[Listed]:
        return _listed(self.file.listed)


def width(name: str) -> int:
    """The length of `name` in UTF-16 units."""
    return len(name) if name.isascii() else len(name.encode("utf-16-le", "surrogatepass")) // 2
