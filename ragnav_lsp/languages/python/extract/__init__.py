"""Turns a Python file into facts, in one pass over its syntax tree.

Each module here handles one part of the syntax. `walk.py` holds the state that they share.
"""

from __future__ import annotations

from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.parsing import Source, parse
from ragnav_lsp.languages.extraction.readers import run_readers
from ragnav_lsp.languages.python.extract import (
    assignments,
    calls,
    control_flow,
    definitions,
    displays,
    expressions,
    imports,
    lazy_imports,
    patterns,
    strings,
    type_declarations,
)
from ragnav_lsp.languages.python.extract.recovery import RECOVERY
from ragnav_lsp.languages.python.extract.walk import PythonWalk

_HANDLERS = Handlers(
    assignments.handlers,
    calls.handlers,
    control_flow.handlers,
    definitions.handlers,
    displays.handlers,
    expressions.handlers,
    imports.handlers,
    patterns.handlers,
    strings.handlers,
    type_declarations.handlers,
)


def extract(source: Source) -> FactsBuilder:
    parsed = parse(source, RECOVERY)
    walk = PythonWalk(parsed, _HANDLERS, source.text)
    walk.visit(parsed.root)
    assignments.drop_shadowed_fields(walk)
    lazy_imports.bind_lazy_names(walk, parsed.root)
    run_readers(walk, parsed)
    return walk.facts
