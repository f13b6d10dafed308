"""The languages that we analyse. Each is a folder: an extractor and its module rules."""

from __future__ import annotations

import fnmatch
import functools
import re

from ragnav_lsp.inference.language import Language
from ragnav_lsp.languages.c import CPP, C
from ragnav_lsp.languages.csharp import CSHARP
from ragnav_lsp.languages.go import GO
from ragnav_lsp.languages.jvm import JAVA, KOTLIN
from ragnav_lsp.languages.python import PYTHON
from ragnav_lsp.languages.rust import RUST
from ragnav_lsp.languages.tags import TAGGED
from ragnav_lsp.languages.templates import TEMPLATES
from ragnav_lsp.languages.typescript import SCRIPTS

LANGUAGES: tuple[Language, ...] = (
    PYTHON,
    GO,
    RUST,
    JAVA,
    KOTLIN,
    CSHARP,
    CPP,
    C,
    *SCRIPTS,
    *TAGGED,
    TEMPLATES,
)

_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
_IN_FOLDERS = {
    suffix: (language.folders.pattern, language)
    for language in LANGUAGES
    if language.folders
    for suffix in language.folders.suffixes
}
_CONFIG = re.compile(
    "|".join(fnmatch.translate(name) for each in LANGUAGES for name in each.configs)
)


def language_of(path: str) -> Language | None:
    suffix = path[path.rfind(".") :].lower()
    if suffix in _IN_FOLDERS:
        pattern, language = _IN_FOLDERS[suffix]
        return language if pattern.search(path) else None
    return _BY_SUFFIX.get(suffix)


def group_of(path: str) -> str:
    """The language group of a source file. For any other file it is empty."""
    language = language_of(path)
    return language.group if language else ""


@functools.cache
def groups_using(group: str) -> tuple[str, ...]:
    """The language groups whose files may name a symbol of this one: it, and its templates."""
    return (group, *(language.group for language in LANGUAGES if language.host == group))


def head_of(language: Language) -> Language:
    """The first language of its group, in which the group's prelude is written."""
    return next(each for each in LANGUAGES if each.group == language.group)


def steers_imports(name: str) -> bool:
    """Whether a file of this name configures some language's modules."""
    return _CONFIG.match(name) is not None
