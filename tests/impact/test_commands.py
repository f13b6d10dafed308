"""The commands that impact prints really run the tests, and no id aborts a run."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from markers import Fixture, ask_both
from programs import require

from ragnav_lsp import Navigator, limits

LIBRARY = "#- lib.py\ndef rate(): return 1\n"


def printed(repo, *words):
    command = [sys.executable, "-m", "ragnav_lsp", "impact", *words]
    return subprocess.run(command, cwd=repo.root, capture_output=True, text=True, check=True).stdout


def run(repo, script, *programs):
    """The output of a shell script, which must succeed."""
    folders = [str(Path(p).parent) for p in (sys.executable, *programs)]
    environment = os.environ | {"PATH": os.pathsep.join([*folders, os.environ["PATH"]])}
    done = subprocess.run(
        ["sh", "-e"], input=script, cwd=repo.root, env=environment, text=True, capture_output=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def write(repo, *texts):
    for text in texts:
        repo.write(Fixture(text).files)
    repo.commit()


def test_no_id_aborts_pytest(repo):
    write(
        repo,
        LIBRARY,
        """
        #- pytest.ini
        #- test_skipped.py
        import pytest, lib
        pytest.importorskip("not_installed")
        def test_skipped(): lib.rate()
        #- test_off.py
        import lib
        __test__ = False
        def test_off(): lib.rate()
        #- shared.py
        import lib
        def test_starred(): lib.rate()
        #- test_star.py
        from shared import *
        #- test_kinds.py
        import abc, sys, unittest, lib
        class TestHidden:
            __test__ = False
            def test_inherited(self): lib.rate()
        class TestShown(TestHidden):
            __test__ = True
        class TestAbstract(abc.ABC):
            @abc.abstractmethod
            def make(self): ...
            def test_made(self): lib.rate()
        class TestConcrete(TestAbstract):
            def make(self): ...
        class TestWithConstructor:
            def __init__(self): ...
            def test_never(self): lib.rate()
        class Sometimes(unittest.TestCase):
            def test_always(self): ...
            if sys.platform == "none":
                def test_elsewhere(self): lib.rate()
        def test_unrelated(): ...
        #- test_gone.py
        import lib
        class TestBase:
            def test_base(self): lib.rate()
        class TestKept(TestBase): ...
        del TestBase
        """,
    )
    assert "5 passed, 1 skipped" in run(repo, printed(repo, "rate", "--commands"))


def test_pytests_own_settings_say_what_a_test_is(repo):
    write(
        repo,
        """
        #- my app/pyproject.toml
        [tool.pytest.ini_options]
        testpaths = ["checks"]
        python_files = ["*_checks.py"]
        python_classes = ["*Suite"]
        python_functions = ["check_"]
        #- my app/lib.py
        def rate(): return 1
        #- my app/checks/tax_checks.py
        import lib
        class TaxSuite:
            def check_rate(self): lib.rate()
        def test_not_one(): lib.rate()
        #- my app/scripts/deploy_checks.py
        import lib
        def check_deploy(): lib.rate()
        """,
    )
    script = printed(repo, "rate", "--commands")
    assert script.startswith("(cd './my app' && python -m pytest checks/tax_checks.py::TaxSuite::")
    assert "1 passed" in run(repo, script)


CASES = """
    #- tests/test_cases.py
    import unittest, lib
    class Rate(unittest.TestCase):
        def test_rate(self): lib.rate()
        def test_other(self): ...
