"""Go, with every build tag at once."""

from ragnav_lsp.languages.base import Language

GO = Language(
    name="go",
    family="go",
    suffixes=(".go",),
    grammar="tree_sitter_go:language",
    extractor="ragnav_lsp.languages.go.statements:GoExtractor",
    modules="ragnav_lsp.languages.go.modules:GoModules",
    configs=("go.mod", "go.work"),
    prelude="go/prelude.txt",
    tuple_class="slice",
    run_on_import=("init",),
    shared_scope=True,
    structural=True,
    closed_outside=True,
)
