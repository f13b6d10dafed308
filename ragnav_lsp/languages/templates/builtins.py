"""The names that Django and Jinja supply themselves, and what their filters give."""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


KEEP_THEIR_INPUT = _words("""
    d default default_if_none dictsortreversed list reject rejectattr reverse select selectattr
    slice sort unique
""")
"""Filters that give what they are given, or a collection of the same things."""

PICK_AN_ELEMENT = _words("first last max min random")

TAKE_AN_ATTRIBUTE = _words("dictsort dictsortreversed groupby rejectattr selectattr")
"""Filters whose first argument names an attribute of the elements."""

FILTERS = (
    KEEP_THEIR_INPUT
    | PICK_AN_ELEMENT
    | TAKE_AN_ATTRIBUTE
    | _words("""
    abs add addslashes attr batch capfirst capitalize center count cut date divisibleby e escape
    escapejs escapeseq filesizeformat float floatformat force_escape forceescape format get_digit
    indent int iriencode items join json_script length length_is linebreaks linebreaksbr linenumbers
    ljust lower make_list map phone2numeric pluralize pprint replace rjust round safe safeseq
    slugify string stringformat striptags sum time timesince timeuntil title tojson trim truncate
    truncatechars truncatechars_html truncatewords truncatewords_html unordered_list upper urlencode
    urlize urlizetrunc wordcount wordwrap xmlattr yesno
""")
)

TESTS = _words("""
    boolean callable defined divisibleby eq equalto escaped even filter float ge gt in integer
    iterable le lower lt mapping ne number odd sameas sequence string test undefined upper
""")

TAGS = _words("""
    break cache continue csrf_token cycle debug do elif else firstof if ifchanged
    ifequal ifnotequal language lorem now plural pluralize print querystring
    resetcycle spaceless static timezone translate widthratio
""")
"""Those that need no handler of their own."""

FUNCTIONS = _words("""
    _ caller cycler dict get_flashed_messages gettext joiner lipsum loop namespace ngettext range
    super url_for
""")

VARIABLES = _words("block csrf_token forloop loop")
