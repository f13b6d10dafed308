"""Definitions, scopes and uses: the records that an extractor makes of one file."""

from __future__ import annotations

from bisect import bisect_right
from typing import Final

from msgspec import Struct

from ragnav_lsp.facts.expr import Expr, Keyword
from ragnav_lsp.facts.position import Position
from ragnav_lsp.facts.receiver import BARE, Bare, Receiver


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
    ANONYMOUS: Final = 1
    """A lambda or literal type. Its name is made up, and it is never listed."""
    VISIBLE_AFTER_END: Final = 2
    """The name is in scope only past the end of the definition."""
    ON_INSTANCE: Final = 4
    """A field made by assigning to the receiver inside a method."""
    RECEIVER: Final = 8
    """A method whose first parameter takes the instance that it is called on."""
    CLASS_RECEIVER: Final = 16
    """A method whose first parameter is filled however it is called."""
    SIGNATURE: Final = 32
    """A declaration with no code: a prototype, or an overload that hides its implementation."""
    SETTER: Final = 64
    VARIADIC: Final = 128
    """A parameter that takes all remaining arguments. Its `type` is that of the collection."""
    OPTIONAL: Final = 256
    KEYWORD_ONLY: Final = 512
    SYNTHETIC: Final = 1024
    """It is never listed: the text does not spell its name, or only templates know it."""
    TEST_TITLE: Final = 2048
    """A test that a call declares. Its name is its title, which symbol search leaves out."""
    GLOBAL: Final = 4096
    """Other files may mean it by its name, with no import that we follow."""
    AMBIENT: Final = 8192
    """A global definition that the language declares to be in scope in every file."""
    DISTINCT: Final = 16384
    """A symbol of its own, apart from others of its name in its scope, as a Java overload is."""
    STRUCTURAL: Final = 32768
    """A type that others conform to by having its members, such as a Go or TypeScript interface."""
    OUTSIDE_SHAPE: Final = 65536
    """A member that is static or not public, which cannot satisfy a structural type."""
    STATIC: Final = 1 << 20
    ABSTRACT: Final = 1 << 21
    PRIVATE: Final = 1 << 24
    """Only its own module, and the modules inside that, may name it."""
    MACRO: Final = 1 << 25
    """A macro, whose name may also be that of a function or a type."""


class Role:
    CALL: Final = 0
    IMPORT: Final = 1
    READ: Final = 2
    WRITE: Final = 3
    INHERIT: Final = 4
    TYPE: Final = 5
    STRING: Final = 6
    LINK: Final = 7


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


LOCAL_SCOPES: Final = (ScopeKind.FUNCTION, ScopeKind.BLOCK)


class Token:
    """Prefixes that turn a name into an index token. A file has the token when it..."""

    USE: Final = "u"
    """...uses the name in a way that can reach another file, other than as below."""
    SELF_USE: Final = "s"
    """...uses a member of that name on the receiver of a class that does not declare it."""
    KEYWORD: Final = "k"
    """...passes an argument by that keyword, or uses it as a key."""
    MEMBER: Final = "m"
    """...defines a member of that name."""
    BASE: Final = "b"
    """...defines a class with a base of that name, as it was before any renaming import."""
    ATTACHED: Final = "a"
    """...declares members apart from a type of that name."""
    SHAPE: Final = "i"
    """...defines a member of that name in a structural type."""
    GLOBAL: Final = "g"
    """...has a global definition of that name."""
    MODULE: Final = "w"
    """...imports a module whose specifier has that word."""
    NAMESPACE: Final = "n"
    """...adds to a namespace whose full name has that word."""
    UNPARSED: Final = "x"
    """...has the name in code with a syntax error."""
    LINK: Final = "l"
    """...has a link that is indexed under that word. The link's kind and a colon come between."""


class Scope(Struct, array_like=True, omit_defaults=True, gc=False):
    """`owner` is the definition whose body this is, or -1.

    Members that are declared apart from their type, such as Go's methods, stand in a scope that
    names the type in `attached_to`. `target` leads to that type, or to a module that the scope adds
    to, where the name alone does not.
    """

    kind: int
    parent: int
    owner: int = -1
    attached_to: str = ""
    target: Expr = None


class Def(Struct, array_like=True, omit_defaults=True, gc=False):
    """One binding of a name. `position` is that of the name; `start` and `end` enclose it all.

    For a function, `type` is the declared result and `value` what it returns. For a type parameter,
    `type` is its bound and `value` a value of its default. Both are read in `scope`, at `position`.
    A binding inside a branch is sure to hold from `end` to `until`, does not hold from there to
    `skip`, and may hold after that. `body`, `parameters` and `type_parameters` are indexes.
    """

    name: str
    kind: int
    scope: int
    position: Position
    start: Position
    end: Position
    flags: int = 0
    value: Expr = None
    type: Expr = None
    until: Position = 0
    skip: Position = 0
    body: int = -1
    parameters: tuple[int, ...] = ()
    type_parameters: tuple[int, ...] = ()
    bases: tuple[Expr, ...] = ()
    decorators: tuple[Expr, ...] = ()
    label: str = ""
    """What an outline calls a member that is declared apart from its type: `(*Cart).Add`."""


class Use(Struct, array_like=True, omit_defaults=True, gc=False):
    """One occurrence of a name. `call` is given where the arguments choose among symbols."""

    position: Position
    role: int
    scope: int
    receiver: Receiver = BARE
    call: Expr = None

    @property
    def is_bare(self) -> bool:
        return type(self.receiver) is Bare


class Link(Struct, array_like=True, gc=False):
    """One end of a link, which joins two places by a key instead of by a name or a type.

    `kind` starts with a framework's name and a dot, and only that framework interprets the rest.
    `text` is what the file spells at `position`, on one line. A link with no text is never under
    the cursor. `attributes` are read in `scope`.
    """

    kind: str
    text: str
    position: Position
    scope: int
    attributes: tuple[Keyword, ...] = ()

    def attribute(self, name: str) -> Expr:
        return next((each.value for each in self.attributes if each.name == name), None)

    def as_use(self) -> Use:
        return Use(self.position, Role.LINK, self.scope)


class Guard(Struct, array_like=True, gc=False):
    """From `start` to `end`, a test has shown that `subject` has the type `type`.

    A name's guards are sorted by `start`, and `reach` is the furthest `end` up to this one.
    """

    subject: Expr
    type: Expr
    start: Position
    end: Position
    reach: Position = 0


class Extent(Struct, array_like=True, gc=False):
    start: Position
    end: Position


def lies_in(extents: list[Extent], position: Position) -> bool:
    """`extents` are in order, and do not overlap."""
    before = bisect_right(extents, position, key=lambda extent: extent.start)
    return before > 0 and position < extents[before - 1].end


class Listed(Struct, array_like=True, gc=False):
    """A definition that symbol search offers."""

    name: str
    kind: int
    container: str
    position: Position
    is_test: bool = False
    """Whether the source itself marks it as test code."""


class Imports(Struct, array_like=True, omit_defaults=True):
    """What a file says about its module and other modules, apart from the names that it binds."""

    export_scope: int = 0
    """The scope that importers see."""
    star_imports: list[Expr] = []
    """Modules all of whose public names are in scope here."""
    star_exports: list[Expr] = []
    """Modules all of whose public names importers see here."""
    public_names: list[str] | None = None
    """The names that a star import takes, where the file lists them."""
    package: str = ""
    """The package that the file declares itself part of."""
    unnamed: list[str] = []
    """The specifiers of imports that bind whatever name the imported package declares."""
    namespaces: list[str] = []
    """The full names of the namespaces that the file adds to."""
