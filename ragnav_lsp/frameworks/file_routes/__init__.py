"""Routes that a file's path declares: Next.js's app and pages routers, and SvelteKit's."""

from ragnav_lsp.inference.framework import Framework, Reader

_MODULE = "ragnav_lsp.frameworks.file_routes.routes"

FRAMEWORK = Framework(
    readers=(
        Reader(
            "typescript",
            f"{_MODULE}:read_method_exports",
            pattern=rb"export (?:(?:async )?function |const |(?:const )?\{[^}]*\b)"
            rb"(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)\b",
        ),
        Reader(
            "typescript",
            f"{_MODULE}:read_default_export",
            imports=("next",),
            pattern=rb"res(?:ponse)?\s*\.(?:status|json|send|end|redirect)\b",
        ),
    ),
    expand_route=f"{_MODULE}:expand_route",
)
