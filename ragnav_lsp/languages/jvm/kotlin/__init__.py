"""Kotlin's extractor: turns the text of one file into its facts.

It goes as far as packages, imports, qualifiers and declared types. The receiver and the parameters
of a lambda are inferred only for the scope functions, such as `apply` and `let`, and a smart cast
is not, so what is used on the others is only possible.
"""

from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.parsing import Source, parse
from ragnav_lsp.languages.extraction.readers import run_readers
from ragnav_lsp.languages.jvm.kotlin import classes, expressions, functions, types
from ragnav_lsp.languages.jvm.kotlin.recovery import RECOVERY
from ragnav_lsp.languages.jvm.walk import JvmWalk

_HANDLERS = Handlers(classes.handlers, functions.handlers, expressions.handlers, types.handlers)


def extract(source: Source) -> FactsBuilder:
    # The grammar's scanner reads an annotation up to the next space, and never stops without one.
    parsed = parse(source._replace(text=source.text + b"\n"), RECOVERY)
    walk = JvmWalk(parsed, _HANDLERS)
    walk.visit(parsed.root)
    run_readers(walk, parsed)
    return walk.facts
