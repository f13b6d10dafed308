"""The tools, made from the table of commands, and the compact form of their results."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, get_args

from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.fronts.commands import COMMANDS, Argument, Command
from ragnav_lsp.navigator import Navigator
from ragnav_lsp.results import RecordKind, RoleName, Scope, to_json

Json = dict[str, Any]

MOST_ITEMS = 200
_DEFAULT_ITEMS = 50
_LONGEST_TEXT = 200
_LONGEST_PAGE = 20_000
_LEFT_OUT = ("snippet", "enrichment", "score")
_TYPES = {"text": "string", "target": "string", "switch": "boolean", "words": "array"}
_CHOICES = {
    "direction": ["upstream", "downstream", "callers", "callees"],
    "scope": list(get_args(Scope)),
    "rule": ["v2.0", "v1.0"],
    "kind": list(get_args(RecordKind)),
    "roles": list(get_args(RoleName)),
}
_NAMES = {"whereUsed": "where_used", "getRoute": "get_route"}
_FOR_HUMANS = ("proposals", "approve", "reject")
_WRITING = ("store", "approve", "reject")
_RECALL = (
    Argument("id", "text", "the id of one record", ""),
    Argument("query", "text", "words that the records must hold", ""),
    Argument("limit", "integer", "the most records to give", 10),
)
_FETCHING = (
    Command("explore_rooms", "", "explore_rooms", "list the repository's main parts"),
    Command(
        "explore_file",
        "",
        "explore_file",
        "outline a file or a folder",
        (Argument("file", "text", "its path from the root", required=True),),
    ),
    Command("recall", "", "recall", "show the team's learnings", _RECALL),
    Command("recall_decisions", "", "recall_decisions", "show the team's decisions", _RECALL),
)


def offered(is_human: bool) -> dict[str, Command]:
    """By tool name. An agent can propose a record, and nothing more."""
    found = {}
    for command in (*COMMANDS, *_FETCHING):
        if (
            not command.builds
            and command.name != "fetch"
            and (is_human or command.name not in _FOR_HUMANS)
        ):
            kept = tuple(
                _bounded(one) for one in command.arguments if is_human or one.name != "direct"
            )
            found[_NAMES.get(command.name, command.name)] = command._replace(arguments=kept)
    return found


def _bounded(argument: Argument) -> Argument:
    is_large = (
        argument.name == "limit"
        and isinstance(argument.default, int)
        and argument.default > _DEFAULT_ITEMS
    )
    return argument._replace(default=_DEFAULT_ITEMS) if is_large else argument


def is_read_only(command: Command) -> bool:
    return command.name not in _WRITING


def schema(command: Command) -> Json:
    return {
        "type": "object",
        "properties": {argument.name: _property(argument) for argument in command.arguments},
        "required": [argument.name for argument in command.arguments if argument.required],
        "additionalProperties": False,
    }


def _property(argument: Argument) -> Json:
    found: Json = {"type": _TYPES.get(argument.kind, argument.kind), "description": argument.help}
    if choices := _CHOICES.get(argument.name):
        found |= (
            {"items": {"type": "string", "enum": choices}}
            if argument.kind == "words"
            else {"enum": choices}
        )
    if argument.name == "limit":
        found |= {"minimum": 1, "maximum": MOST_ITEMS}
    return found if argument.default in (None, "") else found | {"default": argument.default}


def call(navigator: Navigator, command: Command, given: Mapping[str, object]) -> Json:
    decoded = command.decode(given)
    if decoded.keywords.get("limit", 0) > MOST_ITEMS:
        raise ArgumentError(f"limit must be at most {MOST_ITEMS}.")
    result: Json = to_json(decoded.run(navigator))
    most = max(decoded.keywords.get("limit", 0), _DEFAULT_ITEMS)
    left_out = {}
    for key, value in result.items():
        room = most if isinstance(value, list) else _LONGEST_PAGE
        if isinstance(value, list | str) and len(value) > room:
            result[key], left_out[key] = value[:room], len(value) - room
        if isinstance(value, list):
            result[key] = [_compact(item) for item in result[key]]
    truncated = bool(left_out) or result.get("truncated", False)
    return result | {"truncated": truncated} | ({"left_out": left_out} if left_out else {})


def _compact(item: object) -> object:
    if not isinstance(item, dict):
        return item
    kept = {key: value for key, value in item.items() if key not in _LEFT_OUT and value is not None}
    if "text" in kept:
        start = (
            max(0, kept["column"] - _LONGEST_TEXT // 2) if len(kept["text"]) > _LONGEST_TEXT else 0
        )
        kept["text"] = kept["text"][start : start + _LONGEST_TEXT].strip()
    return kept
