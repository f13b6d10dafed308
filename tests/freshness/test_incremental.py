"""Whatever happens to a repository, long-lived navigators agree with a build from scratch."""

import os
import shutil
import tempfile
from pathlib import Path
from unittest import mock

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from markers import plain
from repos import Repo

from ragnav_lsp import Navigator

CALLER = "from {} import pay\n\ndef {}():\n    return pay()\n"
VIEW = (
    "from django.shortcuts import render\nfrom .models import *\n"
    "def page(request):\n    return render(request, '{}.html', dict(payer={}()))\n"
)
URLS = (
    "from django.urls import path\nfrom . import views\n"
    "urlpatterns = [path('till/', views.page, name='{}')]\n"
)
TEXTS = {
    "lib/till.py": [
        "def pay():\n    return tax()\n\ndef tax(): ...\n",
        "def tax(): ...\n",
        "def pay(\n",
    ],
    "other/till.py": ["def pay(): ...\n", "from lib.till import pay\n"],
    "app/main.py": [CALLER.format(m, n) for m in ("till", "lib.till") for n in ("buy", "sell")],
    "web/a/till.ts": ["export function pay() {}\n", "export * from '../b/till'\n"],
    "web/b/till.ts": ["export const pay = () => 1\n", "export {}\n"],
    "web/main.ts": [
        f"import {{ pay }} from '{m}'\nexport const buy = () => pay()\n"
        for m in ("@/till", "./a/till")
    ],
    "go/till/till.go": ["package till\nfunc pay() {}\nfunc Pay() { pay() }\n", "package till\n"],
    "go/main.go": ['package main\nimport "shop/till"\nfunc main() { till.Pay() }\n'],
    "till.rs": ["fn pay() {}\n", "fn buy() { pay() }\n"],
    "site/models.py": [
        "class Till:\n    def pay(self): ...\nclass Card:\n    def pay(self): ...\n",
        "class Till: ...\n",
    ],
    "site/views.py": [
        VIEW.format(page, cls) for page in ("till", "base") for cls in ("Till", "Card")
    ],
    "site/urls.py": [URLS.format(name) for name in ("sell", "other")],
    "site/templates/till.html": [
        "{% extends 'base.html' %}{{ payer.pay }}",
        "<a href='/till/'>{% include 'base.html' only %}",
        "{{ payer.",
    ],
    "site/templates/base.html": ["{{ payer.pay }}{% url 'sell' %}", "{% extends 'till.html' %}"],
    "pyproject.toml": [
        f'[tool.setuptools.packages.find]\nwhere = ["{w}"]\n' for w in ("lib", "other")
    ],
    "web/tsconfig.json": [
        f'{{"compilerOptions": {{"paths": {{"@/*": ["./{w}/*"]}}}}}}' for w in "ab"
    ],
    "go/go.mod": ["module shop\n", "module elsewhere\n"],
    ".gitignore": ["", "other/\n", "*.ts\n!main.ts\n", "moved*\n"],
    "lib/.gitignore": ["*\n", "!till.py\n"],
    ".git/info/exclude": ["", "app/\n"],
}
PATHS = st.sampled_from(sorted(TEXTS))
BRANCHES = st.sampled_from(["main", "side"])
PICK = st.integers(0, 3)


def answers(navigator):
    return [
        plain(answer)
        for answer in (
            navigator.symbols("a"),
            navigator.where_used("pay"),
            navigator.lineage("pay", "upstream", depth=3),
            navigator.lineage("buy", "downstream", depth=3),
            navigator.where_used("page"),
            navigator.route("pay at the till"),
        )
    ]


class Work(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.repo = Repo(self.folder / "repo").write({p: texts[0] for p, texts in TEXTS.items()})
        (self.repo.root / "lib/.gitignore").unlink()
        self.repo.commit()
        self.repo.git("checkout", "--quiet", "-b", "side")
        self.repo.write(
            {p: TEXTS[p][1] for p in ("lib/till.py", "app/main.py", "go/go.mod")}
        ).commit()
        self.repo.git("checkout", "--quiet", "main")
        self.repo.write({p: TEXTS[p][2] for p in ("app/main.py",)}).commit()
        self.navigators = [Navigator(self.repo.root, watch=watch) for watch in (True, False)]
        self.navigators[0].build()
        self.buffers = {}

    def teardown(self):
        for navigator in self.navigators:
            navigator.close()
        shutil.rmtree(self.folder)

    def git(self, *words):
        self.repo.git(*words, check=False)

    @rule(path=PATHS, pick=PICK)
    def edit(self, path, pick):
        self.repo.write({path: TEXTS[path][pick % len(TEXTS[path])]})

    @rule(path=PATHS)
    def delete(self, path):
        (self.repo.root / path).unlink(missing_ok=True)

    @rule(path=st.sampled_from(["lib", "other/till.py", "web/a", "app/main.py"]))
    def rename(self, path):
        here = self.repo.root / path
        there = here.with_name("moved_" + here.name)
        if here.exists() != there.exists():
            os.rename(*((here, there) if here.exists() else (there, here)))

    @rule(path=PATHS.filter(lambda path: ".git" not in path), pick=PICK)
    def type_in_a_buffer(self, path, pick):
        self.buffers[path] = "\n" + TEXTS[path][pick % len(TEXTS[path])]
        for navigator in self.navigators:
            navigator.set_buffer(path, self.buffers[path])

    @rule()
    def close_a_buffer(self):
        for path in list(self.buffers)[:1]:
            del self.buffers[path]
            for navigator in self.navigators:
                navigator.drop_buffer(path)

    @rule()
    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--message", "work")

    @rule(branch=BRANCHES, detached=st.booleans())
    def checkout(self, branch, detached):
        self.git("checkout", "--force", *["--detach"] * detached, branch)

    @rule(words=st.sampled_from([("push", "--include-untracked"), ("pop",)]))
    def stash(self, words):
        self.git("stash", *words)

    @rule(
        verb=st.sampled_from(["merge", "rebase"]),
        other=st.sampled_from(["side", "main", "--abort"]),
    )
    def combine(self, verb, other):
        self.git(verb, other)  # the branches conflict in app/main.py

    @rule(which=st.integers(0, 1))
    def build(self, which):
        assert self.navigators[which].build().freshness_state == "FRESH"

    @invariant()
    def everyone_agrees(self):
        seen = [answers(navigator) for navigator in self.navigators]
        with tempfile.TemporaryDirectory() as other:
            root = shutil.copytree(
                self.repo.root, f"{other}/repo", ignore=shutil.ignore_patterns(".llmc", "hooks")
            )
            with mock.patch.dict(os.environ, RAGNAV_CACHE_DIR=other), Navigator(root) as fresh:
                for path, text in self.buffers.items():
                    fresh.set_buffer(path, text)
                seen.append(answers(fresh))
                assert fresh.build().source == "RAG_GRAPH"
                expected = answers(fresh)
        assert seen == [expected] * 3


def test_incremental_equals_rebuild():
    quick = settings(
        max_examples=int(os.environ.get("RAGNAV_TEST_EXAMPLES", 8)),
        stateful_step_count=20,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Work, settings=quick)
