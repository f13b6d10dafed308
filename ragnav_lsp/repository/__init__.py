"""Holds a folder's state between questions, and sends each question through the gateway."""

from ragnav_lsp.repository.repository import Repository

__all__ = ["Repository"]
