"""What a framework must declare. The shared code knows frameworks through these types alone."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct

from ragnav_lsp.inference.language import EntryMark


class Reader(Struct, frozen=True):
    """A second look at a file of the language `group`, once the extractor has walked it.

    `function`, as `module:name`, takes the walk and the root of the syntax tree, and adds uses and
    links to the facts. It is loaded and run only for a file that has one of the signs below.
    """

    group: str
    function: str
    calls: frozenset[str] = frozenset()
    """Names that the file calls. The walk keeps those calls in `calls`."""
    imports: tuple[str, ...] = ()
    """Starts of specifiers that it imports."""
    defines: frozenset[str] = frozenset()
    """Names that it binds, in any scope."""
    pattern: bytes = b""
    """A regular expression that its text matches. Every file is searched, so start it literally."""


class Framework(Struct, frozen=True, eq=False):
    plugin: str = "ragnav_lsp.inference.plugin:Plugin"
    """A subclass of `Plugin`, as `module:name`."""
    readers: tuple[Reader, ...] = ()
    entry_marks: tuple[EntryMark, ...] = ()
    stubbed: Mapping[str, tuple[str, ...]] = {}
    """For a language group, the starts of the specifiers that it has stubs for."""
    link_targets: tuple[str, ...] = ()
    """The language groups whose symbols its links may lead to."""
    imported_as: Mapping[str, tuple[str, ...]] = {}
    """For a language group, words of which some import has one if a repository uses the framework.

    In any other repository its links are not sought. With no words they always are.
    """
    expand_text: str = ""
    """A function, as `module:name`, that reads a `Computed` of the framework as part of a URL.

    It takes the resolver and an `Origin`, and gives texts as `frameworks/endpoints/texts.py` does.
    """
    handler_members: tuple[str, ...] = ()
    """The methods of a class that its routes run without naming them."""
    expand_route: str = ""
    """A function, as `module:name`, for routes that depend on a file's path or on other files.

    It takes the resolver and a `Route` of `frameworks/endpoints/table.py`, and gives the routes
    that this stands for.
    """
