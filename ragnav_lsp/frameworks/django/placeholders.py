"""Works out which model a queryset, form, view or admin is for, and fills that into the stubs.

A subclass seldom says so with a type argument: `class JobManager(Manager)` learns its model from
where it is assigned. So the stubs use placeholders (`stubs/django._stubs.txt`), which are type
variables of no class, and are replaced here each time that a member is read.
"""

from __future__ import annotations

from collections.abc import Iterator

from ragnav_lsp.facts.model import Role, Token
from ragnav_lsp.frameworks.django import library, names, registry
from ragnav_lsp.frameworks.django.library import is_a
from ragnav_lsp.inference import calls, classes, evaluate, members
from ragnav_lsp.inference.meaning import meaning_of
from ragnav_lsp.inference.memo import memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.substitution import substitute, type_variables
from ragnav_lsp.inference.symbols import Site, Symbol, site_of, symbol_of
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    UNKNOWN,
    ClassOf,
    Function,
    Instance,
    Literal,
    SelfInstance,
    Tuple,
    TypeVar,
    Value,
    Values,
    as_unknown,
    is_unknown,
    union,
)

_MODULE = "django._stubs"


def fill(resolver: Resolver, values: Values, holder: Instance | SelfInstance) -> Values:
    """The value of a member of `holder`, with the placeholders replaced."""
    row = TypeVar(library.stub_class(resolver, holder.cls, _MODULE, "Row"))
    mentioned = type_variables(values)
    for value in values:
        if isinstance(value, Function) and value.file.is_stub:
            mentioned += type_variables(calls.return_value(resolver, value.file, value.indexes[0]))
        elif isinstance(value, Function) and isinstance(holder, Instance) and holder.arguments:
            mentioned.append(row)  # a method of a manager that several models share
    meanings: dict[Value, Values] = {
        variable: _meaning(resolver, variable, holder)
        for variable in dict.fromkeys(mentioned)
        if variable.symbol.file is row.symbol.file
    }
    return substitute(values, meanings)


def _meaning(resolver: Resolver, placeholder: TypeVar, holder: Instance | SelfInstance) -> Values:
    match placeholder.symbol.name:
        case "CurrentUser":
            return registry.user_model(resolver, placeholder.symbol.file)
        case "BoundForm":
            return _form_of(resolver, holder)
        case "Rows":
            return querysets_of(resolver, holder)
    rows = model_of(resolver, holder)
    is_shared = (
        type(holder) is SelfInstance and len(rows) > 1 and is_a(resolver, holder, "_Queries")
    )
    return (placeholder,) if is_shared else rows  # the caller knows which of the models it is


def models_of(resolver: Resolver, values: Values) -> Values:
    return union([row for value in values for row in model_of(resolver, value)])


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def model_of(resolver: Resolver, value: Value) -> Values:
    """An instance of the model that a value or a class is, holds or is about."""
    if isinstance(value, ClassOf):
        value = value.instance
    if not isinstance(value, Instance | SelfInstance):
        return (as_unknown(value),)
    if is_a(resolver, value, "Model"):
        return (value,)
    if is_a(resolver, value, "_Queries"):
        return _model_of_queryset(resolver, value)
    if isinstance(value, Instance) and value.arguments and is_a(resolver, value, "HasModel"):
        return value.arguments[0]
    if value.cls.name == "Meta":
        return models_of(resolver, members.read_named(resolver, value, "model"))
    for given in _consult(resolver, value, "_model_from"):
        if not is_unknown(rows := models_of(resolver, given)):
            return rows
    cls = value.cls
    return _registered_for(resolver, cls) or _type_argument(resolver, cls) or (UNKNOWN,)


def _type_argument(resolver: Resolver, cls: Symbol) -> Values:
    """The model in a base such as `ModelAdmin[Job]`, as code written for type checkers has it."""
    for ancestor in classes.hierarchy(resolver, cls).ancestors:
        for base in classes.hierarchy(resolver, ancestor).bases:
            given = base.arguments[0] if isinstance(base, Instance) and base.arguments else ()
            if any(is_a(resolver, row, "Model") for row in given):
                return given
    return ()


