"""Stubs, `__all__`, monorepos, properties, records and quoted types, as projects write them."""

import pytest
from markers import callers, check_definition, check_references, where_used
from repos import Repo

from ragnav_lsp import Navigator

JOB = """
#- jobs.py
class Decoy:
    def run(self): ...
class Job:
    def ru$0n(self): ...
"""


def is_called(files):
    return callers(JOB + files) == ["main"]


@pytest.mark.parametrize(
    "files",
    [
        "#- m.pyi\nSTUB",
        "#- m.pyi\nSTUB\n#- m.py\ndef make(): return unknown()",
        "#- m/__init__.pyi\nfrom ._a import make as make\n#- m/_a.pyi\nSTUB",
        "#- m-stubs/__init__.pyi\nSTUB",
        "#- typings/m/__init__.pyi\nSTUB",
        "#- typings/m.pyi\nSTUB",
        "#- pyproject.toml\n[tool.pyright]\nstubPath = 'x'\n#- x/m.pyi\nSTUB",
    ],
)
def test_a_stub_gives_the_type(files):
    stub = "from jobs import Job\ndef make() -> Job: ..."
    assert is_called(files.replace("STUB", stub) + "\n#- main.py\nimport m\nm.make().run()")


def test_a_method_in_a_stub_is_the_method_in_its_module():
    assert is_called(
        "#- jobs.pyi\nclass Job:\n    def run(self) -> None: ...\n"
        "#- main.py\nfrom jobs import Job\nJob().run()"
    )


@pytest.mark.parametrize(
    "listing",
    [
        "__all__ = ('x', '_shown')",
        "__all__ = 'x', '_shown'",
        "__all__: list[str] = ['_shown']",
        "__all__ = ['x'] + ['_shown']",
        "__all__ = ['x']\n__all__ += ['_shown']",
        "__all__ = ['x']\n__all__.extend(['_shown'])",
        "__all__ = ['x']\n__all__.append('_shown')",
        "__all__ = ['x']\nif x:\n    __all__ += ['_shown']",
        "__all__ = [\n    'x',  # why\n    '_shown',\n]",
    ],
)
def test_every_way_to_write_all(listing):
    text = (
        f"#- a.py\n{listing}\ndef _shown(): ...\ndef hidden(): ...\n"
        "#- b.py\nfrom a import *\n_shown(), hidden()"
    )
    assert callers(text, "_shown") == ["b"]
    assert callers(text, "hidden") == []


@pytest.mark.parametrize(
    "listing",
    [
        "",
        "__all__ = inner.__all__",
        "__all__ = ['x', *inner.__all__]",
        "__all__ = ['x'] + inner.__all__",
        "__all__ = ['x']\n__all__ += inner.__all__",
        "__all__ = ['x']\n__all__.extend(inner.__all__)",
        "__all__ = []\nfor n in dir(inner): __all__.append(n)",
        "__all__ = []\ndef export(g): __all__.append(g.__name__)",
    ],
)
def test_a_star_import_goes_on_through_a_package(listing):
    assert callers(
        "#- p/inner.py\n__all__ = ['f']\ndef $0f(): ...\n"
        f"#- p/__init__.py\nfrom . import inner\nfrom .inner import *\n{listing}\n"
        "#- main.py\nfrom p import *\nf()"
    ) == ["main"]


def test_a_star_import_brings_the_submodules_that_all_names():
    assert callers("""
        #- p/inner.py
        def $0f(): ...
        #- p/__init__.py
        __all__ = ["inner"]
        #- main.py
        from p import *
        inner.f()
    """) == ["main"]


def test_the_later_of_two_star_imports_wins():
    check_definition("""
        #- a.py
        def f(): ...
        #- b.py
        def f(): ...
        #   ^
        #- main.py
        from a import *
        from b import *
        $0f()
    """)


def test_a_star_import_leaves_out_private_names():
    assert callers("#- a.py\ndef _$0f(): ...\n#- b.py\nfrom a import *\n_f()") == []


@pytest.mark.parametrize(
    "use",
    [
        "from acme.cloud.b import f\nf()",
        "from acme.cloud import b\nb.f()",
        "import acme.cloud.b\nacme.cloud.b.f()",
    ],
)
@pytest.mark.parametrize(
    "init", ["", "#- ROOT/acme/__init__.py\n__path__ = extend_path(__path__, __name__)\n"]
)
def test_a_nested_namespace_spans_two_projects(use, init):
    text = (
        f"#- two/pyproject.toml\n{init.replace('ROOT', 'two')}"
        "#- two/acme/cloud/b.py\ndef $0f(): ...\n"
        f"#- one/pyproject.toml\n{init.replace('ROOT', 'one')}#- one/acme/cloud/a.py\n{use}"
    )
    assert callers(text) == ["acme.cloud.a"]


def test_services_with_packages_of_one_name_stay_apart():
    check_references("""
        #- services/a/app/__init__.py
        def ma$0ke(): ...
        #- services/a/tests/test_app.py
        from app import make
        #               ^^^^
        #- services/b/app/__init__.py
        def make(): ...
        #- services/b/tests/test_app.py
        from app import make
    """)


