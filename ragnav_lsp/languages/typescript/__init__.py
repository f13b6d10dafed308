"""TypeScript and JavaScript, with JSX."""

from ragnav_lsp.languages.base import Language

SCRIPTS: tuple[Language, ...] = ()
