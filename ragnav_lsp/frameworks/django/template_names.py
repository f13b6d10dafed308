"""Django's conventions for the names of templates and of tag libraries."""

PLACE_OF_NAME = {"render": 1, "render_to_string": 0, "SimpleTemplateResponse": 0}
"""Which argument of a function names the template. The context is the next."""
RENDERING_CALLS = (*PLACE_OF_NAME, "as_view", "render_to_response")

DEFAULT_ENDINGS = {
    "ListView": "_list.html",
    "DetailView": "_detail.html",
    "CreateView": "_form.html",
    "UpdateView": "_form.html",
    "DeleteView": "_confirm_delete.html",
}
"""A generic view with no `template_name` renders `<app>/<model>` and this ending."""


def views_that_imply(path: str) -> list[str]:
    return [view for view, ending in DEFAULT_ENDINGS.items() if path.endswith(ending)]


def library_name(path: str) -> str | None:
    """The name by which `{% load %}` knows a Python file, if it does."""
    folder, _, name = f"/{path}".rpartition("/")
    return name.removesuffix(".py") if folder.endswith("/templatetags") else None
