"""What a language must supply. The shared code knows languages through this type alone."""

from __future__ import annotations

import fnmatch
import importlib
import re
from collections.abc import Callable
from typing import Any, Literal

from msgspec import Struct


class Folders(Struct, frozen=True):
    """Files with one of the `suffixes` count only below a folder that `pattern` finds."""

    pattern: re.Pattern[str]
    suffixes: tuple[str, ...]


class EntryMark(Struct, frozen=True):
    """A file is an entry point if its path and its text match these regular expressions.

    `path` starts at the nearest manifest, and its group `name` is what a person types to run it.
    """

    kind: Literal["program", "server", "module", "subcommand"]
    text: bytes = b""
    path: str = ".*"


class ServerInterface(Struct, frozen=True):
    """How a server calls the code with each request: `signature` is a regular expression for such
    a function, and `name` a name that it always holds.
    """

    name: str
    signature: str


class PackageComment(Struct, frozen=True):
    """Regular expressions for a file's `name`, and for its `text`, with a group of that name."""

    name: str
    text: str


class Language(Struct, frozen=True, eq=False):
    """The parts of a language. Code is named as `module:name`, and loaded on demand."""

    name: str
    suffixes: tuple[str, ...]
    group: str
    """Languages of one group share their modules and may name each other's symbols."""
    grammar: str
    """The function of the grammar's wheel. Empty if the extractor does its own parsing."""
    extractor: str
    """A function from a `Source` to a `FactsBuilder`."""
    semantics: str
    """A subclass of `Semantics`."""
    testing: str = "ragnav_lsp.languages.testing:TestConventions"
    """A subclass of `TestConventions`."""
    modules: str = "ragnav_lsp.inference.module_rules:ModuleRules"
    """A subclass of `ModuleRules`."""
    separator: str = "."
    """What people write between the parts of a qualified name. Facts always have dots."""
    configs: tuple[str, ...] = ()
    """Patterns for the names of files that steer imports."""
    prelude: str = ""
    """A stub under `languages/` that declares the built-in types."""
    defines: bytes = rb"[\w$\x80-\xff]+"
    """Finds, without parsing, every name that a text may define. Too many is fine.

    It is empty where only parsing can tell.
    """
    directives: tuple[bytes, ...] = ()
    """Regular expressions for the comments that tools read, so that changing one is a change."""
    shares_names: Callable[[bytes], bool] | None = None
    """Whether a text may have definitions that other files see with no import that we follow."""
    before_global: bytes = b""
    """A pattern for what stands before the name of every global definition, if anything must."""
    is_embedded: bool = False
    """The code stands in markup, so `grammar` cannot parse a file as a whole."""
    folders: Folders | None = None
    host: str = ""
    """For a language of templates, the group whose code renders its files and gives them values."""
    entry_marks: tuple[EntryMark, ...] = ()
    server_interfaces: tuple[ServerInterface, ...] = ()
    package_comment: PackageComment | None = None
    """Where a package says what it is for."""

    def all_suffixes(self) -> tuple[str, ...]:
        return self.suffixes + (self.folders.suffixes if self.folders else ())

    def defined_in(self, text: bytes) -> set[bytes]:
        found = set(re.findall(self.defines, text))
        return {b"".join(one) if isinstance(one, tuple) else one for one in found}

    def may_define_global(self, text: bytes, name: str) -> bool:
        if not self.shares_names or not self.shares_names(text):
            return False
        pattern = self.before_global + re.escape(name.encode()) + rb"(?!\w)"
        return not self.before_global or re.search(pattern, text) is not None

    def is_steered_by(self, path: str) -> bool:
        return any(fnmatch.fnmatchcase(path.rpartition("/")[2], name) for name in self.configs)


def load(reference: str) -> Any:
    module, _, name = reference.partition(":")
    return getattr(importlib.import_module(module), name)
