"""TypeScript at the sizes that generated code reaches: nothing is lost, and facts stay linear."""

import pytest
from markers import check_references, where_used

from ragnav_lsp.languages.extraction.run import extract
from ragnav_lsp.languages.typescript import SCRIPTS

QUERY = """
//- query.ts
export class Query { where(test?): Query { return this }; $0get() {} }
export class Other { where(): Other { return this }; get() {} }
//- use.ts
import { Query } from './query'
"""


def each(count, line):
    return "".join(line.format(n=n, next=n + 1) for n in range(count))


@pytest.mark.parametrize(
    "code",
    [
        "new Query()" + each(300, ".where()\n"),
        "new Query()" + each(300, ".where(row => row.a{n})\n"),
        "let q = new Query()\n" + each(300, "q = q.where()\n") + "q",
        "let q\n" + each(300, "q = {n}\n") + "q = new Query(); q",
        "const q0 = new Query()\n" + each(300, "const q{next} = q{n}.where()\n") + "q300",
        "for (const q of [" + each(300, "{n},\n") + "new Query()]) q",
        "declare function f(" + each(30, "a{n}: string, ") + "q: Query)\n"
        "declare const all: Parameters<typeof f>; all[30]",
    ],
    ids=["chain", "callbacks", "reassigned", "assigned last", "renamed", "array", "parameters"],
)
def test_the_end_of_a_long_run_is_resolved(code):
    check_references(QUERY + code + "\n  .get()\n// ^")


def test_a_wide_barrel_passes_on_every_name():
    """Its files are left out, but for two: what counts here is the number of lines."""
    stars = each(5000, "export * from './m{n}'\n")
    assert where_used(
        "//- m0.ts\nexport function $0first() {}\n//- m4999.ts\nexport function last() {}\n"
        f"//- index.ts\n{stars}//- use.ts\nimport * as all from './index'\nall.first()"
    ) == ["use.ts:2 call resolved"]


@pytest.mark.parametrize("names", ["*", "{{ work }}"])
def test_a_name_is_followed_through_a_hundred_reexports(names):
    links = each(100, "//- m{next}.ts\nexport " + names + " from './m{n}'\n")
    uses = where_used(
        "//- m0.ts\nexport function $0work() {}\n"
        f"{links}//- use.ts\nimport {{ work }} from './m100'\nwork()",
        limit=500,
    )
    assert "use.ts:2 call resolved" in uses


@pytest.mark.parametrize(
    ("opening", "line", "closing"),
    [
        ("q", ".where(row => row.a{n})\n", ""),
        ("q", "({{ a{n}: 1 }})\n", ""),
        ("q", ".call(a{n})\n", ""),
        ("let q\n", "q = q.where({n})\n", ""),
        ("type T =", "| {{ kind: 'k{n}' }}\n", ""),
        ("if (", "a.kind !== 'k{n}' && is(a) &&\n", "b) a.run()"),
        ("if (a) {}", "else if (a.kind === 'k{n}') a.run()\n", ""),
        ("switch (a.kind) {", "case 'k{n}': a.run()\n", "}"),
        ("const x: T =", "a.kind === {n} ? {{ a }} :\n", "0"),
        ("const x =", "a{n} || {{ a }} ||\n", "0"),
        ("f({", "k{n}: 'v', m{n}: () => 1,\n", "})"),
        ("f(", "{{ a: {n} }},\n", ")"),
    ],
)
def test_facts_grow_in_step_with_the_source(opening, line, closing):
    small, large = (
        len(extract(SCRIPTS[0], (opening + each(count, line) + closing).encode()))
        for count in (50, 500)
    )
    assert 5 * small < large < 15 * small
