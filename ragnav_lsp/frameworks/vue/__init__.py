"""Vue's refs, with Pinia and Vuex. A `.vue` file is a language of the TypeScript group."""

from ragnav_lsp.inference.framework import Framework, Reader

MAPPERS = ("mapState", "mapWritableState", "mapGetters", "mapActions", "mapMutations")
SENDERS = ("dispatch", "commit")

FRAMEWORK = Framework(
    plugin="ragnav_lsp.frameworks.vue.plugin:VuePlugin",
    readers=(
        Reader(
            "typescript", "ragnav_lsp.frameworks.vue.pinia:read", calls=frozenset({"defineStore"})
        ),
        Reader(
            "typescript",
            "ragnav_lsp.frameworks.vue.store_names:read",
            calls=frozenset({*MAPPERS, *SENDERS}),
        ),
    ),
    stubbed={"typescript": ("vue", "pinia")},
)
