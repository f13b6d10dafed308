"""Settings from the editor, and the ones that a team shares in `.ragnav.toml`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

import msgspec
from msgspec import Struct

SHARED_FILE = ".ragnav.toml"

PossibleHits = Literal["distinctive", "never", "always"]


class References(Struct, frozen=True):
    possible: PossibleHits | None = None
    """None leaves the choice to the shared file, and then to `distinctive`."""


class CodeActions(Struct, frozen=True):
    pages: bool = True
    """Whether to offer callers, callees and a route, which a plugin shows in its own way."""


class Features(Struct, frozen=True, rename="camel"):
    """A switch for each standard request."""

    workspace_symbol: bool = True
    references: bool = True
    definition: bool = True
    implementation: bool = True
    document_symbol: bool = True
    call_hierarchy: bool = True
    type_hierarchy: bool = True
    code_action: bool = True
    hover: bool = True
    hover_signature: bool = True
    """Off, a hover shows only the decisions, which no native server has."""
    document_highlight: bool = True
    code_lens: bool = True


class Settings(Struct, frozen=True, rename="camel"):
    auto_index: bool = True
    diagnostics: bool = True
    exclude: tuple[str, ...] = ()
    references: References = References()
    code_actions: CodeActions = CodeActions()
    features: Features = Features()


def parse_settings(raw: object, base: Settings | None = None) -> tuple[Settings, list[str]]:
    """`raw` laid over `base`, and a sentence for each value that had to be left out.

    Keys may be nested or dotted, in any letter case, with or without `_` and `-`.
    """
    settings = base or Settings()
    if raw is None or raw == []:  # Lua sends an empty table as a list
        return settings, []
    if not isinstance(raw, Mapping):
        return settings, ["The settings must be an object."]
    tree: dict[str, Any] = msgspec.to_builtins(settings)
    problems = []
    for keys, value in _leaves(raw, ()):
        if (slot := _slot(tree, keys)) is None:
            continue  # an editor's own setting, or one of a later release
        table, key = slot
        if value is None or (value == [] and isinstance(table[key], dict)):
            continue
        before, table[key] = table[key], value
        try:
            settings = msgspec.convert(tree, Settings)
        except msgspec.ValidationError as error:
            table[key] = before
            cause = str(error).partition(" - at ")[0]
            problems.append(f"The setting {'.'.join(keys)} is ignored: {cause}.")
    return settings, problems


def parse_shared(text: str) -> tuple[Settings, list[str]]:
    """The settings in the text of `.ragnav.toml`."""
    import tomllib

    try:
        settings, problems = parse_settings(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        return Settings(), [f"It is not valid TOML: {error}."]
    return settings, problems


def _leaves(raw: Mapping[Any, Any], above: tuple[str, ...]) -> list[tuple[tuple[str, ...], Any]]:
    leaves = []
    for key, value in raw.items():
        keys = (*above, *str(key).split("."))
        if keys[0] == "ragnav":
            keys = keys[1:]
        nested = isinstance(value, Mapping) and len(keys) < 2
        leaves += _leaves(value, keys) if nested else [(keys, value)]
    return leaves


def _slot(tree: dict[str, Any], keys: tuple[str, ...]) -> tuple[dict[str, Any], str] | None:
    """The table and key of `tree` that `keys` spell."""
    wanted = keys[0].replace("_", "").replace("-", "").lower() if keys else ""
    key = next((key for key in tree if key.lower() in (wanted, wanted.removesuffix("s"))), None)
    if key is None:
        return None
    if len(keys) == 1:
        return tree, key
    return _slot(tree[key], keys[1:]) if isinstance(tree[key], dict) else None
