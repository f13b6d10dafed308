"""Names, members and types in TypeScript and JavaScript."""

import pytest
from markers import Fixture, callees, callers, check_definition, check_references, outline, plain
from repos import Repo

from ragnav_lsp import Navigator

SHAPES = """
    //- shapes.ts
    export class Box { $0area(): number { return 1 } }
    export class Disc { area(): number { return 2 } }
    //- use.ts
    import { Box, Disc } from './shapes'
"""


@pytest.mark.parametrize(
    "code",
    [
        "new Box().area()",
        "function f(b?: Box | null) { b?.area() }",
        "function f(b: Box[]) { for (const one of b) one.area() }",
        "function f(b: Array<Box>) { b.map(x => x).filter(x => x.area()) }",
        "function f(m: Map<string, Box>) { for (const [, b] of m) b.area() }",
        "function f(m: Record<string, Box>) { m.any.area() }",
        "async function f(p: Promise<Box>) { (await p).area() }",
        "const make = async () => new Box(); make().then(b => b.area())",
        "function same<T>(x: T): T { return x }; same(new Box()).area()",
        "function f<T extends Box>(x: T) { x.area() }",
        "class Cell<T> { constructor(public held: T) {} }; new Cell(new Box()).held.area()",
        "function f({ b: [first] }: { b: [Box, Disc] }) { first.area() }",
        "function f(x: [named: Disc, other: Box]) { x[1].area() }",
        "function f(x: [Array<Box>]) { x[0][0].area() }",
        "type Visit = (b: Box) => void; const v: Visit = b => b.area()",
        "interface Has { b: Box }; function f(x: Partial<Has>['b']) { x.area() }",
        "const make = () => new Box(); function f(x: ReturnType<typeof make>) { x.area() }",
        "let later; later = new Box(); later.area()",
        "function f(x: unknown) { (x as Box).area() }",
        "class A { get b() { return new Box() } m() { this.b.area() } }",
        "class Big extends Box { m() { super.area() } }",
        "type T = typeof Box.prototype.area",
        "function f(b: Box) { b['area']() }",
        "function f(x: Box | Disc) { if (x instanceof Disc) return; x.area() }",
        "function f(x: Box | Disc) { return x instanceof Box && x.area() }",
        "declare function is(x: any): x is Box; function f(x: Box | Disc) { is(x) ? x.area() : 0 }",
        "declare function g(k: 'd'): Disc; declare function g(k: 'b'): Box; g('b').area()",
        "interface M {\n  <T>(a: T, b: T): Disc\n  <T>(a: T): Box\n}\nlet m: M; m(1).area()",
        # A type parameter's default
        "interface Cell<T = Box> { held: T }; function f(c: Cell) { c.held.area() }",
        "interface Cell<T = Disc> { held: T }; function f(c: Cell<Box>) { c.held.area() }",
        "type Pair<A, B = A> = [A, B]; function f(p: Pair<Box>) { p[1].area() }",
        "type List<T = Box> = T[]; function f(all: List) { all[0].area() }",
        "declare function make<T = Box>(): T; make().area()",
        "declare function make<T = Disc>(given?: T): T; make(new Box()).area()",
        "class Cell<T = Box> { held: T }; class Sub extends Cell {}; new Sub().held.area()",
    ],
)
def test_a_receiver_is_followed_to_its_class(code):
    line = code.rpartition("\n")[2]
    marked = code + "\n//" + " " * (line.rindex("area") - 2) + "^"
    text = SHAPES + "".join(f"    {row}\n" for row in marked.split("\n"))
    check_references(text)
    check_references(
        text.replace("$0", "").replace("Disc { ", "Disc { $0").rsplit("//", 1)[0]
    )  # and to no other


