"""Python and its stubs."""

from ragnav_lsp.facts import expr
from ragnav_lsp.languages.base import Language

_NAME = rb"[\w\x80-\xff]+"

PYTHON = Language(
    name="python",
    family="python",
    suffixes=(".py", ".pyi", ".pyw"),
    grammar="tree_sitter_python:language",
    extractor="ragnav_lsp.languages.python.statements:PythonExtractor",
    modules="ragnav_lsp.languages.python.modules:PythonModules",
    configs=(
        *("pyproject.toml", "setup.cfg", "tox.ini"),
        *("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"),
    ),
    prelude="python/prelude.txt",
    tuple_class="tuple",
    class_member="__class__",
    constructors=("__init__", "__new__"),
    operators={
        expr.ELEMENT: ("__next__", "__anext__"),
        expr.ITERATED: ("__iter__", "__aiter__"),
        expr.INDEXED: ("__getitem__",),
        expr.STORED: ("__get__",),
        expr.CALLED: ("__call__",),
    },
    private_prefix="_",
    rebinds=True,
    defines=rb"\b(?:def|class|type|as)[\s\\]+(%s)|(?<![\w\x80-\xff])(%s+)(?=[\s\\]*[=:,)\]]|\s+in\b)"
    % (_NAME, _NAME),
)
