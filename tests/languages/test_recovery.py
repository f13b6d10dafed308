"""Half-typed code costs no definition outside the one being edited, in every language."""

import logging
import random

import pytest
from markers import Fixture, outline, where_used
from outline_samples import SAMPLES
from tree_sitter import Parser

from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.facts.model import Kind
from ragnav_lsp.facts.position import line_of
from ragnav_lsp.languages import LANGUAGES, language_of
from ragnav_lsp.languages.c.extract.recovery import RECOVERY as C_RECOVERY
from ragnav_lsp.languages.extraction.parsing import Source, grammar_of, parse
from ragnav_lsp.languages.extraction.run import FAULT, extract
from ragnav_lsp.languages.go import GO
from ragnav_lsp.languages.go.extract.walk import GoWalk

EDITS = 120
KNOWN_GAPS = {
    "kotlin": {'c"""', 'class Till("""', 'class Till(val name: S"'},
    "c_sharp": {""},
    "lua": {"en[[", "function"},
    "bash": {"case \"'"},
}
"""The seeded edits that still cost a neighbour, as what is left of the line."""


def listed(language, text):
    return {(entry.name, entry.position) for entry in Facts(extract(language, text)).listed()}


def outside_edited_definition(facts, line):
    """The listed definitions, but for the innermost one around the line and those inside it."""
    places = {entry.position for entry in facts.listed()}
    shown = [d for d in facts.definitions() if d.position in places and d.kind != Kind.ALIAS]
    around = [d for d in shown if line_of(d.start) <= line <= line_of(d.end)]
    first = max((line_of(d.start) for d in around), default=line)
    last = min((line_of(d.end) for d in around), default=line)
    return {(d.name, d.position) for d in shown if not first <= line_of(d.position) <= last}


@pytest.mark.parametrize(
    "language",
    [each for each in LANGUAGES if each.grammar and not each.is_embedded],
    ids=lambda language: language.name,
)
def test_a_line_cut_short_or_an_open_string_spares_other_definitions(language):
    sample, chance = SAMPLES[language.name], random.Random(language.name)
    parser, lines = Parser(grammar_of(language.grammar)), sample.text.split("\n")
    assert not parser.parse(sample.text.encode()).root_node.has_error
    whole = Facts(extract(language, sample.text.encode()))
    assert len(whole.listed()) >= 3
    costly = set()
    for _ in range(EDITS):
        number, line = chance.choice([(n, line) for n, line in enumerate(lines) if line])
        cut = chance.randrange(len(line) - len(line.lstrip()), len(line))
        typed = line[:cut] + chance.choice(["", chance.choice(sample.openings)])
        text = "\n".join([*lines[:number], typed, *lines[number + 1 :]]).encode()
        is_broken = parser.parse(text).root_node.has_error  # or else it is another valid program
        if is_broken and outside_edited_definition(whole, number) - listed(language, text):
            costly.add(typed.strip())
    assert costly == KNOWN_GAPS.get(language.name, set())


@pytest.mark.parametrize(
    "typed", ["for _, a := range", "switch x {", "if err := ", "s := `", "f(a, ", "/* why"]
)
def test_half_typed_go(typed):
    functions = [f"func f{n}() {{\n\tuse(`a`)\n}}\n" for n in range(20)]
    functions[3] = f"func f3() {{\n\t{typed}\n\tuse(1)\n}}\n"
    text = "package p\n" + "".join(functions)
    assert {name for name, _ in listed(GO, text.encode())} == {f"f{n}" for n in range(20)}


def test_a_method_is_not_nested_in_the_one_left_open():
    assert outline("""
        //- a.rs
        impl Till {
            fn open(&self) {
                if ready {
            }
            fn close(&self) {}
        }
    """) == ["method open", "method close"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.go", "package p\nfunc pay() {}\nfunc f() {\n\tswitch pay() +\n}\nfunc g() {}"),
        ("a.rb", "# pays\ndef pay(n) = n\ndef f\n  while pay(1)\nend\ndef g\nend"),
    ],
)
def test_names_on_a_line_that_is_passed_over_are_still_uses(path, text):
    (use,) = where_used(f"//- {path}\n{text}", "pay")
    assert use.startswith(f"{path}:4 call")


