"""The one API that every front asks: plain values in, plain values out."""

from __future__ import annotations

import copy
import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Self, TypeVar

from ragnav_lsp import knowledge, limits
from ragnav_lsp.errors import ArgumentError, RagNavError
from ragnav_lsp.languages import language_of
from ragnav_lsp.queries import (
    arguments,
    call_hierarchy,
    definitions,
    endpoints,
    excerpts,
    fetch,
    lineage,
    navigation,
    overlays,
    records,
    search,
    symbols,
    type_hierarchy,
    uses,
)
from ragnav_lsp.queries.fetch import explore, recall
from ragnav_lsp.queries.route import request, route
from ragnav_lsp.results import (
    Answer,
    ApprovedRecord,
    BuildResult,
    Calls,
    Cursor,
    EndpointsResult,
    Excerpt,
    FetchResult,
    Handler,
    Highlight,
    Hover,
    ImpactResult,
    ImplementationsResult,
    LineageResult,
    Location,
    OutlineNode,
    OverviewResult,
    Problem,
    ProposalsResult,
    RecordKind,
    RecordResult,
    RecordsResult,
    Result,
    RouteResult,
    SearchResult,
    SourceResult,
    Span,
    Status,
    SymbolInfo,
    SymbolsResult,
    WhereUsedResult,
)
from ragnav_lsp.search import Analysis
from ragnav_lsp.settings import Settings
from ragnav_lsp.snapshot.git import checkout_around
from ragnav_lsp.snapshot.snapshot import Buffer, Snapshot
from ragnav_lsp.workspace.repository import Repository
from ragnav_lsp.workspace.view import View

R = TypeVar("R", bound=Result)

Target = str | Cursor
"""`save`, `Model.save`, `pkg.mod.Model.save`, `path:line:column`, a file's path, or a cursor."""


