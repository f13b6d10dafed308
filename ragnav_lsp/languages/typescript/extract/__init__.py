"""The extractor for TypeScript, TSX and JavaScript, whose grammars share most kinds of node.

Each module handles one part of the syntax, and `walk.py` holds the state that they share. It looks
only at the text and the grammar, so it also reads code that is embedded in a blanked-out file.
"""

from __future__ import annotations

from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.parsing import Source, parse
from ragnav_lsp.languages.extraction.readers import run_readers
from ragnav_lsp.languages.typescript import recovery
from ragnav_lsp.languages.typescript.extract import (
    assignments,
    branches,
    calls,
    classes,
    conditions,
    expressions,
    functions,
    imports,
    jsdoc,
    jsx,
    literals,
    namespaces,
    statements,
    types,
    variables,
)
from ragnav_lsp.languages.typescript.extract.walk import ScriptWalk

HANDLERS = Handlers(
    assignments.handlers,
    branches.handlers,
    calls.handlers,
    classes.handlers,
    conditions.handlers,
    expressions.handlers,
    functions.handlers,
    imports.handlers,
    jsdoc.handlers,
    jsx.handlers,
    literals.handlers,
    namespaces.handlers,
    statements.handlers,
    types.handlers,
    variables.handlers,
)


def extract(source: Source) -> FactsBuilder:
    parsed = parse(source, recovery.RECOVERY)
    walk = ScriptWalk(parsed, HANDLERS)
    if parsed.text != source.text:
        walk.inline_imports = recovery.inline_imports(source.text)
    walk.visit(parsed.root)
    assignments.finish(walk)
    if walk.is_script:
        namespaces.declare_script_globals(walk)
    run_readers(walk, parsed)
    return walk.facts
