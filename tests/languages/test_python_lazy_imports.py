"""A module's `__getattr__` that imports a name on demand."""

import pytest
from markers import check_references

PROJECT = """
#- pkg/engine.py
class Engine:
    def st$0art(self): ...
#- pkg/other.py
class Engine:
    def start(self): ...
#- app.py
import pkg
from pkg import Engine
Engine().start(), pkg.Engine().start()
#        ^^^^^                 ^^^^^
#- pkg/__init__.py
import importlib
from importlib import import_module
"""

SPELLINGS = {
    "an import under a test": """
def __getattr__(name):
    if name == "Other":
        from .other import Engine
        return Engine
    elif name == "Engine":
        from .engine import Engine
        return Engine
    raise AttributeError(name)
""",
    "one of several names": """
def __getattr__(name: str):
    if name in {"Engine", "Motor"}:
        from . import engine
        return getattr(engine, name)
""",
    "match": """
def __getattr__(name):
    match name:
        case "Motor" | "Engine":
            import pkg.engine
            return pkg.engine.Engine
""",
    "locals": """
__all__ = ["Engine"]
def __getattr__(name):
    if name not in __all__:
        raise AttributeError(name)
    from pkg.engine import Engine
    return locals()[name]
""",
    "a table of modules": """
_LAZY = {"Engine": ".engine", "Other": ".other"}
def __getattr__(name):
    if name in _LAZY:
        return getattr(importlib.import_module(_LAZY[name], __name__), name)
""",
    "a table and an f-string": """
_LAZY: dict[str, str] = {"Engine": "engine"}
def __getattr__(name):
    module = _LAZY.get(name)
    if module is None:
        raise AttributeError(name)
    value = globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
    return value
""",
    "a table of pairs": """
_LAZY = {"Engine": ("pkg.engine", "Engine")}
def __getattr__(name):
    try:
        path, member = _LAZY[name]
    except KeyError:
        raise AttributeError(name) from None
    return getattr(import_module(path), member)
""",
    "a table of paths and a helper": """
_LAZY = {"Engine": "pkg.engine:Engine"}
def _load(path):
    module, _, member = path.partition(":")
    return getattr(__import__(module, fromlist=[member]), member)
def __getattr__(name):
    return _load(_LAZY[name])
""",
    "names by module": """
_NAMES = {"other": ["Other"], "engine": ["Engine"]}
_ORIGINS = {name: module for module, names in _NAMES.items() for name in names}
def __getattr__(name):
    return getattr(import_module("." + _ORIGINS[name], package=__package__), name)
""",
    "a loop": """
_NAMES = {"pkg.other": ["Other"], "pkg.engine": ["Engine"]}
def __getattr__(name):
    for module, names in _NAMES.items():
        if name in names:
            return getattr(import_module(module), name)
""",
    "every name of one module": """
def __getattr__(name):
    from . import engine
    return getattr(engine, name)
""",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_lazy_name_is_what_it_imports(spelling):
    check_references(PROJECT + SPELLINGS[spelling])


def test_a_lazy_name_may_rename():
    check_references("""
        #- pkg/engine.py
        class Eng$0ine: ...
        #- pkg/__init__.py
        def __getattr__(name):
            if name == "Motor":
                from .engine import Engine
                #                   ^^^^^^
                return Engine
                #      ^^^^^^
        #- app.py
        from pkg import Motor, Rotor
        #               ^^^^^
    """)
