"""A symbol that may be used in a way that we do not follow never just seems unused."""

import pytest
from markers import Fixture

IN_A_STRING = "The name `{}` appears in 1 file as a string, which code may look up."


def gaps(text, name):
    answer = Fixture(text).ask(lambda navigator: navigator.where_used(name))
    return [gap.message for gap in answer.gaps]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("A.java", 'class A { static void cases() {} @MethodSource("A#cases") void t() {} }'),
        ("A.cs", 'class A { static void cases() {} [TestCaseSource("cases")] void T() {} }'),
        ("a.rs", 'fn cases() {}\n#[serde(default = "crate::cases")]\nstruct A;'),
        ("a.js", "export const getters = { cases() {} }\nstore.getters['court/cases']"),
        ("a.php", "<?php function cases() {} array_map('cases', []);"),
        ("a.py", "def cases(): ...\nglobals()['cases']()"),
        ("a.py", "def cases(): ...\nrun('court.cases.delay')"),
    ],
)
def test_an_unused_name_in_a_string_is_a_gap(path, source):
    assert gaps(f"//- {path}\n{source}", "cases") == [IN_A_STRING.format("cases")]


@pytest.mark.parametrize(
    "rest", ["print('no cases', 'use_cases')", "# 'cases'", "cases()\nprint('cases')"]
)
def test_prose_comments_and_names_in_use_give_no_gap(rest):
    assert gaps(f"#- a.py\ndef cases(): ...\n{rest}", "cases") == []


def test_a_string_that_we_follow_gives_no_gap():
    text = """
        #- a.py
        class Till:
            def total(self): ...
        #- b.py
        class Cart:
            def total(self): ...
        getattr(Cart(), "total")
    """
    assert gaps(text, "Till.total") == []


def test_impact_that_selects_no_test_has_the_gap():
    fixture = Fixture("#- a.py\ndef cases(): ...\n#- test_a.py\ndef test_a(): run('cases')")
    answer = fixture.ask(lambda navigator: navigator.impact("cases"))
    assert not answer.tests
    assert IN_A_STRING.format("cases") in [gap.message for gap in answer.gaps]


@pytest.mark.parametrize(
    ("path", "source", "name", "word"),
    [
        ("A.kt", "operator fun String.invoke() = 1", "invoke", "compiler"),
        ("A.kt", "expect class Clock {\n  fun now(): Long\n}", "now", "`actual`"),
        ("a.rs", "struct A;\nimpl From<u8> for A { fn from(n: u8) -> A { A } }", "from", "trait"),
        ("A.cs", "class A { public void Dispose() {} }", "Dispose", "compiler"),
        ("A.cs", "class A { public static A $0operator +(A a, A b) => a; }", None, "compiler"),
    ],
)
def test_what_the_compiler_calls_has_a_gap(path, source, name, word):
    text = f"//- {path}\n{source}"
    (message,) = gaps(text, name or Fixture(text).cursor)
    assert word in message
