"""Reads and writes a team's rooms, decisions and learnings, with one module for each format."""

from ragnav_lsp.knowledge.loader import load
from ragnav_lsp.knowledge.model import Knowledge, Problem, Record, Room, plain_path

__all__ = ["Knowledge", "Problem", "Record", "Room", "load", "plain_path"]
