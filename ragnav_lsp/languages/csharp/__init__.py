"""C#, with every branch of its conditional compilation at once."""

from ragnav_lsp.inference.language import EntryMark, Language

CSHARP = Language(
    name="c_sharp",
    entry_marks=(
        EntryMark("program", text=rb"\bstatic [\w <>]+ Main\("),
        EntryMark("program", path=r"(?:.*/)?Program\.cs"),
    ),
    group="c_sharp",
    suffixes=(".cs",),
    grammar="tree_sitter_c_sharp:language",
    extractor="ragnav_lsp.languages.csharp.extract:extract",
    semantics="ragnav_lsp.languages.csharp.semantics:CSharpSemantics",
    testing="ragnav_lsp.languages.csharp.testing:CSharpTests",
    modules="ragnav_lsp.languages.csharp.modules:CSharpProjects",
    configs=("*.csproj", "Directory.Build.props", "Directory.Build.targets"),
    prelude="csharp/prelude.txt",
    defines=b"",
    shares_names=lambda text: True,
)
