"""TypeScript and JavaScript, with JSX."""

import re

from ragnav_lsp.languages.base import Language

WHOLE = "export="
"""The name of what `export =` and `module.exports =` export."""

REQUIRED = "\x01"
"""Prefixes the specifier of a `require`, which a package may answer with another file."""

DYNAMIC = "\x02"
"""Prefixes the specifier of an `import()` call, which is an ES import even in CommonJS."""

_MODULE = re.compile(
    rb"(?m)^(?:import|export)\b(?!\()|\brequire\s*\(|\bmodule\.exports\b|\bexports\.\w"
)


def is_script(text: bytes) -> bool:
    """Whether the file is no module, so that its top-level names are global."""
    return _MODULE.search(text) is None


def _dialect(name: str, grammar: str, *suffixes: str) -> Language:
    return Language(
        name=name,
        family="typescript",
        suffixes=suffixes,
        grammar=grammar,
        extractor="ragnav_lsp.languages.typescript.extract.statements:ScriptExtractor",
        modules="ragnav_lsp.languages.typescript.modules:ScriptModules",
        configs=("tsconfig*.json", "jsconfig*.json", "package.json", "pnpm-workspace.yaml"),
        prelude="typescript/prelude.txt",
        tuple_class="Array",
        class_member="constructor",
        constructors=("constructor",),
        defines=rb"#?[\w$\x80-\xff]+",
        unwritten=("default", WHOLE),
        whole_export=WHOLE,
        super_call="super",
        shares_names=lambda text: b"declare global" in text or is_script(text),
    )


SCRIPTS = (
    _dialect("typescript", "tree_sitter_typescript:language_typescript", ".ts", ".mts", ".cts"),
    _dialect("tsx", "tree_sitter_typescript:language_tsx", ".tsx"),
    _dialect("javascript", "tree_sitter_javascript:language", ".js", ".jsx", ".mjs", ".cjs"),
)
