"""Java and Kotlin. Each has its own extractor, and they share packages and rules of meaning."""

from msgspec.structs import replace

from ragnav_lsp.inference.language import EntryMark, Language, PackageComment, ServerInterface

JAVA = Language(
    name="java",
    entry_marks=(EntryMark("program", text=rb"^[ \t]*(?:public )?static void main\("),),
    server_interfaces=(
        ServerInterface("ServletRequest", r"void service\(\s*(?:final )?(?:Http)?ServletRequest\b"),
    ),
    package_comment=PackageComment(r"package-info\.java", r"/\*\*(?P<text>[\s\S]*?)\*/"),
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
    entry_marks=(EntryMark("program", text=rb"^(?:suspend )?fun main\("),),
    suffixes=(".kt", ".kts"),
    grammar="tree_sitter_kotlin:language",
    extractor="ragnav_lsp.languages.jvm.kotlin:extract",
    before_global=b"",
)
