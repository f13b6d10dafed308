"""The tools, made from the table of commands, and the compact form of their results."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, get_args

from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.fronts.commands import COMMANDS, Argument, Command
from ragnav_lsp.navigator import Navigator
from ragnav_lsp.results import RecordKind, RoleName, Scope, to_json

Json = dict[str, Any]

MAX_ITEMS = 200
_DEFAULT_ITEMS = 50
_MAX_GAP_FILES = 20
_MAX_LINE_LENGTH = 200
_MAX_PAGE_LENGTH = 20_000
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
_WITH_GAPS = ("whereUsed", "lineage", "impact")
_GAPS_HELP = (
    "`gaps` lists what the answer could not see, each with a message and files: for example a "
    "template or configuration file that holds the name. With a gap there may be more than is "
    "listed, so read those files before you conclude that something is unused or unaffected."
)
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
    by_name = {}
    for command in (*COMMANDS, *_FETCHING):
        if (
            not command.builds
            and command.name != "fetch"
            and (is_human or command.name not in _FOR_HUMANS)
        ):
            kept = tuple(
                _bounded(argument)
                for argument in command.arguments
                if is_human or argument.name != "direct"
            )
            by_name[_NAMES.get(command.name, command.name)] = command._replace(arguments=kept)
    return by_name


def _bounded(argument: Argument) -> Argument:
    is_large = (
        argument.name == "limit"
        and isinstance(argument.default, int)
        and argument.default > _DEFAULT_ITEMS
    )
    return argument._replace(default=_DEFAULT_ITEMS) if is_large else argument


def description(command: Command) -> str:
    sentence = f"{command.help[0].upper()}{command.help[1:]}."
    return f"{sentence} {_GAPS_HELP}" if command.name in _WITH_GAPS else sentence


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
    described: Json = {
        "type": _TYPES.get(argument.kind, argument.kind),
        "description": argument.help,
    }
    if choices := _CHOICES.get(argument.name):
        described |= (
            {"items": {"type": "string", "enum": choices}}
            if argument.kind == "words"
            else {"enum": choices}
        )
    if argument.name == "limit":
        described |= {"minimum": 1, "maximum": MAX_ITEMS}
    return (
        described if argument.default in (None, "") else described | {"default": argument.default}
    )


def call(navigator: Navigator, command: Command, given: Mapping[str, object]) -> Json:
    decoded = command.decode(given)
    if decoded.keywords.get("limit", 0) > MAX_ITEMS:
        raise ArgumentError(f"limit must be at most {MAX_ITEMS}.")
    result: Json = to_json(decoded.run(navigator))
    max_items = max(decoded.keywords.get("limit", 0), _DEFAULT_ITEMS)
    left_out = {}
    for key, value in result.items():
        bound = max_items if isinstance(value, list) else _MAX_PAGE_LENGTH
        if isinstance(value, list | str) and len(value) > bound:
            result[key], left_out[key] = value[:bound], len(value) - bound
        if isinstance(value, list):
            result[key] = [_compact(item) for item in result[key]]
    truncated = bool(left_out) or result.get("truncated", False)
    for gap in result.get("gaps", ()):
        if (excess := len(gap["files"]) - _MAX_GAP_FILES) > 0:
            gap["files"], gap["files_left_out"] = gap["files"][:_MAX_GAP_FILES], excess
    return result | {"truncated": truncated} | ({"left_out": left_out} if left_out else {})


def _compact(item: object) -> object:
    if not isinstance(item, dict):
        return item
    kept = {key: value for key, value in item.items() if key not in _LEFT_OUT and value is not None}
    if "text" in kept and "end_line" not in kept:
        start = (
            max(0, kept["column"] - _MAX_LINE_LENGTH // 2)
            if len(kept["text"]) > _MAX_LINE_LENGTH
            else 0
        )
        kept["text"] = kept["text"][start : start + _MAX_LINE_LENGTH].strip()
    return kept
