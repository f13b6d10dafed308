"""Short ids, and records whose files are not there."""

import pytest

from ragnav_lsp import ArgumentError, Navigator


def test_a_verdict_takes_a_start_that_only_one_id_has(repo):
    proposed = "---\nstatus: proposed\n---\n\nText.\n"
    repo.write({f".palace/records/{name}.md": proposed for name in ("d_1", "d_12", "d_34", "d_56")})
    repo.write({".palace/records/d_57.md": "no fields"})
    with Navigator(repo.root) as navigator:
        for start, message in [("d_", "5 ids start"), ("d_5", "d_56, d_57"), (" ", "no record")]:
            with pytest.raises(ArgumentError, match=message):
                navigator.approve(start)
        assert navigator.approve("d_3").id == "d_34"
        assert navigator.reject("d_1").id == "d_1"


def test_store_warns_of_a_path_that_does_not_exist(repo):
    with Navigator(repo.write({"shop/tax.py": ""}).root) as navigator:
        assert navigator.store("Text.", scope="file", scope_path="shop").message == ""
        stored = navigator.store("Text.", scope="file", scope_path="shop/tux.py")
        assert stored.message.startswith("shop/tux.py does not exist")


def test_a_record_whose_file_has_gone_is_a_problem_until_it_is_retired(repo):
    record = "---\nstatus: approved\nscope: file\nscope_path: shop/tax.py\n---\n\nText.\n"
    repo.write({"shop/tax.py": "", ".palace/records/tax.md": record}).commit()
    with Navigator(repo.root) as navigator:
        assert navigator.knowledge_problems() == []
        repo.git("mv", "shop", "store")
        (problem,) = navigator.records().problems
        assert (problem.file, problem.line) == (".palace/records/tax.md", 4)
        assert (
            "shop/tax.py, which does not exist. It may have moved to store/tax.py."
            in problem.message
        )
        repo.write({".palace/records/tax.md": record.replace("approved", "obsolete")})
        assert navigator.records().problems == []