@pytest.mark.parametrize(
    "config",
    [
        "pyproject.toml\n[tool.setuptools.packages.find]\nwhere = ['code']",
        "pyproject.toml\n[tool.poetry]\npackages = [{include = 'util', from = 'code'}]",
        "pyproject.toml\n[tool.hatch.build.targets.wheel]\npackages = ['code/util']",
        "pyproject.toml\n[tool.maturin]\npython-source = 'code'",
        "setup.cfg\n[options]\npackage_dir =\n    =code",
        "setup.cfg\n[options.packages.find]\nwhere = code",
    ],
)
def test_a_project_names_its_source_folder(config):
    assert callers(
        f"#- lib/{config}\n#- lib/code/util/a.py\ndef $0f(): ...\n"
        "#- main.py\nfrom util.a import f\nf()"
    ) == ["main"]


def test_a_script_imports_its_neighbour_though_the_folder_is_a_package():
    check_definition("""
        #- scripts/__init__.py
        #- scripts/run.py
        from helpers import he$0lp
        #- scripts/helpers.py
        def help(): ...
        #   ^^^^
    """)


@pytest.mark.parametrize(("package", "user"), [("shop", "tasks"), ("scripts", "redis")])
def test_a_module_named_after_a_library_does_not_stand_in_for_it(package, user):
    use = "import redis\nredis.connect()"
    files = f"#- {package}/__init__.py\n#- {package}/redis.py\ndef con$0nect(): ...\n"
    header = "" if user == "redis" else f"#- {package}/{user}.py\n"
    assert callers(files + header + use) == []


def test_a_module_comes_before_a_folder_of_stubs():
    check_definition("""
        #- typings/m.pyi
        def f(): ...
        #- libraries/m/pyproject.toml
        #- libraries/m/m.py
        def f(): ...
        #   ^
        #- main.py
        from m import $0f
    """)


@pytest.mark.parametrize(("name", "form"), [("pyproject.toml", "TOML"), ("setup.cfg", "INI")])
def test_the_status_names_a_broken_project_file(tmp_path, name, form):
    files = {"a.py": "def f(): ...\n", "b.py": "import a\na.f()\n", name: "[tool\n"}
    with Navigator(Repo(tmp_path / "repo").write(files).root) as navigator:
        assert [item.file for item in navigator.where_used("a.f").items] == ["b.py"]
        (skipped,) = navigator.status().skipped_files
        assert skipped.file == name
        assert f"valid {form}" in skipped.reason


@pytest.mark.parametrize(
    "body",
    [
        "@functools.cached_property\n  def j(self) -> Job: ...",
        "@property\n  @abc.abstractmethod\n  def j(self) -> 'Job': ...",
        "@property\n  def j(self) -> Job: ...\n  @j.setter\n  def j(self, v: Decoy): ...",
        "def get(self) -> Job: ...\n  j = property(get)",
        "j = property(lambda self: Job())",
    ],
)
def test_a_property_gives_what_its_getter_returns(body):
    assert is_called(
        f"#- main.py\nimport abc, functools\nfrom jobs import *\nclass Q:\n  {body}\nQ().j.run()"
    )


@pytest.mark.parametrize(
    "code",
    [
        "@dataclasses.dataclass(frozen=True)\nclass P:\n  FIELD\nP(width=1)",
        "@dataclass\nclass B:\n  FIELD\n@dataclass\nclass P(B):\n  x: int\nP(x=1, width=1)",
        "@dataclass\nclass P:\n  FIELD\n  @classmethod\n  def new(cls): return cls(width=1)",
        "@dataclass\nclass P:\n  FIELD\ndef f(p: P): dataclasses.replace(p, width=1)",
        "@attrs.define\nclass P:\n  FIELD\nP(width=1)",
        "class P(typing.NamedTuple):\n  FIELD\nP(width=1)",
        "class P(typing.TypedDict):\n  FIELD\nP(width=1)",
        "class P(pydantic.BaseModel):\n  FIELD\nP(width=1)",
    ],
)
def test_a_keyword_is_a_use_of_the_field(code):
    head = (
        "#- a.py\nimport attrs, dataclasses, pydantic, typing\nfrom dataclasses import dataclass\n"
    )
    (use,) = where_used(head + code.replace("FIELD", "wi$0dth: int = 0"))
    assert use.endswith("resolved")


@pytest.mark.parametrize(
    "code",
    [
        "def f() -> 'jobs.Job': ...\nf().run()",
        "x: 'list[\"jobs.Job\"]'\nx[0].run()",
        "x: '''\n    jobs.Job\n    | None\n'''\nx.run()",
        "t.cast('jobs.Job', x).run()",
        "A: t.TypeAlias = 'jobs.Job'\nx: A\nx.run()",
        "A = t.Optional['jobs.Job']\nx: A\nx.run()",
        "A = list['jobs.Job']\nx: A\nx[0].run()",
        "class L(t.List['jobs.Job']): ...\nL()[0].run()",
        "if t.TYPE_CHECKING:\n    from jobs import Job\nx: 'Job'\nx.run()",
    ],
)
def test_a_quoted_type_is_followed_and_is_a_use(code):
    files = f"#- main.py\nimport jobs, typing as t\n{code}"
    assert is_called(files)
    assert any(use.endswith("type resolved") for use in where_used(JOB + files, "Job"))
