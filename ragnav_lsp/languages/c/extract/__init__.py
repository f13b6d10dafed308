"""The extractor of C and C++: turns the text of one file into its facts.

A grammar cannot parse code that needs the preprocessor. So `preprocessor` and `macro_words` first
blank the directives and the macros that would derail it, and `unparsed` reads those as tokens. The
other modules handle the nodes of the tree, each for one part of the languages.
"""

import re

from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.languages.c import C
from ragnav_lsp.languages.c.extract import (
    classes,
    declarations,
    expressions,
    initializers,
    macro_words,
    namespaces,
    preprocessor,
    types,
    unparsed,
)
from ragnav_lsp.languages.c.extract.recovery import RECOVERY
from ragnav_lsp.languages.c.extract.walk import CWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.parsing import Source, parse

_HANDLERS = Handlers(
    classes.handlers,
    declarations.handlers,
    expressions.handlers,
    initializers.handlers,
    namespaces.handlers,
    types.handlers,
)
_ONLY_C = re.compile(
    rb"(?:\*|\w )(?<!operator )(?:new|class|private|public|template|delete) ?[,;)]"
)
"""Declares a name that is a keyword in C++, so a header that has it needs the grammar of C."""


def extract(source: Source) -> FactsBuilder:
    code = preprocessor.without_comments(source.text)
    directives = preprocessor.directives(code)
    skipped = preprocessor.skipped_branches(code, directives)
    hidden = [directive.span for directive in directives] + skipped
    parsed_code = preprocessor.blank(code, hidden)
    macros = list(macro_words.find(parsed_code))
    language = C if _ONLY_C.search(parsed_code) else source.language
    text = preprocessor.blank(source.text, hidden + macros)
    parsed = parse(source._replace(language=language, text=text), RECOVERY)
    walk = CWalk(parsed, _HANDLERS)
    walk.visit(parsed.root)
    reader = unparsed.Reader(walk, source.text, code)
    for directive in directives:
        reader.read_directive(directive)
    for span in skipped + macros:
        reader.read_code(span)
    return walk.facts
