"""Prints the folder of a pinned real project, fetching it on first use.

Projects are listed in corpus.json and kept, each as a git repository with one commit, under
${RAGNAV_CORPUS:-~/.cache/ragnav-corpus}. The keys of an entry:

    source    "sdist" or "wheel" (pip download), "npm" (npm pack), "deb" (apt-get download),
              "deb-src" (apt-get source: the upstream archive, without Debian's patches)
    package   the pinned requirement, as that client spells it
    language  the language the project is measured in
    args      more arguments for the client (optional)
    sha256    digest of the downloaded archive (optional)
    folder    the folder of the archive that becomes the root (optional)
    drop      globs to delete, such as build output (optional)
    write     files to add or replace, as path: text or JSON (optional)
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

Spec = dict[str, Any]

TABLE = Path(__file__).resolve().with_name("corpus.json")
DEBIAN_KEYS = "/usr/share/keyrings/debian-archive-keyring.gpg"
PIP = [sys.executable, "-m", "pip", "download", "--no-deps", "--disable-pip-version-check"]


def table() -> dict[str, Spec]:
    """The public projects, by name."""
    return dict(json.loads(TABLE.read_text()))


def fetch(name: str) -> Path:
    """The folder of the project that corpus.json calls `name`."""
    return fetch_spec(name, table()[name])


def fetch_spec(name: str, spec: Spec) -> Path:
    """The folder of the project that `spec` describes. It appears complete or not at all."""
    cache = Path(os.environ.get("RAGNAV_CORPUS") or "~/.cache/ragnav-corpus").expanduser().resolve()
    target = cache / name
    if target.is_dir():
        return target
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{name}-", dir=cache) as scratch:
        tree = _unpack(_download(spec, Path(scratch)), Path(scratch, "tree"))
        tree /= spec.get("folder", "")
        _tailor(tree, spec)
        _commit(tree, spec["package"])
        try:
            tree.rename(target)
        except OSError:
            if not target.is_dir():  # otherwise a concurrent fetch finished first
                raise
    return target


def _run(command: list[str], folder: Path, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def _source_index(state: Path) -> list[str]:
    """Indexes the source packages of apt's Debian mirrors under `state`; the options to use it."""
    entry = f"deb-src [signed-by={DEBIAN_KEYS}] $(REPO_URI) $(RELEASE) $(COMPONENT)"
    listed = _run(["apt-get", "indextargets", "--format", entry, "Origin: Debian"], state)
    if not listed.strip():
        raise RuntimeError("apt knows no Debian mirror: run `apt-get update`")
    (state / "sources.list").write_text("\n".join(sorted(set(listed.splitlines()))) + "\n")
    for name in ("parts", "lists/partial", "cache"):
        (state / name).mkdir(parents=True)
    places = {
        "Etc::SourceList": "sources.list",
        "Etc::SourceParts": "parts",
        "State::Lists": "lists",
        "Cache": "cache",
    }
    options = [f"-oDir::{key}={state / name}" for key, name in places.items()]
    _run(["apt-get", *options, "update"], state)
    return options


def _download(spec: Spec, folder: Path) -> Path:
    package = spec["package"]
    client = {
        # Only this package as source: its build requirements still come as wheels.
        "sdist": [*PIP, "--no-binary", package.split("==")[0]],
        "wheel": [*PIP, "--only-binary", ":all:"],
        "npm": ["npm", "pack", "--ignore-scripts", "--no-update-notifier"],
        "deb": ["apt-get", "download"],
        "deb-src": ["apt-get", "source", "--download-only", "--tar-only"],
    }[spec["source"]]
    with tempfile.TemporaryDirectory() as state:  # the machine's own apt lists stay as they are
        options = _source_index(Path(state)) if spec["source"] == "deb-src" else []
        _run([*client, *options, *spec.get("args", []), package], folder)
    (archive,) = folder.iterdir()
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    if digest != spec.get("sha256", digest):
        raise RuntimeError(f"{archive.name} has sha256 {digest}, not {spec['sha256']}")
    return archive


def _unpack(archive: Path, tree: Path) -> Path:
    tree.mkdir()
    if archive.suffix == ".whl":
        with zipfile.ZipFile(archive) as wheel:
            wheel.extractall(tree)
    elif archive.suffix == ".deb":
        _run(["dpkg-deb", "--extract", str(archive), "."], tree)
    else:
        _run(["tar", "-xf", str(archive), "--strip-components=1", "--no-same-owner"], tree)
    return tree


def _tailor(tree: Path, spec: Spec) -> None:
    for pattern in spec.get("drop", []):
        for path in sorted(tree.glob(pattern), reverse=True):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
    for name, content in spec.get("write", {}).items():
        text = content if isinstance(content, str) else json.dumps(content, indent=2) + "\n"
        (tree / name).write_text(text)


def _commit(tree: Path, message: str) -> None:
    """One reproducible commit, whatever the caller's git settings and variables."""
    env = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    for role in ("GIT_AUTHOR", "GIT_COMMITTER"):
        env |= {f"{role}_NAME": "corpus", f"{role}_EMAIL": "corpus@example.invalid"}
        env[f"{role}_DATE"] = "2025-01-01T00:00:00Z"
    git = ["git", "-c", "gc.auto=0", "-c", "maintenance.auto=false"]
    _run([*git, "init", "--quiet", "--initial-branch=main"], tree, env)
    _run([*git, "add", "--all", "--force"], tree, env)
    _run([*git, "commit", "--quiet", "--message", message], tree, env)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("name", choices=sorted(table()))
    try:
        print(fetch(parser.parse_args().name))
    except (OSError, RuntimeError) as error:
        sys.exit(f"corpus: {error}")


if __name__ == "__main__":
    main()
