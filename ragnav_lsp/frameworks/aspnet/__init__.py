"""ASP.NET Core: controllers, minimal APIs, the requests of `HttpClient`, and its services."""

from ragnav_lsp.inference.framework import Framework, Reader

VERBS = ("Get", "Post", "Put", "Patch", "Delete")
REQUESTS = {
    **{f"{verb}Async": verb for verb in VERBS},
    **{f"{verb}AsJsonAsync": verb for verb in ("Post", "Put", "Patch")},
    **{f"Get{result}Async": "Get" for result in ("String", "Stream", "ByteArray", "FromJson")},
    "DeleteFromJsonAsync": "Delete",
}
"""The methods of `HttpClient` that take a URL first, each with the HTTP method that it sends."""

FRAMEWORK = Framework(
    readers=(
        Reader(
            "c_sharp",
            "ragnav_lsp.frameworks.aspnet.controllers:read",
            imports=("Microsoft.AspNetCore.Mvc",),
            pattern=rb"Controller|\[(?:Route|Http)",
        ),
        Reader("c_sharp", "ragnav_lsp.frameworks.aspnet.minimal_apis:read", pattern=rb"Map|WebApp"),
        Reader(
            "c_sharp",
            "ragnav_lsp.frameworks.aspnet.requests:read",
            calls=frozenset({*REQUESTS, "HttpRequestMessage"}),
        ),
    ),
    stubbed={"c_sharp": ("Microsoft.Extensions.",)},
    expand_route="ragnav_lsp.frameworks.aspnet.controllers:expand_route",
)
