"""What a language must supply. The resolver knows languages through these types alone."""

from __future__ import annotations

import fnmatch
import importlib
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from msgspec import Struct

from ragnav_lsp.facts.builder import specifier_words
from ragnav_lsp.facts.model import Facts

PRELUDE = "\0prelude"
"""The module, and the path, of the declarations that stand in for a standard library."""


class Project(Struct, frozen=True):
    """What module rules may know: the files of their language, and the ones that steer imports."""

    name: str
    sources: Collection[str]
    configs: Collection[str]
    read_config: Callable[[str], str]
    """Reads a file of any name, or gives an empty text. The rules are dropped if it changes."""


class ModuleRules:
    """Which files an import means. A module is a string that only these rules interpret.

    Rules live until a file is added or removed or a configuration file changes, so they may
    remember anything but the contents of source files. The base class resolves no import.
    """

    def __init__(self, project: Project) -> None:
        self.project = project

    def find(self, importer: str, specifier: str) -> str | None:
        """The module that `specifier` means in the file `importer`; None if it is not ours."""
        return None

    def is_standard(self, specifier: str) -> bool:
        """Whether `specifier` names a module of the language's standard library.

        Ask `find` first: a module of the repository may shadow a standard one.
        """
        return False

    def module_of(self, path: str) -> str:
        """The module that a source file belongs to."""
        return path

    def files(self, module: str) -> Sequence[str]:
        """The files whose exports make up `module`."""
        return (module,)

    def submodule(self, module: str, name: str) -> str | None:
        """The module that `name` means inside the package `module`, if there is one."""
        return None

    def is_importable(self, path: str, facts: Facts) -> bool:
        """Whether importers of the file's module see its names."""
        return True

    def runs_before(self, path: str) -> Sequence[str]:
        """The files whose use runs this file's top-level code, although they do not import it."""
        return self.files(self.module_of(path))

    def problems(self) -> Mapping[str, str]:
        """For each configuration file that is not followed in full, a clause giving the cause."""
        return {}

    def import_words(self, path: str) -> set[str]:
        """Every specifier that finds the file's module has one of these words."""
        return set(specifier_words(self.qualifier(path))[-1:])

    def qualifier(self, path: str) -> str:
        """The dotted name that qualifies the file's symbols."""
        return path.rpartition(".")[0].replace("/", ".")


class Language(Struct, frozen=True, eq=False):
    """`extractor` and `modules` name a class as `module:Class`, imported when first needed."""

    name: str
    suffixes: tuple[str, ...]
    grammar: str
    """The grammar's wheel and its function, as `module:function`."""
    extractor: str
    modules: str = "ragnav_lsp.languages.base:ModuleRules"
    family: str = ""
    """Languages of one family share their modules and may name each other's symbols."""
    configs: tuple[str, ...] = ()
    """Patterns for the names of files that steer imports."""
    prelude: str = ""
    """A file under `languages/` that declares built-in types."""
    tuple_class: str = ""
    """The prelude class whose members a tuple has."""
    class_member: str = ""
    """The member through which an instance gives its class."""
    constructors: tuple[str, ...] = ()
    operators: Mapping[str, tuple[str, ...]] = {}
    """For each operator of `facts.expr`, the methods through which a class can supply it."""
    private_prefix: str = ""
    """An import of everything leaves out names that start so."""
    defines: bytes = rb"[\w$\x80-\xff]+"
    """Finds, without parsing, every name that a text may define. Too many is fine.

    It is empty where only parsing can tell.
    """
    unwritten: tuple[str, ...] = ()
    """Names under which a file can import or export without spelling them, such as `default`."""
    whole_export: str = ""
    """The unwritten name of a value that a module exports in place of itself."""
    super_call: str = ""
    """The word by which a constructor calls the one that it overrides."""
    run_on_import: tuple[str, ...] = ()
    """The names of functions that run when their module is imported."""
    shares_names: Callable[[bytes], bool] | None = None
    """Whether a text may have definitions that other files see with no import that we follow."""
    by_name: bool = False
    """No types or imports are followed, so all that links two files is a name's spelling."""
    implicit_receiver: bool = False
    """Inside a class, a bare name may mean one of its members."""
    calls_apart: bool = False
    """A member that is called is a method, and one that is not is a field."""
    rebinds: bool = False
    """A later function or class replaces an earlier one of its name, instead of merging with it."""
    shared_scope: bool = False
    """The files of a module that declare the same package see each other's top-level names."""
    structural: bool = False
    """Types satisfy interfaces by their methods, and only interfaces dispatch."""
    closed_outside: bool = False
    """Code outside the repository declares its types, so it hands back ours only by generics."""

    def defined_in(self, text: bytes) -> set[bytes]:
        found = set(re.findall(self.defines, text))
        return {b"".join(one) if isinstance(one, tuple) else one for one in found}

    def is_steered_by(self, path: str) -> bool:
        return any(fnmatch.fnmatchcase(path.rpartition("/")[2], name) for name in self.configs)


def load(reference: str) -> Any:
    module, _, name = reference.partition(":")
    return getattr(importlib.import_module(module), name)
