"""Django REST framework."""

from ragnav_lsp.inference.framework import Framework, Reader

FRAMEWORK = Framework(
    expand_route="ragnav_lsp.frameworks.rest_framework.viewsets:expand_route",
    readers=(
        Reader(
            "python",
            "ragnav_lsp.frameworks.rest_framework.routers:read",
            calls=frozenset({"DefaultRouter", "SimpleRouter", "register", "action"}),
        ),
    ),
)
