"""The result of looking up a bare name, in the languages where it may be a member of `this`."""

from __future__ import annotations

from typing import NamedTuple

from ragnav_lsp.inference.values import Values


class Resolution(NamedTuple):
    targets: Values = ()
    receivers: Values = ()
    """For a field or a method, what it is a member of."""