"""


def test_unittest_is_not_given_plain_functions(repo):
    write(repo, LIBRARY, CASES, "#- tests/test_plain.py\nimport lib\ndef test_plain(): lib.rate()")
    assert printed(repo, "rate", "--runner", "unittest") == "tests.test_cases.Rate.test_rate\n"
    output = run(repo, printed(repo, "rate", "--commands"))
    assert "Ran 1 test" in output and "1 passed" in output


def test_djangos_runner(repo):
    manage = """
        #- manage.py
        import sys
        from django.conf import settings
        from django.core.management import execute_from_command_line
        settings.configure()
        execute_from_command_line(sys.argv)
    """
    write(repo, LIBRARY, CASES, manage)
    script = printed(repo, "rate", "--commands")
    assert script == "python manage.py test tests.test_cases.Rate.test_rate\n"
    assert "Ran 1 test" in run(repo, script)


def test_many_tests_get_several_commands(repo):
    tests = "".join(f"def test_{'x' * 100}{n}(): lib.rate()\n" for n in range(400))
    write(repo, LIBRARY, f"#- test_many.py\nimport lib\n{tests}")
    commands = ask_both(repo.root, lambda navigator: navigator.impact("rate")).commands
    assert [len(" ".join(each.argv)) <= limits.COMMAND_LENGTH for each in commands] == [True] * 2
    assert sum("::" in word for command in commands for word in command.argv) == 400


def test_go_modules_build_tags_and_benchmarks(repo, tmp_path):
    write(
        repo,
        """
        //- go.mod
        module shop
        //- tools/go.mod
        module tools
        go 1.20
        //- tools/tax/tax.go
        package tax
        func Rate() int { return 1 }
        //- tools/tax/tax_test.go
        package tax
        import "testing"
        func BenchmarkRate(b *testing.B) { Rate() }
        func TestUnrelated(t *testing.T) { t.Fail() }
        //- tools/tax/slow_test.go
        //go:build slow && !windows

        package tax
        import ("os"; "testing")
        func TestSlow(t *testing.T) { Rate(); os.WriteFile("ran", nil, 0o600) }
        """,
    )
    output = run(repo, printed(repo, "Rate", "--commands"), require("go"))
    assert "BenchmarkRate" in output and (repo.root / "tools/tax/ran").exists()


@pytest.mark.parametrize("runner", ["jest", "vitest"])
def test_a_javascript_runner_gets_a_path_that_looks_like_a_pattern(repo, runner):
    program = Path(require(runner))
    is_vitest = runner == "vitest"
    imports = (
        "import { rate } from '../../tax.js'"
        if is_vitest
        else "const { rate } = require('../../tax')"
    )
    write(
        repo,
        f"""
        //- .gitignore
        node_modules
        //- web/package.json
        {{"devDependencies": {{"{runner}": "*"}}}}
        //- web/tax.js
        {"export function rate() {}" if is_vitest else "exports.rate = function () {}"}
        //- web/app/[id]/page.test.js
        {imports}
        {"import { test } from 'vitest'" * is_vitest}
        test('has a rate', () => {{ rate() }})
        //- web/other.test.js
        test('fails', () => {{ throw new Error() }})
        """,
    )
    (repo.root / "web/node_modules").symlink_to(program.parents[1])
    assert "1 passed" in run(repo, "export NO_COLOR=1\n" + printed(repo, "rate", "--commands"))
    arguments = f"$({sys.executable} -m ragnav_lsp impact rate --runner {runner})"
    options = "run" if is_vitest else "--rootDir=web --config={}"
    assert "1 passed" in run(repo, f"set -f; NO_COLOR=1 {program} {options} {arguments}")


def test_a_report_fits_however_large_the_change(repo):
    def files(value):
        modules = {f"pkg/m{n}.py": f"def f{n}_{'x' * 60}(): return {value}\n" for n in range(150)}
        tests = {
            f"test_{n}.py": f"from pkg.m{n} import *\ndef test_it(): f{n}_{'x' * 60}()\n"
            for n in range(100)
        }
        return modules | tests | {"[a](b)`<i>.cfg": str(value)}

    repo.write(files(1)).commit()
    repo.write(files(2))
    for format in ("text", "markdown"):
        report = printed(repo, "--format", format)
        assert report.startswith("150 definitions changed in 150 files, 100 affected, tests to run")
        assert len(report) < 6000 and "--commands | sh -e" in report
        assert (
            report.index("reached by no test") < report.index("Not seen") < report.index("To run")
        )
    assert "`` [a](b)`<i>.cfg ``" in report
    with Navigator(repo.root) as navigator:
        assert len(navigator.impact().untested) == 50


def test_cargo_runs_the_tests_that_are_reached_in_each_crate(repo):
    cargo = require("cargo")
    write(
        repo,
        """
        //- .gitignore
        target
        Cargo.lock
        //- Cargo.toml
        [workspace]
        members = ["tax"]
        //- tax/Cargo.toml
        [package]
        name = "sales-tax"
        version = "0.1.0"
        edition = "2021"
        [features]
        slow = []
        [[test]]
        name = "table"
        required-features = ["slow"]
        //- tax/src/lib.rs
        mod checks;
        pub fn rate() -> u8 { 1 }
        //- tax/src/checks.rs
        #[cfg(test)]
        mod tests {
            #[test] fn rate() { crate::rate(); }
            #[test] fn rate_is_not_called() { panic!() }
        }
        //- tax/src/main.rs
        fn main() { sales_tax::rate(); }
        //- tax/tests/program.rs
        #[test] fn starts() {
            std::process::Command::new(env!("CARGO_BIN_EXE_sales-tax")).status().unwrap();
        }
        //- tax/tests/table.rs
        macro_rules! case { ($name:ident, $value:expr) => { #[test] fn $name() { $value; } } }
        case!(generated, sales_tax::rate());
        """,
    )
    repo.write({"tax/src/lib.rs": "mod checks;\npub fn rate() -> u8 { 2 }\n"})
    output = run(repo, printed(repo, "--commands"), cargo)
    assert all(
        f"{name} ... ok" in output for name in ("checks::tests::rate", "generated", "starts")
    )
