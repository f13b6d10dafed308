"""The repository's models by name, and its settings: what Django's app registry would know."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Token
from ragnav_lsp.frameworks.django import library, names
from ragnav_lsp.inference import bindings, classes
from ragnav_lsp.inference.memo import cached, memoized
from ragnav_lsp.inference.name_matching import nearest_first
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile, Symbol
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    UNKNOWN,
    Binding,
    ClassOf,
    Instance,
    Literal,
    Value,
    Values,
    as_unknown,
    union,
)
from ragnav_lsp.paths import folder_of, name_of

_AUTH_MODELS = {"user": "User", "group": "Group", "permission": "Permission"}


@cached
def classes_by_name(resolver: Resolver) -> dict[str, list[Symbol]]:
    """The classes that may be models, by their names in lower case."""
    table: dict[str, list[Symbol]] = {}
    for file, link in resolver.links(names.MODEL, [names.INDEX_WORD], ["python"]):
        table.setdefault(link.text.lower(), []).append(Symbol(file, link.scope, link.text))
    return table


def model_named(resolver: Resolver, file: SourceFile, label: str, name: str) -> Symbol | None:
    """The model that `"label.name"` means in a file. With no label, it is in the file's own app."""
    named = classes_by_name(resolver).get(name.lower(), [])
    if label:
        named = [cls for cls in named if app_label(resolver, cls) == label]
    else:
        named = [cls for cls in named if _app_folder(cls.file) == _app_folder(file)]
    for cls in nearest_first(file, named):
        if library.derives(resolver, cls, "Model"):
            return cls
    auth = resolver.stub(file.semantics, "django.contrib.auth.models")
    if auth and label == "auth" and name.lower() in _AUTH_MODELS:
        return Symbol(auth, 0, _AUTH_MODELS[name.lower()])
    return None


def instances_named(resolver: Resolver, file: SourceFile, text: str) -> Values:
    label, _, name = text.rpartition(".")
    model = model_named(resolver, file, label, name)
    return (Instance(model) if model else UNKNOWN,)


def instances_meant(resolver: Resolver, file: SourceFile, models: Values) -> Values:
    """An instance of each model, which may be given as a class or by name."""
    rows: list[Value] = []
    for model in models:
        if isinstance(model, Literal):
            rows += instances_named(resolver, file, model.text)
        else:
            rows.append(model.instance if isinstance(model, ClassOf) else as_unknown(model))
    return union(rows)


def _app_folder(file: SourceFile) -> str:
    folder, has_package, _ = f"/{file.path}".rpartition("/models/")
    return folder[1:] if has_package else folder_of(file.path)


def app_label(resolver: Resolver, model: Symbol) -> str:
    """What the model's `Meta` says, or else its app's `AppConfig`, or else the folder's name."""
    if isinstance(label := meta_option(resolver, model, "app_label"), expr.Literal):
        return label.text
    folder = _app_folder(model.file)
    for config in resolver.files_with(Token.MEMBER, "label", model.file.semantics):
        if name_of(config.path) == "apps.py" and folder_of(config.path) == folder:
            for indexes in config.facts.bindings("label").values():
                if isinstance(label := config.facts.definition(indexes[0]).value, expr.Literal):
                    return label.text
    return name_of(folder)


def meta_option(resolver: Resolver, model: Symbol, name: str) -> expr.Expr:
    """What the model's own `Meta` assigns to a name."""
    for meta in classes.declared(resolver, model, "Meta"):
        for option in classes.declared(resolver, meta.symbol, name):
            return option.symbol.first().value
    return None


@cached
def settings_files(resolver: Resolver) -> list[SourceFile]:
    signs = resolver.links(names.SETTINGS, sorted(names.SETTINGS_SIGNS), ["python"])
    return list(dict.fromkeys(sign.file for sign in signs))


def settings_named(resolver: Resolver, name: str) -> list[Binding]:
    """The setting in each settings module that assigns it, since any of them may be in force."""
    symbols = (Symbol(file, 0, name) for file in settings_files(resolver))
    return [Binding(symbol, symbol.indexes()) for symbol in symbols if symbol.indexes()]


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def user_model(resolver: Resolver, near: SourceFile) -> Values:
    """An instance of the model that `AUTH_USER_MODEL` names."""
    users = [
        user
        for setting in settings_named(resolver, "AUTH_USER_MODEL")
        for user in instances_meant(
            resolver, setting.symbol.file, bindings.value_of(resolver, setting)
        )
    ]
    return union(users) or instances_named(resolver, near, "auth.User")
