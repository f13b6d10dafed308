"""Read a command line into a command and its arguments, going by the table of commands."""

from __future__ import annotations

import argparse
import re
from typing import Any, NamedTuple, NoReturn

from ragnav_lsp import __version__
from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.fronts.commands import COMMANDS, Argument, Command

# As llmc-rag-nav spells them, so that scripts written for it keep working.
_OTHER_FLAGS = {
    "query": ["-q"],
    "symbol": ["-s"],
    "direction": ["-d"],
    "limit": ["-l", "-m", "--max-results"],
}
# So that a fetch_ref can be pasted after `fetch` without quotes.
_REFERENCE_FLAGS = ("file", "id", "query", "path", "room")
_FORMATS = ("text", "json", "mermaid", "dot")
_RUNNERS = ("pytest", "unittest", "go", "cargo", "jest", "vitest")


class Invocation(NamedTuple):
    """`arguments` has a key for each of the command's, with None for those left out."""

    command: Command
    arguments: dict[str, object]
    repo: str | None
    format: str
    """text, json, mermaid, dot, markdown, tests or commands."""
    runner: str | None


class McpInvocation(NamedTuple):
    repo: str | None
    mode: str
    auto_index: bool
    is_compact: bool


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ArgumentError(f"{message}. See `{self.prog} --help`.")


def parse(words: list[str]) -> Invocation | McpInvocation:
    """Raises ArgumentError, or SystemExit once it has printed the help or the version."""
    parsed = vars(_parser().parse_args(words))
    if parsed["subcommand"] == "mcp":
        return McpInvocation(
            parsed.get("repo"), parsed["mode"], parsed["auto_index"], parsed["compact"]
        )
    command = next(c for c in COMMANDS if c.subcommand == parsed["subcommand"])
    arguments = {}
    for argument in command.arguments:
        flagged, bare = parsed[argument.name], parsed.get(argument.name.upper())
        if flagged is not None and bare is not None:
            raise ArgumentError(f"{argument.name}: give it once, with or without its flag.")
        arguments[argument.name] = flagged if bare is None else bare
    for flag in _REFERENCE_FLAGS:
        if (value := parsed.get(f"ref {flag}")) and arguments["ref"]:
            arguments["ref"] = f"{arguments['ref']} --{flag} {' '.join(value)}"
    is_for_runner = parsed.get("list tests") or parsed.get("runner")
    formats = {parsed.get("json") and "json", is_for_runner and "tests", parsed.get("format")}
    formats.add(parsed.get("list commands") and "commands")
    chosen = [given for given in formats if given]
    if len(chosen) > 1:
        raise ArgumentError("format: give only one of --json, --format, --tests and --commands.")
    return Invocation(
        command, arguments, parsed.get("repo"), (*chosen, "text")[0], parsed.get("runner")
    )


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="ragnav-lsp",
        description="Find your way around a large repository.",
        epilog="With no subcommand, or with --stdio, it serves LSP on standard input and output.",
    )
    parser.add_argument("--version", action="version", version=f"ragnav-lsp {__version__}")
    _add_common(parser)
    subparsers = parser.add_subparsers(dest="subcommand", metavar="SUBCOMMAND", required=True)
    for command in COMMANDS:
        description = f"{command.help[0].upper()}{command.help[1:]}."
        sub = subparsers.add_parser(command.subcommand, help=command.help, description=description)
        for argument in command.arguments:
            _add(sub, argument)
        for flag in _REFERENCE_FLAGS if command.name == "fetch" else ():
            sub.add_argument(f"--{flag}", dest=f"ref {flag}", nargs="+", help=argparse.SUPPRESS)
        if command.name in ("lineage", "impact"):
            formats = (*_FORMATS, "markdown") if command.name == "impact" else _FORMATS
            sub.add_argument("--format", choices=formats, help="how to print it (default: text)")
        if command.name == "impact":
            sub.add_argument(
                "--commands",
                dest="list commands",
                action="store_true",
                help="print only the shell commands that run the selected tests",
            )
            sub.add_argument(
                "--tests",
                dest="list tests",
                action="store_true",
                help="print only the arguments for a test runner",
            )
            sub.add_argument("--runner", choices=_RUNNERS, help="the same, for this runner alone")
        _add_common(sub)
    mcp = subparsers.add_parser(
        "mcp", help="serve MCP to a coding agent on standard input and output"
    )
    mcp.add_argument(
        "--mode",
        choices=("agent", "human"),
        default="agent",
        help="only human can approve records (default: agent)",
    )
    mcp.add_argument(
        "--auto-index",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="rebuild the index in the background",
    )
    mcp.add_argument(
        "--compact", action="store_true", help="give results as short text instead of JSON"
    )
    _add_common(mcp)
    return parser


def _add_common(parser: argparse.ArgumentParser) -> None:
    # With no default, the subcommand's copy does not erase what stood before the subcommand.
    parser.add_argument(
        "--repo",
        "-r",
        metavar="FOLDER",
        default=argparse.SUPPRESS,
        help="the folder to ask about (default: the repository around the current folder)",
    )
    parser.add_argument(
        "--json", action="store_true", default=argparse.SUPPRESS, help="print one JSON object"
    )


def _add(parser: argparse.ArgumentParser, argument: Argument) -> None:
    options: dict[str, Any] = {"dest": argument.name, "help": argument.help}
    if _is_positional(argument):
        parser.add_argument(argument.name.upper(), nargs="?", help=argument.help)
        options["help"] = f"another way to give {argument.name.upper()}"
    elif argument.kind == "switch":
        options["action"] = argparse.BooleanOptionalAction
        options["help"] += f" (default: {'yes' if argument.default else 'no'})"
    elif argument.default not in (None, ""):
        options["help"] += f" (default: {argument.default})"

    if argument.kind == "words":
        options |= {"action": "extend", "type": argument.decode, "metavar": "A,B"}
    elif argument.kind == "integer":
        options |= {"type": int, "metavar": "N"}
    elif argument.kind == "number":
        options |= {"type": float, "metavar": "X"}
    parser.add_argument(_flag(argument), *_OTHER_FLAGS.get(argument.name, ()), **options)


def _is_positional(argument: Argument) -> bool:
    return argument.required or argument.kind == "target" or argument.name in ("query", "path")


def _flag(argument: Argument) -> str:
    return "--" + argument.keyword.replace("_", "-")


def with_flag(message: str, command: Command) -> str:
    """An error starts with the name of the argument, which a person here knows by its flag."""
    flags = {each.name: _flag(each) for each in command.arguments if not _is_positional(each)}
    flags["repo"] = "--repo"
    return re.sub(r"^(Invalid )?(\w+)", lambda m: (m[1] or "") + flags.get(m[2], m[2]), message)
