"""Finds Django's own classes in the stubs, and tells which classes derive from them."""

from __future__ import annotations

from ragnav_lsp.inference import classes
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.module_rules import STUB
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile, Symbol
from ragnav_lsp.inference.values import Instance, Module, SelfInstance, Value

MODELS = "django.db.models"


def stub_class(resolver: Resolver, near: Symbol, module: str, name: str) -> Symbol:
    """`near` is any Python symbol."""
    file = resolver.stub(near.file.semantics, module)
    assert file
    return Symbol(file, 0, name)


@cached
def is_stubbed(resolver: Resolver, file: SourceFile) -> bool:
    """In a repository that holds Django's source, that speaks for itself."""
    module = file.semantics.find_module(file, MODELS)
    return isinstance(module, Module) and module.name.startswith(STUB)


def derives(resolver: Resolver, cls: Symbol, name: str) -> bool:
    """Whether the class is, or derives from, the class of that name in one of Django's stubs."""
    ancestors = classes.hierarchy(resolver, cls).ancestors
    return any(each.name == name and each.file.framework == "django" for each in ancestors)


def is_a(resolver: Resolver, value: Value, name: str) -> bool:
    """Whether the value is an instance of such a class."""
    return isinstance(value, Instance | SelfInstance) and derives(resolver, value.cls, name)
