"""The plain values that go into and come out of a Navigator.

Paths are relative to the root and use `/`. `Cursor` and `Span` count as editors do: from 0, with
columns in UTF-16 units. Everything with a `file` field counts as people do: from 1, with columns
in characters. `to_json` gives the shape that commands return.
"""

from __future__ import annotations

from typing import Any, Generic, Literal, TypeVar

import msgspec
from msgspec import UNSET, Struct, UnsetType

FreshnessState = Literal["FRESH", "STALE", "UNKNOWN"]
SourceTag = Literal["RAG_GRAPH", "LOCAL_FALLBACK"]
Certainty = Literal["resolved", "possible"]
RoleName = Literal["call", "import", "read", "write", "inherit", "type", "string", "link"]
Direction = Literal["upstream", "downstream"]
Scope = Literal["file", "room", "palace"]
Rule = Literal["v1.0", "v2.0", "v3.0"]
RecordKind = Literal["decision", "learning"]
NodeKind = Literal["room", "decision", "learning", "file"]
ChangeKind = Literal["added", "modified", "deleted", "renamed", "given"]
Via = Literal[
    "deleted",
    "call",
    "callback",
    "override",
    "inheritance",
    "use",
    "type",
    "string",
    "member",
    "import",
    "fixture",
    "hook",
    "link",
]
EntryKind = Literal["command", "program", "server", "module", "subcommand"]
GapKind = Literal["budget", "unanalysed", "link", "settings", "dead_end"]
Runner = Literal["pytest", "go", "cargo", "jest", "maven", "gradle", "dotnet", "other"]

T = TypeVar("T")


def to_json(value: object) -> Any:
    """`value` as dictionaries, lists, strings and numbers."""
    return msgspec.to_builtins(value)


class Cursor(Struct, frozen=True):
    path: str
    line: int
    column: int


class Span(Struct, frozen=True, order=True, gc=False):
    path: str
    line: int
    column: int
    end_line: int
    end_column: int


class Result(Struct, kw_only=True):
    """Every answer says where it came from."""

    source: SourceTag = "LOCAL_FALLBACK"
    freshness_state: FreshnessState = "UNKNOWN"


class Gap(Struct, frozen=True):
    """Something that an answer could not see. `message` is a whole sentence for people."""

    kind: GapKind
    message: str
    files: list[str]


class Answer(Result, Generic[T], kw_only=True):
    items: list[T]
    truncated: bool = False
    gaps: list[Gap] = []
    """Only references have them, when no use was found. `items` may still hold declarations."""


class SymbolInfo(Struct, frozen=True, gc=False):
    """A definition. `span` covers its name and `extent` all of it.

    `kind` is one of module, namespace, class, interface, struct, enum, type, function, method,
    constructor, property, field, variable, constant, parameter and type_parameter.
    """

    name: str
    kind: str
    container: str
    span: Span
    extent: Span


class OutlineNode(Struct):
    symbol: SymbolInfo
    children: list[OutlineNode]
    label: str = ""
    """What to show instead of the name, if anything: `(*Cart).Add` for a Go method."""


class Calls(Struct):
    """A caller or callee, and the call sites, which lie in the caller."""

    symbol: SymbolInfo
    sites: list[Span]
    certainty: Certainty


class LineRange(Struct):
    path: str
    start_line: int
    end_line: int


class Snippet(Struct):
    """The line of a hit with two lines either side."""

    text: str
    location: LineRange


class Definition(Struct, frozen=True):
    """`id` is a target that names this definition alone, and `symbol` its qualified name."""

    id: str
    symbol: str
    name: str
    kind: str
    file: str
    line: int
    column: int


class EndpointItem(Definition, frozen=True):
    """A handler. With no `methods` it gets every request for `path`, which reads as `/pay/{n}`."""

    methods: list[str]
    path: str


class Item(Struct, kw_only=True):
    """A place in a file. `text` is its line."""

    file: str
    line: int
    column: int
    text: str
    snippet: Snippet
    enrichment: None = None


class UseItem(Item, kw_only=True):
    """A use, inside `container`, of `symbol`, whose id is `definition`."""

    role: RoleName
    certainty: Certainty
    container: str
    symbol: str
    definition: str
    test: bool


class LineageItem(UseItem, kw_only=True):
    """A call site. `symbol` is the caller or callee reached from the definition `parent`."""

    kind: str
    depth: int
    parent: str


