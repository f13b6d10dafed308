"""The kinds of link, and the rules, that a template's facts leave to the plugin for templates."""

from __future__ import annotations

import re
from typing import Final

EXTENDS: Final = "templates.extends"
INCLUDE: Final = "templates.include"
"""Its scope holds the variables that the tag passes. With the attribute `only`, no others go."""
IMPORT: Final = "templates.import"
LOAD: Final = "templates.load"
"""A library of Django tags and filters."""

FILTER: Final = "templates.filter"
TAG: Final = "templates.tag"
TEST: Final = "templates.test"
"""Each of these three is a rule for a use or for its function, and the link that registers one."""

CALLEE: Final = "templates.callee"
"""A bare name that is called."""
VARIABLE: Final = "templates.variable"
"""What a name that the template does not bind leads to."""
ATTRIBUTE: Final = "templates.attribute"
"""The value of `a.b`: a key, or a member, which is called if it is a method."""


def index_words(template_name: str) -> list[str]:
    """The word under which links to a template are indexed: the longest in its file's stem."""
    file_name = template_name.rpartition("/")[2]
    words = re.findall(r"\w+", file_name.rpartition(".")[0] or file_name)
    return [max(words, key=len)] if words else []
