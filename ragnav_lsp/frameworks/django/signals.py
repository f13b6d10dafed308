"""Joins a callback to where it is handed over and, if it receives a signal, to what sends that."""

from __future__ import annotations

from collections.abc import Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, Link, Role
from ragnav_lsp.frameworks.django import callers, library, names, placeholders, registry, relations
from ragnav_lsp.inference import bindings, classes, evaluate
from ragnav_lsp.inference import names as lookup
from ragnav_lsp.inference.meaning import symbols_of
from ragnav_lsp.inference.plugin import LinkUse, Registration
from ragnav_lsp.inference.resolver import PlacedLink, Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol
from ragnav_lsp.inference.values import Binding, External, Instance, SelfInstance, Values

_SAVES = (
    *("save", "asave", "create", "acreate", "get_or_create", "update_or_create"),
    *("aget_or_create", "aupdate_or_create", "create_user", "create_superuser"),
)
_DELETES = ("delete", "adelete")
_SENT_BY_MODELS = {
    "pre_save": _SAVES,
    "post_save": _SAVES,
    "pre_delete": _DELETES,
    "post_delete": _DELETES,
}


def links_to(resolver: Resolver, function: Symbol) -> Iterator[LinkUse]:
    for callback in resolver.links(names.CALLBACK, [function.name], ["python"]):
        if function not in _functions(resolver, callback):
            continue
        signals = _signals(resolver, callback)
        if signals or callback.link.attribute("signal") is None:
            yield Registration(*callback)
        for name in _names_of(callback, signals):
            sends = resolver.links(names.SEND, [name], ["python"])
            yield from (LinkUse(*send) for send in sends if _hears(resolver, callback, send))
        for signal in signals:
            for method in (
                _SENT_BY_MODELS.get(signal.last_name, ()) if type(signal) is External else ()
            ):
                yield from _calls_on_models(resolver, method, _senders(resolver, callback))


def receivers_of(resolver: Resolver, file: SourceFile, link: Link) -> tuple[Symbol, ...]:
    send = PlacedLink(file, link)
    callbacks = resolver.links(
        names.CALLBACK, _names_of(send, _signals(resolver, send)), ["python"]
    )
    hearing = (callback for callback in callbacks if _hears(resolver, callback, send))
    return tuple(dict.fromkeys(f for callback in hearing for f in _functions(resolver, callback)))


def _site(placed: PlacedLink) -> Site:
    return Site(placed.file, placed.link.scope, placed.link.position)


def _functions(resolver: Resolver, callback: PlacedLink) -> list[Symbol]:
    targets = lookup.resolve(resolver, _site(callback), callback.link.attribute("function"))
    return [symbol for symbol in symbols_of(resolver, targets) if symbol.kind() in FUNCTIONS]


def _signals(resolver: Resolver, end: PlacedLink) -> list[Symbol | External]:
    """A signal is known by the variable that holds it, or by its name in a library."""
    signals: list[Symbol | External] = []
    for target in lookup.resolve(resolver, _site(end), end.link.attribute("signal")):
        if isinstance(target, External) and "signals" in f"{target.module}.{target.name}":
            package = target.module.partition(".")[0]
            signals.append(External(package, target.last_name, target.reach))
        elif isinstance(target, Binding):
            values = bindings.value_of(resolver, target)
            if any(library.is_a(resolver, value, "Signal") for value in values):
                signals.append(target.symbol)
    return signals


def _names_of(end: PlacedLink, signals: list[Symbol | External]) -> list[str]:
    spelled = [expr.last_name(end.link.attribute("signal"))] if signals else []
    return sorted({*spelled, *(signal.name for signal in signals)})


def _senders(resolver: Resolver, end: PlacedLink) -> Values:
    given = evaluate.as_value(resolver, _site(end), end.link.attribute("sender"))
    return registry.instances_meant(resolver, end.file, given)


def _hears(resolver: Resolver, callback: PlacedLink, send: PlacedLink) -> bool:
    if set(_signals(resolver, callback)).isdisjoint(_signals(resolver, send)):
        return False
    wanted, given = _senders(resolver, callback), _senders(resolver, send)
    are_known = wanted and given and all(type(each) is Instance for each in wanted + given)
    return not are_known or not set(wanted).isdisjoint(given)


def _calls_on_models(resolver: Resolver, method: str, senders: Values) -> Iterator[LinkUse]:
    """A call on a base class of the sender may be one on the sender. So may a cascade's start."""
    models = {sender.cls for sender in senders if isinstance(sender, Instance)}
    bases = {
        base
        for model in (relations.cascading_to(resolver, models) if method in _DELETES else models)
        for base in classes.hierarchy(resolver, model).ancestors
        if not base.file.is_stub
    }
    for place, receivers in callers.member_uses(resolver, method) if models else ():
        rows = placeholders.models_of(resolver, receivers) if place.use.role == Role.CALL else ()
        called_on = {row.cls for row in rows if isinstance(row, Instance | SelfInstance)}
        if called_on & (models | bases):
            yield place.as_trigger(is_certain=bool(called_on & models))
