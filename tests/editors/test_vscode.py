"""Packages the VS Code extension, and drives it in code-server against the real server."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from programs import require

EXTENSION = Path(__file__).parents[2] / "editors" / "vscode"
PROGRAMS = {
    "TEST_CODE_SERVER": "code-server",
    "TEST_CHROMIUM": "chromium",
    "TEST_BASEDPYRIGHT": "basedpyright-langserver",
    "TEST_RAGNAV_LSP": "ragnav-lsp",
}


def npm(*arguments, **variables):
    program = require("npm")
    # npm and basedpyright start whichever node is on PATH, and there may be none but npm's own.
    path = os.pathsep.join([*os.get_exec_path(), str(Path(program).parent)])
    done = subprocess.run(
        [program, *arguments],
        cwd=EXTENSION,
        env={**os.environ, "PATH": path, **variables},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        pytest.fail(f"npm {' '.join(arguments)}\n{done.stdout}{done.stderr}", pytrace=False)


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (EXTENSION / "package-lock.json").read_text()


def install_packages():
    installed = EXTENSION / "node_modules" / ".package-lock.json"
    lock = EXTENSION / "package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < lock.stat().st_mtime:
        npm("ci")


def test_a_view_whose_answers_come_late():
    install_packages()
    npm("run", "test:tree")


def test_the_packaged_extension_in_a_real_editor(tmp_path):
    programs = {variable: require(program) for variable, program in PROGRAMS.items()}
    install_packages()
    npm("run", "package")
    npm(
        "test",
        TEST_VSIX=str(EXTENSION / "ragnav.vsix"),
        TEST_PYTHON=sys.executable,
        # Install Server gets the real wheel, which borrows its dependencies from this environment.
        TEST_PACKAGES=os.pathsep.join(path for path in sys.path if path.endswith("-packages")),
        PIP_NO_DEPS="1",
        PIP_DISABLE_PIP_VERSION_CHECK="1",
        TEST_SCREENSHOTS=str(tmp_path),
        **programs,
    )
