"""pytest's fixtures."""

from ragnav_lsp.inference.framework import Framework, Reader

FIXTURE = "pytest.fixture"
"""The link at a fixture's function. Its text is the name by which it is requested."""
REQUEST = "pytest.request"
"""The link at a parameter or a string that names a fixture, and the rule for its value."""
PLUGIN = "pytest.plugin"
"""The link at a module's name in `pytest_plugins`."""
SUITE = "pytest.suite"
"""The base of a class that uses fixtures, which may give it members."""
REQUESTING_CLASS = "request.cls"
"""What the scope that holds those members is attached to."""
BY_NAME = ("usefixtures", "getfixturevalue", "lazy_fixture", "lf")
"""The calls whose arguments are the names of fixtures."""

FRAMEWORK = Framework(
    plugin="ragnav_lsp.frameworks.pytest.plugin:PytestPlugin",
    readers=(
        Reader(
            "python",
            "ragnav_lsp.frameworks.pytest.parametrize:read",
            calls=frozenset({"parametrize"}),
        ),
        Reader(
            "python",
            "ragnav_lsp.frameworks.pytest.reader:read",
            calls=frozenset({*BY_NAME, "fixture", "parametrize"}),
            imports=("pytest",),
            pattern=rb"def test\w*\((?!self\)|\))",
        ),
        Reader(
            "python", "ragnav_lsp.frameworks.pytest.reader:read_plugins", pattern=b"pytest_plugins"
        ),
    ),
    stubbed={"python": ("pytest",)},
    link_targets=("python",),
    imported_as={"python": ("pytest", "pytest_asyncio")},
)
