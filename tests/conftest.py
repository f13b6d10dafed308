import os

import pytest
from repos import Repo


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """Keeps each test away from the user's cache and git settings."""
    home = tmp_path_factory.mktemp("home")
    (home / "gitconfig").write_text("[user]\nname = Tester\nemail = tester@example.invalid\n")
    for name in [name for name in os.environ if name.startswith(("GIT_", "RAGNAV_NO_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("RAGNAV_CACHE_DIR", str(home / "cache"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


@pytest.fixture
def repo(tmp_path):
    """An empty git repository with no commit."""
    return Repo(tmp_path / "repo")
