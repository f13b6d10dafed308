"""Packages the VS Code extension, and drives it in code-server against the real server."""

import os
import subprocess
import zipfile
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


def stand_in_wheel(folder):
    """A wheel that needs no registry, whose `ragnav-lsp` hands over to the real server."""
    files = {
        "stand_in.py": (
            "import os\ndef main():\n    os.execl(os.environ['TEST_RAGNAV_LSP'], 'ragnav-lsp')\n"
        ),
        "stand_in-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: stand-in\nVersion: 1\n",
        "stand_in-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
        "stand_in-1.dist-info/entry_points.txt": "[console_scripts]\nragnav-lsp = stand_in:main\n",
        "stand_in-1.dist-info/RECORD": "",
    }
    wheel = folder / "stand_in-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return str(wheel)


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (EXTENSION / "package-lock.json").read_text()


def test_the_packaged_extension_in_a_real_editor(tmp_path):
    programs = {variable: require(program) for variable, program in PROGRAMS.items()}
    installed = EXTENSION / "node_modules" / ".package-lock.json"
    lock = EXTENSION / "package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < lock.stat().st_mtime:
        npm("ci")
    npm("run", "package")
    npm(
        "test",
        TEST_VSIX=str(EXTENSION / "ragnav.vsix"),
        TEST_WHEEL=stand_in_wheel(tmp_path),
        PIP_DISABLE_PIP_VERSION_CHECK="1",
        TEST_SCREENSHOTS=str(tmp_path),
        **programs,
    )
