"""Java's extractor: turns the text of one file into its facts.

Each module below handles one part of the syntax. A handler records the definitions and uses in its
node, and returns the expression for the node's value or type, with names as `keys.py` spells them.
"""

from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.parsing import Source, parse
from ragnav_lsp.languages.extraction.readers import run_readers
from ragnav_lsp.languages.jvm.java import calls, classes, expressions, members, statements, types
from ragnav_lsp.languages.jvm.walk import RECOVERY, JvmWalk

_HANDLERS = Handlers(
    classes.handlers,
    members.handlers,
    statements.handlers,
    expressions.handlers,
    calls.handlers,
    types.handlers,
)


def extract(source: Source) -> FactsBuilder:
    parsed = parse(source, RECOVERY)
    walk = JvmWalk(parsed, _HANDLERS)
    walk.visit(parsed.root)
    run_readers(walk, parsed)
    return walk.facts
