"""Records the routers and routes of `net/http`, chi and gin. In all, the most specific one wins."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.frameworks.endpoints.record import Syntax
from ragnav_lsp.frameworks.endpoints.sites import CallAt
from ragnav_lsp.frameworks.go_http import CHI_VERBS, GIN_VERBS, HANDLES, MAKERS
from ragnav_lsp.frameworks.go_http.sites import GoSites
from ragnav_lsp.languages.extraction.syntax import first_part, parts
from ragnav_lsp.languages.extraction.walk import Walk

_PACKAGES = ("net/http", "go-chi/chi", "gin-gonic/gin")
_MAKES_ROUTER = {"http.NewServeMux", "chi.NewRouter", "chi.NewMux", "gin.New", "gin.Default"}
_METHOD_FIRST = re.compile(r"([A-Z]+)\s+(.*)")
_ROUTER_TYPES = ("Router", "Mux", "ServeMux", "Engine", "RouterGroup", "IRouter", "IRoutes")


def read(walk: Walk, root: Node) -> None:
    if any(package in specifier for specifier in walk.facts.specifiers for package in _PACKAGES):
        _Reader(walk).read(root)


class _Reader(GoSites):
    def __init__(self, walk: Walk) -> None:
        super().__init__(walk)
        self._has_chi, self._has_gin = self.imports("go-chi/chi"), self.imports("gin-gonic/gin")
        self._syntax = Syntax.COLONS if self._has_gin else Syntax.BRACES
        self._variables: set[str] = set()
        """The names of the file's variables and parameters that hold a router."""

    def read(self, root: Node) -> None:
        for call in self.calls_named(MAKERS):
            if f"{self.last_word(call.receiver)}.{call.name}" in _MAKES_ROUTER:
                at = record.Place(call.name, self.walk.start(call.node), call.scope)
                record.router(self.facts, at, self.made(call), is_application=True)
                self._note_holder(call)
        if self._has_chi or self._has_gin:
            for call in self.calls_named(["Group", "Route"]):
                self._group(call)
        for call in self.calls_named(["Mount"]) if self._has_chi else ():
            if len(call.arguments) == 2:
                self._mount(call, call.arguments[1], self.value(call.arguments[0]))
        verbs = (*(CHI_VERBS if self._has_chi else ()), *(GIN_VERBS if self._has_gin else ()))
        for call in self.calls_named(verbs):
            if len(call.arguments) == 2 or (call.name in GIN_VERBS and len(call.arguments) > 2):
                method = None if call.name == "Any" else record.literal(call.name.upper())
                self._route(call, call.arguments[0], self.value(call.arguments[0]), method)
        for call in self.calls_named(HANDLES):
            self._handle(call)
        self._calls_that_pass_routers(root)
        self.record_calls_of_route_helpers(root)

    def _router(self, call: CallAt) -> Expr:
        """What the call is made on, past any middleware. None for the default multiplexer."""
        receiver = call.receiver
        while (inner := self.call(receiver)) and inner.name in ("With", "Use"):
            receiver = inner.receiver
        router = self.value(receiver)
        return None if router == "http" else router or record.inline(self.walk.start(call.node))

    def _group(self, call: CallAt) -> None:
        """gin's group is the call's result. chi passes its own to a function."""
        if not call.arguments or not call.receiver:
            return
        first, last = call.arguments[0], call.arguments[-1]
        at = record.Place(call.name, self.walk.start(first), call.scope)
        is_passed = self._has_chi and (call.name == "Route" or not self._has_gin)
        group = record.inline(at.position) if is_passed else self.made(call)
        prefix = record.EMPTY if is_passed and call.name == "Group" else self.value(first)
        parent = self._router(call)
        record.router(self.facts, at, group, prefix=prefix, syntax=self._syntax, parent=parent)
        if not is_passed:
            self._note_holder(call)
        elif isinstance(function := self.value(last), expr.Defined):
            for parameter in self.facts.defs[function.index].parameters[:1]:
                record.argument(self.facts, at, parameter, group)
        elif function:
            record.helper_call(self.facts, at, expr.Call(function, (group,)))

    def _mount(self, call: CallAt, child: Node, prefix: Expr) -> None:
        if parent := self._router(call):
            record.mount(self.facts, self.place(call), parent, self.value(child), prefix=prefix)

    def _handle(self, call: CallAt) -> None:
        """`Handle("GET /a", h)`, or chi's `Method` and gin's `Handle`, with the method apart."""
        arguments = call.arguments
        if len(arguments) > 2 and (self._has_chi or self._has_gin):
            self._route(call, arguments[1], self.value(arguments[1]), self.value(arguments[0]))
        elif len(arguments) == 2 and call.name.startswith("Handle"):
            inner = self.call(arguments[1])
            if inner and inner.name == "StripPrefix" and len(inner.arguments) == 2:
                self._mount(call, inner.arguments[1], self.value(inner.arguments[0]))
            elif call.name == "Handle":
                self._mount(call, arguments[1], record.EMPTY)
            method, path = _split_pattern(self.value(arguments[0]), not self._has_chi)
            self._route(call, arguments[0], path, method)

    def _route(self, call: CallAt, shown: Node, path: Expr, method: Expr) -> None:
        if call.receiver is None or path is None:
            return
        at, is_gin = self.place(call, shown), self._has_gin and call.name != "HandleFunc"
        is_titled = call.name in HANDLES or not isinstance(method, expr.Literal)
        title = at.text if is_titled else f"{call.name.upper()} {at.text}"
        handler = self.handler(call.arguments[-1], title, at)
        if call.name in ("Handle", "Method") and not isinstance(handler, expr.Defined):
            handler = expr.union([handler, expr.attribute(handler, "ServeHTTP")])
        record.route(
            self.facts,
            at,
            self._router(call),
            path,
            handler,
            methods=(method,) if method else (),
            syntax=Syntax.COLONS if is_gin else Syntax.BRACES,
            by_specificity=True,
        )

    def _note_holder(self, call: CallAt) -> None:
        """Notes the router's variable. A function that returns it gets that as its value."""
        statement = call.node.parent and call.node.parent.parent
        name = self.last_word(first_part(first_part(statement)) or first_part(statement))
        if not name or statement is None:
            return
        self._variables.add(name)
        owner = self.facts.scopes[call.scope].owner
        last = (None, *parts(statement.parent))[-1]
        if owner >= 0 and last and self.walk.text(last).split() == ["return", name]:
            self.facts.defs[owner].value = expr.At(call.scope, self.walk.start(last), name)

    def _calls_that_pass_routers(self, root: Node) -> None:
        for own in self.facts.defs:
            if expr.last_name(own.type) in _ROUTER_TYPES and own.name.isidentifier():
                self._variables.add(own.name)
        if self._variables:
            names = "|".join(map(re.escape, sorted(self._variables)))
            passed = re.compile(rf"\((?=(?:[^()]*[\s,])?(?:{names})(?:\s*[,)]|\.Group\())".encode())
            for call in self.calls_around(root, passed):
                self.record_helper_call(call)


def _split_pattern(pattern: Expr, has_subtrees: bool) -> tuple[Expr, Expr]:
    """The method and path of `GET /items/`. In `net/http` a final slash takes all below it."""
    pieces = list(pattern.parts if isinstance(pattern, expr.Joined) else (pattern,))
    method = None
    if isinstance(first := pieces[0], expr.Literal) and (split := _METHOD_FIRST.match(first.text)):
        method, pieces[0] = record.literal(split[1]), record.literal(split[2])
    if has_subtrees and isinstance(last := pieces[-1], expr.Literal) and last.text.endswith("/"):
        pieces.append(record.literal("*"))
    return method, record.joined(*pieces)
