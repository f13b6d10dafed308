"""Limits on input, set above real use. Past one comes a refusal or a listed skip."""

SOURCE_BYTES = 2_000_000
"""A larger source file is skipped."""

TEXT_BYTES = 20_000_000
"""A larger file of any kind is not searched."""

LINE_LENGTH = 20_000
MINIFIED_CALLS = 100
"""A source file is skipped as minified if one line exceeds both, not counting calls in strings."""

NESTING = 2_000
"""A source file whose syntax nests deeper is skipped. A chained call is one or two levels."""

ALTERNATIVES = 2_000
"""A value that may be one of more things is unknown. This and the next three give a budget gap."""

INFERENCE_DEPTH = 10_000
"""A value that rests on a longer chain of others is unknown. An assignment is two links."""

TYPE_DEPTH = 24
"""A type whose arguments nest deeper loses them."""

TYPE_SIZE = 5_000
"""So does a type with more parts in all."""

MIXIN_FILES = 60
"""If more files derive from a Python class or its subclasses, a method that it lacks is not
sought in the other bases of those. Its calls are then possible uses."""

FILES = 500_000
"""A folder that holds more files and folders, not counting ignored ones, is refused."""

LINK_ALIASES = 200_000
"""Paths that lead through symbolic links. A link that would add more gives a gap."""

CONFIGURATION_BYTES = 500_000
"""A larger JSON, YAML or like file is taken for data, and gives no gap."""

QUERY_LENGTH = 2_000
"""Characters in a query, symbol or intent."""

COMMAND_LENGTH = 30_000
"""Characters in one command that runs tests. Windows allows 32,767. More tests get several."""

IMPACT_SYMBOLS = 3_000
IMPACT_SUITE_SHARE = 0.2
"""Once impact has reached more symbols and a larger share of the test files, it selects all."""

LINEAGE_DEPTH = 50

KNOWLEDGE_BYTES = 1_000_000
"""A larger room, record or architecture decision record is left out."""

MEMORY_BYTES = 1_000_000_000
"""A larger `memory.db` is left out."""

RECORD_LENGTH = 100_000
"""Characters in the text of a new record."""
