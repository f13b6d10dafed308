"""How a reader, of any language, records routers, routes and requests.

Every path, name and method is an expression, which is read at question time. It may be a
`literal`, an `expr.Joined` (see `joined`), or any name, member or call that leads to one. None
means that it cannot be read. A router is any expression that leads to the call which made it, or
to a parameter; `variable` and `inline` stand for the routers that no call makes.

    app = FastAPI()                          router(facts, at, call, is_application=True)
    items = APIRouter(prefix="/items")       router(facts, at, call, prefix=...)
    app.include_router(items, prefix="/v1")  mount(facts, at, "app", "items", prefix=...)
    @items.put("/{id}")                      route(facts, at, "items", path, handler, methods=...)
    client.put(f"/v1/items/{id}")            request(facts, at, url, literal("PUT"))
    url_for("update")                        route_name(facts, at, name, call=call)
"""

from __future__ import annotations

import enum
import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Flag, Kind, Link
from ragnav_lsp.facts.position import Position
from ragnav_lsp.facts.tokens import link_prefix
from ragnav_lsp.frameworks import all_frameworks
from ragnav_lsp.languages.extraction.walk import Walk

ROUTER: Final = "endpoints.router"
ROUTE: Final = "endpoints.route"
MOUNT: Final = "endpoints.mount"
REQUEST: Final = "endpoints.request"
"""A link of this kind runs the handler."""
NAME: Final = "endpoints.name"
"""One of this kind only makes the handler's URL."""
PASSED: Final = "endpoints.passed"
"""No link has this kind. The index lists under it the names of what a `CALL` passes on."""
CALL: Final = "endpoints.call"
ARGUMENT: Final = "endpoints.argument"
APPEND: Final = "endpoints.append"
VARIABLE: Final = "endpoints.variable"
INLINE: Final = "endpoints.inline"

ANY_WORD: Final = ""
"""A request need share no word with its route, so the live scan has to open every file."""
ANY_METHOD: Final = "*"
METHODS: Final = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
EMPTY: Final = expr.Literal("")

_STRING_CONTENTS = ("string_content", "string_fragment", "_string_literal_content")


class Syntax(enum.StrEnum):
    """How a path spells its parameters."""

    BRACES = "braces"
    """`{id}`, `{id:int}`, `{id:[0-9]+}`, `{rest:path}`, `{rest...}`, `{*rest}`, and `*`."""
    CONSTRAINTS = "constraints"
    """As BRACES, with `{id:int:min(1)}`, `{id:int?}` and `{page=1}`, in any letter case."""
    COLONS = "colons"
    """`:id`, `:id?`, `:id([0-9]+)`, `*rest` and `*`."""
    ANGLES = "angles"
    """`<id>` and `<int:id>`. A final slash matters."""
    FRAGMENT = "fragment"
    """As ANGLES, and no slash is put between a prefix and the path."""
    REGEX = "regex"
    """A regular expression, which is joined to its prefix as a FRAGMENT is."""


class Place(NamedTuple):
    """Where a record stands, and the scope in which its expressions are read."""

    text: str
    position: Position
    scope: int


def place(walk: Walk, node: Node, scope: int, otherwise: Node | None = None) -> Place:
    """The first run of a string's text in `node`. If it has none, `otherwise` or else `node`."""
    shown = next(_string_contents(node), otherwise or node)
    return Place(walk.text(shown).partition("\n")[0], walk.start(shown), scope)


