"""TypeScript and JavaScript, with JSX and with Vue's and Svelte's components."""

import re

from msgspec import structs

from ragnav_lsp.facts import expr
from ragnav_lsp.inference.language import EntryMark, Language

WHOLE = "export="
"""The name of what `export =` and `module.exports =` export."""

REQUIRED = "\x01"
"""Prefixes the specifier of a `require`, which a package may answer with another file."""

DYNAMIC = "\x02"
"""Prefixes the specifier of an `import()` call, which is an ES import even in CommonJS."""

MODULE_DECLARATION = "declare"
"""The name of a synthetic global in each `declare module`, by which the index finds them all."""

PARAMETERS = expr.Literal("Parameters")
"""Subscripted with a function, it gives the tuple of that function's parameters."""

_DECLARES_ELSEWHERE = re.compile(rb"declare\s+(?:global|module)\b")
_MODULE = re.compile(
    rb"(?m)^(?:import|export)\b(?!\()|\brequire\s*\(|\bmodule\.exports\b|\bexports\.\w"
)


def is_script(text: bytes) -> bool:
    """Whether the file is no module, so that its top-level names are global."""
    return _MODULE.search(text) is None


def _dialect(name: str, grammar: str, *suffixes: str) -> Language:
    return Language(
        name=name,
        entry_marks=(EntryMark("module", path=r"(?:src/)?(?:index|main|server)\.\w+"),),
        group="typescript",
        suffixes=suffixes,
        grammar=grammar,
        extractor="ragnav_lsp.languages.typescript.extract:extract",
        semantics="ragnav_lsp.languages.typescript.semantics:ScriptSemantics",
        testing="ragnav_lsp.languages.typescript.testing:ScriptTests",
        modules="ragnav_lsp.languages.typescript.modules:ScriptModules",
        configs=("tsconfig*.json", "jsconfig*.json", "package.json", "pnpm-workspace.yaml"),
        directives=(rb"///\s*<reference", rb"/[/*][\s*]*@(?:jsx|jest-|vitest-)"),
        prelude="typescript/prelude.txt",
        defines=rb"#?[\w$\x80-\xff]+",
        shares_names=lambda text: bool(_DECLARES_ELSEWHERE.search(text)) or is_script(text),
    )


def _component(name: str) -> Language:
    """Its extractor chooses the grammar by the `lang` of the file's scripts."""
    return structs.replace(
        TYPESCRIPT,
        name=name,
        suffixes=(f".{name}",),
        extractor=f"ragnav_lsp.languages.typescript.components.{name}:extract",
        shares_names=lambda text: bool(_DECLARES_ELSEWHERE.search(text)),
        is_embedded=True,
    )


TYPESCRIPT = _dialect(
    "typescript", "tree_sitter_typescript:language_typescript", ".ts", ".mts", ".cts"
)
TSX = _dialect("tsx", "tree_sitter_typescript:language_tsx", ".tsx")
JAVASCRIPT = _dialect(
    "javascript", "tree_sitter_javascript:language", ".js", ".jsx", ".mjs", ".cjs"
)
VUE = _component("vue")
SCRIPTS = (TYPESCRIPT, TSX, JAVASCRIPT, VUE, _component("svelte"))
