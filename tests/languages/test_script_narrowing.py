"""Which alternatives of a TypeScript union a test leaves, however long the union is."""

import pytest
from markers import check_references, where_used

WIDE = 500


def actions(count, asked, code):
    """A union of `count` interfaces. The cursor is on the `payload` of the one numbered `asked`."""
    cursor = {asked: "$0"}
    return "\n".join(
        [
            "//- actions.ts",
            *(
                f"interface A{n} {{ type: 'a{n}'; {cursor.get(n, '')}payload: string }}"
                for n in range(count)
            ),
            "export type Action =",
            *(f"  | A{n}" for n in range(count)),
            "//- use.ts",
            "import { Action } from './actions'",
            "export function reduce(a: Action, other: boolean) {",
            *code,
            "}",
        ]
    )


def read_on(line):
    """The one use, on this line of the function's body, counted from 0."""
    return [f"use.ts:{line + 3} read resolved"]


@pytest.mark.parametrize(
    ("opening", "arm", "closing"),
    [
        ("", "if (a.type === 'a{n}') return a.payload", ""),
        ("if (other) {}", "else if (a.type === 'a{n}') {{ log(a.payload) }}", ""),
        ("switch (a.type) {", "case 'a{n}': log(a.payload); break", "}"),
        ("return (", "a.type === 'a{n}' ? a.payload :", "0)"),
    ],
    ids=["return", "else", "switch", "ternary"],
)
def test_each_arm_of_a_wide_union_reads_its_own_member(opening, arm, closing):
    code = [opening, *(arm.format(n=n) for n in range(WIDE)), closing]
    assert where_used(actions(WIDE, 480, code)) == read_on(481)


@pytest.mark.parametrize(
    ("opening", "exclusion", "closing"),
    [
        ("", "if (a.type === 'a{n}') return", "a.payload"),
        ("switch (a.type) {", "case 'a{n}': return", "default: a.payload }"),
        ("switch (a.type) {", "case 'a{n}': throw 1", "}; a.payload"),
        ("if (", "a.type !== 'a{n}' &&", "other) a.payload"),
        ("if (", "a.type === 'a{n}' ||", "other) return; a.payload"),
    ],
    ids=["return", "default", "after switch", "and", "or"],
)
def test_the_alternative_that_no_test_took_is_left(opening, exclusion, closing):
    code = [opening, *(exclusion.format(n=n) for n in range(WIDE - 1)), closing]
    assert where_used(actions(WIDE, WIDE - 1, code)) == read_on(WIDE)
    assert where_used(actions(WIDE, 3, code)) == []


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("if ('a1' === a.type) a.payload", [1]),
        ("if (a.type === `a1`) a.payload", [1]),
        ("if (a['type'] === 'a1') a.payload", [1]),
        ("if (!(a.type !== 'a1')) a.payload", [1]),
        ("if (a.type === 'a0' || a.type === 'a2') a.payload", [0, 2]),
        ("if (a.type === 'a0' || other) a.payload", [0, 1, 2]),
        ("if (a.type === 'a0') { log() } a.payload", [0, 1, 2]),
        ("if (a.type === 'a0') { log() } else return; a.payload", [0]),
        ("if (a.type === 'a0') { if (other) return 1; else throw 2 } a.payload", [1, 2]),
        ("if (a.type === 'a0') { if (other) return 1 } a.payload", [0, 1, 2]),
        ("if (a.type === 'a0') { a = next(); a.payload }", [0, 1, 2]),
        ("const { type } = a; if (type === 'a1') a.payload", [1]),
        ("switch (a.type) { case 'a0': log(); case 'a1': a.payload }", [0, 1]),
        ("switch (a.type) { case 'a0': return; case 'a1': log(); default: a.payload }", [1, 2]),
        ("switch (a.type) { case 'a0': if (other) break; return }; a.payload", [0, 1, 2]),
        ("switch (a.type) { case 'a0': return; default: case 'a1': a.payload }", [1, 2]),
        ("switch (a.type) { case 'a0': break; default: return }; a.payload", [0]),
        ("switch (true) { case a.type === 'a1': a.payload }", [1]),
    ],
)
def test_what_a_test_leaves(line, left):
    assert [n for n in range(3) if where_used(actions(3, n, [line]))] == left


def test_a_tag_may_be_any_word_of_a_long_vocabulary():
    def vocabulary(letter):
        return " | ".join(f"'{letter}{n}'" for n in range(WIDE))

    check_references(f"""
        //- a.ts
        interface Key {{ name: {vocabulary("k")}; $0detail: string }}
        interface Mouse {{ name: {vocabulary("m")}; detail: string }}
        export function handle(event: Key | Mouse) {{
          if (event.name === 'm499') return event.detail
          if (event.name === 'k499') return event.detail
          //                                      ^
        }}
    """)


def test_a_boolean_tells_alternatives_apart():
    check_references("""
        //- a.ts
        type Result = { ok: true; $0data: string } | { ok: false; data: Error }
        export function show(result: Result) {
          if (!result.ok) return result.data
          return result.data
          //            ^
        }
    """)


def test_a_member_that_is_missing_rules_out_those_that_require_it():
    check_references("""
        //- a.ts
        interface Fish { fins: 2; $0move(): void }
        interface Bird { fins?: 0; move(): void }
        export const go = (pet: Fish | Bird) => 'fins' in pet ? pet.move() : pet.move()
        //                                                          ^
    """)


def test_a_field_that_may_change_is_no_tag():
    check_references("""
        //- a.js
        class Job { constructor() { this.state = 'new' } $0run() {} }
        class Done { state = 'done'; run() {} }
        export function go(flag) {
          const task = flag ? new Job() : new Done()
          if (task.state === 'done') task.run()
          //                              ^
        }
    """)


def test_an_enum_member_chooses_the_type_of_a_literal():
    check_references("""
        //- a.ts
        enum Kind { Box, Disc }
        type Shape = { kind: Kind.Box; $0size: number } | { kind: Kind.Disc; size: number }
        export const disc: Shape = { kind: Kind.Disc, size: 1 }
        export const box: Shape = { kind: Kind.Box, size: 1 }
        //                                          ^
    """)