@pytest.mark.parametrize(
    "type", ["any", "unknown", "object", "{}", "Object", "Theirs", "Theirs<1>"]
)
def test_an_annotation_hides_nothing_that_the_value_says(type):
    receivers = [
        "const b: TYPE = new Box(); b",
        "let b: TYPE; b = new Box(); b",
        "function make(): TYPE { return new Box() }; make()",
        "async function make(): Promise<TYPE> { return new Box() }; (await make())",
        "const all: TYPE[] = [new Box()]; all[0]",
        "const { b }: TYPE = { b: new Box() }; b",
        "class A { b: TYPE = new Box() }; new A().b",
        "class A { b: TYPE; constructor() { this.b = new Box() } }; new A().b",
        "const f = (b: TYPE = new Box()) => b",
        "const all = [new Box()]; const f = all.map((b: TYPE) => b); f[0]",
        "(new Box() as TYPE)",
    ]
    lines = ["import { Theirs } from 'dependency'"]
    for receiver in receivers:
        lines += ["{ " + receiver.replace("TYPE", type), "  .area() }", "// ^"]
    check_references(SHAPES + "".join(f"    {line}\n" for line in lines))


def test_a_variable_that_is_assigned_from_itself_may_change_its_class():
    check_references("""
        //- a.js
        class Order { $0send() {} }
        class Draft { check() { return this } finish() { return new Order() } send() {} }
        let step = new Draft()
        step = step.check()
        step = step.finish()
        step.send()
        //   ^
    """)


def test_renamed_and_default_exports_lead_to_the_function():
    assert callers("""
        //- lib.ts
        function $0work() {}
        export { work as job }
        export default work
        //- one.ts
        import { job } from './lib'
        export function first() { job() }
        //- index.ts
        export { default } from './lib'
        //- two.ts
        import anything from '.'
        export function second() { anything() }
    """) == ["one.first", "two.second"]


def test_an_exported_name_is_one_definition():
    found = Fixture("//- a.ts\nexport function pay() {}").ask(lambda n: n.where_used("pay"))
    assert [(one.kind, one.symbol) for one in found.definitions] == [("function", "a.pay")]


def test_a_namespace_import_and_a_dynamic_one():
    check_references("""
        //- lib.ts
        export const $0limit = 3
        //- use.ts
        import * as lib from './lib'
        const a = lib.limit
        //            ^
        async function f() { const { limit } = await import('./lib'); return limit }
        //                           ^                                       ^
    """)


COMMON_JS = """
    //- items.js
    const run = require('./run')
    exports.getItems = async () => { run() }
    //- run.js
    module.exports = function run() { step() }
    function step() {}
    //- app.js
    const { getItems } = require('./items')
    const items = require('./items')
    function main() { getItems() }
    function other() { items.getItems() }
"""


def test_common_js_exports_are_functions_with_callers_and_callees():
    assert outline(COMMON_JS) == ["function getItems"]
    assert callers(COMMON_JS, "getItems") == ["app.main", "app.other"]
    assert callees(COMMON_JS, "getItems", depth=2) == ["run.run", ">run.step"]
    assert callers(COMMON_JS, "run.run") == ["items.getItems"]


def test_a_literal_of_exports_passes_its_names_on():
    assert callers("""
        //- lib.js
        function $0parse() {}
        module.exports = { parse, read: parse, ...require('./more') }
        //- use.js
        const lib = require('./lib')
        const a = () => lib.parse()
        const b = () => lib.read()
    """) == ["use.a", "use.b"]


def test_prototypes_make_a_class():
    text = """
        //- route.js
        function Route() { this.stack = [] }
        Route.prototype.$0add = function () { this.stack.push(1) }
        Route.prototype.all = function () { this.add() }
        //                                       ^
        new Route().add()
        //          ^
        module.exports = Route
    """
    check_references(text)
    assert "class Route" in outline(text)


def test_jsdoc_types_a_parameter():
    check_references("""
        //- option.js
        class Option { $0name() {} }
        exports.Option = Option
        //- help.js
        /** @typedef {import('./option').Option} Option */
        /** @param {Option[]} options */
        exports.show = function (options) { options.map(o => o.name()) }
        //                                                     ^
    """)


def test_the_keys_of_a_typed_literal_are_references():
    check_references("""
        //- a.ts
        export interface Options { $0retry: number }
        interface Other { retry: number }
        declare function run(options: { nested: Options[] }): void
        const a: Options = { retry: 1 }
        //                   ^
        const b: Other = { retry: 1 }
        run({ nested: [{ retry: 2 }] })
        //               ^
        function make(retry: number): Options { return { retry } }
        //                                               ^
    """)


