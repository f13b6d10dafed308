"""HTTP endpoints in any language: which handler a request reaches.

Readers describe routers, routes and requests with the functions of `record.py`. At question time
`table.py` composes the routes, `requests.py` reads the requests, and `matching.py` joins the two.
"""

from ragnav_lsp.inference.framework import Framework, Reader

PROVIDERS = ("python", "typescript", "go", "jvm", "c_sharp")
"""The language groups in which some reader records routes."""
CONSUMERS = (*PROVIDERS, "templates")
"""Those in which some reader records requests."""
_PYTHON_REQUESTS = (
    *("get", "post", "put", "patch", "delete", "head", "options"),
    *("request", "generic", "stream", "open"),
)

FRAMEWORK = Framework(
    plugin="ragnav_lsp.frameworks.endpoints.plugin:EndpointsPlugin",
    readers=(
        Reader(
            "python",
            "ragnav_lsp.frameworks.endpoints.python_requests:read",
            calls=frozenset(_PYTHON_REQUESTS),
            pattern=b"def test",
        ),
    ),
    link_targets=PROVIDERS,
    imported_as={
        "python": ("django", "rest_framework", "flask", "fastapi", "starlette"),
        "typescript": ("express", "nestjs", "next", "react", "svelte", "sveltejs"),
        "jvm": ("springframework",),
        "c_sharp": ("AspNetCore", "Mvc", "WebApplication"),
        "go": ("http", "chi", "gin"),
    },
)
