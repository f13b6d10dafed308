"""Which files an import means, worked out from paths and configuration files alone."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec import Struct

from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.facts.tokens import specifier_words

PRELUDE = "\0prelude"
"""The module, and the path, of the declarations that stand in for a standard library."""
STUB = "\0stub:"
"""This and a specifier are the module, and the path, of a framework's stub."""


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

    def roots_named(self, name: str) -> Sequence[str]:
        """The top files of the libraries that the configuration calls so, such as a crate's."""
        return ()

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
        """The dotted name that qualifies the file's symbols, as far as its path says."""
        return path.rpartition(".")[0].replace("/", ".")
