"""What frameworks add to a language: stubs, readers of their syntax, and plugins for inference.

Each is a folder whose `__init__.py` declares a `Framework`. That file imports nothing heavy, so a
repository that does not use the framework loads none of its code. docs/frameworks.md has the steps.
"""

from __future__ import annotations

import functools
import importlib
import pkgutil

from ragnav_lsp.inference.framework import Framework, Reader
from ragnav_lsp.inference.language import Language


@functools.cache
def all_frameworks() -> dict[str, Framework]:
    """By the name of its folder."""
    folders = sorted(module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)
    return {name: importlib.import_module(f"{__name__}.{name}").FRAMEWORK for name in folders}


@functools.cache
def readers_for(language: Language) -> tuple[Reader, ...]:
    every = (reader for framework in all_frameworks().values() for reader in framework.readers)
    return tuple(reader for reader in every if reader.group == language.group)
