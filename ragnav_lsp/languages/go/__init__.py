"""Go, with every build tag at once."""

from ragnav_lsp.inference.language import EntryMark, Language, PackageComment, ServerInterface

GO = Language(
    name="go",
    entry_marks=(EntryMark("program", text=rb"^func main\(\)"),),
    server_interfaces=(
        ServerInterface(
            "ServeHTTP", r"ServeHTTP\(\w+ http\.ResponseWriter, \w+ \*http\.Request\) \{"
        ),
    ),
    package_comment=PackageComment(
        r".*\.go", r"(?m)^(?://|/\*)\s*(?P<text>Package \w[\s\S]*?)^package "
    ),
    group="go",
    suffixes=(".go",),
    grammar="tree_sitter_go:language",
    extractor="ragnav_lsp.languages.go.extract:extract",
    semantics="ragnav_lsp.languages.go.semantics:GoSemantics",
    testing="ragnav_lsp.languages.go.testing:GoTests",
    modules="ragnav_lsp.languages.go.modules:GoModules",
    configs=("go.mod", "go.work"),
    directives=(
        rb"//(?:go:|export |line | ?\+build)",
        rb"(?i)/[/*]\s*(?:unordered )?output:(?:.*\n[ \t]*//)*",  # what an Example must print
        rb'(?m)^[ \t]*(?:(?://.*\n[ \t]*)++|/\*(?:[^*]|\*(?!/))*+\*/\s*)(?:import\s*)?"C"',  # cgo
    ),
    prelude="go/prelude.txt",
)
