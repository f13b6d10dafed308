"""Rust, with every `cfg` at once."""

from ragnav_lsp.inference.language import EntryMark, Language, PackageComment

RUST = Language(
    name="rust",
    entry_marks=(
        EntryMark("program", path=r"src/(?:main|bin/.*)\.rs", text=rb"\bfn main\("),
        EntryMark("module", path=r"src/lib\.rs"),
    ),
    package_comment=PackageComment(r"(?:lib|main|mod)\.rs", r"(?m)(?P<text>(?:^//!.*\n)+)"),
    group="rust",
    suffixes=(".rs",),
    grammar="tree_sitter_rust:language",
    extractor="ragnav_lsp.languages.rust.extract:extract",
    semantics="ragnav_lsp.languages.rust.semantics:RustSemantics",
    testing="ragnav_lsp.languages.rust.testing:RustTests",
    modules="ragnav_lsp.languages.rust.modules:RustModules",
    separator="::",
    configs=("Cargo.toml",),
    prelude="rust/prelude.txt",
    shares_names=lambda text: b"macro_rules" in text,
)
