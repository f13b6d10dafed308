"""The JSON form of a reply: the command's result, with its lists and texts bounded."""

from __future__ import annotations

from ragnav_lsp.fronts.mcp import tools
from ragnav_lsp.fronts.mcp.answers import Reply
from ragnav_lsp.fronts.mcp.tools import Json
from ragnav_lsp.results import to_json

_MAX_GAP_FILES = 20
_LEFT_OUT = ("snippet", "enrichment", "score")


def render(reply: Reply) -> Json:
    result: Json = to_json(reply.result)
    max_items = max(reply.limit, tools.DEFAULT_ITEMS)
    left_out = {}
    for key, value in result.items():
        bound = max_items if isinstance(value, list) else tools.MAX_PAGE_LENGTH
        if isinstance(value, list | str) and len(value) > bound:
            result[key], left_out[key] = value[:bound], len(value) - bound
        if isinstance(value, list):
            result[key] = [_smaller(item) for item in result[key]]
    truncated = bool(left_out) or result.get("truncated", False)
    for gap in result.get("gaps", ()):
        if (excess := len(gap["files"]) - _MAX_GAP_FILES) > 0:
            gap["files"], gap["files_left_out"] = gap["files"][:_MAX_GAP_FILES], excess
    for node in result.get("nodes", ()):
        if excerpt := reply.excerpts.get(node["order"]):
            node["excerpt"] = to_json(excerpt)
    if reply.next_offset is not None:
        result["next_offset"] = reply.next_offset
    return result | {"truncated": truncated} | ({"left_out": left_out} if left_out else {})


def _smaller(item: object) -> object:
    if not isinstance(item, dict):
        return item
    kept = {key: value for key, value in item.items() if key not in _LEFT_OUT and value is not None}
    if "end_line" in kept:
        kept["text"], lines_left_out = tools.first_page(kept["text"])
        kept |= {"lines_left_out": lines_left_out} if lines_left_out else {}
    elif "text" in kept:
        kept["text"] = tools.around(kept["text"], kept["column"])
    return kept
