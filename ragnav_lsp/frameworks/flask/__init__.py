"""Flask."""

from ragnav_lsp.inference.framework import Framework, Reader

GLOBALS = "g"
"""What the scope that holds a file's assignments to `g` is attached to."""
HOOKS = (
    *("before_request", "after_request", "before_first_request", "teardown_request"),
    *("before_app_request", "after_app_request", "teardown_app_request", "teardown_appcontext"),
    *("context_processor", "app_context_processor", "shell_context_processor"),
    *("url_defaults", "app_url_defaults", "url_value_preprocessor", "app_url_value_preprocessor"),
    *("after_this_request", "user_loader", "request_loader"),
)
"""Each takes a function for Flask to call, as a decorator or as an argument."""
HOOK_ARGUMENTS = {**dict.fromkeys(HOOKS, 0), "register_error_handler": 1}
_ROUTING = (
    *("Flask", "Blueprint", "Api", "register_blueprint", "init_app"),
    *("add_url_rule", "add_resource", "url_for", "redirect"),
)
HOOK = "flask.hook"
"""The link at which a function is registered to be called."""

FRAMEWORK = Framework(
    handler_members=("dispatch_request",),
    plugin="ragnav_lsp.frameworks.flask.plugin:FlaskPlugin",
    readers=(
        Reader("python", "ragnav_lsp.frameworks.flask.routes:read", calls=frozenset(_ROUTING)),
        Reader(
            "python",
            "ragnav_lsp.frameworks.flask.routes:read_decorators",
            pattern=rb"@[\w.]+\.(?:route|get|post|put|patch|delete)\(",
        ),
        Reader(
            "python",
            "ragnav_lsp.frameworks.flask.context:read",
            calls=frozenset(HOOK_ARGUMENTS),
            imports=("flask",),
        ),
        Reader(
            "python",
            "ragnav_lsp.frameworks.flask.templates:read",
            calls=frozenset({"render_template", "stream_template", "template_filter"}),
            imports=("flask", "quart"),
        ),
    ),
    stubbed={"python": ("flask",)},
    link_targets=("python",),
    imported_as={"python": ("flask",)},
)
