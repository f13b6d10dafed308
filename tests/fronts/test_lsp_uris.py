import os

import pytest

from ragnav_lsp.fronts.lsp import uris


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///w/a%20b%2B%C3%A9%40.py", "/w/a b+é@.py"),
        ("file:///w/a%20b+%c3%a9@.py", "/w/a b+é@.py"),
        ("file:///w/100%25%23.py", "/w/100%#.py"),
        ("file:///w/caf%E9.py", os.fsdecode(b"/w/caf\xe9.py")),
        ("file://localhost/w/", "/w"),
        ("file:/w", "/w"),
        ("file:///", "/"),
        ("file://elsewhere/w", None),
        ("file:///w/%00", None),
        ("untitled:Untitled-1", None),
    ],
)
def test_posix_paths(uri, path):
    assert uris.to_path(uri, windows=False) == path


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///c%3A/Work/a.py", r"C:\Work\a.py"),
        ("file:///C:/Work/", r"C:\Work"),
        ("file:///c:", "C:\\"),
        ("file://host/share/a.py", r"\\host\share\a.py"),
    ],
)
def test_windows_paths(uri, path):
    assert uris.to_path(uri, windows=True) == path


def test_a_path_is_inside_a_root_only_by_whole_names():
    assert uris.relative("/w/shop", "/w/shop/a/b.py", windows=False) == "a/b.py"
    assert uris.relative("/w/shop", "/w/shop", windows=False) == ""
    assert uris.relative("/", "/a.py", windows=False) == "a.py"
    assert uris.relative("/w/shop", "/w/shopping/b.py", windows=False) is None
    assert uris.relative("/w/shop", "/w/Shop/b.py", windows=False) is None


def test_windows_ignores_the_case_of_the_root():
    assert uris.relative(r"C:\Work", r"c:\work\Shop\a.py", windows=True) == "Shop/a.py"
    assert uris.relative("C:\\", r"D:\a.py", windows=True) is None


def test_a_file_keeps_the_spelling_of_its_folder():
    assert uris.below("file:///c%3A/w/", "a b/#.py") == "file:///c%3A/w/a%20b/%23.py"
    assert uris.below("file:///", os.fsdecode(b"\xe9.py")) == "file:///%E9.py"