def test_a_tag_chooses_among_the_alternatives_of_a_union():
    check_references("""
        //- a.ts
        interface Ok { kind: 'ok'; $0value: string }
        interface No { kind: 'no'; value: number }
        export function f(r: Ok | No): Ok | No {
          switch (r.kind) {
            case 'no': r.value; break
            case 'ok': r.value
            //           ^
          }
          if (r.kind === 'ok') return { kind: 'no', value: 1 }
          r.value
          return { kind: 'ok', value: '' }
          //                   ^
        }
    """)


def test_jsx_calls_a_component_and_names_its_props():
    text = """
        //- button.tsx
        import { memo, FC } from 'react'
        interface Props { $0label: string }
        export const Button: FC<Props> = ({ label: text }) => <b>{text}</b>
        //                                  ^
        export const Cached = memo(Button)
        //- page.jsx
        import { Button, Cached } from './button'
        export const Page = () => <Button label="a"><Cached label="b" /><i label="c" /></Button>
        //                                ^                 ^
    """
    check_references(text)
    assert callers(text, "Button") == ["page.Page"]


def test_a_parameter_property_is_one_symbol():
    check_references("""
        //- a.ts
        export class A {
          constructor(private $0size: number) { log(size) }
          //                                      ^
          m() { return this.size }
          //                ^
        }
    """)


def test_constructors_are_called_by_new_and_super():
    assert callers("""
        //- a.ts
        export class A { $0constructor() {} }
        class B extends A { constructor() { super() } }
        class C extends A {}
        function make() { new C() }
    """) == ["a.B.constructor", "a.make"]


def test_a_call_through_an_interface_may_reach_each_implementation():
    text = """
        //- a.ts
        interface Store { load(): void }
        class Disk implements Store { load() {} }
        export function run(store: Store) { store.load() }
    """
    assert callees(text, "run") == ["a.Store.load", "a.Disk.load?"]


def test_block_scopes_and_var():
    check_references("""
        //- a.js
        export function f() {
          { var $0x = 1 }
          { let x = 2; use(x) }
          return x
          //     ^
        }
    """)


def test_global_declarations_are_seen_everywhere():
    check_definition("""
        //- use.ts
        export const a: $0Settings = {}
        //- globals.d.ts
        interface Settings {}
        //        ^
    """)


def test_syntax_that_the_grammar_lacks_is_read():
    check_references("""
        //- a.ts
        export interface $0Cell<in out T> {}
        //- index.ts
        export type * from './a'
        //- b.ts
        export type B = import('./index').Cell<number>[]
        //                                ^
    """)


def test_an_unclosed_call_hides_nothing_below_it():
    assert "function later" in outline("""
        //- a.ts
        export function first() {
          foo(
        }
        export function later() {}
    """)


def test_the_outline():
    assert outline("""
        //- a.test.ts
        export enum Color { Red }
        namespace Tools { export const size = 1 }
        type Id = string
        export const api = { get() {}, put: () => {}, port: 1 }
        class A { #hidden = 1; static make = () => new A() }
        describe('api', () => { it('gets', () => { const local = api.get() }) })
    """) == [
        *("enum Color", "  constant Red", "namespace Tools", "  constant size", "type Id"),
        *("constant api", "  method get", "  method put"),
        *("class A", "  field #hidden", "  method make", "function api", "  function gets"),
    ]


def test_no_symbol_has_a_blank_name():
    assert outline(r"""
        //- a.test.ts
        class A { (): void }
        it('', () => {})
        it('  ', () => { function inside() {} })
        it('\nafter an escape', () => {})
        it(`
          adds up
          and more`, () => {})
    """) == ["class A", "function inside", "function after an escape", "function adds up"]


def test_a_link_appears_when_only_the_exporter_is_edited(tmp_path):
    files = Fixture("""
        //- a.ts
        import { greet } from './b'
        export function main() { greet() }
        //- b.ts
        export const other = 1
    """).files
    repo = Repo(tmp_path / "repo").write(files)
    repo.commit()
    with Navigator(repo.root) as navigator:
        navigator.build()
        assert navigator.lineage("main", "downstream").items == []
        repo.write({"b.ts": "export function greet() {}\n"})
        edited = navigator.lineage("main", "downstream")
        navigator.build()
        assert [item.symbol for item in edited.items] == ["b.greet"]
        assert plain(edited) == plain(navigator.lineage("main", "downstream"))