class SkippedFile(Struct, frozen=True, order=True):
    file: str
    reason: str


class SearchResult(Result, kw_only=True):
    """Here and below, `skipped_files` are those that could not be read and may hold more."""

    query: str
    items: list[Item]
    truncated: bool
    skipped_files: list[SkippedFile] = []


class SymbolsResult(Result, kw_only=True):
    query: str
    items: list[Definition]
    truncated: bool


class EndpointsResult(Result, kw_only=True):
    query: str
    items: list[EndpointItem]
    truncated: bool
    total: int
    skipped_files: list[SkippedFile]


class WhereUsedResult(Result, kw_only=True):
    """`definitions` holds what the target named. If it is empty, `suggestions` has near names."""

    symbol: str
    items: list[UseItem]
    truncated: bool
    total: int
    definitions: list[Definition]
    suggestions: list[str]
    skipped_files: list[SkippedFile] = []
    gaps: list[Gap] = []


class LineageResult(Result, kw_only=True):
    symbol: str
    direction: Direction
    items: list[LineageItem]
    truncated: bool
    definitions: list[Definition]
    suggestions: list[str]
    skipped_files: list[SkippedFile] = []
    gaps: list[Gap] = []


class SourceItem(Definition, frozen=True):
    """`text` is the whole lines from `start_line` to `end_line`, with the comment above."""

    text: str
    start_line: int
    end_line: int


class SourceResult(Result, kw_only=True):
    symbol: str
    items: list[SourceItem]
    truncated: bool
    total: int
    suggestions: list[str]
    skipped_files: list[SkippedFile]


class ImplementationsResult(Result, kw_only=True):
    """`items` are the subtypes or overrides of the `definitions` that the target named."""

    symbol: str
    items: list[Definition]
    truncated: bool
    total: int
    definitions: list[Definition]
    suggestions: list[str]
    skipped_files: list[SkippedFile]
    gaps: list[Gap]


class Changed(Definition, frozen=True):
    """A deleted definition has its place at the base. `previous` is a renamed one's old name."""

    change: ChangeKind
    previous: str | None


class Affected(Struct, kw_only=True):
    """`symbol` reaches the definition `parent` at this place. `chain` leads here from a change."""

    symbol: str
    kind: str
    definition: str
    parent: str
    file: str
    line: int
    column: int
    text: str
    via: Via
    certainty: Certainty
    depth: int
    chain: list[str]
    test: bool


class SelectedTest(Struct, kw_only=True):
    """`id` is an argument for `runner`. `names` lead from the file to the test or its suite."""

    id: str
    runner: Runner
    names: list[str]
    symbol: str
    file: str
    line: int
    column: int
    certainty: Certainty
    depth: int
    chain: list[str]
    runners: list[str] = []
    """The programs that can run it, where `runner` stands for several."""


class TestCommand(Struct, frozen=True):
    """A program and its arguments, to be run in the folder `cwd`, which is from the root."""

    runner: str
    cwd: str
    argv: list[str]


class ScopedRecord(Struct, frozen=True):
    id: str
    kind: RecordKind
    title: str
    scope: Scope
    scope_path: str
    file: str
    fetch_ref: str


class Hover(Struct):
    """A symbol that a name may mean. `decisions` are those that apply where it is defined."""

    symbol: SymbolInfo
    certainty: Certainty
    language: str
    signature: str
    documentation: str
    decisions: list[ApprovedRecord]


class Highlight(Struct):
    span: Span
    writes: bool


class Handler(Struct):
    symbol: SymbolInfo
    endpoints: list[EndpointItem]


class ImpactResult(Result, kw_only=True):
    """It has a `base` commit, or else the `symbol` that was given. `total` counts the affected."""

    changed: list[Changed]
    affected: list[Affected]
    tests: list[SelectedTest]
    total: int
    truncated: bool
    records: list[ScopedRecord] = []
    skipped_files: list[SkippedFile] = []
    base: str | None = None
    symbol: str | None = None
    definitions: list[Definition] = []
    suggestions: list[str] = []
    gaps: list[Gap] = []
    commands: list[TestCommand] = []
    untested: list[Definition] = []
    endpoints: list[EndpointItem] = []
    only: str | UnsetType = UNSET
    """The file or test that `tests` and `commands` were kept to, if they were."""
    markdown: str | UnsetType = UNSET
    """The report for people, where a command asked for it."""