def _consult(resolver: Resolver, holder: Instance | SelfInstance, table: str) -> Iterator[Values]:
    """The values or results of the members that a stub lists in `table`, if the holder has them."""
    for listed in members.read_named(resolver, holder, table):
        for (name,) in listed.items if isinstance(listed, Tuple) else ():
            assert isinstance(name, Literal)
            for member in members.find(resolver, holder, name.text)[:1]:
                values = members.read(resolver, member) if _says_more(member, name.text) else ()
                is_method = any(isinstance(value, Function) for value in values)
                yield calls.results(resolver, values) if is_method else values


def _says_more(member: members.Member, name: str) -> bool:
    """A stub's own method only gives the placeholder back."""
    return bool(member.owner and not (member.owner.file.is_stub and name.startswith("get_")))


def _model_of_queryset(resolver: Resolver, queryset: Instance | SelfInstance) -> Values:
    if isinstance(queryset, Instance) and queryset.arguments:
        return queryset.arguments[0]
    cls = queryset.cls
    return _type_argument(resolver, cls) or _managed_by(resolver, cls) or (UNKNOWN,)


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def _managed_by(resolver: Resolver, cls: Symbol) -> Values:
    """The models that name a manager or queryset class, themselves or through their manager."""
    if cls.file.is_stub:
        return ()
    rows: list[Value] = []
    users = resolver.files_with(Token.USE, cls.name, cls.file.semantics)
    for file in dict.fromkeys([cls.file, *users]):
        for use in file.facts.uses(cls.name):
            if (
                use.role == Role.TYPE
                or cls not in meaning_of(resolver, file, cls.name, use).symbols
            ):
                continue
            for user in _classes_around(Site(file, use.scope, use.position)):
                if library.derives(resolver, user, "Model"):
                    rows.append(Instance(user))
                elif user != cls and library.derives(resolver, user, "_Queries"):
                    rows += _managed_by(resolver, user)
    return union(rows)


def _classes_around(site: Site) -> Iterator[Symbol]:
    """The classes whose text holds the site, in their bodies or among their bases."""
    for index, definition in enumerate(site.file.facts.definitions()):
        if definition.bases and definition.start <= site.position < definition.end:
            yield symbol_of(site.file, index)


def _registered_for(resolver: Resolver, admin: Symbol) -> Values:
    if not library.derives(resolver, admin, "BaseModelAdmin"):
        return ()
    rows: list[Value] = []
    for link in admin.file.facts.links(names.ADMIN):
        if link.text == admin.name:
            site = site_of(admin.file, admin.first())
            rows += models_of(resolver, evaluate.as_value(resolver, site, link.attribute("model")))
    return union(rows)


def querysets_of(resolver: Resolver, holder: Instance | SelfInstance) -> Values:
    if is_a(resolver, holder, "QuerySet"):
        return (holder,)
    if is_a(resolver, holder, "Manager"):
        made = calls.results(resolver, members.read_named(resolver, holder, "get_queryset"))
        if querysets := [each for each in made if is_a(resolver, each, "QuerySet")]:
            is_own = type(holder) is SelfInstance
            return tuple(querysets) if is_own else for_model(querysets, model_of(resolver, holder))
    rows = model_of(resolver, holder)
    plain = library.stub_class(resolver, holder.cls, library.MODELS, "QuerySet")
    return (Instance(plain, (rows,)),)


def for_model(querysets: list[Value], rows: Values) -> Values:
    return tuple(
        Instance(each.cls, (rows,)) if isinstance(each, Instance) else each for each in querysets
    )


def _form_of(resolver: Resolver, view: Instance | SelfInstance) -> Values:
    for given in _consult(resolver, view, "_form_from"):
        if given:
            return evaluate.instances_of(given)
    if is_a(resolver, view, "ModelFormMixin"):  # it makes a form out of its `fields`
        form = library.stub_class(resolver, view.cls, "django.forms", "ModelForm")
        return (Instance(form, (model_of(resolver, view),)),)
    return (UNKNOWN,)
