"""Joins templates to Python: what renders them, with which variables, filters and tags.

Django's and Flask's own calls are read in their folders, with the help of the modules here.
"""

from ragnav_lsp.inference.framework import Framework, Reader

_JINJA = "ragnav_lsp.frameworks.templates.jinja:read"
_MENTIONS = "ragnav_lsp.frameworks.templates.renders:read_mentions"
_CONTEXTS = "ragnav_lsp.frameworks.templates.contexts:read_context_functions"
_INLINE = "ragnav_lsp.frameworks.templates.inline:read"
_COMPILING = frozenset({"Template", "from_string", "render_template_string"})

FRAMEWORK = Framework(
    plugin="ragnav_lsp.frameworks.templates.plugin:TemplatesPlugin",
    readers=(
        Reader(
            "python",
            _JINJA,
            calls=frozenset({"get_template", "select_template", "TemplateResponse"}),
            imports=("jinja2", "flask", "quart", "fastapi.templating", "starlette.templating"),
            pattern=rb"env\.(?:filters|globals|tests)\b",
        ),
        Reader("python", _MENTIONS, imports=("jinja2", "flask"), pattern=rb"""\.html["']"""),
        Reader("python", _INLINE, calls=_COMPILING),
        Reader("python", _CONTEXTS, imports=("django", "flask")),
        Reader("templates", "ragnav_lsp.frameworks.templates.urls:read"),
    ),
    link_targets=("python", "templates"),
)
