"""Python and its stubs."""

from ragnav_lsp.inference.language import EntryMark, Language, PackageComment, ServerInterface

_NAME = rb"[\w\x80-\xff]+"

PYTHON = Language(
    name="python",
    entry_marks=(
        EntryMark("program", path=r"(?:.*/)?__main__\.py"),
        EntryMark("server", path=r"(?:.*/)?[aw]sgi\.py", text=rb"^app(?:lication)? *="),
        EntryMark("module", path=r"(?:src/)?\w+/__init__\.py", text=rb"^(?:from|import) "),
        EntryMark("program", text=rb"^if __name__ *== *.__main__"),
    ),
    server_interfaces=(
        ServerInterface(
            "start_response", r"def \w+\(\s*(?:self,\s*)?environ\b[^()]*start_response"
        ),
        ServerInterface(
            "receive", r"async def \w+\(\s*(?:self,\s*)?scope\b[^()]*receive[^()]*send"
        ),
    ),
    package_comment=PackageComment(
        r"__init__\.py", r"\A(?:[ \t]*(?:#.*)?\n)*+[rRuU]?(\"{3}|'{3})(?P<text>[\s\S]*?)\1"
    ),
    group="python",
    suffixes=(".py", ".pyi", ".pyw"),
    grammar="tree_sitter_python:language",
    extractor="ragnav_lsp.languages.python.extract:extract",
    semantics="ragnav_lsp.languages.python.semantics:PythonSemantics",
    testing="ragnav_lsp.languages.python.testing:PythonTests",
    modules="ragnav_lsp.languages.python.modules:PythonModules",
    configs=(
        *("pyproject.toml", "setup.cfg", "tox.ini"),
        *("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"),
    ),
    prelude="python/prelude.txt",
    defines=rb"\b(?:def|class|type|as)[\s\\]+(%s)|(?<![\w\x80-\xff])(%s+)(?=[\s\\]*[=:,)\]]|\s+in\b)"
    % (_NAME, _NAME),
)
