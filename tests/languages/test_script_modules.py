"""Which file a specifier means in TypeScript and JavaScript."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markers import callers, check_definition, check_references
from repos import Repo

from ragnav_lsp import Navigator
from ragnav_lsp.inference.module_rules import Project
from ragnav_lsp.languages.typescript import DYNAMIC, REQUIRED, SCRIPTS
from ragnav_lsp.languages.typescript.modules import ScriptModules
from ragnav_lsp.results import Cursor


def rules(sources, configs=None):
    """`sources` are paths with spaces between. A configuration is its text, or its JSON value."""
    texts = {p: c if isinstance(c, str) else json.dumps(c) for p, c in (configs or {}).items()}
    tracked = sorted(filter(SCRIPTS[0].is_steered_by, texts))
    return ScriptModules(Project("repo", frozenset(sources.split()), tracked, texts.get))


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
        {"package.json": {"workspaces": ["libs/[a-k]it", "libs/!(draft)"]}},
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
        ("package.json", {"exports": {".": 1}, "imports": 1}, "'imports' must be an object"),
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


@pytest.mark.parametrize("name", ["configs/base.json", "configs/base.jsonc", "configs/.shared"])
@pytest.mark.parametrize("watch", [False, True])
def test_every_change_to_an_extended_file_of_any_name_is_seen(tmp_path, name, watch):
    repo = Repo(tmp_path / "repo").write(
        {
            **ALIASED,
            "next/a.ts": ALIASED["src/a.ts"],
            "tsconfig.json": json.dumps({"extends": f"./{name}"}),
        }
    )
    with Navigator(repo.root, watch=watch) as navigator:
        assert "src/a.ts" not in definitions(navigator)
        for folder in ("src", "next", "src"):
            repo.write({name: json.dumps(alias(f"../{folder}/*"))})
            assert definitions(navigator) == [f"{folder}/a.ts"]
        navigator.set_buffer(name, json.dumps(alias("../next/*")))
        assert definitions(navigator) == ["next/a.ts"]
        navigator.drop_buffer(name)
        assert definitions(navigator) == ["src/a.ts"]
        (repo.root / name).unlink()
        assert "src/a.ts" not in definitions(navigator)
        assert [skipped.file for skipped in navigator.status().skipped_files] == ["tsconfig.json"]


@pytest.mark.parametrize("base", ["../base.json", "./link.json"])
def test_an_extended_file_outside_the_repository_is_not_read(tmp_path, base):
    (tmp_path / "base.json").write_text(json.dumps(alias("${configDir}/src/*")))
    repo = Repo(tmp_path / "repo").write(
        {**ALIASED, "tsconfig.json": json.dumps({"extends": base})}
    )
    (repo.root / "link.json").symlink_to(tmp_path / "base.json")
    with Navigator(repo.root) as navigator:
        assert "src/a.ts" not in definitions(navigator)
        assert "tsconfig.json" in [skipped.file for skipped in navigator.status().skipped_files]


@pytest.mark.parametrize(
    ("importer", "prefix", "compiler", "package_type", "expected"),
    [
        ("m.js", REQUIRED, {}, "commonjs", "cjs.js"),
        ("m.js", "", {}, "commonjs", "esm.js"),
        ("m.mjs", REQUIRED, {}, "module", "cjs.js"),
        ("m.cjs", DYNAMIC, {}, "commonjs", "esm.js"),
        ("m.ts", "", {"module": "NodeNext"}, "commonjs", "cjs.js"),
        ("m.ts", "", {"moduleResolution": "node16"}, "commonjs", "cjs.js"),
        ("m.ts", "", {"module": "NodeNext"}, "module", "esm.js"),
        ("m.mts", "", {"module": "NodeNext"}, "commonjs", "esm.js"),
        ("m.ts", DYNAMIC, {"module": "NodeNext"}, "commonjs", "esm.js"),
        ("m.ts", "", {"module": "CommonJS"}, "module", "cjs.js"),
        ("m.ts", "", {"module": "esnext", "moduleResolution": "bundler"}, "commonjs", "esm.js"),
    ],
)
def test_require_and_import_take_their_own_targets(
    importer, prefix, compiler, package_type, expected
):
    both = {"node": {"import": "./esm.js"}, "require": "./cjs.js"}
    package = {"name": "kit", "type": package_type, "exports": both, "imports": {"#kit": both}}
    legacy = {"name": "old", "module": "esm.js", "main": "cjs.js"}
    modules = rules(
        "cjs.js esm.js old/cjs.js old/esm.js",
        {"package.json": package, "old/package.json": legacy, "tsconfig.json": options(**compiler)},
    )
    assert modules.find(importer, f"{prefix}kit") == expected
    assert modules.find(importer, f"{prefix}#kit") == expected
    assert modules.find(importer, f"{prefix}old") == f"old/{expected}"


def test_an_unbuilt_target_beats_one_for_the_other_kind_of_import():
    exports = {"import": "./dist/main.mjs", "require": "./legacy.cjs"}
    modules = rules("src/main.ts legacy.cjs", {"package.json": {"name": "kit", "exports": exports}})
    assert modules.find("m.ts", "kit") == "src/main.ts"


def test_one_file_may_both_require_and_import_a_package():
    assert sorted(
        callers("""
        //- kit/package.json
        {"name": "kit", "exports": {"import": "./esm.js", "require": "./cjs.js"}}
        //- kit/cjs.js
        export function ru$0n() {}
        //- kit/esm.js
        export function run() {}
        //- m.ts
        import { run } from "kit";
        import old = require("kit");
        function imported() { run(); }
        function assigned() { old.run(); }
        function required() { require("kit").run(); }
        async function awaited() { (await import("kit")).run(); }
    """)
    ) == ["m.assigned", "m.required"]


@pytest.mark.parametrize(
    ("suffixes", "specifier", "sources", "expected"),
    [
        ([".ios", ".native", ""], "./a", "a.ts a.native.ts a.ios.ts", "a.ios.ts"),
        ([".ios", ".native", ""], "./a", "a.ts a.native.ts a.android.ts", "a.native.ts"),
        ([".ios", ""], "./a", "a.ts a.ios.tsx", "a.ts"),
        ([".ios", ""], "./a.js", "a.ts a.ios.ts", "a.ios.ts"),
        ([".ios", ""], "@/a", "a/index.ts a/index.ios.ts", "a/index.ios.ts"),
        ([".ios"], "./a", "a.ts", None),
        ([], "./a", "a.ts", "a.ts"),
    ],
)
def test_module_suffixes(suffixes, specifier, sources, expected):
    config = options(moduleSuffixes=suffixes, paths={"@/*": ["*"]})
    assert rules(sources, {"tsconfig.json": config}).find("m.ts", specifier) == expected


def test_the_importers_of_a_file_with_a_module_suffix_are_found():
    assert callers("""
        //- tsconfig.json
        {"compilerOptions": {"moduleSuffixes": [".native", ""]}}
        //- ui/index.native.ts
        export default function dr$0aw() {}
        //- m.ts
        import paint from "./ui";
        function main() { paint(); }
    """) == ["m.main"]


def test_the_modules_of_node_are_standard():
    specifiers = ["fs/promises", "node:test", f"{REQUIRED}path", "test", "path/x", "./fs"]
    assert list(filter(rules("").is_standard, specifiers)) == specifiers[:3]


def test_a_referenced_project_may_have_any_file_name():
    modules = rules(
        "code/a.ts",
        {
            "tsconfig.json": {"files": [], "references": [{"path": "./build.json"}]},
            "build.json": options(rootDir="code", outDir="made", paths={"@/*": ["code/*"]}),
        },
    )
    assert modules.find("m.ts", "@/a") == modules.find("m.ts", "./made/a.js") == "code/a.ts"
