"""Says to a person where an answer came from. Results keep the values themselves."""

from __future__ import annotations

from ragnav_lsp.results import Result


def in_words(result: Result) -> str:
    index = f"(index {result.freshness_state})"
    if result.source == "RAG_GRAPH":
        return f"Graph {index}"
    return f"Live scan {index}: complete, but slower"
