"""Python and its stubs."""

from ragnav_lsp.inference.language import Language

_NAME = rb"[\w\x80-\xff]+"

PYTHON = Language(
    name="python",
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
