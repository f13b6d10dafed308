"""What the tests of freshness share: a small project, and real processes to run on it."""

import ctypes
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from ragnav_lsp import Navigator

PROGRAM = (sys.executable, "-m", "ragnav_lsp")
PAIR = {"lib.py": "def target(): ...\n", "use.py": "from lib import target\ntarget()\n"}
USES = [("use.py", 1), ("use.py", 2)]


def filler(count, lines=1, salt=""):
    """Enough files that a build starts workers."""
    return {
        f"pkg/m{n}.py": "".join(f"def f{salt}{n}_{i}(a):\n    return a.b\n" for i in range(lines))
        for n in range(count)
    }


def uses(navigator, target="target"):
    return [(item.file, item.line) for item in navigator.where_used(target).items]


def asked(root, target="target"):
    with Navigator(root) as navigator:
        return uses(navigator, target)


def built(root):
    with Navigator(root) as navigator:
        return navigator.build()


def status(root):
    with Navigator(root) as navigator:
        return navigator.status()


def cli(root, *words, **options):
    return subprocess.run(
        [*PROGRAM, "--repo", root, *words], capture_output=True, timeout=120, check=False, **options
    )


def cli_json(root, *words, **options):
    done = cli(root, *words, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def cli_uses(root, **options):
    return [
        (i["file"], i["line"]) for i in cli_json(root, "where-used", "target", **options)["items"]
    ]


def cache():
    return Path(os.environ["RAGNAV_CACHE_DIR"])


def store():
    (file,) = cache().glob("*/*.db")
    return file


def obey_permissions():
    """For `preexec_fn`: takes from root the two capabilities that override a file's mode."""
    if os.geteuid() == 0:
        for capability in (1, 2):
            assert ctypes.CDLL(None).prctl(24, capability, 0, 0, 0) == 0


def children(pid):
    """The build workers of a process."""
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        try:
            for child in listing.read_text().split():
                if b"ragnav_lsp.store.workers" in Path(f"/proc/{child}/cmdline").read_bytes():
                    found.append(int(child))
        except OSError:
            continue
    return found


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return value
