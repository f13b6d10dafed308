"""Svelte's runes and stores. The `.svelte` file itself is a language of the TypeScript group."""

from ragnav_lsp.inference.framework import Framework

FRAMEWORK = Framework(stubbed={"typescript": ("svelte",)})
