"""Spring: the mappings of its controllers, its HTTP clients, and the types of Spring Data."""

from ragnav_lsp.inference.framework import Framework, Reader

MAPPINGS = {f"{verb}Mapping": verb.upper() for verb in ("Get", "Post", "Put", "Patch", "Delete")}
"""Each annotation with its method. `RequestMapping` lists its own."""
CLIENT_CALLS = {
    **{verb: verb.upper() for verb in ("get", "post", "put", "patch", "delete", "head", "options")},
    **{
        f"{verb}For{result}": verb.upper()
        for verb in ("get", "post", "patch")
        for result in ("Object", "Entity", "Location")
    },
    "multipart": "POST",
    "exchange": "",
    "uri": "",
}
"""Each call that takes a URL first, with its method if the name says it."""

FRAMEWORK = Framework(
    plugin="ragnav_lsp.frameworks.spring.plugin:SpringPlugin",
    link_targets=("jvm",),
    imported_as={"jvm": ("springframework",)},
    readers=(
        Reader(
            "jvm",
            "ragnav_lsp.frameworks.spring.controllers:read",
            calls=frozenset({*MAPPINGS, "RequestMapping"}),
        ),
        Reader("jvm", "ragnav_lsp.frameworks.spring.clients:read", calls=frozenset(CLIENT_CALLS)),
    ),
    stubbed={"jvm": ("org.springframework.data", "org.springframework.http")},
)
