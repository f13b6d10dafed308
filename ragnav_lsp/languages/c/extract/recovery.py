"""What error recovery needs to know about C and C++. Directives are gone before it runs."""

import re

from ragnav_lsp.languages.extraction.recovery import Recovery

STRINGS_AND_COMMENTS = re.compile(
    rb"//(?:\\\n|[^\n])*+|/\*.*?\*/"
    rb'|R"(?P<tag>[^\s()\\]{0,16})\(.*?\)(?P=tag)"'
    rb"""|"(?:\\.|[^\\"\n])*+"|'(?<![0-9A-Fa-f]')(?:\\.|[^\\'\n])*+'""",
    re.DOTALL,
)
RECOVERY = Recovery(STRINGS_AND_COMMENTS)
