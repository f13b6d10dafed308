"""Lombok: the accessors, builders and loggers that its annotations generate."""

from ragnav_lsp.inference.framework import Framework, Reader

FRAMEWORK = Framework(
    readers=(
        Reader(
            "jvm",
            "ragnav_lsp.frameworks.lombok.generated:read",
            imports=("lombok",),
            pattern=rb"@lombok\.",
        ),
    )
)
