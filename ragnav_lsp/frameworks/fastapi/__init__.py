"""FastAPI."""

from ragnav_lsp.inference.framework import Framework, Reader

DEPENDS = ("Depends", "Security")
PROVIDED = "fastapi.provided"
"""The rule for what a dependency gives."""
ALIAS = "fastapi.alias"
"""The link at an `Annotated` alias that has a dependency, indexed under the dependency's name."""
ANNOTATED = "fastapi.annotated"
"""The link from a parameter to the dependency of the alias that annotates it."""

FRAMEWORK = Framework(
    plugin="ragnav_lsp.frameworks.fastapi.plugin:FastApiPlugin",
    readers=(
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
