"""Tells which files outside our languages could refer to code, and which part of each could.

A file's path decides its kind. Prose, translations, data, lock files and vendored files have
none. Of the rest, comments, sentences and a template's running text are dropped, since a word such
as `save` is common there and says nothing about a function of that name.
"""

from __future__ import annotations

import enum
import re

import msgspec

from ragnav_lsp import limits
from ragnav_lsp.languages import language_of, steers_imports
from ragnav_lsp.paths import name_of


class FileKind(enum.Enum):
    """The value is the noun for one such file."""

    CODE = "source file"
    SCRIPT = "script"
    TEMPLATE = "template"
    NOTEBOOK = "notebook"
    CONFIGURATION = "configuration file"


_MARKUP = """
    html htm xhtml jinja jinja2 j2 njk twig liquid hbs handlebars mustache erb ejs eex heex gohtml
    gotmpl tmpl tpl
"""
_SUFFIXES = {
    FileKind.CODE: """
        asm bat cjsx clj cljc cljs cmake cmd coffee cr cu cuh d dart elm erl ex exs f f90 fish fs
        fsx gd gql gradle graphql groovy hrl hs i inc jl m ml mli mm nim pas pl pm proto ps1 psm1
        pxd pxi pyw pyx r robot s sc scala sol sql swift tcl thrift v vb vim zig zsh
    """,
    FileKind.TEMPLATE: f"""
        {_MARKUP} ascx aspx astro axaml cshtml ftl fxml haml jade jsp jspx mako marko mdx phtml pt
        pug py-tpl qml razor slim vm xaml
    """,
    FileKind.NOTEBOOK: "ipynb qmd rmd",
    FileKind.CONFIGURATION: """
        bazel bzl cfg conf config csproj cue env hcl ini json json5 jsonc jsonnet mk nix plist pro
        properties props service spec targets tf toml xml yaml yml zcml
    """,
}
_BY_SUFFIX = {suffix: kind for kind, words in _SUFFIXES.items() for suffix in words.split()}
_MARKUP_SUFFIXES = {*_MARKUP.split(), "txt"}
_CONFIGURATION_NAME = re.compile(
    r"(?:(?:gnu)?make|docker|container|proc|just|rake|gem|jenkins|snake|vagrant)file\b"
    r"|cmakelists\.txt$|entry_points\.txt$|\.env\b|\.\w+rc$|(?:build|workspace)$"
)
_NOT_CONFIGURATION = re.compile(r"[.-]lock\.\w+$|^npm-shrinkwrap\.json$|^messages\w*\.properties$")
"""Lock files, and Java's bundles of translations."""
_VENDORED = re.compile(r"(?:^|/)(?:_?vendor(?:ed)?|third[_-]?party|node_modules)/|\.min\.\w+$")
_DATA_FOLDER = re.compile(
    r"(?:^|/)(?:(?:test_?)?data|_*fixtures?_*|_*snapshots_*|cassettes|\.palace"
    r"|_?locales?|i18n|l10n|lang|translations)/"
)

_COMMENT_LINE = re.compile(rb"^[ \t]*(?:#+|/?\*+|--|;+|//+)(?:[ \t].*)?$", re.MULTILINE)
_SENTENCE = re.compile(rb"\b(?:[A-Za-z]++ ){6,}[A-Za-z]++\b")
_QUALIFIED_OR_CALLED = re.compile(rb"\b\w++(?:(?:[.:]\w++)+|\()")
# An unclosed part runs to the end of the text, which keeps the search linear.
_MARKUP_CODE = re.compile(
    rb"""
    \{\{.*?(?:\}\}|\Z) | \{%.*?(?:%\}|\Z) | <%.*?(?:%>|\Z) | <\?.*?(?:\?>|\Z) | [$#]\{[^}]*
    | <script\b.*?(?:</script|\Z)
    | <[A-Z][\w.]*                                              # a component
    | \s(?!aria-)(?:on\w+|\w*[-:@(\[*\#][^\s=<>{]*)=(?:"[^"]*|'[^']*)  # a handler or a binding
    """,
    re.VERBOSE | re.DOTALL,
)
_TRANSLATED = re.compile(rb"""(?:\btrans(?:late)?\s+|\b_\(|gettext\w*\()(?:"[^"]*|'[^']*)""")


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def is_vendored(path: str) -> bool:
    return _VENDORED.search(path) is not None


def kind_of(path: str) -> FileKind | None:
    """The kind of a file that is in none of our languages; None if it cannot refer to code."""
    name = name_of(path).lower()
    suffix = name.rpartition(".")[2] if "." in name else ""
    if suffix in _BY_SUFFIX:
        kind = _BY_SUFFIX[suffix]
    elif _CONFIGURATION_NAME.match(name):
        kind = FileKind.CONFIGURATION
    elif "." not in name:
        kind = FileKind.SCRIPT
    else:
        return None
    if kind is FileKind.CONFIGURATION and (
        _DATA_FOLDER.search(path) or _NOT_CONFIGURATION.search(name)
    ):
        return None
    return None if is_vendored(path) else kind


def size_limit(kind: FileKind) -> int | None:
    """The size past which such a file is taken for data, if there is one."""
    is_often_data = kind in (FileKind.CONFIGURATION, FileKind.SCRIPT)
    return limits.CONFIGURATION_BYTES if is_often_data else None


def unanalysed_kind(path: str) -> FileKind | None:
    """The kind of a file that could refer to code in a way that we do not follow."""
    if (language := language_of(path)) is None:
        return kind_of(path)
    return FileKind.TEMPLATE if language.host and _makes_code(path) else None


def _makes_code(template: str) -> bool:
    """The running text of `models.py.j2` or `deploy.yaml.j2` is no prose."""
    stem = template.lower().rpartition(".")[0]
    if language := language_of(stem):
        return not language.host
    return kind_of(stem) in (FileKind.CODE, FileKind.CONFIGURATION)


def code_in(path: str, kind: FileKind, text: bytes) -> bytes:
    """The parts of a file's text that could refer to code."""
    suffix = path.lower().rpartition(".")[2]
    if kind is FileKind.SCRIPT and not text.startswith(b"#!"):
        return b""
    is_markup = suffix == "html" or (suffix in _MARKUP_SUFFIXES and not _makes_code(path))
    if kind is FileKind.TEMPLATE and is_markup:
        text = b"\n".join(_MARKUP_CODE.findall(text))
    elif suffix == "ipynb":
        text = _code_cells(text)
    elif steers_imports(name_of(path)):
        # A manifest's bare words are keys, keywords and dependencies.
        text = b"\n".join(_QUALIFIED_OR_CALLED.findall(_COMMENT_LINE.sub(b"", text)))
    for prose in (_COMMENT_LINE, _TRANSLATED, _SENTENCE):
        text = prose.sub(b"", text)
    return text


def _code_cells(notebook: bytes) -> bytes:
    """All of the text, if it is not a notebook of today's format."""
    try:
        cells = msgspec.json.decode(notebook, type=_Notebook).cells
    except (msgspec.DecodeError, RecursionError):
        return notebook
    return "\n".join("".join(cell.source) for cell in cells if cell.cell_type == "code").encode()