class Navigator:
    """Answers questions about the folder `root`, as it is on disk and in unsaved buffers.

    Any number of threads may ask at once. Making one reads nothing yet. With `watch`, it learns of
    changes from the kernel where it can, which pays off for all but a single question. With
    `only_buffers`, it sees nothing of the folder but the buffers that it is given.
    """

    def __init__(
        self, root: str | os.PathLike[str], *, watch: bool = False, only_buffers: bool = False
    ) -> None:
        self.root = Path(os.path.realpath(root))
        if not only_buffers and not self.root.is_dir():
            raise ArgumentError(f"repo: {os.fspath(root)} is not a folder.")
        self._repository = Repository(self.root, watch=watch, only_buffers=only_buffers)
        self._only_buffers = only_buffers
        self._buffers: Mapping[str, Buffer] = {}
        self._cancel = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stops a running build and lets go of the store and the watches."""
        self._repository.close()

    @staticmethod
    def root_around(path: str | os.PathLike[str]) -> Path | None:
        """The top of the git checkout that holds `path`, if there is one."""
        checkout = checkout_around(Path(os.path.realpath(path)))
        return checkout.top if checkout else None

    @staticmethod
    def is_source(path: str) -> bool:
        """Whether a file of this name is in a language that we analyse."""
        return language_of(path) is not None

    def configure(self, settings: Settings) -> None:
        self._repository.configure(settings)

    def set_buffer(self, path: str, text: str) -> None:
        """From now on `text` stands for the file `path`, which need not exist."""
        self._buffers = {**self._buffers, path: Buffer(text)}

    def drop_buffer(self, path: str) -> None:
        self._buffers = {other: b for other, b in self._buffers.items() if other != path}

    def pinned(self, cancel: threading.Event) -> Navigator:
        """A Navigator for one request: it keeps today's buffers and stops when `cancel` is set."""
        pinned = copy.copy(self)
        pinned._cancel = cancel
        return pinned

    def status(self, *, idle: bool = False) -> Status:
        """With `idle` the call is cheap enough to poll: it may put off a sweep of the files."""
        return self._repository.status(self._buffers, idle=idle)

    def build(
        self, progress: Callable[[int, int], None] | None = None, *, outside_git: bool = False
    ) -> BuildResult:
        """Brings the graph up to date, after any build already running.

        `progress` is told how many files are done and how many there are to do. A folder that is
        not a git repository gets its `.llmc/` files only with `outside_git`.
        """
        return self._repository.build(self._buffers, progress, self._cancel, outside_git)

    def search(self, query: str, limit: int = 20) -> SearchResult:
        """The lines that hold `query`, letter for letter."""
        arguments.text("query", query)
        arguments.count("limit", limit)
        return self._ask(lambda analysis: search.search(analysis.view, query, limit))

    def symbols(self, query: str, limit: int = 50) -> SymbolsResult:
        """The definitions whose names match `query`, best first."""
        arguments.text("query", query, blank=True)
        arguments.count("limit", limit)
        return self._ask(lambda analysis: symbols.symbols(analysis, query, limit))

    def endpoints(self, query: str = "", limit: int = 200) -> EndpointsResult:
        """The HTTP endpoints that fit every word of `query`, by path."""
        arguments.text("query", query, blank=True)
        arguments.count("limit", limit)
        return self._ask(lambda analysis: endpoints.endpoints(analysis, query, limit))

    def where_used(
        self,
        target: Target,
        limit: int = 50,
        roles: Iterable[str] | None = None,
        tests: bool = True,
        possible: bool = True,
    ) -> WhereUsedResult:
        arguments.target(target)
        arguments.count("limit", limit)
        wanted = arguments.roles(roles)
        return self._ask(
            lambda analysis: uses.where_used(analysis, target, limit, wanted, tests, possible)
        )

    def lineage(
        self,
        target: Target,
        direction: str = "downstream",
        depth: int = 1,
        limit: int = 50,
        guesses: bool = False,
        tests: bool = True,
        possible: bool = True,
    ) -> LineageResult:
        """Callers (`upstream`) or callees. A mere name match is followed only with `guesses`."""
        arguments.target(target)
        way = arguments.direction(direction)
        arguments.count("depth", depth, limits.LINEAGE_DEPTH)
        arguments.count("limit", limit)
        return self._ask(
            lambda analysis: lineage.lineage(
                analysis, target, way, depth, limit, guesses, tests, possible
            )
        )

    def source(self, target: Target, limit: int = 10) -> SourceResult:
        """The code of each definition that `target` names."""
        arguments.target(target)
        arguments.count("limit", limit)
        return self._ask(lambda analysis: definitions.source(analysis, target, limit))

    def implementations(self, target: Target, limit: int = 50) -> ImplementationsResult:
        """The subtypes of a type at every depth, or the overrides of a member."""
        arguments.target(target)
        arguments.count("limit", limit)
        return self._ask(lambda analysis: definitions.implementations(analysis, target, limit))

    def impact(
        self,
        target: Target | None = None,
        base: str | None = None,
        depth: int | None = None,
        limit: int = 200,
        only: str | None = None,
    ) -> ImpactResult:
        """What reaches `target`, or else the changes since `base`, which is HEAD if not given.

        `limit` cuts the list of what is affected, and never the tests. `only` keeps the tests
        and commands to one file, or to one test in it, as in `tests/test_tax.py::Rates::test_zero`.
        """
        from ragnav_lsp.queries import impact

        arguments.count("limit", limit)
        if depth is not None:
            arguments.count("depth", depth, limits.LINEAGE_DEPTH)
        if only is not None:
            arguments.text("only", only)
        bounds = impact.Bounds(depth, limit, only)
        if target is None:
            arguments.text("base", since := "HEAD" if base is None else base)
            return self._ask(lambda analysis: impact.of_changes(analysis, since, bounds))
        if base not in (None, "HEAD"):
            raise ArgumentError("base: give either a base or a symbol.")
        arguments.target(target)
        return self._ask(lambda analysis: impact.of_target(analysis, target, bounds))

    def overview(self, path: str = "") -> OverviewResult:
        """What a newcomer should know about the repository, or about the folder `path`."""
        from ragnav_lsp.queries.overview import overview

        arguments.text("path", path, blank=True)
        return self._ask(lambda analysis: overview(analysis, path))

    def route(
        self,
        intent: str,
        scope: str = "palace",
        scope_path: str = "",
        rule: str = "v3.0",
        max_nodes: int = 10,
        min_learning_confidence: float = 0.7,
    ) -> RouteResult:
        """What to read about `intent`, in order. `scope_path` is a file or a room's name."""
        asked = request.checked(intent, scope, scope_path, max_nodes, min_learning_confidence)
        version = request.rule_named(rule)
        return self._ask(lambda analysis: route(analysis, asked, version))

    def excerpts(self, places: Sequence[Location], budget: int) -> Answer[Excerpt]:
        """The definition or section at each place, cut so that all fit `budget` characters."""
        arguments.count("budget", budget)
        return self._ask(lambda analysis: excerpts.excerpts(analysis.view, places, budget))

    def fetch(self, ref: str) -> FetchResult:
        """What a route node's `fetch_ref` leads to, as Markdown."""
        reference = fetch.parse(ref)
        return self._ask(lambda analysis: fetch.fetch(analysis, reference))

    def explore_rooms(self, room: str = "") -> FetchResult:
        """The page of a written room, or else a list of the rooms."""
        arguments.text("room", room, blank=True)
        return self._ask(lambda analysis: explore.rooms(analysis, room))

    def explore_file(self, file: str) -> FetchResult:
        """The outline of a file or a folder."""
        arguments.text("file", file)
        return self._ask(lambda analysis: explore.path(analysis.view, file))

    def recall(self, id: str = "", query: str = "", limit: int = 10) -> FetchResult:
        """The record `id` whatever its status, or else the approved learnings that match."""
        return self._recall("learning", id, query, limit)

    def recall_decisions(self, id: str = "", query: str = "", limit: int = 10) -> FetchResult:
        """The record `id` whatever its status, or else the approved decisions that match."""
        return self._recall("decision", id, query, limit)

    def store(
        self,
        content: str,
        kind: str = "decision",
        scope: str = "palace",
        scope_path: str = "",
        confidence: float | None = None,
        direct: bool = False,
    ) -> RecordResult:
        """Proposes a record. With `direct`, which is for a person, it is approved at once."""
        given = content, kind, scope, scope_path, confidence, direct
        return self._write(lambda snapshot: records.store(snapshot.root, *given))

    def records(self, path: str = "") -> RecordsResult:
        """The approved records: all, or those that bear on a file or folder."""
        arguments.text("path", path, blank=True)
        return self._ask(lambda analysis: records.approved(analysis.view, path))

    def proposals(self) -> ProposalsResult:
        """The records that await a verdict, oldest first."""
        return self._ask(lambda analysis: records.proposals(analysis.view))

    def approve(self, id: str) -> RecordResult:
        return self._decide(id, "approved")

    def reject(self, id: str) -> RecordResult:
        return self._decide(id, "rejected")

    def knowledge_problems(self) -> list[Problem]:
        """What is wrong with the rooms and records. Cheap enough to poll."""
        return list(knowledge.load(self._repository.latest_view(self._buffers)).problems)

    def records_version(self) -> int:
        """A number that changes when the records in force do. Cheap enough to poll."""
        records = knowledge.load(self._repository.latest_view(self._buffers)).records
        in_force = (each for each in records if each.authoritative and each.current)
        return hash(tuple((each.id, each.title, each.scope_path) for each in in_force))

    def workspace_symbols(self, query: str, limit: int = 100) -> Answer[SymbolInfo]:
        """`symbols` in an editor's terms. The extent of each is just its name."""
        arguments.text("query", query, blank=True)
        arguments.count("limit", limit)
        return self._ask(lambda analysis: symbols.workspace_symbols(analysis, query, limit))

    def references(self, cursor: Cursor, declaration: bool = False) -> Answer[Span]:
        return self._ask(lambda analysis: navigation.references(analysis, cursor, declaration))

    def definition(self, cursor: Cursor) -> Answer[Span]:
        return self._ask(lambda analysis: navigation.definition(analysis, cursor))

    def implementation(self, cursor: Cursor) -> Answer[Span]:
        """The subtypes of a type, or the overrides of a member."""
        return self._ask(lambda analysis: type_hierarchy.implementation(analysis, cursor))

    def types_at(self, cursor: Cursor) -> Answer[SymbolInfo]:
        """Where a type hierarchy at `cursor` starts."""
        return self._ask(lambda analysis: type_hierarchy.types_at(analysis, cursor))

    def supertypes(self, cursor: Cursor) -> Answer[SymbolInfo]:
        return self._ask(lambda analysis: type_hierarchy.supertypes(analysis, cursor))

    def subtypes(self, cursor: Cursor) -> Answer[SymbolInfo]:
        return self._ask(lambda analysis: type_hierarchy.subtypes(analysis, cursor))

    def outline(self, path: str) -> Answer[OutlineNode]:
        return self._ask(lambda analysis: navigation.outline(analysis.view, path))

    def hover(self, cursor: Cursor) -> Answer[Hover]:
        return self._ask(lambda analysis: overlays.hover(analysis, cursor))

    def highlights(self, cursor: Cursor) -> Answer[Highlight]:
        return self._ask(lambda analysis: overlays.highlights(analysis, cursor))

    def decisions_about(self, path: str) -> Answer[ApprovedRecord]:
        """The decisions in force for a file, by its path, its folders or its room."""
        return self._ask(lambda analysis: overlays.decisions(analysis, path))

    def handlers_in(self, path: str) -> Answer[Handler]:
        return self._ask(lambda analysis: overlays.handlers(analysis, path))

    def callables_at(self, cursor: Cursor) -> Answer[SymbolInfo]:
        """Where a call hierarchy at `cursor` starts."""
        return self._ask(lambda analysis: call_hierarchy.callables_at(analysis, cursor))

    def incoming_calls(self, target: Target) -> Answer[Calls]:
        """`target` is a cursor on a name, or the path of a symbol of kind `module`."""
        return self._ask(lambda analysis: call_hierarchy.calls(analysis, target, "upstream"))

    def outgoing_calls(self, target: Target) -> Answer[Calls]:
        return self._ask(lambda analysis: call_hierarchy.calls(analysis, target, "downstream"))

    def _recall(self, kind: RecordKind, id: str, query: str, limit: int) -> FetchResult:
        arguments.text("id", id, blank=True)
        arguments.text("query", query, blank=True)
        arguments.count("limit", limit)
        if id:
            return self._ask(lambda analysis: recall.by_id(analysis.view, id))
        return self._ask(lambda analysis: recall.matching(analysis.view, kind, query, limit))

    def _decide(self, id: str, status: str) -> RecordResult:
        def write(snapshot: Snapshot) -> RecordResult:
            lookup = self._ask(
                lambda analysis: Answer(items=[records.undecided(analysis.view, id)])
            )
            return records.decide(snapshot.root, lookup.items[0], status)

        return self._write(write)

    def _write(self, write: Callable[[Snapshot], R]) -> R:
        """Writes once and last, since a question may be asked twice or be cancelled."""
        if self._only_buffers:
            raise RagNavError("This file is in no project, so there is nowhere to keep a record.")
        seen = self._ask(lambda analysis: Answer(items=[analysis.view.snapshot]))
        result = write(seen.items[0])
        result.source, result.freshness_state = seen.source, seen.freshness_state
        return result

    def _ask(self, question: Callable[[Analysis], R]) -> R:
        def answer(view: View) -> R:
            with Analysis(view) as analysis:
                return question(analysis)

        return self._repository.ask(self._buffers, self._cancel, answer)
