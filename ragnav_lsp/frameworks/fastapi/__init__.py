"""FastAPI."""

from ragnav_lsp.inference.framework import Framework

FRAMEWORK = Framework(
    readers=(),
)