class Status(Result, kw_only=True):
    """`rebuild_helps` says that the state is not FRESH and that a build could make it so."""

    root: str
    reason: str
    indexing: bool
    head: str | None
    last_indexed_commit: str | None
    last_indexed_at: str | None
    files: int
    changed_files: int
    skipped_files: list[SkippedFile]
    rebuild_helps: bool


class BuildResult(Status, kw_only=True):
    """The status after a build, and how many files the build had to parse."""

    parsed_files: int


class Location(Struct, frozen=True):
    file: str
    line: int = 1
    column: int = 1


class Problem(Struct, frozen=True, order=True):
    """What is wrong with a room or a record, and what comes of it."""

    file: str
    line: int
    message: str


class RouteNode(Struct, frozen=True, omit_defaults=True):
    """One stop. `id` is a room's name, a record's id or a path, and `fetch_ref` fetches it."""

    order: int
    kind: NodeKind
    id: str
    reason: str
    fetch_ref: str
    location: Location | None = None
    symbol: str | None = None
    score: float | None = None


class RouteMeta(Struct, frozen=True):
    rule_version: Rule
    node_count: int


class RouteResult(Result, kw_only=True):
    """`message` says why the route is empty, if it is.

    `titles` has a line for a person about each written room and each record, by its id.
    """

    nodes: list[RouteNode]
    meta: RouteMeta
    titles: dict[str, str] = {}
    message: str = ""
    problems: list[Problem] = []


class Excerpt(Struct, frozen=True):
    """The first lines of a definition or a section, and how many more it has."""

    file: str
    start_line: int
    text: str
    lines_left_out: int


class FetchResult(Result, kw_only=True):
    """`location` is set when the page is about one file that an editor can open."""

    markdown: str
    location: Location | UnsetType = UNSET


class Proposal(Struct, kw_only=True):
    id: str
    kind: RecordKind
    status: str
    content: str
    scope: Scope
    scope_path: str
    confidence: float
    file: str
    created_by: str
    created_at: str


class ProposalsResult(Result, kw_only=True):
    items: list[Proposal]
    problems: list[Problem]


class ApprovedRecord(Proposal, kw_only=True):
    title: str
    fetch_ref: str


class RecordsResult(Result, kw_only=True):
    """The records in force that bear on `path`, or all of them if that is empty."""

    path: str
    items: list[ApprovedRecord]
    problems: list[Problem]


class FileCount(Struct, frozen=True):
    """A language, a folder or a package, with a number of files."""

    name: str
    files: int


class EntryPoint(Struct, frozen=True):
    """`name` is what a person types to run it, or empty."""

    kind: EntryKind
    name: str
    file: str
    line: int


class EndpointGroup(Struct, frozen=True):
    prefix: str
    count: int
    example: EndpointItem


class Package(Struct, frozen=True, kw_only=True):
    """`uses` has the packages that it imports, each with how many of its own files do."""

    path: str
    main: bool
    purpose: str
    url_prefixes: list[str]
    start: Location
    files: int
    main_files: list[str]
    most_used: list[Definition]
    folders: list[FileCount]
    uses: list[FileCount]


class CentralType(Definition, frozen=True):
    """`users` counts the other files that name it."""

    users: int


class Arrow(Struct, frozen=True):
    """The package at `user` imports the one at `used`."""

    user: str
    used: str


class OverviewResult(Result, kw_only=True):
    """`markdown` is the page. The other keys are its parts, with nothing cut for length."""

    path: str
    markdown: str
    about: str
    about_file: str
    guides: list[str]
    languages: list[FileCount]
    entry_points: list[EntryPoint]
    endpoints: list[EndpointGroup]
    packages: list[Package]
    arrows: list[Arrow]
    types: list[CentralType]
    tests: list[FileCount]
    records: list[ApprovedRecord]
    skipped_files: list[SkippedFile]


class RecordResult(Result, kw_only=True):
    """A record as it was just written. `message` warns of anything that the writer should know."""

    id: str
    kind: RecordKind
    status: str
    content: str
    scope: Scope
    scope_path: str
    confidence: float
    file: str
    created_by: str
    created_at: str
    reviewed_by: str
    reviewed_at: str
    fetch_ref: str
    message: str = ""
