"""The languages whose names are matched by scope and spelling, from one query file each."""

from ragnav_lsp.languages.base import Language


def _tagged(
    name: str,
    suffixes: str,
    *,
    grammar: str = "",
    family: str = "",
    constructor: str = "",
    implicit_receiver: bool = False,
    calls_apart: bool = False,
) -> Language:
    """Its query is `<name>.scm` in this folder."""
    return Language(
        name=name,
        family=family or name,
        suffixes=tuple(suffixes.split()),
        grammar=grammar or f"tree_sitter_{name}:language",
        extractor="ragnav_lsp.languages.tags.extractor:TagExtractor",
        constructors=(constructor,) if constructor else (),
        defines=b"",
        shares_names=lambda text: True,
        by_name=True,
        implicit_receiver=implicit_receiver,
        calls_apart=calls_apart,
    )


TAGGED = (
    _tagged("rust", ".rs", calls_apart=True),
    _tagged("java", ".java", family="jvm", implicit_receiver=True, calls_apart=True),
    _tagged("kotlin", ".kt .kts", family="jvm", implicit_receiver=True),
    _tagged("c", ".c"),
    _tagged("cpp", ".cc .cpp .cxx .c++ .h .hh .hpp .hxx .ipp", family="c", implicit_receiver=True),
    _tagged("c_sharp", ".cs", implicit_receiver=True),
    _tagged("ruby", ".rb .rake .gemspec", constructor="initialize", implicit_receiver=True),
    _tagged(
        "php",
        ".php",
        grammar="tree_sitter_php:language_php",
        constructor="__construct",
        calls_apart=True,
    ),
    _tagged("lua", ".lua"),
    _tagged("bash", ".sh .bash"),
)
