"""Express: applications, routers and their routes."""

from ragnav_lsp.inference.framework import Framework, Reader

VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "all")
MAKERS = ("express", "Router")

FRAMEWORK = Framework(
    readers=(
        Reader(
            "typescript",
            "ragnav_lsp.frameworks.express.routes:read",
            calls=frozenset({*VERBS, *MAKERS, "use"}),
        ),
    ),
)
