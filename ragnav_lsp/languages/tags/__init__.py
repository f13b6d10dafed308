"""The languages whose names are matched by scope and spelling, from one query file each."""

from typing import NamedTuple

from ragnav_lsp.inference.language import Language


class Dialect(NamedTuple):
    """How one of these languages differs from the others. Its query is `<name>.scm`."""

    suffixes: str
    grammar: str = "language"
    """The function of the grammar's wheel."""
    constructor: str = ""
    """The name of a constructor, where that is not the name of its class."""
    implicit_receiver: bool = False
    """Inside a class, a bare name may mean one of its members."""
    calls_only_methods: bool = False
    """A member that is called is a method, and one that is not is a field."""


DIALECTS = {
    "ruby": Dialect(".rb .rake .gemspec", constructor="initialize", implicit_receiver=True),
    "php": Dialect(
        ".php", grammar="language_php", constructor="__construct", calls_only_methods=True
    ),
    "lua": Dialect(".lua"),
    "bash": Dialect(".sh .bash"),
}

TAGGED = tuple(
    Language(
        name=name,
        group=name,
        suffixes=tuple(dialect.suffixes.split()),
        grammar=f"tree_sitter_{name}:{dialect.grammar}",
        extractor="ragnav_lsp.languages.tags.extract:extract",
        semantics="ragnav_lsp.languages.tags.semantics:NameMatching",
        defines=b"",
        shares_names=lambda text: True,
    )
    for name, dialect in DIALECTS.items()
)
