"""SQLAlchemy's rules: what relationships and queries give, and the listeners that it calls."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Token, Use
from ragnav_lsp.facts.receiver import Interpreted
from ragnav_lsp.frameworks import callbacks
from ragnav_lsp.frameworks.sqlalchemy import LISTENER, UPDATED, models, queries
from ragnav_lsp.inference import classes, evaluate, externals, members, names
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.meaning import Meaning
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.plugin import LinkUse, Plugin
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol
from ragnav_lsp.inference.values import (
    UNKNOWN,
    Binding,
    ClassOf,
    External,
    Function,
    Instance,
    SelfInstance,
    Value,
    Values,
    union,
)

_QUERY_OPTIONS = ("query_class", "query_cls")
_NAMES_A_QUERY = re.compile("quer|^q$|^self$", re.IGNORECASE)
_LISTENERS = re.compile("listens_for|validates|reconstructor|declared_attr|compiles")


class SqlAlchemyPlugin(Plugin):
    def call_result(self, callee: Function | ClassOf, arguments: Arguments) -> Values | None:
        if isinstance(callee, ClassOf):
            return self._column(arguments) if _is_stub(callee.instance, "Column") else None
        resolver = self.resolver
        match callee.name():
            case "relationship":
                return models.relationship_value(resolver, arguments)
            case "select" if not callee.is_bound:
                return queries.selection(resolver, arguments, is_statement=True)
            case "query" | "with_entities":
                return queries.selection(resolver, arguments, is_statement=False)
            case "join" | "outerjoin" if query := callee.receiver():
                return queries.joined(resolver, query, arguments)
            case "exec" if 0 in arguments.expressions and (rows := queries.rows_of(arguments[0])):
                result = models.stub_class(resolver, callee.file, "ScalarResult", "")
                return (Instance(result, (rows,)),)
        return None

    def _column(self, arguments: Arguments) -> Values:
        """A column holds a member of its enum, or else a value that is not ours."""
        for key in (0, 1):
            if expr.callee_name(arguments.expressions.get(key)) == "Enum":
                for value in arguments[key]:
                    if isinstance(value, Instance) and value.arguments:
                        return value.arguments[0]
        column = arguments.site.file.semantics.external("sqlalchemy", "Column")
        return (externals.instance_of(column),)

    def keyword_holders(self, callee: Function) -> Values:
        name = callee.name()
        query = callee.receiver() if name in ("filter_by", "values") else None
        return queries.type_arguments(self.resolver, query)[1] if query else ()

    def members(self, receiver: Instance | SelfInstance, name: str, declared: Members) -> Members:
        if declared:
            is_exact = _is_stub(receiver, "Query") and self._is_made_as_plain_query(receiver)
            return tuple(own._replace(is_exact=True) for own in declared) if is_exact else declared
        if self._derives_from(receiver, "SQLAlchemy"):
            return self._reexported(receiver.cls.file, name)
        return self._backrefs(receiver, name) if not receiver.cls.file.is_stub else ()

    def _is_made_as_plain_query(self, query: Instance | SelfInstance) -> bool:
        """Whether it is no annotation, and no option anywhere replaces the class of queries."""
        if not isinstance(query, Instance) or len(query.arguments) < 2:
            return False
        files_with, semantics = self.resolver.files_with, query.cls.file.semantics
        return not any(
            any(files_with(Token.KEYWORD, option, semantics)) for option in _QUERY_OPTIONS
        )

    def _reexported(self, file: SourceFile, name: str) -> Members:
        """`db.Column` and `db.relationship`."""
        if name == expr.UNDECLARED:
            return ()
        modules = map(file.semantics.outside_module, ("sqlalchemy", "sqlalchemy.orm"))
        offered = [own for module in modules for own in members.find(self.resolver, module, name)]
        return tuple([own for own in offered if isinstance(own.target, Binding)] or offered)[:1]

    def _backrefs(self, receiver: Instance | SelfInstance, name: str) -> Members:
        resolver = self.resolver
        added: list[Value] = []
        ancestors = classes.hierarchy(resolver, receiver.cls).ancestors
        for file, link in resolver.links(models.BACKREF, [name], ["python"]):
            site = Site(file, link.scope, link.position)
            on = (
                evaluate.as_value(resolver, site, link.attribute("on")) if link.text == name else ()
            )
            if any(isinstance(model, Instance) and model.cls in ancestors for model in on):
                added += names.resolve(resolver, site, link.attribute("field"))
        return tuple(Member(field, receiver=receiver) for field in added)

    def member_value(self, member: Member, value: Values) -> Values:
        receiver, owner = member.receiver, member.owner
        assert isinstance(receiver, Instance | SelfInstance) and isinstance(member.target, Binding)
        if owner is None or not owner.file.is_stub:
            return self._with_models(member.target.symbol.file, value)
        if owner.name == "DeclarativeBase" and member.target.symbol.name == "query":
            return queries.of_model(self.resolver, receiver)
        if owner.name == "Query" and not receiver.cls.file.is_stub:
            if member.target.symbol.name == expr.ELEMENT:
                return queries.type_arguments(self.resolver, receiver)[0]
            return tuple(queries.with_model(self.resolver, each, receiver) for each in value)
        return value

    def _with_models(self, file: SourceFile, values: Values) -> Values:
        """Fills in the models that an annotation such as `list["Order"]` names with no import."""
        filled: list[Value] = []
        for value in values:
            if isinstance(value, External) and not value.module and value.is_instance:
                filled += [*map(Instance, models.named(self.resolver, file, value.name))] or [value]
            elif isinstance(value, Instance) and value.arguments:
                arguments = tuple(self._with_models(file, each) for each in value.arguments)
                filled.append(Instance(value.cls, arguments))
            else:
                filled.append(value)
        return union(filled)

    def _derives_from(self, receiver: Instance | SelfInstance, name: str) -> bool:
        return name in classes.hierarchy(self.resolver, receiver.cls).library_ancestors()

    def evaluate(self, site: Site, value: expr.Computed) -> Values:
        if value.rule == models.BACKREF:
            return models.backref_value(self.resolver, site, *value.operands)
        given = evaluate.as_value(self.resolver, site, value.operands[0])
        if value.rule == UPDATED:
            instances = (each for each in given if isinstance(each, Instance | SelfInstance))
            ours = (each for each in instances if self._derives_from(each, "_Filtered"))
            return union(
                [row for each in ours for row in queries.type_arguments(self.resolver, each)[0]]
            )
        return tuple(map(Instance, models.mentioned(self.resolver, site.file, given))) or (UNKNOWN,)

    def interpret(self, site: Site, name: str, receiver: Interpreted) -> Meaning:
        candidates = tuple(models.named(self.resolver, site.file, name))
        return Meaning(candidates) if len(candidates) == 1 else Meaning(name_matches=candidates)

    def rules_out(self, member: Symbol, use: Use) -> bool:
        """`Query.get` refuses a filtered query, so it is called on one that is spelled as such."""
        receiver = use.receiver
        if member.name != "get" or not isinstance(receiver, str | expr.Attribute | expr.Subscript):
            return False
        owner = classes.owner_of(self.resolver, member)
        is_of_query = owner is not None and self._derives_from(Instance(owner), "Query")
        return is_of_query and not _NAMES_A_QUERY.search(expr.last_name(receiver))

    def links_to(self, symbol: Symbol) -> Iterable[LinkUse]:
        yield from callbacks.by_decorator(symbol, LISTENER, _LISTENERS)
        yield from callbacks.by_call(self.resolver, symbol, LISTENER)


def _is_stub(value: Value, name: str) -> bool:
    return isinstance(value, Instance) and value.cls.file.is_stub and value.cls.name == name
