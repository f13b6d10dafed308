"""pydantic's rules: the keywords of `model_construct`, and the validators that it calls."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ragnav_lsp.frameworks import callbacks
from ragnav_lsp.frameworks.pydantic import VALIDATOR
from ragnav_lsp.inference.plugin import LinkUse, Plugin
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.inference.values import Function, Values

_CALLED = re.compile("(?:field_|model_|root_)?validator|(?:field|model)_serializer|computed_field")


class PydanticPlugin(Plugin):
    def keyword_holders(self, callee: Function) -> Values:
        name, model = callee.name(), callee.receiver()
        return (model,) if model and name == "model_construct" else ()

    def links_to(self, symbol: Symbol) -> Iterable[LinkUse]:
        yield from callbacks.by_decorator(symbol, VALIDATOR, _CALLED)
        yield from callbacks.by_call(self.resolver, symbol, VALIDATOR)
