"""Java and Kotlin. Each has its own extractor, and they share packages and rules of meaning."""

from msgspec.structs import replace

from ragnav_lsp.inference.language import Language

JAVA = Language(
    name="java",
    group="jvm",
    suffixes=(".java",),
    grammar="tree_sitter_java:language",
    extractor="ragnav_lsp.languages.jvm.java:extract",
    semantics="ragnav_lsp.languages.jvm.semantics:JvmSemantics",
    testing="ragnav_lsp.languages.jvm.testing:JUnitTests",
    prelude="jvm/prelude.txt",
    shares_names=lambda text: True,
    before_global=rb"(?:class|interface|enum|record)(?:\s|/\*(?s:.*?)\*/|//.*)++",
)
KOTLIN = replace(
    JAVA,
    name="kotlin",
    suffixes=(".kt", ".kts"),
    grammar="tree_sitter_kotlin:language",
    extractor="ragnav_lsp.languages.jvm.kotlin:extract",
    before_global=b"",
)
