"""NestJS: controllers and the application's global prefix."""

from ragnav_lsp.inference.framework import Framework, Reader

VERBS = ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "All", "Sse")

FRAMEWORK = Framework(
    readers=(
        Reader(
            "typescript",
            "ragnav_lsp.frameworks.nestjs.controllers:read",
            calls=frozenset({*VERBS, "Controller", "setGlobalPrefix", "enableVersioning"}),
            imports=("@nestjs/core",),
        ),
    ),
    expand_route="ragnav_lsp.frameworks.nestjs.controllers:expand_route",
)
