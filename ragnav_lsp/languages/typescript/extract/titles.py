"""Tests that a call declares, as in `it("adds up", () => …)`. Each is a definition."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts.model import Def, Flag, Kind
from ragnav_lsp.facts.position import position_after
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.typescript.extract.walk import FUNCTION_NODES, ScriptWalk

_TEST_CALL = re.compile(rb"[fx]?(?:describe|it|test|suite|specify|context|bench)(?:\.\w+)*")
_MAX_NAME_LENGTH = 200


def declared_test(walk: ScriptWalk, call: Node, function: Node) -> Def | None:
    """The test's definition, yet to be added. Its name is the first line of words in its title."""
    if function.type == "call_expression":  # `it.each(rows)(title, …)`
        function = function.child_by_field_name("function") or function
    if not _TEST_CALL.fullmatch(walk.source, function.start_byte, function.end_byte):
        return None
    arguments = parts(call.child_by_field_name("arguments"))
    if len(arguments) < 2 or arguments[0].type not in ("string", "template_string"):
        return None
    if not any(argument.type in FUNCTION_NODES for argument in arguments):
        return None
    for piece in arguments[0].named_children:
        text = walk.text(piece)
        if piece.type != "escape_sequence" and (words := text.lstrip()):
            with walk.block():  # a scope of its own, so that the title hides no name
                test = walk.definition(piece, Kind.FUNCTION, call, Flag.TEST_TITLE)
            test.name = words.partition("\n")[0][:_MAX_NAME_LENGTH]
            test.position = position_after(test.position, text[: -len(words)])
            return test
    return None
