"""Impact sees every change that git sees, and no other."""

import hashlib
import os
import subprocess
import time

import pytest

from ragnav_lsp import ArgumentError, Navigator

FILES = {
    "tax.py": "def rate(): return 1\n",
    "test_tax.py": "from tax import rate\ndef test_rate(): rate()\n",
}


def impact(root, **arguments):
    """What changed, the tests, and the files that are named as not analysed."""
    with Navigator(root) as navigator:
        result = navigator.impact(**arguments)
    changed = [f"{change.change} {change.name}" for change in result.changed]
    return changed, [test.id for test in result.tests], [f.file for f in result.skipped_files]


def touch(file):
    os.utime(file, (time.time() + 5,) * 2)


@pytest.mark.parametrize(
    ("before", "after", "is_change"),
    [
        ("//go:embed a.txt\nvar text string", "//go:embed b.txt\nvar text string", True),
        ("//go:build linux\nvar x int", "//go:build darwin\nvar x int", True),
        (
            '// #define N 1\n// int f();\nimport "C"',
            '// #define N 2\n// int f();\nimport "C"',
            True,
        ),
        ('/*\n#define N 1\n*/\nimport "C"', '/*\n#define N 2\n*/\nimport "C"', True),
        (
            "func Example() {\n// Output:\n// a\n// b\n}",
            "func Example() {\n// Output:\n// a\n// c\n}",
            True,
        ),
        ('// One.\nimport "fmt"', '// Two.\nimport "fmt"', False),
    ],
)
def test_a_comment_that_go_reads(repo, before, after, is_change):
    repo.write({"a_test.go": f"package a\n\n{before}\n"}).commit()
    repo.write({"a_test.go": f"package a\n\n{after}\n"})
    assert bool(impact(repo.root)[0]) == is_change


def test_a_submodule_that_moves_or_goes_is_named(repo):
    repo.write(FILES).commit()
    (repo.root / "lib").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    assert impact(repo.root)[2] == ["lib/"]
    repo.git("commit", "-m", "lib")
    assert impact(repo.root) == ([], [], [])
    repo.git("update-index", "--cacheinfo", f"160000,{'2' * 40},lib")
    assert impact(repo.root)[2] == ["lib/"]
    repo.git("rm", "--cached", "-f", "lib")
    (repo.root / "lib").rmdir()
    assert impact(repo.root)[2] == ["lib/"]


def test_a_retargeted_link_selects_the_tests_that_go_through_it(repo):
    repo.write(
        {
            "old/a.py": FILES["tax.py"],
            "new/a.py": FILES["tax.py"],
            "test_tax.py": FILES["test_tax.py"],
        }
    )
    (repo.root / "tax.py").symlink_to("old/a.py")
    repo.commit()
    assert impact(repo.root) == ([], [], [])
    (repo.root / "tax.py").unlink()
    (repo.root / "tax.py").symlink_to("new/a.py")
    _, tests, named = impact(repo.root)
    assert ("test_tax.py" in tests[0], named) == (True, ["tax.py"])


def test_a_sparse_checkout_invents_no_deletion(repo):
    repo.write({"near/a.py": "", "far/b.py": "def f(): ...\n", "far/c.py": "x = 1\n"}).commit()
    repo.write({"far/b.py": "def f(): return 1\n"}).commit()
    repo.git("sparse-checkout", "set", "near")
    assert impact(repo.root, base="HEAD~1") == ([], [], ["far/b.py"])


def test_a_touched_file_with_an_ident_has_not_changed(repo):
    text = 'VERSION = "$Id$"\ndef f(): return 1\n'
    repo.write({".gitattributes": "*.py ident\n", "a.py": text}).commit()
    (file := repo.root / "a.py").unlink()
    repo.git("checkout", "a.py")
    touch(file)
    assert "$Id: " in file.read_text() and impact(repo.root) == ([], [], [])
    file.write_text(file.read_text().replace("return 1", "return 2"))
    assert impact(repo.root)[0] == ["modified f"]


def test_a_clean_filter_gives_no_phantom_change_and_is_not_run(repo, tmp_path):
    ran = tmp_path / "ran"
    repo.git("config", "filter.hide.clean", f"touch {ran}; sed s/secret/hidden-away/")
    repo.write({".gitattributes": "a.py filter=hide\n", "a.py": 'KEY = "secret"\n'}).commit()
    ran.unlink()
    touch(repo.root / "a.py")
    assert impact(repo.root) == ([], [], ["a.py"])
    repo.write({"a.py": 'KEY = "secret"\ndef f(): ...\n'})
    assert "added f" in impact(repo.root)[0]
    assert not ran.exists()


def test_a_touched_lfs_file_has_not_changed(repo):
    text = FILES["tax.py"].encode()
    pointer = (
        "version https://git-lfs.github.com/spec/v1\n"
        f"oid sha256:{hashlib.sha256(text).hexdigest()}\nsize {len(text)}\n"
    )
    repo.write(FILES | {".gitattributes": "tax.py filter=lfs\n", "tax.py": pointer}).commit()
    repo.write(FILES)
    assert impact(repo.root) == ([], [], [])
    repo.write({"tax.py": "def rate(): return 2\n"})
    assert impact(repo.root)[1:] == (["test_tax.py"], ["tax.py"])


def clone(repo, folder, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    command = ["git", "clone", "-q", *options, repo.root.as_uri(), folder]
    subprocess.run(command, check=True)
    return folder


def test_a_blobless_clone_counts_all_of_a_file_whose_base_it_lacks(repo, tmp_path):
    repo.write(FILES).commit()
    repo.write({"tax.py": "def rate(): return 2\n"}).commit()
    root = clone(repo, tmp_path / "blobless", "--filter=blob:none")
    changed, tests, named = impact(root, base="HEAD~1")
    assert ("modified rate" in changed, tests, named) == (True, ["test_tax.py"], ["tax.py"])


def test_a_shallow_clone_says_what_to_fetch(repo, tmp_path):
    repo.write(FILES).commit()
    repo.git("branch", "trunk")
    for number in range(2):
        repo.write({"tax.py": f"def rate(): return {number + 5}\n"}).commit()
    root = clone(repo, tmp_path / "shallow", "--depth=1", "--no-single-branch")
    with Navigator(root) as navigator:
        with pytest.raises(ArgumentError, match=r"merge base.*git fetch --unshallow"):
            navigator.impact(base="origin/trunk...")
        with pytest.raises(ArgumentError, match=r"shallow.*git fetch"):
            navigator.impact(base="HEAD~1")


def test_a_new_record_is_no_change_to_the_code(repo):
    repo.write({"a.py": "x = 1\n"}).commit()
    with Navigator(repo.root) as navigator:
        navigator.store("Keep it simple.")
    assert impact(repo.root) == ([], [], [])
