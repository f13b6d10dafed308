"""C and C++, with every branch of the preprocessor at once and no macro expanded.

A `.h` file may be either, and is read as C++ unless its text rules that out.
"""

from ragnav_lsp.inference.language import EntryMark, Language


def _language(name: str, suffixes: str) -> Language:
    return Language(
        name=name,
        group="c",
        suffixes=tuple(suffixes.split()),
        entry_marks=(EntryMark("program", text=rb"^(?:int\s+)?main ?\("),),
        grammar=f"tree_sitter_{name}:language",
        extractor="ragnav_lsp.languages.c.extract:extract",
        semantics="ragnav_lsp.languages.c.semantics:CSemantics",
        testing="ragnav_lsp.languages.c.testing:CTests",
        modules="ragnav_lsp.languages.c.modules:Includes",
        separator="::",
        prelude="c/prelude.txt",
        defines=b"",
        shares_names=lambda text: True,
    )


CPP = _language("cpp", ".cc .cpp .cxx .c++ .h .hh .hpp .hxx .ipp")
C = _language("c", ".c")
