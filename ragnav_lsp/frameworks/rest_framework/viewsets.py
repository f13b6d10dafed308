"""Expands a registered viewset into its list route, its detail route and one for each action."""

from __future__ import annotations

from collections.abc import Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.frameworks.endpoints import patterns, record
from ragnav_lsp.frameworks.endpoints import python_syntax as syntax
from ragnav_lsp.frameworks.endpoints.handlers import member_of
from ragnav_lsp.frameworks.endpoints.origins import Origin
from ragnav_lsp.frameworks.endpoints.patterns import Parameter, Pattern
from ragnav_lsp.frameworks.endpoints.table import Route
from ragnav_lsp.frameworks.endpoints.texts import strings
from ragnav_lsp.frameworks.rest_framework.routers import DETAIL_ACTION
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Symbol, site_of

Members = list[tuple[str, str]]

_LIST = {"GET": "list", "POST": "create"}
_DETAIL = {"GET": "retrieve", "PUT": "update", "PATCH": "partial_update", "DELETE": "destroy"}
_INHERITED = {
    "ModelViewSet": (*_LIST.values(), *_DETAIL.values()),
    "ReadOnlyModelViewSet": ("list", "retrieve"),
    "ListModelMixin": ("list",),
    "CreateModelMixin": ("create",),
    "RetrieveModelMixin": ("retrieve",),
    "UpdateModelMixin": ("update", "partial_update"),
    "DestroyModelMixin": ("destroy",),
}
_OWN_BASES = ("GenericViewSet", "ViewSet", "ViewSetMixin")


def expand_route(resolver: Resolver, route: Route) -> Iterator[Route]:
    for viewset in route.classes:
        yield from _Viewset(resolver, route, viewset).routes()


class _Viewset:
    def __init__(self, resolver: Resolver, registered: Route, cls: Symbol) -> None:
        self._resolver, self._registered, self._cls = resolver, registered, cls
        self._hierarchy = classes.hierarchy(resolver, cls)

    def routes(self) -> Iterator[Route]:
        """In the router's order, in which an action comes before the route that would hide it."""
        lookups = [*self._setting("lookup_url_kwarg"), *self._setting("lookup_field"), "pk"]
        detail: Pattern = (Parameter(lookups[0]),)
        actions = list(self._actions())
        yield from self._route((), "list", self._standard(_LIST))
        for is_detail, before in ((False, ()), (True, (*detail, "/"))):
            for action, call in actions:
                if _is_detail(action) == is_detail:
                    yield from self._action_route(before, action, call)
        yield from self._route(detail, "detail", self._standard(_DETAIL))

    def _route(self, path: Pattern, name: str, members: Members) -> Iterator[Route]:
        registered, style = self._registered, record.Syntax.BRACES
        whole = patterns.join(registered.path, path, style)
        if path and patterns.shown(registered.path).endswith("/"):
            whole = patterns.join(whole, ("/",), style)
        if members:
            yield registered._replace(
                path=whole,
                handlers=(self._cls,),
                methods=tuple(method for method, _ in members),
                names=tuple((*base, f"-{name}") for base in registered.names or self._basenames()),
                members=(*members, (record.ANY_METHOD, "dispatch")),
            )

    def _standard(self, table: dict[str, str]) -> Members:
        """The actions that the class has. A base of some other library may bring any."""
        bases = self._hierarchy.library_ancestors()
        inherited = {action for base in bases for action in _INHERITED.get(base, ())}
        has_any = any(
            base.last_name.endswith("ViewSet") and base.last_name not in (*_INHERITED, *_OWN_BASES)
            for base in self._hierarchy.externals
        )
        own = {action for action in table.values() if member_of(self._resolver, self._cls, action)}
        if "partial_update" in inherited - own and "update" in own:
            table = table | {"PATCH": "update"}  # the inherited action passes the request on
        return [
            (method, action)
            for method, action in table.items()
            if has_any or action in inherited | own
        ]

    def _members(self) -> Iterator[Symbol]:
        for owner in self._hierarchy.ancestors:
            yield from () if owner.file.is_stub else classes.own_members(self._resolver, owner)

    def _actions(self) -> Iterator[tuple[Symbol, expr.Call]]:
        for member in self._members():
            for call in member.first().decorators:
                if isinstance(call, expr.Call) and expr.callee_name(call) == "action":
                    yield member, call

    def _action_route(self, before: Pattern, action: Symbol, call: expr.Call) -> Iterator[Route]:
        def read(value: Expr, default: str) -> list[str]:
            origin = Origin(site_of(action.file, action.first()), value)
            return strings(self._resolver, origin) or [default]

        methods = read(expr.operation(syntax.argument(call, 0, "methods"), expr.ELEMENT), "get")
        members = [(method.upper(), action.name) for method in methods]
        for member in self._members():
            for decorator in member.first().decorators:
                match decorator:
                    case expr.Attribute(expr.Attribute(action.name, "mapping"), method):
                        members.append((method.upper(), member.name))
        name = read(syntax.argument(call, 3, "url_name"), action.name.replace("_", "-"))[0]
        path = read(syntax.argument(call, 2, "url_path"), action.name)[0]
        return self._route((*before, *patterns.parse((path,), record.Syntax.REGEX)), name, members)

    def _setting(self, name: str) -> list[str]:
        fields = member_of(self._resolver, self._cls, name)
        given = (Origin(site_of(f.file, f.first()), f.first().value) for f in fields)
        return [text for origin in given for text in strings(self._resolver, origin)]

    def _basenames(self) -> list[tuple[str]]:
        """The name of the model in `queryset = Model.objects...`."""
        names = []
        for field in member_of(self._resolver, self._cls, "queryset"):
            value = field.first().value
            while isinstance(value, (expr.Call, expr.Attribute, expr.Shared)):
                if isinstance(value, expr.Shared):
                    value = field.file.facts.shared(value.index).inner
                elif expr.last_name(value)[:1].isupper():
                    break
                else:
                    value = value.callee if isinstance(value, expr.Call) else value.base
            names.append((expr.last_name(value).lower(),))
        return names


def _is_detail(action: Symbol) -> bool:
    method = action.first()
    marks = action.file.facts.links(DETAIL_ACTION)
    return any(method.start <= mark.position < method.position for mark in marks)
