"""The top-level module names of Python's standard library, whichever Python runs this program."""

from stdlibs import py39, py314

# CPython's own test suite is in the lists, but a project's `test` package is far more likely.
_OLDEST, _NEWEST = py39.module_names - {"test"}, py314.module_names - {"test"}

IN_SOME_VERSION = _OLDEST | _NEWEST
IN_EVERY_VERSION = _OLDEST & _NEWEST
"""A project is free to use any other name, such as `chunk` (removed) or `compression` (added)."""