def _string_contents(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        node = pending.pop()
        if node.type.endswith(_STRING_CONTENTS):
            yield node
        else:
            pending += reversed(node.named_children)


def literal(text: str) -> Expr:
    return expr.Literal(text)


def joined(*parts: Expr) -> Expr:
    """The parts one after another. Put None first for a client whose base URL is unknown."""
    return expr.Joined(parts)


def variable(name: Expr) -> Expr:
    """The router that is the named symbol, whatever it is assigned: a list of routes, a class."""
    return expr.Computed(VARIABLE, (name,))


def inline(position: Position) -> Expr:
    """A router that has no name, and is known by its place in the file."""
    return expr.Computed(INLINE, (literal(str(position)),))


def router(
    facts: FactsBuilder,
    at: Place,
    made_by: Expr,
    *,
    prefix: Expr = EMPTY,
    syntax: Syntax = Syntax.BRACES,
    namespace: Expr = EMPTY,
    parent: Expr = None,
    is_application: bool = False,
) -> None:
    """Declares the router that the call `made_by` gives, or a `variable` or `inline` one.

    `at` lies in that call. `namespace` starts the names of its routes, and ends in the separator.
    A group, which is mounted as it is made, has a `parent`. If nothing mounts a router, its paths
    start at the root if it `is_application`, and otherwise after an unknown prefix.
    """
    _add(
        facts,
        ROUTER,
        at,
        router=made_by,
        prefix=prefix,
        syntax=literal(syntax.value),
        namespace=namespace,
        parent=parent,
        is_application=_flag(is_application),
    )


def mount(
    facts: FactsBuilder,
    at: Place,
    parent: Expr,
    child: Expr,
    *,
    prefix: Expr = EMPTY,
    syntax: Syntax = Syntax.BRACES,
    namespace: Expr = EMPTY,
    replaces_prefix: bool = False,
) -> None:
    """Puts the routes of `child` under `parent`.

    `prefix` goes before the child's own, unless it replaces that. `namespace` is an alternative to
    the child's own.
    """
    _add(
        facts,
        MOUNT,
        at,
        parent=parent,
        child=child,
        prefix=prefix,
        syntax=literal(syntax.value),
        namespace=namespace,
        replaces_prefix=_flag(replaces_prefix),
    )


def route(
    facts: FactsBuilder,
    at: Place,
    router: Expr,
    path: Expr,
    handler: Expr,
    *,
    methods: Sequence[Expr] = (),
    syntax: Syntax = Syntax.BRACES,
    name: Expr = None,
    members: Sequence[tuple[str, str]] = (),
    by_specificity: bool = False,
    expanded_by: str = "",
) -> None:
    """Records that `handler` serves `path`. With no `router`, the path starts at the root.

    `handler` leads to a function or a class, through any wrappers: `login_required(view)`. Use
    `expr.Defined` for a decorated one. With no `methods` it takes any. For a class, `members` pairs
    each method, or ANY_METHOD, with the name of a member that then runs. Of the routes that match,
    the first wins, or `by_specificity` the one with the most literal path. `expanded_by` names the
    framework whose `expand_route` completes the route at question time.
    """
    pairs = tuple(literal(f"{method} {member}") for method, member in members)
    spelled = {member for _, member in members} - implied_members()
    _add(
        facts,
        ROUTE,
        at,
        [*_names_in(facts, handler, at.scope), *spelled],
        router=router,
        path=path,
        handler=handler,
        methods=expr.Tuple(tuple(methods)) if methods else None,
        syntax=literal(syntax.value),
        name=name,
        members=expr.Tuple(pairs) if pairs else None,
        by_specificity=_flag(by_specificity),
        expanded_by=literal(expanded_by) if expanded_by else None,
    )


def request(
    facts: FactsBuilder, at: Place, url: Expr, method: Expr, *, is_certain: bool = True
) -> None:
    """Records a request. Unless it `is_certain`, the call may be something else than a request."""
    _add(facts, REQUEST, at, url=url, method=method, is_certain=_flag(is_certain))


def route_name(
    facts: FactsBuilder, at: Place, name: Expr, *, call: Expr = None, method: Expr = None
) -> None:
    """Records that a route's URL is made from its name, or for a redirect from a name or a path.

    A request whose URL leads to `call` is then one for that route. A name that starts with a dot
    may be in any namespace. `method` is the one with which the URL will be requested, if known.
    """
    _add(facts, NAME, at, name=name, call=call, method=method)


def name_handler(facts: FactsBuilder, index: int, title: str) -> None:
    """Names the anonymous function with this index for its route, as in `GET /cart`."""
    function = facts.defs[index]
    del facts.bindings[function.name]
    function.name, function.flags = title, Flag.SYNTHETIC | Flag.DISTINCT
    facts.bindings.setdefault(title, {}).setdefault(function.scope, []).append(index)


def helper_call(facts: FactsBuilder, at: Place, call: expr.Call) -> None:
    """Records a call that may pass a URL, a router or a handler to a function of the repository.

    If that function requests its parameter, this call counts as the request. If it routes its
    parameter, this call declares the route.
    """
    if name := expr.last_name(call.callee):
        handlers = (
            word for given in _passed_on(call) for word in _names_in(facts, given, at.scope)
        )
        facts.add_link(Link(CALL, *at, (expr.Keyword("call", call),)), [name])
        facts.link_tokens.update(link_prefix(PASSED) + word for word in handlers)


def _passed_on(call: expr.Call) -> Iterator[Expr]:
    """The arguments that may be handlers, also inside wrappers: `login_required(view)`."""
    for given in (*call.arguments, *(keyword.value for keyword in call.keywords)):
        if not isinstance(given, expr.Call) or expr.callee_name(given) == "as_view":
            yield given
        else:
            yield from _passed_on(given)


def route_helpers(facts: FactsBuilder) -> list[str]:
    """The names of the file's functions that route one of their parameters."""
    routes = facts.links.get(ROUTE, ())
    named = (
        (name, route.scope)
        for route in routes
        for name in _names_in(facts, route.attribute("handler"), route.scope)
    )
    bound = (facts.defs[index] for name, scope in named for index in facts.bound(name, scope))
    owners = (facts.scopes[own.scope].owner for own in bound if own.kind == Kind.PARAMETER)
    return sorted({holder_name(facts, owner) for owner in owners if owner >= 0})


def opening_of_call(name: str) -> re.Pattern[bytes]:
    """Finds the bracket that opens the arguments of each call of this name."""
    return re.compile(rb"(?<=\b%s)\(" % re.escape(name.encode()))


def holder_name(facts: FactsBuilder | Facts, function: int) -> str:
    """The name by which a function is called: its own, or that of the variable that holds it."""
    own = facts.definition(function)
    holder = facts.scope(own.scope).owner if own.flags & Flag.ANONYMOUS else -1
    return facts.definition(holder).name if holder >= 0 else own.name


def argument(facts: FactsBuilder, at: Place, parameter: int, value: Expr) -> None:
    """Records a value that a framework passes for the parameter with this definition."""
    given = (expr.Keyword("parameter", expr.Defined(parameter)), expr.Keyword("value", value))
    facts.add_link(Link(ARGUMENT, *at, given), ())


def append(facts: FactsBuilder, at: Place, value: Expr) -> None:
    """Records `name += value`, which defines nothing. The text of `at` is the name."""
    facts.add_link(Link(APPEND, *at, (expr.Keyword("value", value),)), ())


@functools.cache
def implied_members() -> frozenset[str]:
    """The members that a route may run though its file does not spell them."""
    declared = (name for each in all_frameworks().values() for name in each.handler_members)
    return frozenset([*map(str.lower, METHODS), *declared])


def text_of(link: Link, attribute: str) -> str:
    """An attribute that was recorded as a literal."""
    value = link.attribute(attribute)
    return value.text if isinstance(value, expr.Literal) else ""


def _flag(is_set: bool) -> Expr:
    return EMPTY if is_set else None


def _add(
    facts: FactsBuilder, kind: str, at: Place, words: Iterable[str] = (), /, **attributes: Expr
) -> None:
    given = (expr.Keyword(name, value) for name, value in attributes.items() if value is not None)
    facts.add_link(Link(kind, *at, tuple(given)), [ANY_WORD, *words])


def _names_in(facts: FactsBuilder, handler: Expr, scope: int) -> Iterator[str]:
    """The names that the handler may have, by which a search rules other symbols out."""
    match handler:
        case str():
            yield handler
            for index in facts.bound(handler, scope):
                imported = expr.last_name(facts.defs[index].value)
                # A default or whole export is not spelled, so the live scan could not find it.
                if facts.defs[index].kind == Kind.ALIAS and imported not in ("default", "export="):
                    yield imported
        case expr.Attribute():
            yield handler.name
            yield from _names_in(facts, handler.base, scope)
        case expr.Call():
            for part in (handler.callee, *handler.arguments):
                yield from _names_in(facts, part, scope)
        case expr.Union():
            for part in handler.alternatives:
                yield from _names_in(facts, part, scope)
        case expr.At():
            yield from _names_in(facts, handler.inner, handler.scope)
        case expr.Shared():
            yield from _names_in(facts, facts.shared[handler.index], scope)
