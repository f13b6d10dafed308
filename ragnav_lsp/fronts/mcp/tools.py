"""The tools, made from the table of commands, and the bounds on what they return."""

from __future__ import annotations

from typing import Any, get_args

from ragnav_lsp.fronts.commands import COMMANDS, Argument, Command
from ragnav_lsp.results import RecordKind, RoleName, Scope

Json = dict[str, Any]

MAX_ITEMS = 200
DEFAULT_ITEMS = 50
MAX_SOURCE = 50_000
_MAX_LINE_LENGTH = 200
MAX_PAGE_LENGTH = 20_000
_TYPES = {"text": "string", "target": "string", "switch": "boolean", "words": "array"}
_CHOICES = {
    "direction": ["upstream", "downstream", "callers", "callees"],
    "scope": list(get_args(Scope)),
    "rule": ["v3.0", "v2.0", "v1.0"],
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
_COMPACT_GAPS_HELP = 'Files listed as "Not seen" may hold more: search them before you conclude.'
_PAGED = ("search", "symbols", "endpoints", "whereUsed", "lineage", "source", "implementations")
_OFFSET = Argument("offset", "integer", "how many results to skip, for the next page", 0)
_SOURCE_BUDGET = Argument(
    "sourceBudget", "integer", "characters of the stops' code to include, such as 8000", 0
)
_RECALL = (
    Argument("id", "text", "the id of one record", ""),
    Argument("query", "text", "words that the records must hold", ""),
    Argument("limit", "integer", "the most records to give", 10),
)
_FETCHING = (
    Command(
        "explore_rooms",
        "",
        "explore_rooms",
        "list the repository's main parts, or describe one room",
        (Argument("room", "text", "the name of a written room", ""),),
    ),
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
            by_name[_NAMES.get(command.name, command.name)] = command._replace(
                arguments=(*kept, *_added(command))
            )
    return by_name


def _bounded(argument: Argument) -> Argument:
    is_large = (
        argument.name == "limit"
        and isinstance(argument.default, int)
        and argument.default > DEFAULT_ITEMS
    )
    return argument._replace(default=DEFAULT_ITEMS) if is_large else argument


def _added(command: Command) -> tuple[Argument, ...]:
    """The arguments that only this front has."""
    if command.name == "getRoute":
        return (_SOURCE_BUDGET,)
    return (_OFFSET,) if command.name in _PAGED else ()


def description(command: Command, is_compact: bool) -> str:
    sentence = f"{command.help[0].upper()}{command.help[1:]}."
    gaps_help = _COMPACT_GAPS_HELP if is_compact else _GAPS_HELP
    return f"{sentence} {gaps_help}" if command.name in _WITH_GAPS else sentence


def is_destructive(command: Command) -> bool:
    """A verdict rewrites a record, and no tool takes it back."""
    return command.name in ("approve", "reject")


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


def around(line: str, column: int) -> str:
    """A line with no indentation. Of a long one, the part around the column."""
    start = max(0, column - _MAX_LINE_LENGTH // 2) if len(line) > _MAX_LINE_LENGTH else 0
    return line[start : start + _MAX_LINE_LENGTH].strip()


def first_page(text: str) -> tuple[str, int]:
    """The whole lines that fit a page, and how many more there are."""
    if len(text) <= MAX_PAGE_LENGTH:
        return text, 0
    end = max(text.rfind("\n", 0, MAX_PAGE_LENGTH), 0)
    return text[:end], text.count("\n", end) + (not end)
