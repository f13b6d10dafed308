"""Django REST framework. Its stubs derive from Django's, whose plugin then applies to them."""

from ragnav_lsp.inference.framework import Framework, Reader

FRAMEWORK = Framework(
    handler_members=("list", "create", "retrieve", "update", "partial_update", "destroy"),
    expand_route="ragnav_lsp.frameworks.rest_framework.viewsets:expand_route",
    readers=(
        Reader(
            "python",
            "ragnav_lsp.frameworks.rest_framework.routers:read",
            calls=frozenset({"DefaultRouter", "SimpleRouter", "register", "action"}),
        ),
        Reader(
            "python",
            "ragnav_lsp.frameworks.rest_framework.members:read",
            imports=("rest_framework",),
        ),
    ),
    stubbed={"python": ("rest_framework",)},
)
