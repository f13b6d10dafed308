"""Go's extractor: turns the text of one file into its facts.

Each module below has the rules for one part of the language, as functions that handle some kinds
of syntax node. A handler records the definitions and uses in its node, and returns the expression
for the node's value or type. To add a rule, write such a function in the module where it belongs.
"""

from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.parsing import Source, parse
from ragnav_lsp.languages.extraction.readers import run_readers
from ragnav_lsp.languages.go.extract import (
    calls,
    declarations,
    expressions,
    literals,
    statements,
    types,
    variables,
)
from ragnav_lsp.languages.go.extract.recovery import RECOVERY
from ragnav_lsp.languages.go.extract.walk import GoWalk

_HANDLERS = Handlers(
    declarations.handlers,
    variables.handlers,
    statements.handlers,
    expressions.handlers,
    calls.handlers,
    literals.handlers,
    types.handlers,
)


def extract(source: Source) -> FactsBuilder:
    parsed = parse(source, RECOVERY)
    walk = GoWalk(parsed, _HANDLERS)
    walk.visit(parsed.root)
    run_readers(walk, parsed)
    return walk.facts
