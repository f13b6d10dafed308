"""SQLAlchemy, Flask-SQLAlchemy and SQLModel."""

from ragnav_lsp.inference.framework import Framework, Reader

_PACKAGES = ("sqlalchemy", "flask_sqlalchemy", "sqlmodel")
LISTENER = "sqlalchemy.listener"
"""The link at which a function is registered to be called."""
TAKE_VALUES = ("update", "values")
"""The methods of queries and statements that take a dict whose keys are fields."""
UPDATED = "sqlalchemy.updated"
"""The rule for a row that a query or statement, the operand, changes."""

FRAMEWORK = Framework(
    plugin="ragnav_lsp.frameworks.sqlalchemy.plugin:SqlAlchemyPlugin",
    readers=(
        Reader(
            "python",
            "ragnav_lsp.frameworks.sqlalchemy.reader:read",
            calls=frozenset({"Column", "relationship", "Relationship", "validates", "listen"}),
            imports=_PACKAGES,
        ),
        Reader(
            "python",
            "ragnav_lsp.frameworks.sqlalchemy.reader:read_updates",
            calls=frozenset(TAKE_VALUES),
        ),
    ),
    stubbed={"python": _PACKAGES},
    link_targets=("python",),
    imported_as={"python": _PACKAGES},
)
