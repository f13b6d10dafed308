"""Marker checks for where-used, which unlike references includes the names inside strings."""

from markers import Fixture


def check_uses(text):
    """The resolved uses must be exactly the marked names."""
    fixture = Fixture(text)
    result = fixture.ask(lambda navigator: navigator.where_used(fixture.cursor, possible=False))
    uses = sorted((item.file, item.line - 1, item.column - 1) for item in result.items)
    assert uses == sorted(mark[:3] for mark in fixture.marks)