def test_valid_strings_survive_an_error_elsewhere():
    methods = [f"    def m{n}(self):\n        check('''\nnot code\n''')\n" for n in range(6)]
    text = "class A:\n" + "".join(methods) + "    def last(self):\n        x = {'a': \ndef g(): ..."
    names = {name for name, _ in listed(language_of("a.py"), text.encode())}
    assert names == {"A", "last", "g", *(f"m{n}" for n in range(6))}


def test_a_macro_that_the_grammar_stumbles_on_is_left_alone():
    text = b"void f(void) {\n  int n = cast(unsigned char *, p);\n  use(n);\n}\nint g;\n"
    parsed = parse(Source(language_of("a.c"), text), C_RECOVERY)
    assert parsed.root.has_error
    assert parsed.text == text


def test_an_extractors_exception_is_logged_with_its_traceback(monkeypatch, caplog):
    def broken_rule(walk, node):
        raise ZeroDivisionError("a bug")

    monkeypatch.setattr(GoWalk, "open_block", broken_rule)
    with caplog.at_level(logging.ERROR):
        facts = Facts(extract(GO, b"package p\nfunc f() { for {} }\n"))
    assert FAULT in facts.problem and "a bug" in facts.problem
    assert "The go extractor failed" in caplog.text
    assert "Traceback" in caplog.text and "in broken_rule" in caplog.text


_MANY_ERRORS = "".join(f"    f{n}(@ ] ;\n" for n in range(6))


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "class A:\n  def pay(self): ...\n  def f(self):\n", ""),
        ("a.go", "package p\ntype A int\nfunc (a A) pay() {}\nfunc f(a A) {\n", "}"),
        ("a.rs", "struct A;\nimpl A { fn pay(&self) {} }\nfn f() {\n", "}"),
        ("A.java", "class A {\n  void pay() {}\n  void f() {\n", "  }\n}"),
        ("A.kt", "class A {\n  fun pay() {}\n  fun f() {\n", "  }\n}"),
        ("A.cs", "class A {\n  void pay() {}\n  void f() {\n", "  }\n}"),
        ("a.c", "struct A { void (*pay)(); };\nvoid f(struct A a) {\n", "}"),
        ("a.cc", "struct A { void pay(); };\nvoid f() {\n", "}"),
        ("a.ts", "class A {\n  pay() {}\n  f() {\n", "  }\n}"),
        ("a.rb", "def pay\nend\ndef f\n", "end"),
        ("a.php", "<?php\nfunction pay() {}\nfunction f() {\n", "}"),
        ("a.lua", "function pay() end\nfunction f()\n", "end"),
        ("a.sh", "pay() { :; }\nf() {\n", "}"),
    ],
)
@pytest.mark.parametrize("line", ["] ) a . pay ( ,", 'g("a, 1)\n    a.pay()\n    g("b")'])
def test_a_name_among_syntax_errors_is_a_use_or_a_gap(path, before, after, line):
    fixture = Fixture(f"//- {path}\n{before}{_MANY_ERRORS}    {line}\n{after}")
    answer = fixture.ask(lambda navigator: navigator.where_used("pay"))
    assert answer.items or [gap.files for gap in answer.gaps] == [[path]]


def test_a_syntax_error_in_markup_is_a_gap():
    fixture = Fixture("""
        //- Till.vue
        <script setup>function pay() {}</script>
        <template><a :title="'open" @click="`${ ] pay" :id="'a + pay(); '+" /></template>
    """)
    (gap,) = fixture.ask(lambda navigator: navigator.where_used("pay")).gaps
    assert gap.message == "The name `pay` appears in 1 file near syntax that we cannot parse."


def test_what_follows_an_open_brace_in_markup_is_a_gap():
    fixture = Fixture("""
        //- Till.svelte
        <script>function pay() {}</script>
        <img src={logo />
        <a onclick={() => {
          pay()
        }} />
    """)
    (gap,) = fixture.ask(lambda navigator: navigator.where_used("pay")).gaps
    assert gap.files == ["Till.svelte"]


def test_an_open_quote_in_markup_ends_with_its_line():
    assert where_used(
        """
        //- Till.vue
        <script setup>function pay() {}</script>
        <template><a class="wi
          @click="pay" /></template>
        """,
        "pay",
    ) == ["Till.vue:3 call resolved"]


def test_a_syntax_error_that_is_far_from_a_name_gives_no_gap():
    fixture = Fixture(f"#- a.py\ndef pay(): ...\npay()\ndef f():\n{_MANY_ERRORS}    # pay")
    assert not fixture.ask(lambda navigator: navigator.where_used("pay")).gaps
