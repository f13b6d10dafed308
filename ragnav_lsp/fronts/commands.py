"""The commands that every front offers: their names, their arguments and the Navigator call.

A row in `COMMANDS` becomes an LSP command, a subcommand and an MCP tool. Types are checked here,
and ranges by the Navigator. Nothing heavy is imported, so that `--help` is quick.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

from ragnav_lsp.errors import ArgumentError

if TYPE_CHECKING:
    from ragnav_lsp.navigator import Navigator
    from ragnav_lsp.results import Cursor, ImpactResult, Result

Kind = Literal["text", "target", "integer", "number", "switch", "words"]
Progress = Callable[[int, int], None]

_EXPECTED: dict[Kind, str] = {
    "text": "a string",
    "target": "a string",
    "integer": "a whole number",
    "number": "a number",
    "switch": "true or false",
    "words": "a list of strings",
}


class Argument(NamedTuple):
    """`name` is its key in JSON. In snake case it is the keyword of the Navigator's method."""

    name: str
    kind: Kind
    help: str
    default: object = None
    required: bool = False

    @property
    def keyword(self) -> str:
        return "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in self.name)

    def decode(self, value: object) -> object:
        match self.kind, value:
            case _, None if self.required:
                raise ArgumentError(f"{self.name}: this argument is required.")
            case _, None:
                return self.default
            case ("text" | "target", str()) | ("switch", bool()):
                return value
            case "integer" | "number", int() if not isinstance(value, bool):
                return value
            case "integer", float(number) if number.is_integer():
                return int(number)
            case "number", float():
                return value
            case "words", str(text):
                return [word.strip() for word in text.split(",")]
            case "words", list(words) if all(isinstance(word, str) for word in words):
                return words
        raise ArgumentError(f"{self.name}: expected {_EXPECTED[self.kind]}, not {value!r:.60}.")


class Command(NamedTuple):
    """`method` of the Navigator answers it. One that `builds` is also handed `progress`."""

    name: str
    subcommand: str
    method: str
    help: str
    arguments: tuple[Argument, ...] = ()
    builds: bool = False

    @property
    def target(self) -> Argument | None:
        return next((argument for argument in self.arguments if argument.kind == "target"), None)

    def decode(self, given: Mapping[str, object], cursor: Cursor | None = None) -> Call:
        """The call that a JSON object stands for. A `cursor` takes the place of the target.

        A null counts as left out. Raises ArgumentError.
        """
        names = [argument.name for argument in self.arguments]
        for name, value in given.items():
            if name not in names and value is not None:
                known = f"It takes {', '.join(names)}." if names else "It takes none."
                raise ArgumentError(f"{name}: {self.name} has no such argument. {known}")
        keywords: dict[str, Any] = {}
        for argument in self.arguments:
            if argument.kind == "target":
                keywords["target"] = cursor or argument.decode(given.get(argument.name))
            else:
                keywords[argument.keyword] = argument.decode(given.get(argument.name))
        wants_report = keywords.pop(_MARKDOWN.name, False)
        return Call(self, keywords, wants_report)


class Call(NamedTuple):
    command: Command
    keywords: dict[str, Any]
    wants_report: bool = False

    def run(self, navigator: Navigator, **from_front: object) -> Result:
        """`from_front` holds the keywords that the front chooses, not its user."""
        method: Callable[..., Result] = getattr(navigator, self.command.method)
        result = method(**self.keywords, **from_front)
        if self.wants_report:
            from ragnav_lsp.fronts import impact_report

            impact = cast("ImpactResult", result)
            impact.markdown = impact_report.as_markdown(impact)
        return result


def _limit(default: int) -> Argument:
    return Argument("limit", "integer", "the most results to give", default)


_TARGET = Argument(
    "symbol",
    "target",
    "save, Model.save, pkg.mod.Model.save, path:line:column or a file's path",
    required=True,
)

_SCOPE = (
    Argument("scope", "text", "file, room, or palace for the whole repository", "palace"),
    Argument("scopePath", "text", "the file's path or the room's name", ""),
)
_MARKDOWN = Argument("markdown", "switch", "add the report for people, as Markdown", False)
_ID = Argument("id", "text", "the id of a proposal, or a start that no other id has", required=True)

