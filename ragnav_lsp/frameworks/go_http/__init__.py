"""Go's `net/http`, chi and gin: their routes, and the requests of clients and tests."""

from ragnav_lsp.inference.framework import Framework, Reader

CHI_VERBS = ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options")
GIN_VERBS = (*(verb.upper() for verb in CHI_VERBS), "Any")
HANDLES = ("Handle", "HandleFunc", "Method", "MethodFunc")
MAKERS = ("NewServeMux", "NewRouter", "NewMux", "New", "Default")
NESTING = ("Group", "Route", "Mount")
REQUESTS = ("NewRequest", "NewRequestWithContext", "Get", "Head", "Post", "PostForm")

FRAMEWORK = Framework(
    readers=(
        Reader(
            "go",
            "ragnav_lsp.frameworks.go_http.routes:read",
            calls=frozenset({*CHI_VERBS, *GIN_VERBS, *HANDLES, *MAKERS, *NESTING}),
        ),
        Reader(
            "go",
            "ragnav_lsp.frameworks.go_http.requests:read",
            calls=frozenset(REQUESTS),
            imports=("net/http",),
        ),
    ),
)
