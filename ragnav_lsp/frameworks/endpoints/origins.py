"""Follows a value back to the expressions that made it.

Inference says what type a value has. Endpoints need to know *which* router, string or function it
is, so this follows variables, imports, elements, arguments and returns, and keeps the expression.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import FUNCTIONS, VARIABLES, Flag, Kind, Link
from ragnav_lsp.facts.position import Position
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.inference import calls, evaluate, names
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.overloads import Overload
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile, site_of
from ragnav_lsp.inference.values import Binding, Function

MAX_DEPTH = 40
MAX_CALLS = 5
"""A value that passes through more variables, or more nested calls, cannot be read."""
MAX_HELPERS = 4
"""A URL or a handler is followed up through so many functions that pass it on."""


class Frame(NamedTuple):
    """The call by which a function was entered, which fills its parameters."""

    overload: Overload
    call: Origin


class Origin(NamedTuple):
    """An expression where it stands. A function, class or open parameter is an `expr.Defined`."""

    site: Site
    value: Expr
    frame: Frame | None = None
    depth: int = 0

    def part(self, value: Expr) -> Origin:
        """Another expression at the same place."""
        return Origin(self.site, value, self.frame, self.depth + 1)


CallChain = tuple[tuple[Link, Frame], ...]
"""Recorded calls that lead to a helper, the innermost first."""


def frame_of(calls: CallChain) -> Frame | None:
    frame = None
    for _, outer in reversed(calls):
        frame = Frame(outer.overload, outer.call._replace(frame=frame))
    return frame


def attribute_of(file: SourceFile, link: Link, name: str, frame: Frame | None = None) -> Origin:
    return Origin(Site(file, link.scope, link.position), link.attribute(name), frame)


@cached
def origins(resolver: Resolver, start: Origin) -> list[Origin]:
    """What the expression may stand for. Calls are not entered: see `returned`."""
    ends, pending, seen = [], [start], set()
    while pending:
        origin = pending.pop()
        if (key := (origin.site, origin.value, origin.frame)) in seen:
            continue
        seen.add(key)
        if origin.depth > MAX_DEPTH:
            ends.append(origin.part(None))
        elif (earlier := _step(resolver, origin)) is None:
            ends.append(origin)
        else:
            pending += reversed(earlier)
    return ends


def _step(resolver: Resolver, origin: Origin) -> list[Origin] | None:
    """What the expression takes its value from. None if it makes the value itself."""
    file, value = origin.site.file, origin.value
    match value:
        case expr.At():
            site = Site(file, value.scope, value.position)
            return [origin._replace(site=site, value=value.inner)]
        case expr.Shared():
            return [origin._replace(value=file.facts.shared(value.index))]
        case expr.Union():
            return [origin._replace(value=arm) for arm in value.alternatives]
        case expr.Narrowed():
            return [origin._replace(value=value.value)]
        case expr.Operation(operator=expr.AWAITED):
            return [origin._replace(value=value.operand)]
        case expr.Operation(operator=expr.ELEMENT):
            return elements(resolver, origin.part(value.operand))
        case expr.Item():
            return elements(resolver, origin.part(value.base), value.index)
        case str() | expr.Attribute() | expr.Dotted():
            targets = names.resolve(resolver, origin.site, value)
            own = [t for t in targets if isinstance(t, Binding) and not t.symbol.file.is_stub]
            defined = [_defined(resolver, origin, t.symbol.file, i) for t in own for i in t.indexes]
            return [each for group in defined for each in group] or None
    return None


def _defined(resolver: Resolver, reader: Origin, file: SourceFile, index: int) -> list[Origin]:
    definition = file.facts.definition(index)
    itself = Origin(site_of(file, definition), expr.Defined(index), reader.frame, reader.depth + 1)
    if definition.kind == Kind.PARAMETER:
        default = [itself.part(definition.value)] if definition.flags & Flag.OPTIONAL else []
        frame = reader.frame
        if frame and frame.overload.function.file is file and index in frame.overload.parameters:
            return _passed(frame, index, itself.depth) or default or [itself.part(None)]
        given = _framework_arguments(resolver, file).get(index) or _injected(resolver, itself)
        return given or [itself, *default]
    if definition.kind in VARIABLES or definition.kind == Kind.PROPERTY:
        value = definition.value
        for link in _appends(resolver, file) if reader.site.file is file else ():
            is_between = definition.position < link.position < reader.site.position
            if is_between and (link.text, link.scope) == (definition.name, definition.scope):
                added = expr.At(link.scope, link.position, link.attribute("value"))
                value = expr.Joined((value, added))
        return [itself._replace(value=value)] if value else []
    return [itself]


@cached
def _appends(resolver: Resolver, file: SourceFile) -> list[Link]:
    return file.facts.links(record.APPEND)


def _injected(resolver: Resolver, parameter: Origin) -> list[Origin]:
    """What a function returns that a link at the parameter leads to, as to a fixture."""
    file, position = parameter.site.file, parameter.site.position
    links = _links_by_position(resolver, file).get(position, ())
    targets = (resolver.plugin(link.kind).link_targets(file, link) for link in links)
    providers = (s for target in targets for s in target.symbols if s.kind() in FUNCTIONS)
    return [
        Origin(
            site_of(provider.file, provider.first()), provider.first().value, None, parameter.depth
        )
        for provider in providers
    ]


@cached
def _links_by_position(resolver: Resolver, file: SourceFile) -> dict[Position, list[Link]]:
    table: dict[Position, list[Link]] = {}
    for link in file.facts.all_links():
        if not link.kind.startswith("endpoints."):
            table.setdefault(link.position, []).append(link)
    return table


def _passed(frame: Frame, parameter: int, depth: int) -> list[Origin]:
    call = frame.call.value
    assert isinstance(call, expr.Call)
    given: dict[int | str, Expr] = dict(enumerate(call.arguments))
    given.update((keyword.name, keyword.value) for keyword in call.keywords)
    return [
        frame.call._replace(value=value, depth=depth)
        for key, value in given.items()
        if frame.overload.parameter_for(key) == parameter
    ]


@cached
def _framework_arguments(resolver: Resolver, file: SourceFile) -> dict[int, list[Origin]]:
    table: dict[int, list[Origin]] = {}
    for link in file.facts.links(record.ARGUMENT):
        if isinstance(parameter := link.attribute("parameter"), expr.Defined):
            table.setdefault(parameter.index, []).append(attribute_of(file, link, "value"))
    return table


def elements(resolver: Resolver, collection: Origin, index: int | None = None) -> list[Origin]:
    """The items of a list or tuple that is written out, or only a tuple's item at `index`."""
    items: list[Origin] = []
    for origin in origins(resolver, collection):
        match origin.value:
            case expr.Tuple(items=every):
                items += map(origin.part, every if index is None else every[index : index + 1])
            case expr.InstanceOf(expr.Subscript(expr.Builtin(), (item,))) if index is None:
                items.append(origin.part(expr.instance_of(item)))
            case expr.Call(expr.Attribute(name="JoinPath")) if index == 0:  # Go's, with an error
                items.append(origin)
            case _:
                items.append(origin.part(None))
    return items


