"""What a route is asked for, once its arguments are checked."""

from __future__ import annotations

from msgspec import Struct

from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.queries import arguments
from ragnav_lsp.results import Rule, Scope


class Request(Struct, frozen=True):
    """`scope_path` is a file or a room's name, as the caller spelled it. `max_nodes` may be 0."""

    intent: str
    scope: Scope = "palace"
    scope_path: str = ""
    max_nodes: int = 10
    min_confidence: float = 0.7


def checked(
    intent: str, scope: str, scope_path: str, max_nodes: int, min_confidence: float
) -> Request:
    if not isinstance(intent, str) or not intent:
        raise ArgumentError("Missing required parameter: intent")
    arguments.text("intent", intent)
    level = arguments.scope(scope, scope_path)
    if not isinstance(max_nodes, int) or isinstance(max_nodes, bool) or max_nodes < 0:
        raise ArgumentError("maxNodes must be a whole number of at least 0.")
    arguments.fraction("minLearningConfidence", min_confidence)
    return Request(intent, level, scope_path, max_nodes, min_confidence)


def rule_named(name: str) -> Rule:
    match name:
        case "v1.0" | "v1" | "1.0" | "1":
            return "v1.0"
        case "v2.0" | "v2" | "2.0" | "2":
            return "v2.0"
        case "v3.0" | "v3" | "3.0" | "3":
            return "v3.0"
    raise ArgumentError("rule must be v1.0, v2.0 or v3.0.")
