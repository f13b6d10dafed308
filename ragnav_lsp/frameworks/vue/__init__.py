"""Vue's refs and Pinia's stores. The `.vue` file itself is a language of the TypeScript group."""

from ragnav_lsp.inference.framework import Framework, Reader

FRAMEWORK = Framework(
    plugin="ragnav_lsp.frameworks.vue.plugin:VuePlugin",
    readers=(
        Reader(
            "typescript", "ragnav_lsp.frameworks.vue.pinia:read", calls=frozenset({"defineStore"})
        ),
    ),
    stubbed={"typescript": ("vue", "pinia")},
)
