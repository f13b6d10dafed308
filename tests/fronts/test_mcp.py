"""The MCP server, driven by the SDK's own client over standard input and output."""

import json
import os
import subprocess
import sys

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters, types

from ragnav_lsp import Navigator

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

    def run(steps, *flags, cwd=repo.root, **client_options):
        async def main():
            server = StdioServerParameters(
                command=sys.executable,
                args=["-m", "ragnav_lsp", "mcp", *flags],
                cwd=cwd,
                env=dict(os.environ),
            )
            with anyio.fail_after(120):
                async with Client(server, **client_options) as client:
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
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools if tool.annotations.destructive_hint} == {
            "approve",
            "reject",
        }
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
        assert (await ask(client, "impact"))["left_out"] == {"changed": 251, "untested": 251}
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


async def read(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error and result.structured_content is None, result.content
    return result.content[0].text


def test_compact_results_are_grouped_by_file_and_keep_their_gaps(session, repo):
    repo.write({"jobs.yml": "run: shop.till.total\n"})

    async def steps(client):
        assert (await read(client, "where_used", symbol="rate")).split("\n") == [
            "2 uses of rate (shop/tax.py:1)",
            "shop/till.py",
            " 1: from shop.tax import rate",
            " 4 in total: return rate()",
        ]
        unused = await read(client, "where_used", symbol="total")
        assert unused.startswith("0 uses") and "Not seen:" in unused and "jobs.yml" in unused
        assert await read(client, "source", symbol="total") == (
            "shop/till.py:3-4 total\ndef total():\n    return rate()"
        )
        assert "rate (shop/tax.py:1)" in await read(client, "lineage", symbol="total")
        assert "Did you mean rate?" in await read(client, "impact", symbol="rates")
        route = await read(client, "get_route", intent="the tax rate", sourceBudget=500)
        assert "\t    return 2" in route and "The tax rate is whole." in route
        samples = {
            "symbol": "rate",
            "query": "rate",
            "intent": "rate",
            "file": "shop",
            "content": "x",
        }
        for tool in (await client.list_tools()).tools:
            required = {name: samples[name] for name in tool.input_schema["required"]}
            assert await read(client, tool.name, **required)

    session(steps, "--compact", "--no-auto-index")


def test_a_route_carries_its_stops_within_the_budget(session, repo):
    repo.write({"docs/tax.md": "# Changing the tax rate\n\nEdit `rate`.\n\n# Other\n\nNo.\n"})

    async def excerpts(client, intent, budget):
        route = await ask(client, "get_route", intent=intent, sourceBudget=budget)
        assert route["meta"]["rule_version"] == "v3.0"
        return {node["symbol"]: node["excerpt"] for node in route["nodes"] if "excerpt" in node}

    async def steps(client):
        whole = await excerpts(client, "how do I change the tax rate", 500)
        assert whole["Changing the tax rate"]["text"] == "# Changing the tax rate\n\nEdit `rate`."
        assert whole["rate"]["text"] == FILES["shop/tax.py"].rstrip()
        cut = await excerpts(client, "where is the tax rate used", 40)
        assert sum(len(excerpt["text"]) for excerpt in cut.values()) <= 40
        assert cut["rate"]["text"].startswith("def rate():") and cut["rate"]["lines_left_out"]

    session(steps)


def test_one_room_is_the_page_that_the_other_fronts_give(session, repo):
    for name in ("tax", "till"):
        room = {"summary": f"All about the {name}", "entryPoints": [f"shop/{name}.py"]}
        repo.write({f".palace/rooms/{name}.jsonc": json.dumps(room)})
    with Navigator(repo.root) as navigator:
        expected = navigator.fetch("explore_rooms --room tax").markdown
    assert "All about the tax" in expected and "All about the till" not in expected

    async def steps(client):
        assert (await ask(client, "explore_rooms", room="tax"))["markdown"] == expected

    session(steps)


def test_pages_hold_every_item_once(session, repo):
    calls = "".join(f"def sure{n}(): Till().ring()\ndef unsure{n}(x): x.ring()\n" for n in range(3))
    outer = "class Till:\n    def ring(self): ...\ndef outer(): sure0(); sure1()\n"
    repo.write({"many.py": outer + calls})

    async def steps(client):
        for tool, given in [
            ("where_used", {"symbol": "ring"}),
            ("lineage", {"symbol": "ring", "direction": "callers", "depth": 2}),
            ("symbols", {"query": "sure"}),
        ]:
            whole, items, offset = (await ask(client, tool, **given))["items"], [], 0
            while offset is not None:
                page = await ask(client, tool, **given, limit=2, offset=offset)
                items, offset = items + page["items"], page.get("next_offset")
            assert len(whole) >= 6 and sorted(map(str, items)) == sorted(map(str, whole))
        assert (await client.call_tool("symbols", {"query": "x", "offset": -1})).is_error

    session(steps, "--no-auto-index")


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_with_no_repo_it_answers_for_the_clients_root(session, repo, tmp_path_factory, mode):
    elsewhere, roots = tmp_path_factory.mktemp("elsewhere"), [repo.root]

    async def list_roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=root.as_uri()) for root in roots])

    async def steps(client):
        assert (await ask(client, "where_used", symbol="rate"))["total"] == 2
        roots.clear()
        assert (await ask(client, "status"))["root"] == str(elsewhere.resolve())

    session(steps, "--no-auto-index", cwd=elsewhere, list_roots_callback=list_roots, mode=mode)


def test_without_the_extra_it_says_how_to_install_it(repo):
    code = (
        "import sys; sys.modules['mcp'] = None; from ragnav_lsp.__main__ import main; exit(main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, "mcp"], cwd=repo.root, capture_output=True, check=False
    )
    assert done.returncode == 1
    assert b"pip install '.[mcp]'" in done.stderr
