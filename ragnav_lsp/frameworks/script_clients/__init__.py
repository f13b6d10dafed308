"""What sends requests in JavaScript: `fetch`, axios, supertest and generated API clients."""

from ragnav_lsp.inference.framework import Framework, Reader

VERBS = ("get", "post", "put", "patch", "delete", "head", "options")
FETCHERS = ("fetch", "$fetch", "useFetch", "ofetch")

FRAMEWORK = Framework(
    readers=(
        Reader(
            "typescript",
            "ragnav_lsp.frameworks.script_clients.read:read",
            calls=frozenset({*VERBS, *FETCHERS, "axios", "request"}),
            pattern=rb"/(?<=['\"`}]/)\w",
        ),
        Reader(
            "typescript",
            "ragnav_lsp.frameworks.script_clients.read:read_base_urls",
            calls=frozenset({"setConfig"}),
            pattern=rb"\.(?:BASE|baseURL) =",
        ),
    ),
    expand_text="ragnav_lsp.frameworks.script_clients.expand:expand_text",
)
