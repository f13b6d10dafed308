"""Django's and Jinja's templates. One extractor reads both, since a file does not say which it is.

What a template gets from Python is left to `frameworks/templates/`, under the names in `rules.py`.
"""

import re

from ragnav_lsp.inference.language import Folders, Language

FOLDER = re.compile(r"(?:^|(?<=/))(?:(?:[\w-]+[-_])?templates|jinja2)/")
_FOLDER_OUTSIDE_DOCS = re.compile(rf"^(?:(?!docs?/)[^/]+/)*?{FOLDER.pattern}")

TEMPLATES = Language(
    name="templates",
    group="templates",
    suffixes=(".jinja", ".jinja2", ".j2", ".djhtml"),
    folders=Folders(
        _FOLDER_OUTSIDE_DOCS,
        (".html", ".htm", ".xhtml", ".txt", ".xml", ".svg", ".eml", ".ics", ".vcf"),
    ),
    host="python",
    is_embedded=True,
    grammar="",
    extractor="ragnav_lsp.languages.templates.extract:extract",
    semantics="ragnav_lsp.languages.templates.semantics:TemplateSemantics",
    modules="ragnav_lsp.languages.templates.modules:TemplateNames",
    defines=rb"\bmacro\s+([\w\x80-\xff]+)",
)
