"""The languages whose names are matched by scope and spelling, from one query file each."""

from ragnav_lsp.languages.base import Language

TAGGED: tuple[Language, ...] = ()
