"""React and Preact, with Next.js's `dynamic` and Zustand's stores."""

from ragnav_lsp.inference.framework import Framework, Reader

FRAMEWORK = Framework(
    plugin="ragnav_lsp.frameworks.react.lazy:LazyComponents",
    readers=(
        Reader(
            "typescript",
            "ragnav_lsp.frameworks.react.lazy:read",
            calls=frozenset({"lazy", "dynamic"}),
        ),
    ),
    stubbed={"typescript": ("react", "preact", "next/dynamic", "zustand")},
)
