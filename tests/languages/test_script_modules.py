"""Which file a specifier means in TypeScript and JavaScript."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markers import callers, check_definition, check_references
from repos import Repo

from ragnav_lsp import Navigator
from ragnav_lsp.languages.base import Project
from ragnav_lsp.languages.typescript.modules import ScriptModules
from ragnav_lsp.results import Cursor


def rules(sources, configs=None):
    """`sources` are paths with spaces between. A configuration is its text, or its JSON value."""
    texts = {p: c if isinstance(c, str) else json.dumps(c) for p, c in (configs or {}).items()}
    return ScriptModules(Project("repo", frozenset(sources.split()), sorted(texts), texts.get))


def options(**values):
    return {"compilerOptions": values}


def alias(target):
    return options(paths={"@/*": [target]})


@pytest.mark.parametrize(
    ("specifier", "sources", "expected"),
    [
        ("./a", "src/a.js src/a.tsx src/a.ts src/a/index.ts", "src/a.ts"),
        ("./a", "src/a.d.ts", "src/a.d.ts"),
        ("./a", "src/a/index.jsx", "src/a/index.jsx"),
        ("./a/", "src/a.ts src/a/index.ts", "src/a/index.ts"),
        (".", "src.ts src/index.ts", "src/index.ts"),
        ("..", "index.js", "index.js"),
        ("../lib/./b/../a", "lib/a.ts", "lib/a.ts"),
        ("./a.service", "src/a.ts src/a.service.ts", "src/a.service.ts"),
        ("./a.js", "src/a.js src/a.ts", "src/a.ts"),
        ("./a.js", "src/a.d.ts", "src/a.d.ts"),
        ("./a.jsx", "src/a.tsx", "src/a.tsx"),
        ("./a.mjs", "src/a.ts src/a.mts", "src/a.mts"),
        ("./a.cjs", "src/a.ts src/a.cts", "src/a.cts"),
        ("./a.ts", "src/a.ts", "src/a.ts"),
        ("./a.mjs", "src/a.ts", None),
        ("./a.css", "src/a.ts", None),
        ("./a?worker", "src/a.ts", None),
        ("./generated/a", "src/a.ts", None),
        ("a", "a.ts src/a.ts", None),
        ("", "index.ts src/index.ts", None),
        ("../../a", "a.ts", None),
        ("../../repo/a", "a.ts", None),
        ("/a", "a.ts src/a.ts", None),
    ],
)
def test_a_specifier_with_no_configuration(specifier, sources, expected):
    assert rules(sources).find("src/main.ts", specifier) == expected


def test_a_script_and_its_declarations_are_one_module():
    found = rules("a.js a.d.ts")
    assert found.find("b.ts", "./a") == found.module_of("a.d.ts") == "a.js"
    assert found.files("a.js") == ("a.js", "a.d.ts")
    assert found.qualifier("a.d.ts") == "a"


def test_a_folder_with_a_package_file_stands_for_its_entry():
    configs = {"a/package.json": {"main": "run"}, "b/package.json": {"main": "."}}
    found = rules("a/index.js a/run.js b/index.js", configs)
    assert found.find("m.js", "./a") == "a/run.js"
    assert found.find("m.js", "./b") == "b/index.js"


def test_the_longest_pattern_of_paths_wins_and_its_targets_are_tried_in_order():
    paths = {"@/*": ["gone/*", "src/*"], "@/ui/*": ["kit\\*"], "env": ["src/env.prod.ts"]}
    found = rules(
        "src/a.ts src/ui/b.ts kit/b.ts src/env.prod.ts", {"tsconfig.json": options(paths=paths)}
    )
    assert found.find("m.ts", "@/a.js") == "src/a.ts"
    assert found.find("m.ts", "@/ui/b") == "kit/b.ts"
    assert found.find("m.ts", "env") == "src/env.prod.ts"
    assert found.find("m.ts", "src/a") is None


def test_base_url_roots_bare_names_and_paths():
    found = rules(
        "web/src/a.js web/src/lib/b.js",
        {"web/jsconfig.json": options(baseUrl="src", paths={"~*": ["lib/*"]})},
    )
    assert found.find("web/m.js", "a") == "web/src/a.js"
    assert found.find("web/m.js", "~b") == "web/src/lib/b.js"
    assert found.find("other/m.js", "a") is None


def test_root_dirs_merge_folders():
    found = rules("gen/views/a.ts", {"tsconfig.json": options(rootDirs=["src", "gen"])})
    assert found.find("src/views/m.ts", "./a") == "gen/views/a.ts"


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"extends": "../tsconfig.one"}, "one/a.ts"),
        ({"extends": ["../tsconfig.one.json", "../tsconfig.two.json"]}, "two/a.ts"),
        ({"extends": ["../tsconfig.one.json", "@tsconfig/strictest"]}, "one/a.ts"),
        ({"extends": "../tsconfig.one.json", **alias("./own/*")}, "app/own/a.ts"),
        ({"extends": "../tsconfig.one.json", **options(baseUrl=".")}, "app/one/a.ts"),
        ({"extends": "../tsconfig.one.json", **options(paths=None)}, None),
        ({"extends": "@acme/config"}, "app/own/a.ts"),
        ({"extends": "@acme/config/tsconfig.json"}, "app/own/a.ts"),
        ({"extends": "@acme/config/strict"}, "app/own/a.ts"),
    ],
)
def test_extends(config, expected):
    found = rules(
        "one/a.ts two/a.ts app/own/a.ts app/one/a.ts",
        {
            "tsconfig.one.json": alias("one/*"),
            "tsconfig.two.json": alias("two/*"),
            "config/package.json": {
                "name": "@acme/config",
                "exports": {"./strict": "./tsconfig.json"},
            },
            "config/tsconfig.json": alias("${configDir}/own/*"),
            "app/tsconfig.json": config,
        },
    )
    assert found.find("app/m.ts", "@/a") == expected
    assert not found.problems()


def test_circles_of_extends_and_references_end():
    found = rules(
        "src/a.ts",
        {
            "tsconfig.json": {"extends": "./tsconfig.b.json", "references": [{"path": "."}]},
            "tsconfig.b.json": {"extends": "./tsconfig.json", **alias("src/*")},
        },
    )
    assert found.find("m.ts", "@/a") == "src/a.ts"
    assert "extends itself" in found.problems()["tsconfig.json"]


def test_a_file_follows_the_referenced_project_that_includes_it():
    references = [{"path": "./tsconfig.app.json"}, {"path": "./conf"}]
    found = rules(
        "src/a.ts server/a.ts",
        {
            "tsconfig.json": {"files": [], "references": references},
            "tsconfig.app.json": {"include": ["src"], "exclude": ["**/*.ssr.ts"], **alias("src/*")},
            "conf/tsconfig.json": {"include": ["../**/*.ssr.ts"], **alias("../server/*")},
        },
    )
    assert found.find("src/[id]/m.ts", "@/a") == "src/a.ts"
    assert found.find("src/m.ssr.ts", "@/a") == "server/a.ts"


def test_the_nearest_configuration_decides_even_for_tests_that_it_leaves_out():
    found = rules(
        "src/a.ts src/b.ts app/src/a.ts",
        {
            "tsconfig.json": alias("src/*"),
            "app/tsconfig.json": {"include": ["src"], **alias("src/*")},
        },
    )
    assert found.find("app/test/m.ts", "@/a") == "app/src/a.ts"
    assert found.find("app/src/m.ts", "@/b") is None


EXPORTS = {
    ".": {"browser": "./src/web.ts", "require": "./src/old.cts", "import": "./src/new.ts"},
    "./parts/*": [{"types": "./src/parts/*.ts"}],
    "./parts/private/*": None,
}


@pytest.mark.parametrize(
    ("importer", "specifier", "expected"),
    [
        ("m.ts", "@acme/kit", "kit/src/new.ts"),
        ("m.cts", "@acme/kit", "kit/src/old.cts"),
        ("kit/src/m.ts", "@acme/kit/parts/a", "kit/src/parts/a.ts"),
        ("m.ts", "@acme/kit/parts/private/b", None),
        ("m.ts", "@acme/kit/src/new", None),
        ("web/m.ts", "@acme/kit", "kit/src/web.ts"),
    ],
)
def test_exports(importer, specifier, expected):
    names = ("web.ts", "old.cts", "new.ts", "parts/a.ts", "parts/private/b.ts")
    found = rules(
        " ".join(f"kit/src/{name}" for name in names),
        {
            "kit/package.json": {"name": "@acme/kit", "exports": EXPORTS},
            "web/tsconfig.json": options(customConditions=["browser"]),
        },
    )
    assert found.find(importer, specifier) == expected


def test_imports_belong_to_the_nearest_package():
    imports = {"#db": {"default": "./dist/db.js"}, "#lib/*": "./src/lib/*.js", "#kit": "kit"}
    found = rules(
        "src/db.ts src/lib/a.ts kit/index.js",
        {"package.json": {"imports": imports}, "kit/package.json": {"name": "kit"}},
    )
    assert found.find("src/m.ts", "#db") == "src/db.ts"
    assert found.find("src/m.ts", "#lib/a") == "src/lib/a.ts"
    assert found.find("src/m.ts", "#kit") == "kit/index.js"
    assert found.find("kit/m.js", "#db") is None


@pytest.mark.parametrize(
    ("package", "tsconfig", "specifier", "expected"),
    [
        ({"main": "out/a.js"}, options(outDir="out", rootDir="code"), "kit", "code/a.ts"),
        (
            {"types": "t/a.d.ts"},
            {"include": ["code/**/*"], **options(declarationDir="t")},
            "kit",
            "code/a.ts",
        ),
        ({}, options(outDir="out", rootDir="code"), "./kit/out/a.js", "code/a.ts"),
        ({"main": "dist/a.cjs"}, {}, "kit", "src/a.ts"),
        ({"module": "dist/esm/a.mjs"}, {}, "kit", "src/a.ts"),
        ({"main": "dist/kit.umd.js"}, {}, "kit", "src/index.ts"),
        ({}, {}, "kit", "src/index.ts"),
        ({}, {}, "kit/dist/a", "src/a.ts"),
        ({}, {}, "./kit/dist", "src/index.ts"),
        ({"exports": {"./*": "./dist/esm/*.js"}}, {}, "kit/b", "src/b/index.ts"),
        ({"exports": {"./*": "./dist/*/index.js"}}, {}, "kit/gone", None),
        ({"exports": {"./a": "./dist/a.css"}}, {}, "kit/a", None),
    ],
)
def test_output_that_is_not_built_leads_to_its_source(package, tsconfig, specifier, expected):
    found = rules(
        "kit/code/a.ts kit/src/a.ts kit/src/index.ts kit/src/b/index.ts",
        {"kit/package.json": {"name": "kit", **package}, "kit/tsconfig.json": tsconfig},
    )
    assert found.find("m.ts", specifier) == (expected and f"kit/{expected}")


@pytest.mark.parametrize(
    "workspace",
    [
        {"package.json": {"workspaces": ["./{apps,libs}/*/", "!libs/draft"]}},
        {"package.json": {"workspaces": {"packages": ["libs/k*"]}}},
        {"pnpm-workspace.yaml": "packages:\n  - 'libs/**'  # all\n  - '!**/draft'\n"},
    ],
)
def test_only_members_of_a_workspace_answer_to_their_names(workspace):
    names = {"attic": "kit", "libs/kit": "kit", "libs/draft": "draft"}
    found = rules(
        " ".join(f"{folder}/index.ts" for folder in names),
        {**workspace, **{f"{f}/package.json": {"name": name} for f, name in names.items()}},
    )
    assert found.find("apps/a/m.ts", "kit") == "libs/kit/index.ts"
    assert found.find("apps/a/m.ts", "draft") is None


def test_a_fixture_does_not_stand_in_for_an_installed_package():
    found = rules("test/vue/index.js", {"test/vue/package.json": {"name": "vue"}})
    assert found.find("src/m.js", "vue") is None


def test_a_dependency_may_name_a_folder_or_another_package():
    wanted = {"a": "file:../kit", "b": "workspace:@acme/kit@*", "@acme/kit": "npm:other@1"}
    found = rules(
        "kit/index.js",
        {"app/package.json": {"dependencies": wanted}, "kit/package.json": {"name": "@acme/kit"}},
    )
    assert [found.find("app/m.js", name) for name in wanted] == [*["kit/index.js"] * 2, None]


@pytest.mark.parametrize("target", ["../*", "../repo/*", "/*"])
def test_no_configuration_leads_out_of_the_repository(target):
    package = {"name": "kit", "exports": {"./*": target}}
    found = rules("a.ts", {"tsconfig.json": alias(target), "package.json": package})
    assert found.find("m.ts", "@/a") is found.find("m.ts", "kit/a") is None


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        ("tsconfig.json", '{\n"a": 1\n"b": 2}', "line 3"),
        ("tsconfig.json", [], "one object"),
        ("tsconfig.json", options(paths=["src"]), "'paths' must be an object"),
        ("tsconfig.json", options(baseUrl=1), "'baseUrl' must be a string"),
        ("tsconfig.json", {"references": ["a"]}, "'references' must be a list of objects"),
        ("tsconfig.json", {"extends": "./base.json"}, "extends './base.json'"),
        ("package.json", {"exports": 1}, "'exports' must be an object"),
        ("package.json", {"workspaces": [1]}, "'workspaces' must be a list of strings"),
        ("pnpm-workspace.yaml", "packages: [", "not valid YAML"),
    ],
)
def test_a_broken_file_is_reported_and_spares_the_rest(path, content, cause):
    found = rules("kit/index.ts", {path: content, "kit/package.json": {"name": "kit"}})
    assert found.find("m.ts", "kit") == found.find("m.ts", "./kit") == "kit/index.ts"
    assert list(found.problems()) == [path]
    assert cause in found.problems()[path]


def test_a_tsconfig_of_nothing_but_comments_is_sound():
    assert not rules("a.ts", {"tsconfig.json": "// defaults\n"}).problems()


KEYS = [
    *("compilerOptions", "paths", "baseUrl", "rootDirs", "rootDir", "outDir", "extends", "include"),
    *("references", "path", "files", "name", "main", "exports", "imports", "workspaces"),
    *("packages", "dependencies", "default", ".", "./*", "*", "#a", "kit"),
]
TEXTS = st.sampled_from(["", ".", "..", "/", "*", "**", "kit", "./a", "#a", "file:.", "{,}", "\0"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
)
CONFIGS = st.dictionaries(st.sampled_from(KEYS), VALUES)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(CONFIGS, CONFIGS, TEXTS)
def test_any_configuration_gives_a_source_or_nothing(tsconfig, package, specifier):
    found = rules("a.ts index.js", {"tsconfig.json": tsconfig, "package.json": package})
    assert found.find("m.ts", specifier) in (None, "a.ts", "index.js")
    assert found.problems().keys() <= {"tsconfig.json", "package.json"}


ALIASED = {"src/a.ts": "export function f() {}\n", "m.ts": 'import { f } from "@/a";\nf();\n'}
TSCONFIG = '// é\r\n{"compilerOptions": {\r\n/* why */ "paths": {"@/*": ["src/*",],},},}\r\n'


def definitions(navigator):
    return [span.path for span in navigator.definition(Cursor("m.ts", 1, 0)).items]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_tsconfig_as_people_save_it(tmp_path, encoding):
    repo = Repo(tmp_path / "repo").write({**ALIASED, "tsconfig.json": TSCONFIG.encode(encoding)})
    with Navigator(repo.root) as navigator:
        assert definitions(navigator) == ["src/a.ts"]
        assert not navigator.status().skipped_files


def test_the_status_names_a_broken_tsconfig_until_it_is_mended(tmp_path):
    repo = Repo(tmp_path / "repo").write({**ALIASED, "tsconfig.json": '{"compilerOptions": {'})
    with Navigator(repo.root) as navigator:
        definitions(navigator)
        (skipped,) = navigator.status().skipped_files
        assert skipped.file == "tsconfig.json"
        assert "not valid JSON" in skipped.reason
        repo.write({"tsconfig.json": TSCONFIG})
        assert definitions(navigator) == ["src/a.ts"]
        assert not navigator.status().skipped_files


def test_an_import_of_a_folder_goes_through_its_barrel():
    check_definition("""
        //- shop/tax.ts
        export function rate() {}
        //              ^^^^
        //- shop/index.ts
        export * from "./tax";
        //- till.ts
        import { rate } from "./shop";
        ra$0te();
    """)


def test_a_relative_and_an_aliased_import_are_both_callers():
    found = callers("""
        //- tsconfig.json
        {"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}
        //- src/tax.ts
        export function ra$0te() {}
        //- src/near.ts
        import { rate } from "./tax";
        function one() { rate(); }
        //- src/pages/far.ts
        import { rate } from "@/tax";
        function two() { rate(); }
    """)
    assert sorted(found) == ["src.near.one", "src.pages.far.two"]


def test_an_import_of_the_compiled_name_finds_the_component():
    check_definition("""
        //- Foo.tsx
        export function Foo() { return <p />; }
        //              ^^^
        //- main.ts
        import { Foo } from "./Foo.js";
        F$0oo();
    """)


def test_references_reach_every_package_of_a_workspace():
    check_references("""
        //- package.json
        {"workspaces": ["packages/*"]}
        //- packages/tax/package.json
        {"name": "@shop/tax", "main": "dist/index.js"}
        //- packages/tax/tsconfig.json
        {"compilerOptions": {"outDir": "dist", "rootDir": "src"}}
        //- packages/tax/src/index.ts
        export function ra$0te() {}
        rate();
        //^^
        //- packages/till/tsconfig.json
        {"references": [{"path": "../tax"}]}
        //- packages/till/main.ts
        import { rate } from "@shop/tax";
        //       ^^^^
        //- packages/web/tsconfig.json
        {}
        //- packages/web/main.ts
        import * as tax from "@shop/tax";
        tax.rate();
        //  ^^^^
    """)