COMMANDS = (
    Command(
        name="buildGraph",
        subcommand="build-graph",
        method="build",
        help="bring the index up to date",
        builds=True,
    ),
    Command(
        name="status",
        subcommand="status",
        method="status",
        help="say how fresh the index is, and why",
    ),
    Command(
        name="search",
        subcommand="search",
        method="search",
        help="find the lines that hold a text",
        arguments=(
            Argument("query", "text", "the text, letter for letter", required=True),
            _limit(20),
        ),
    ),
    Command(
        name="symbols",
        subcommand="symbols",
        method="symbols",
        help="find definitions by name",
        arguments=(
            Argument("query", "text", "a name, part of one, or Class.method", required=True),
            _limit(50),
        ),
    ),
    Command(
        name="endpoints",
        subcommand="endpoints",
        method="endpoints",
        help="list the HTTP endpoints and their handlers",
        arguments=(
            Argument("query", "text", "a method, a URL, or part of a path or a handler's name", ""),
            _limit(200),
        ),
    ),
    Command(
        name="whereUsed",
        subcommand="where-used",
        method="where_used",
        help="list the uses of a symbol",
        arguments=(
            _TARGET,
            _limit(50),
            Argument(
                "roles", "words", "any of call, import, read, write, inherit, type, string, link"
            ),
            Argument("tests", "switch", "include uses in tests", True),
            Argument("possible", "switch", "include uses that match by name alone", True),
        ),
    ),
    Command(
        name="lineage",
        subcommand="lineage",
        method="lineage",
        help="follow the callers or callees of a symbol",
        arguments=(
            _TARGET,
            Argument("direction", "text", "upstream (callers) or downstream", "downstream"),
            Argument("depth", "integer", "how many calls away to go", 1),
            _limit(50),
            Argument("guesses", "switch", "also follow calls that match by name alone", False),
            Argument("tests", "switch", "include callers and callees in tests", True),
            Argument("possible", "switch", "include calls whose receiver is not certain", True),
        ),
    ),
    Command(
        name="source",
        subcommand="source",
        method="source",
        help="show the code of a definition",
        arguments=(_TARGET, _limit(10)),
    ),
    Command(
        name="implementations",
        subcommand="implementations",
        method="implementations",
        help="list the subtypes of a type, or the overrides of a member",
        arguments=(_TARGET, _limit(50)),
    ),
    Command(
        name="impact",
        subcommand="impact",
        method="impact",
        help="list what the uncommitted changes, or one symbol, reach, and the tests to run",
        arguments=(
            _TARGET._replace(required=False),
            Argument(
                "base",
                "text",
                "the commit to compare with (default: HEAD); main... is where HEAD left main",
            ),
            Argument("depth", "integer", "how many steps away to go (default: to the end)"),
            _limit(200),
            Argument("only", "text", "keep to the tests of one FILE, or to one FILE::CLASS::TEST"),
            _MARKDOWN,
        ),
    ),
    Command(
        name="overview",
        subcommand="overview",
        method="overview",
        help="say what the repository is and where to start: entry points, packages and types",
        arguments=(Argument("path", "text", "a folder (default: the whole repository)", ""),),
    ),
    Command(
        name="getRoute",
        subcommand="route",
        method="route",
        help="list what to read about a question, in order",
        arguments=(
            Argument("intent", "text", "what you want to understand or do", required=True),
            *_SCOPE,
            Argument(
                "rule",
                "text",
                "v3.0, v2.0 for a ranking of files, or v1.0 for Mind Palace's",
                "v3.0",
            ),
            Argument("maxNodes", "integer", "the most stops to give", 10),
            Argument("minLearningConfidence", "number", "leave out less certain learnings", 0.7),
        ),
    ),
    Command(
        name="fetch",
        subcommand="fetch",
        method="fetch",
        help="show a stop of a route",
        arguments=(
            Argument("ref", "text", "a fetch_ref, such as explore_file --file PATH", required=True),
        ),
    ),
    Command(
        name="store",
        subcommand="store",
        method="store",
        help="propose a decision or a learning",
        arguments=(
            Argument("content", "text", "its text, in Markdown", required=True),
            Argument("kind", "text", "decision or learning", "decision"),
            *_SCOPE,
            Argument("confidence", "number", "how sure a learning is, from 0 to 1 (default: 0.7)"),
            Argument("direct", "switch", "approve it at once", False),
        ),
    ),
    Command(
        name="records",
        subcommand="records",
        method="records",
        help="list the approved decisions and learnings",
        arguments=(Argument("path", "text", "only those that bear on this file or folder", ""),),
    ),
    Command(
        name="proposals",
        subcommand="proposals",
        method="proposals",
        help="list the records that await a verdict",
    ),
    Command(
        name="approve",
        subcommand="approve",
        method="approve",
        help="let a proposed record reach routes",
        arguments=(_ID,),
    ),
    Command(
        name="reject",
        subcommand="reject",
        method="reject",
        help="turn down a proposed record",
        arguments=(_ID,),
    ),
)
