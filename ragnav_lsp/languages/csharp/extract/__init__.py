"""The extractor for C#: turns the text of one file into its facts.

Each module below has the rules for one part of the language, as functions that handle some kinds
of syntax node. A handler records the definitions and uses in its node, and returns the expression
for the node's value. The names in those expressions are the keys that `keys.py` explains.
"""

from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.languages.csharp.extract import (
    attributes,
    calls,
    creation,
    declarations,
    directives,
    expressions,
    lambdas,
    members,
    namespaces,
    patterns,
    queries,
    statements,
    types,
)
from ragnav_lsp.languages.csharp.extract.recovery import RECOVERY
from ragnav_lsp.languages.csharp.extract.walk import CSharpWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.parsing import Source, parse
from ragnav_lsp.languages.extraction.readers import run_readers

_HANDLERS = Handlers(
    namespaces.handlers,
    declarations.handlers,
    members.handlers,
    attributes.handlers,
    statements.handlers,
    patterns.handlers,
    expressions.handlers,
    calls.handlers,
    creation.handlers,
    lambdas.handlers,
    queries.handlers,
    types.handlers,
)


def extract(source: Source) -> FactsBuilder:
    merged = directives.merge_branches(source.text)
    parsed = parse(source._replace(text=merged.text), RECOVERY)
    walk = CSharpWalk(parsed._replace(blanked_names=()), _HANDLERS)
    walk.visit(parsed.root)
    walk.use_unparsed([*merged.left_out, *parsed.blanked_names])
    run_readers(walk, parsed)
    return walk.facts
