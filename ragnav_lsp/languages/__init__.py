"""The languages that we analyse. Each is a folder: an extractor and its module rules."""

from __future__ import annotations

import fnmatch
import re

from ragnav_lsp.inference.language import Language
from ragnav_lsp.languages.go import GO
from ragnav_lsp.languages.python import PYTHON
from ragnav_lsp.languages.tags import TAGGED
from ragnav_lsp.languages.typescript import SCRIPTS

LANGUAGES: tuple[Language, ...] = (PYTHON, GO, *SCRIPTS, *TAGGED)

_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
_CONFIG = re.compile("|".join(fnmatch.translate(c) for one in LANGUAGES for c in one.configs))


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :].lower())


def head_of(language: Language) -> Language:
    """The first language of its group, in which the group's prelude is written."""
    return next(one for one in LANGUAGES if one.group == language.group)


def steers_imports(name: str) -> bool:
    """Whether a file of this name configures some language's modules."""
    return _CONFIG.match(name) is not None
