"""Django's rules of meaning. Each hook hands its question to the module that has the rule."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, Kind, Link, Use
from ragnav_lsp.facts.receiver import Interpreted
from ragnav_lsp.frameworks.django import (
    commands,
    guesses,
    hooks,
    library,
    lookups,
    made_members,
    names,
    parameters,
    placeholders,
    registry,
    relations,
    signals,
)
from ragnav_lsp.inference import calls, evaluate
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.meaning import NOTHING, Meaning
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.plugin import LinkUse, OtherName, Plugin
from ragnav_lsp.inference.substitution import substitute, type_variables
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, symbol_of
from ragnav_lsp.inference.values import (
    UNKNOWN,
    ClassOf,
    External,
    Function,
    Instance,
    Literal,
    Reach,
    SelfInstance,
    TypeVar,
    Value,
    Values,
    is_unknown,
)

_CONNECTING = re.compile(r"(?:^|/)(?:apps|models)(?:/__init__)?\.py$")
"""The modules of an application that Django imports by name, and that connect its signals."""
_LOADED = re.compile(r"(?:^|/)(?:admin|(?:admin|migrations|templatetags)/\w+)\.py$")
"""The others that it imports by name."""


class DjangoPlugin(Plugin):
    def members(self, receiver: Instance | SelfInstance, name: str, declared: Members) -> Members:
        return made_members.find(self.resolver, receiver, name, declared)

    def member_value(self, member: Member, value: Values) -> Values:
        return made_members.value_of(self.resolver, member, value)

    def other_names(self, member: Symbol) -> Iterable[OtherName]:
        return relations.other_names(self.resolver, member)

    def call_result(self, callee: Function | ClassOf, arguments: Arguments) -> Values | None:
        if isinstance(callee, ClassOf):
            return None
        if callee.file.facts.definition(callee.indexes[0]).name == "get_model":
            return self._model_by_name(arguments)
        if callee.is_bound:
            return None
        result = calls.return_value(self.resolver, callee.file, callee.indexes[0])
        meanings: dict[Value, Values] = {}
        for placeholder in type_variables(result):
            if placeholder.symbol.name == "CurrentUser":
                meanings[placeholder] = registry.user_model(self.resolver, callee.file)
            elif placeholder.symbol.name == "Row":
                first = next((arguments[key] for key in arguments), (UNKNOWN,))
                meanings[placeholder] = placeholders.models_of(self.resolver, first)
        return substitute(result, meanings) if meanings else None

    def _model_by_name(self, arguments: Arguments) -> Values:
        given = [arguments[key] for key in arguments if key != "require_ready"]
        texts = [each[0].text for each in given if len(each) == 1 and isinstance(each[0], Literal)]
        if len(texts) < len(given):
            return (UNKNOWN,)
        rows = registry.instances_named(self.resolver, arguments.site.file, ".".join(texts))
        return evaluate.classes_of(rows)

    def evaluate(self, site: Site, value: expr.Computed) -> Values:
        is_stubbed = library.is_stubbed(self.resolver, site.file)
        match value.rule, value.operands:
            case names.PARAMETER, (expr.Defined(method), expr.Defined(index)):
                parameter = symbol_of(site.file, index)
                passed = is_stubbed and parameters.passed_to(
                    self.resolver, symbol_of(site.file, method), parameter
                )
                return passed or (TypeVar(parameter),)
            case names.CONVENTIONAL, (expr.Defined(index), cls):
                if is_stubbed:
                    return evaluate.as_type(self.resolver, site, cls)
                return (TypeVar(symbol_of(site.file, index)),)
            case names.SENDER, (expr.Defined(index), sender):
                given = evaluate.as_value(self.resolver, site, sender)
                rows = registry.instances_meant(self.resolver, site.file, given)
                return (TypeVar(symbol_of(site.file, index)),) if is_unknown(rows) else rows
            case names.MODEL_BASE, bases if is_stubbed:
                given = evaluate.as_value(self.resolver, site, expr.Union(bases))
                if any(isinstance(base, External) and base.reach == Reach.ITSELF for base in given):
                    model = expr.Attribute(expr.Module(library.MODELS), "Model")
                    return evaluate.as_value(self.resolver, site, model)
        return ()

    def interpret(self, site: Site, name: str, receiver: Interpreted) -> Meaning:
        resolver = self.resolver
        if not library.is_stubbed(resolver, site.file):
            return NOTHING
        match receiver.rule, receiver.operands:
            case names.LOOKUP | names.ATTRIBUTE_PATH, (subject, *before):
                subjects = evaluate.as_value(resolver, site, subject)
                steps = [step for step in before if isinstance(step, str)]
                return lookups.of_lookup(
                    resolver,
                    site.file.semantics,
                    subjects,
                    steps,
                    name,
                    receiver.rule == names.LOOKUP,
                )
            case names.OPTION, (holder,):
                return lookups.of_option(resolver, evaluate.as_value(resolver, site, holder), name)
            case names.MODEL_NAME, (str(label),):
                model = registry.model_named(resolver, site.file, label, name)
                return Meaning((model,)) if model and not model.file.is_stub else NOTHING
        return NOTHING

    def link_targets(self, file: SourceFile, link: Link) -> Meaning:
        if link.kind == names.SEND:
            return Meaning(signals.receivers_of(self.resolver, file, link))
        if link.kind == names.COMMAND:
            return Meaning(commands.run_by(self.resolver, file, link))
        return NOTHING

    def needs_target(self, link: Link) -> bool:
        return link.kind != names.SEND

    def links_to(self, symbol: Symbol) -> Iterator[LinkUse]:
        resolver, kind = self.resolver, symbol.kind()
        if (kind in FUNCTIONS or kind == Kind.CLASS) and library.is_stubbed(resolver, symbol.file):
            yield from commands.links_to(resolver, symbol)
            yield from hooks.named_in_settings(resolver, symbol)
            if kind in FUNCTIONS:
                yield from signals.links_to(resolver, symbol)
                yield from hooks.links_to(resolver, symbol)

    def loads(self, file: SourceFile) -> bool:
        is_named = _LOADED.search(file.path) or 0 in file.facts.bindings("urlpatterns")
        return self.serves_all_code(file) or bool(
            is_named and library.is_stubbed(self.resolver, file)
        )

    def serves_all_code(self, file: SourceFile) -> bool:
        is_named = _CONNECTING.search(file.path) or file in registry.settings_files(self.resolver)
        return bool(is_named) and library.is_stubbed(self.resolver, file)

    def rules_out(self, member: Symbol, use: Use) -> bool:
        is_stubbed = library.is_stubbed(self.resolver, member.file)
        return is_stubbed and guesses.is_ruled_out(self.resolver, member, use)
