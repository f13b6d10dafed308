"""The extractor of the languages that are matched by name. It works in three steps.

1. `captures` runs the language's query, which marks names, declarations and scopes.
2. `scopes` meets those in the order of the text, and makes the scopes and definitions.
3. `binding` ties each use to a definition in the same file. What the file does not settle is left
   to be matched by its spelling when a question is asked.
"""

from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.languages.extraction.parsing import Source, parse
from ragnav_lsp.languages.tags.extract import binding, queries, scopes
from ragnav_lsp.languages.tags.extract.captures import Captures
from ragnav_lsp.languages.tags.extract.recovery import recovery_of
from ragnav_lsp.languages.tags.extract.walk import TagWalk


def extract(source: Source) -> FactsBuilder:
    parsed = parse(source, recovery_of(source.language.name))
    walk = TagWalk(parsed, Captures(queries.matches(parsed)))
    scopes.build(walk)
    for mention in walk.mentions:
        binding.record_use(walk, mention)
    return walk.facts
