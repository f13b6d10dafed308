"""FastAPI."""

from ragnav_lsp.inference.framework import Framework, Reader

DEPENDS = ("Depends", "Security")
PROVIDED = "fastapi.provided"
"""The rule for what a dependency gives."""
ALIAS = "fastapi.alias"
"""The link at an `Annotated` alias that has a dependency, indexed under the dependency's name."""
ANNOTATED = "fastapi.annotated"
"""The link from a parameter to the dependency of the alias that annotates it."""

_ROUTING = ("FastAPI", "APIRouter", "include_router", "mount", "add_api_route", "url_path_for")

FRAMEWORK = Framework(
    plugin="ragnav_lsp.frameworks.fastapi.plugin:FastApiPlugin",
    readers=(
        Reader("python", "ragnav_lsp.frameworks.fastapi.routes:read", calls=frozenset(_ROUTING)),
        Reader(
            "python",
            "ragnav_lsp.frameworks.fastapi.routes:read_decorators",
            pattern=rb"@[\w.]+\.(?:get|post|put|patch|delete|head|options|api_route|websocket)\(",
        ),
        Reader(
            "python",
            "ragnav_lsp.frameworks.fastapi.dependencies:read",
            calls=frozenset(DEPENDS),
            imports=("fastapi",),
        ),
    ),
    link_targets=("python",),
    imported_as={"python": ("fastapi",)},
)
