"""Answers the questions that start from a definition: its uses, callers, subtypes and importers.

Each works the same way. The index, or a scan, gives the candidate files by a token. Inference then
confirms each occurrence in them.
"""

from ragnav_lsp.search.analysis import Analysis

__all__ = ["Analysis"]
