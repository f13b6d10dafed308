"""Rust's extractor: turns the text of one file into its facts.

Each module below has the rules for one part of the language, as functions that handle some kinds
of syntax node. Local variables are resolved here, as the walk meets them. Every other name is left
to `rust/scopes.py` and `rust/methods.py`, in the terms of `rust/forms.py`.
"""

from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.parsing import Source, parse
from ragnav_lsp.languages.extraction.readers import run_readers
from ragnav_lsp.languages.rust.extract import (
    attributes,
    control_flow,
    expressions,
    functions,
    imports,
    items,
    macros,
    paths,
    traits,
    types,
)
from ragnav_lsp.languages.rust.extract.recovery import RECOVERY
from ragnav_lsp.languages.rust.extract.walk import RustWalk

_HANDLERS = Handlers(
    attributes.handlers,
    control_flow.handlers,
    expressions.handlers,
    functions.handlers,
    imports.handlers,
    items.handlers,
    macros.handlers,
    paths.handlers,
    traits.handlers,
    types.handlers,
)


def extract(source: Source) -> FactsBuilder:
    parsed = parse(source, RECOVERY)
    walk = RustWalk(parsed, _HANDLERS)
    paths.use_blanked_names(walk, parsed.blanked_names)
    walk.visit(parsed.root)
    items.separate_namespaces(walk.facts)
    traits.attach_under_original_names(walk.facts)
    run_readers(walk, parsed)
    return walk.facts
