"""Vue's and Svelte's single-file components.

The TypeScript extractor reads the script blocks, with all else blanked. Each expression of the
markup is then parsed where it stands and visited by the same walk, so positions are the file's own.

A component is its file's module: a default import gives that module, and a tag calls it. The module
exports its props as `PROPS`, and an attribute of the tag writes one of their fields.
"""

import re

PROPS = "$props"

_WORD_START = re.compile(r"\B(?=[A-Z])")
_AFTER_HYPHEN = re.compile(r"-(\w)")


def kebab_case(name: str) -> str:
    return _WORD_START.sub("-", name).lower()


def camel_case(name: str) -> str:
    return _AFTER_HYPHEN.sub(lambda letter: letter[1].upper(), name)


def pascal_case(name: str) -> str:
    return camel_case("-" + name)
