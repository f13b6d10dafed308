"""Finds the programs that tests drive: editors and test runners."""

import os
import shutil
import sys
from pathlib import Path

import pytest

TOOLS = Path(__file__).parents[1] / ".tools"


def require(program):
    """The program's path. Without it the test is skipped, or fails where CI is set."""
    folders = [
        Path(sys.executable).parent,
        *sorted(TOOLS.glob("*/bin")),
        *TOOLS.glob("*/node_modules/.bin"),
        *os.get_exec_path(),
    ]
    if found := shutil.which(program, path=os.pathsep.join(map(str, folders))):
        return found
    reason = f"{program} is not installed; .ci/install-tools installs what these tests need"
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)
