"""SQLAlchemy, Flask-SQLAlchemy and SQLModel."""

from ragnav_lsp.inference.framework import Framework, Reader

_PACKAGES = ("sqlalchemy", "flask_sqlalchemy", "sqlmodel")
LISTENER = "sqlalchemy.listener"
"""The link at which a function is registered to be called."""

FRAMEWORK = Framework(
    plugin="ragnav_lsp.frameworks.sqlalchemy.plugin:SqlAlchemyPlugin",
    readers=(
        Reader(
            "python",
            "ragnav_lsp.frameworks.sqlalchemy.reader:read",
            calls=frozenset({"Column", "relationship", "Relationship", "validates", "listen"}),
            imports=_PACKAGES,
        ),
    ),
    stubbed={"python": _PACKAGES},
    link_targets=("python",),
    imported_as={"python": _PACKAGES},
)