def frames(resolver: Resolver, call: Origin) -> Iterator[Frame]:
    """A frame for each function of the repository that the call may run."""
    if isinstance(call.value, expr.Call):
        callees = evaluate.as_value(resolver, call.site, call.value.callee)
        for function in calls.functions_called(resolver, callees):
            if isinstance(function, Function) and not function.file.is_stub:
                yield Frame(Overload(function, function.indexes[-1]), call)


def returned(resolver: Resolver, call: Origin) -> list[Origin]:
    """What the repository's own functions return to this call. A recursive call is not entered."""
    results = []
    for frame in frames(resolver, call):
        function = frame.overload.definition
        if function.value and _may_enter(call.frame, frame.overload):
            site = site_of(frame.overload.function.file, function)
            results += origins(resolver, Origin(site, function.value, frame, call.depth + 1))
    return results


def _may_enter(frame: Frame | None, overload: Overload) -> bool:
    entered = []
    while frame:
        entered.append(frame.overload)
        frame = frame.call.frame
    return overload not in entered and len(entered) < MAX_CALLS


def recorded_calls(
    resolver: Resolver, file: SourceFile, parameter: int
) -> Iterator[tuple[Link, Frame]]:
    """The calls that readers recorded of the function that has this parameter."""
    owner = file.facts.scope(file.facts.definition(parameter).scope).owner
    if owner < 0:
        return
    name = record.holder_name(file.facts, owner)
    for caller, link in resolver.links(record.CALL, [name], [file.language.group]):
        call = attribute_of(caller, link, "call")
        if isinstance(call.value, expr.Call) and expr.last_name(call.value.callee) == name:
            for frame in frames(resolver, call):
                if frame.overload.function.file is file and frame.overload.def_index == owner:
                    yield link, frame


def open_parameter(origin: Origin) -> int | None:
    """The definition of the parameter that the origin is, if no known call fills it."""
    value = origin.value
    if isinstance(value, expr.Defined):
        is_parameter = origin.site.file.facts.definition(value.index).kind == Kind.PARAMETER
        return value.index if is_parameter else None
    return None
