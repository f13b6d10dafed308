"""Django."""

from ragnav_lsp.frameworks.django.names import (
    FORM_FACTORIES,
    QUERY_CALLS,
    SETTINGS_SIGNS,
    SIGNAL_CALLS,
)
from ragnav_lsp.frameworks.django.template_names import RENDERING_CALLS
from ragnav_lsp.inference.framework import Framework, Reader
from ragnav_lsp.inference.language import EntryMark

_READ = "ragnav_lsp.frameworks.django.read"
ALWAYS_RUN = ("dispatch", "__call__")
"""The methods of a class-based view that run for every request."""
_TAKE_A_ROUTE = (
    *("reverse", "reverse_lazy", "resolve_url"),
    *("redirect", "HttpResponseRedirect", "HttpResponsePermanentRedirect"),
)

FRAMEWORK = Framework(
    entry_marks=(
        EntryMark("subcommand", rb"^class Command\b", r".*management/commands/(?P<name>\w+)\.py"),
    ),
    handler_members=ALWAYS_RUN,
    plugin="ragnav_lsp.frameworks.django.plugin:DjangoPlugin",
    readers=(
        Reader(
            "python",
            f"{_READ}.urls:read_table",
            calls=frozenset({"path", "re_path", "url"}),
            defines=frozenset({"urlpatterns"}),
        ),
        Reader("python", f"{_READ}.urls:read_names", calls=frozenset(_TAKE_A_ROUTE)),
        Reader("python", f"{_READ}.models:read", imports=("django",)),
        Reader("python", f"{_READ}.parameters:read", imports=("django",)),
        Reader("python", f"{_READ}.parameters:read_requests", defines=frozenset({"request"})),
        Reader("python", f"{_READ}.signals:read", calls=SIGNAL_CALLS),
        Reader("python", f"{_READ}.commands:read", calls=frozenset({"call_command"})),
        Reader("python", f"{_READ}.options:read", imports=("django",)),
        Reader("python", f"{_READ}.options:read_columns", calls=frozenset({"display"})),
        Reader("python", f"{_READ}.options:read_registrations", calls=frozenset({"register"})),
        Reader("python", f"{_READ}.options:read_form_factories", calls=frozenset(FORM_FACTORIES)),
        Reader("python", f"{_READ}.queries:read", calls=QUERY_CALLS),
        Reader("python", f"{_READ}.settings:read", defines=SETTINGS_SIGNS),
        Reader(
            "python",
            f"{_READ}.templates:read_views",
            calls=frozenset(RENDERING_CALLS),
            defines=frozenset({"template_name", "get_template_names", "get_context_data"}),
            imports=("django.views",),
        ),
        Reader("python", f"{_READ}.templates:read_library", calls=frozenset({"Library"})),
        Reader("python", f"{_READ}.templates:read_processors", defines=frozenset({"TEMPLATES"})),
    ),
    stubbed={"python": ("django",)},
    link_targets=("python",),
    imported_as={"python": ("django", "rest_framework")},
)
