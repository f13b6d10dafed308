"""A record that is open in the editor while the server rewrites it."""

import pytest
from front_projects import SHOP
from lsp_client import Client


@pytest.mark.parametrize("is_edited_and_saved", [False, True])
def test_a_verdict_counts_though_the_editor_does_not_reload(repo, is_edited_and_saved):
    repo.write(SHOP)
    with Client(repo.root).initialize({"autoIndex": False}) as client:
        record = client.command("store", content="Rates are whole.")
        file = repo.root / record["file"]
        client.open(record["file"], language="markdown")
        if is_edited_and_saved:
            text = file.read_text() + "Always.\n"
            client.change(record["file"], text)
            assert "Always." in client.command("proposals")["items"][0]["content"]
            file.write_text(text)
            saved = {"textDocument": {"uri": client.uri(record["file"])}}
            client.notify("textDocument/didSave", saved)
        client.command("approve", id=record["id"])
        assert [item["id"] for item in client.command("records")["items"]] == [record["id"]]
