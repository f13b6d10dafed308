"""The MCP server, driven by the SDK's own client over standard input and output."""

import json
import os
import subprocess
import sys

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters

FILES = {
    "shop/tax.py": 'def rate():\n    """The tax rate."""\n    return 2\n',
    "shop/till.py": "from shop.tax import rate\n\ndef total():\n    return rate()\n",
    ".palace/records/whole.md": "---\nstatus: approved\n---\n\nThe tax rate is whole.\n",
}
READING = {
    *("status", "search", "symbols", "endpoints", "where_used", "lineage", "impact", "get_route"),
    *("explore_rooms", "explore_file", "recall", "recall_decisions"),
    *("source", "implementations", "records", "overview"),
}


@pytest.fixture
def session(repo):
    repo.write(FILES).commit()

    def run(steps, *flags):
        async def main():
            server = StdioServerParameters(
                command=sys.executable,
                args=["-m", "ragnav_lsp", "mcp", *flags],
                cwd=repo.root,
                env=dict(os.environ),
            )
            with anyio.fail_after(120):
                async with Client(server) as client:
                    await steps(client)

        anyio.run(main)

    return run


async def ask(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    assert {"source", "freshness_state", "truncated"} <= result.structured_content.keys()
    return result.structured_content


def test_an_agent_can_read_and_propose_and_nothing_more(session):
    async def steps(client):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools.keys() == READING | {"store"}
        assert {name for name in tools if tools[name].annotations.read_only_hint} == READING
        assert tools["lineage"].input_schema["properties"]["depth"]["type"] == "integer"
        assert tools["lineage"].input_schema["required"] == ["symbol"]
        record = await ask(client, "store", content="Round down.")
        assert record["status"] == "proposed"
        assert (await client.call_tool("store", {"content": "x", "direct": True})).is_error
        with pytest.raises(MCPError, match="--mode human"):
            await client.call_tool("approve", {"id": record["id"]})
        assert "Round down" not in (await ask(client, "recall_decisions"))["markdown"]

    session(steps)


def test_a_human_can_approve(session):
    async def steps(client):
        await ask(client, "store", content="Round down.")
        (proposal,) = (await ask(client, "proposals"))["items"]
        await ask(client, "approve", id=proposal["id"])
        assert "Round down" in (await ask(client, "recall_decisions", query="round"))["markdown"]

    session(steps, "--mode", "human")


def test_every_stop_of_a_route_names_a_tool(session):
    async def steps(client):
        nodes = (await ask(client, "get_route", intent="the tax rate"))["nodes"]
        assert {node["kind"] for node in nodes} == {"room", "decision", "file"}
        for node in nodes:
            tool, *rest = node["fetch_ref"].split(" ", 2)
            page = await ask(client, tool, **({rest[0][2:]: rest[1]} if rest else {}))
            assert page["markdown"].startswith("#")

    session(steps, "--no-auto-index")


def test_an_edit_is_in_the_next_answer_and_the_index_keeps_up(session, repo):
    async def steps(client):
        for count in range(1, 4):
            repo.write({"new.py": "from shop import tax\n" + "tax.rate()\n" * count})
            assert (await ask(client, "where_used", symbol="rate", roles=["call"]))[
                "total"
            ] == count + 1
        assert [change["file"] for change in (await ask(client, "impact"))["changed"]] == ["new.py"]
        head = repo.commit()
        while (await ask(client, "status"))["last_indexed_commit"] != head:
            await anyio.sleep(0.05)
        assert (await ask(client, "symbols", query="rate"))["freshness_state"] == "FRESH"

    session(steps)


def test_results_are_bounded_and_errors_name_the_argument(session, repo):
    repo.write({"many.py": "".join(f"def f{n}(): '{'x' * 900} needle'\n" for n in range(300))})

    async def steps(client):
        found = await ask(client, "search", query="needle")
        assert found["truncated"] and len(json.dumps(found)) < 6000
        assert "needle" in found["items"][0]["text"]
        assert (await ask(client, "impact"))["left_out"] == {"changed": 251}
        for arguments in ({"query": "x", "limit": 201}, {"query": "x", "limit": "all"}):
            refusal = await client.call_tool("search", arguments)
            assert refusal.is_error and refusal.content[0].text.startswith("limit")

    session(steps)


def test_gaps_are_explained_and_given_with_a_bounded_list_of_files(session, repo):
    repo.write({f"jobs/{number:02}.yml": "run: shop.till.total\n" for number in range(25)})

    async def steps(client):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        for name, more in [
            ("where_used", {}),
            ("lineage", {"direction": "callers"}),
            ("impact", {}),
        ]:
            assert "`gaps` lists what the answer could not see" in tools[name].description
            gaps = (await ask(client, name, symbol="total", **more))["gaps"]
            (gap,) = [gap for gap in gaps if gap["kind"] == "unanalysed"]
            assert (gap["files"][0], len(gap["files"]), gap["files_left_out"]) == (
                "jobs/00.yml",
                20,
                5,
            )
        assert (await ask(client, "where_used", symbol="rate"))["gaps"] == []

    session(steps, "--no-auto-index")


def test_without_the_extra_it_says_how_to_install_it(repo):
    code = (
        "import sys; sys.modules['mcp'] = None; from ragnav_lsp.__main__ import main; exit(main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, "mcp"], cwd=repo.root, capture_output=True, check=False
    )
    assert done.returncode == 1
    assert b"pip install '.[mcp]'" in done.stderr
