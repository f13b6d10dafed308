"""Finds what a folder says about itself: in its package's comment, its manifest or its README."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ragnav_lsp.errors import Unreadable
from ragnav_lsp.knowledge import manifests
from ragnav_lsp.knowledge.markdown import first_sentence
from ragnav_lsp.knowledge.readme import introduction
from ragnav_lsp.languages import language_of
from ragnav_lsp.paths import folder_of, is_test, join, name_of
from ragnav_lsp.workspace.view import View

_HEAD_BYTES = 12_000
_COMMENT_MARKS = re.compile(r"^[ \t]*(?://!?|/\*[*!]?|\*(?!/))?[ \t]*|\*/", re.MULTILINE)
_DOC_LINK = re.compile(r"(?<!\w)\[([^][]+)\](?:\[[^][]*\]|(?!\())|\{@(?:link|code) ([^{}]+)\}")
"""A link to a symbol, as Go, Rust and Java write one."""
_READMES = ("README.md", "README.rst", "README.txt", "README", "readme.md", "Readme.md")


class Description(NamedTuple):
    text: str
    file: str


def purpose(view: View, folder: str) -> Description | None:
    """One sentence about a package."""
    for source in (_from_comments, _from_manifests, _from_readmes):
        for text, file in source(view, folder):
            if " " in (sentence := first_sentence(text)):
                return Description(sentence, file)
    return None


def about(view: View, folder: str) -> Description | None:
    """The opening paragraph of the folder's README, or else its purpose."""
    return next(_from_readmes(view, folder), None) or purpose(view, folder)


def _from_readmes(view: View, folder: str) -> Iterator[Description]:
    for path in (join(folder, name) for name in _READMES):
        if text := introduction(_head(view, path)):
            yield Description(text, path)


def _from_manifests(view: View, folder: str) -> Iterator[Description]:
    return (Description(each.description, each.file) for each in manifests.read(view, folder))


def _from_comments(view: View, folder: str) -> Iterator[Description]:
    by_folder = view.by_paths(_documented_files)
    for path in (*by_folder.get(folder, ()), *by_folder.get(join(folder, "src"), ())):
        language = language_of(path)
        assert language and language.package_comment
        if comment := re.search(language.package_comment.text, _head(view, path)):
            text = _COMMENT_MARKS.sub("", comment["text"])
            yield Description(_DOC_LINK.sub(lambda link: link[1] or f"`{link[2]}`", text), path)


def _documented_files(paths: Collection[str]) -> dict[str, list[str]]:
    """By folder, the files that may hold the comment of its package."""
    by_folder: dict[str, list[str]] = {}
    for path in sorted(paths):
        rule = (language := language_of(path)) and language.package_comment
        if rule and re.fullmatch(rule.name, name_of(path)) and not is_test(name_of(path)):
            by_folder.setdefault(folder_of(path), []).append(path)
    return by_folder


def _head(view: View, path: str) -> str:
    try:
        is_there = path in view.snapshot.files
        return view.text(path)[:_HEAD_BYTES].decode(errors="replace") if is_there else ""
    except Unreadable:
        return ""
