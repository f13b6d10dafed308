"""The cattrs converter with which pygls turns JSON into lsprotocol's types, and back.

lsprotocol rejects a whole message for one value that it does not know, although the protocol asks
servers to tolerate those. The hooks here do so, and keep plain JSON from being walked needlessly.
"""

from __future__ import annotations

import enum
import re
from collections.abc import Mapping
from typing import Any, get_args

import attrs
import cattrs
from lsprotocol import types as lsp
from pygls.protocol import JsonRPCResponseMessage, default_converter

from ragnav_lsp.fronts.lsp.diagnostics import SOURCE
from ragnav_lsp.fronts.lsp.editor import Editor


@attrs.define
class InitializeParams(lsp.InitializeParams):
    """The client is described by `editor`. `capabilities` is empty, so pygls chooses UTF-16."""

    editor: Editor = attrs.field(kw_only=True)


def create_converter() -> cattrs.Converter:
    converter: cattrs.Converter = default_converter()  # type: ignore[no-untyped-call]

    def our_diagnostics(diagnostics: list[Any], _: object) -> list[lsp.Diagnostic]:
        """A request for code actions also quotes other servers' diagnostics, however odd."""
        ours = [given for given in diagnostics if given.get("source") == SOURCE]
        return [converter.structure(given, lsp.Diagnostic) for given in ours]

    converter.register_structure_hook(str, _strict_string)
    for lsp_type in vars(lsp).values():
        if isinstance(lsp_type, enum.EnumType):
            converter.register_structure_hook(lsp_type, _enum_or_unknown_value)
    converter.register_structure_hook(lsp.InitializeParams, _initialize_params)
    converter.register_structure_hook_func(
        lambda wanted: get_args(wanted) == (lsp.Diagnostic,), our_diagnostics
    )
    # Results stay plain JSON both ways. Walking 20,000 locations would hold up the event loop.
    converter.register_structure_hook(
        JsonRPCResponseMessage,
        lambda given, _: JsonRPCResponseMessage(given["id"], given["jsonrpc"], given["result"]),
    )
    converter.register_unstructure_hook(
        JsonRPCResponseMessage, lambda response: attrs.asdict(response, recurse=False)
    )
    converter.register_unstructure_hook(lsp.ResponseErrorMessage, _error_response)
    return converter


def describe_invalid_params(error: BaseException) -> str:
    """The first complaint of cattrs, led by the field's name as the client spells it."""
    problem, _, path = cattrs.transform_error(error)[0].rpartition(" @ $")
    field = path.removeprefix(".params").lstrip(".")
    field = re.sub(r"_(\w)", lambda match: match[1].upper(), field)
    return f"{field or 'params'}: {problem}."


def _error_response(response: lsp.ResponseErrorMessage) -> dict[str, object]:
    # lsprotocol would leave out a null id, which JSON-RPC requires.
    return attrs.asdict(response, recurse=False)


def _strict_string(value: object, _: type) -> str:
    # cattrs would turn a null into "None".
    if not isinstance(value, str):
        raise TypeError("not a string")
    return value


def _enum_or_unknown_value(value: object, enumeration: type[enum.Enum]) -> object:
    try:
        return enumeration(value)
    except ValueError:
        return value


def _initialize_params(params: object, _: type) -> InitializeParams:
    if not isinstance(params, Mapping):
        raise TypeError("not an object")
    editor = Editor.read(params)
    return InitializeParams(
        capabilities=lsp.ClientCapabilities(),
        process_id=editor.pid,
        workspace_folders=[lsp.WorkspaceFolder(uri, name=uri) for uri in editor.folders],
        editor=editor,
    )
