"""What where-used costs an agent over `mcp --compact`, in characters, beside `grep -rnw`.

The symbols are drawn at random from the project's functions and classes. Every page of an answer is
counted. This one needs the extra [mcp].
"""

from __future__ import annotations

import argparse
import os
import random
import re
import statistics
import subprocess
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

_DEFINED = re.compile(r"^\s*(?:def|class) ([A-Za-z]\w{3,})", re.MULTILINE)
_NEXT_PAGE = re.compile(r"^More: call again with offset=(\d+)$", re.MULTILINE)


def sample(root: Path, count: int) -> list[str]:
    files = (file for file in root.rglob("*.py") if "tests" not in file.relative_to(root).parts)
    names = {name for file in files for name in _DEFINED.findall(file.read_text(errors="replace"))}
    return random.Random(0).sample(sorted(names), count)


def grep_length(root: Path, name: str) -> int:
    command = ["grep", "-rnwI", "--exclude-dir=.git", "--exclude-dir=.llmc", name]
    done = subprocess.run(command, cwd=root, capture_output=True, check=True)
    return len(done.stdout.decode(errors="replace"))


async def compact_length(client: Client, name: str) -> int:
    total, offset = 0, 0
    while True:
        result = await client.call_tool("where_used", {"symbol": name, "offset": offset})
        text = "".join(part.text for part in result.content if part.type == "text")
        if result.is_error:
            raise RuntimeError(text)
        total += len(text)
        if not (more := _NEXT_PAGE.search(text)):
            return total
        offset = int(more[1])


async def measure(root: Path, count: int) -> None:
    arguments = ["mcp", "--compact", "--no-auto-index", "--repo", str(root)]
    server = StdioServerParameters(command="ragnav-lsp", args=arguments, env=dict(os.environ))
    ratios = []
    async with Client(server) as client:
        for name in sample(root, count):
            ours, grep = await compact_length(client, name), grep_length(root, name)
            ratios.append(ours / grep)
            print(f"{name:40} {ours:7} {grep:7} {ratios[-1]:5.2f}", flush=True)
    print(f"Median ratio to grep: {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="as `python -m benchmarks.corpus django` prints")
    parser.add_argument("--symbols", type=int, default=20)
    options = parser.parse_args()
    anyio.run(measure, options.folder.resolve(), options.symbols)
