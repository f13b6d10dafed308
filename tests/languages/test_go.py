"""Go: packages, modules, receivers, embedding, literals and generics."""

import pytest
from markers import (
    Fixture,
    callees,
    callers,
    check_definition,
    check_references,
    outline,
    where_used,
)

from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.fronts.lsp.to_lsp import document_symbol
from ragnav_lsp.languages.extraction.run import extract
from ragnav_lsp.languages.go import GO


def test_a_call_through_a_field_in_another_file():
    check_references("""
        //- inner.go
        package p
        type inner struct{}
        func (inner) $0Do() {}
        type other struct{}
        func (other) Do() {}
        //- outer.go
        package p
        type outer struct{ in inner; out *other }
        func (o *outer) run() { o.in.Do(); o.out.Do() }
        //                           ^^
    """)


def test_embedding_promotes_the_shallowest_member():
    check_references("""
        //- a.go
        package p
        type B struct{}
        func (b *B) $0m() {}
        type Deep struct{}
        func (Deep) m() {}
        type Mid struct{ Deep }
        type A struct {
            Mid
            *B
        }
        func f(a A) { a.m(); a.Mid.m(); a.B.m() }
        //              ^                   ^
    """)


EMBEDDED = """
    //- a.go
    package p
    type B struct{ x int }
    func (B) M() {}
    type C struct{}
    func (C) M() {}
    type OnlyB struct{ B }
    type AlsoB struct{ B }
    type Mixed struct{ C; B }
    type Renamed B
    type I interface{ M() }
    type S struct{ %s }
    func f(s S) { s.M() }
"""


@pytest.mark.parametrize(
    ("fields", "certainty"),
    [
        ("Mixed; B", "resolved"),
        ("B; Mixed", "resolved"),
        ("OnlyB; Renamed", "resolved"),
        ("*S; OnlyB", "resolved"),
        ("B; C", "possible"),
        ("Mixed", "possible"),
        ("OnlyB; AlsoB", "possible"),
        ("OnlyB; C", None),
        ("Renamed", None),
        ("B; M func()", None),
    ],
)
def test_only_a_sole_shallowest_member_is_promoted(fields, certainty):
    uses = where_used(EMBEDDED % fields, "B.M")
    assert uses == ([f"a.go:12 call {certainty}"] if certainty else [])


@pytest.mark.parametrize(("fields", "implements"), [("Mixed; B", True), ("B; C", False)])
def test_an_ambiguous_method_meets_no_interface(fields, implements):
    fixture = Fixture((EMBEDDED % fields).replace("type I", "type $0I"))
    answer = fixture.ask(lambda navigator: navigator.implementation(fixture.cursor))
    assert (10 in [getattr(item, "span", item).line for item in answer.items]) == implements


def test_interfaces_may_overlap_and_build_tags_make_no_ambiguity():
    check_references("""
        //- a.go
        package p
        type Closer interface{ $0Close() }
        type Reader interface{ Closer }
        type Writer interface{ Closer }
        type Both interface{ Reader; Writer }
        type S struct{ file }
        func f(b Both, s S) { b.Close(); s.Close() }
        //                      ^          ^
        //- file_linux.go
        package p
        type file struct{ Both }
        //- file_windows.go
        package p
        type file struct{ Both }
    """)


def test_a_method_of_the_same_name_on_a_result_is_no_recursion():
    text = """
        //- a.go
        package p
        type node struct{}
        func (n *node) add() {}
        type forest []*node
        func (f forest) get(m string) *node { return nil }
        type Engine struct{ trees forest }
        func (e *Engine) $0add(m string) {
            root := e.trees.get(m)
            root.add()
        }
    """
    assert callees(text) == ["repo.forest.get", "repo.node.add"]


def test_an_import_takes_the_name_that_the_package_declares():
    check_references("""
        //- go.mod
        module example.org/shop/v2 // the second
        //- shop.go
        package shop
        func $0Open() {}
        //- shop_test.go
        package shop_test
        import "example.org/shop/v2"
        func Open() {}
        func f() { shop.Open(); Open() }
        //              ^^^^
        //- odd-folder/x.go
        package tidy
        import . "example.org/shop/v2"
        func Open2() { Open() }
        //             ^^^^
        //- cmd/main.go
        package main
        import (
            shop "example.org/elsewhere/shop"
            ours "example.org/shop/v2"
        )
        func main() { shop.Open(); ours.Open() }
        //                              ^^^^
    """)
    check_definition("""
        //- go.mod
        module m
        //- odd-folder/x.go
        package tidy
        func Run() {}
        //   ^^^
        //- odd-folder/gen.go
        package main
        func Run() {}
        //- main.go
        package main
        import "m/odd-folder"
        func main() { tidy.$0Run() }
    """)


PLATFORMS = """
    //- open_linux.go
    //go:build linux
    package p
    func {}open() {{}}
    {}
    //- open_windows.go
    //go:build windows
    package p
    func {}open() {{}}
    {}
    //- use.go
    package p
    func run() {{ {}open() }}
"""


def test_build_tags_hold_all_at_once():
    mark = "//   ^^^^"
    check_definition(PLATFORMS.format("", mark, "", mark, "$0"))
    assert callers(PLATFORMS.format("$0", "", "", "", "")) == ["repo.run"]
    assert callers(PLATFORMS.format("", "", "$0", "", "")) == ["repo.run"]


@pytest.mark.parametrize(
    "config",
    [
        'go.work\ngo 1.22\nuse (\n  ./app\n  "./libs/real" // this one\n)',
        "app/go.mod\nmodule app\nreplace example.org/lib v1.0.0 => ../libs/real",
        "app/go.mod\nmodule app\nreplace (\n example.org/lib => ../libs/real/\n)",
    ],
)
def test_use_and_replace_choose_among_modules_of_one_name(config):
    check_definition(
        "//- libs/a/go.mod\nmodule example.org/lib\n"
        "//- libs/a/x/x.go\npackage x\nfunc F() {}\n"
        '//- libs/real/go.mod\n\ufeffmodule "example.org/lib"\r\n'
        "//- libs/real/x/x.go\npackage x\nfunc F() {}\n//   ^\n"
        '//- app/main.go\npackage main\nimport "example.org/lib/x"\nfunc main() { x.$0F() }\n'
        f"//- {config}\n"
    )


@pytest.mark.parametrize("folder", ["vendor/example.org/repo/x", "x"])
def test_vendored_packages_and_projects_with_no_go_mod(folder):
    check_definition(f"""
        //- {folder}/x.go
        package x
        func F() {{}}
        //   ^
        //- main.go
        package main
        import "example.org/repo/x"
        func main() {{ x.$0F() }}
    """)


LITERALS = """
    package p
    import "net/http"
    const {}size = "s"
    type box struct{{ {}size int }}
    type boxes []*box
    type table map[string]box
"""


def test_literal_keys_are_fields():
    check_references(f"""
    //- a.go
    {LITERALS.format("", "$0")}
    var a = box{{size: len(size)}}
    //          ^^^^
    var b = boxes{{{{size: 1}}}}
    //             ^^^^
    var c = table{{size: {{size: 1}}}}
    //                   ^^^^
    var d = map[box][]box{{{{size: 1}}: {{{{size: 2}}}}}}
    //                     ^^^^        ^^^^
    var e = struct{{ size int }}{{size: 1}}
    """)


def test_keys_of_maps_are_names():
    check_references(f"""
    //- a.go
    {LITERALS.format("$0", "")}
    var a = box{{size: 1}}
    var c = table{{size: {{size: 1}}}}
    //            ^^^^
    var d = http.Header{{size: nil}}
    //                  ^^^^
    """)


@pytest.mark.parametrize(
    "code",
    [
        "for _, x := range []T{} { x.Do() }",
        "for x := range map[T]U{} { x.Do() }",
        "for x := range make(chan *T) { x.Do() }",
        "for x := range each() { x.Do() }",
        "for _, x := range slices.Backward([]T{}) { x.Do() }",
        "slices.Collect(maps.Values(map[U]T{}))[0].Do()",
        "var c chan T; select { case x, _ := <-c: x.Do() }",
        "x, _ := map[U]T{}[U{}]; x.Do()",
        "_, x, _ := three(); x.Do()",
        "if x, ok := v.(*T); ok { x.Do() }",
        "switch v := v.(type) { case U: _ = v; case *T: v.Do() }",
        "append([]T{}, T{})[1:][0].Do()",
        "new(T).Do()",
        "(*T).Do(nil)",
        "T(struct{}{}).Do()",
        "Alias{}.Do()",
        "first([]T{}).Do()",
        "zero[T]().Do()",
        "same[T](T{}).Do()",
        "Stack[T]{}.Top().Do()",
        "var p atomic.Pointer[T]; p.Load().Do()",
        "var f Maker; f().Do()",
        "func() T { return T{} }().Do()",
        "x := U{}; { x := x.t; x.Do() }",
        "T := T{}; T.Do()",
    ],
)
def test_types_flow(code):
    text = f"""
        //- a.go
        package p
        type T struct{{}}
        func (T) $0Do() {{}}
        type U struct{{ t T }}
        func (U) Do() {{}}
        type Alias = T
        type Maker func() *T
        type Stack[E any] struct{{ items []E }}
        func each() func(yield func(T) bool)
        func three() (a U, b T, err error)
        func first[E any](items []E) E
        func zero[E any]() (e E)
        func same[E any](e E) E
        //- b.go
        package p
        func (s Stack[Item]) Top() Item {{ return s.items[0] }}
        //- c.go
        package p
        import ("maps"; "slices"; "sync/atomic")
        func f(v any) {{ {code} }}
    """
    assert where_used(text) == ["c.go:3 call resolved"]


def test_a_parameter_or_field_does_not_hide_a_type_from_declarations():
    check_references("""
        //- a.go
        package p
        type node struct{ node *node; $0id int }
        func f(node int, n node) int { return n.node.id }
        //                                           ^^
    """)


def test_short_declarations_reuse_the_names_of_their_own_block():
    check_references("""
        //- a.go
        package p
        func f() {
            a, $0err := g()
            b, err := g()
            // ^^^
            if err := h(err); err != nil {}
            //          ^^^
        }
    """)


def test_what_comes_from_outside_is_not_a_possible_hit():
    text = """
        //- a.go
        package p
        import ("net/http"; "example.org/lo")
        type T struct{}
        func (T) $0Cookie() {}
        func f(r *http.Request) {
            r.WithContext(nil).Cookie()
            lo.Must(T{}).Cookie()
        }
    """
    assert where_used(text) == ["a.go:7 call possible"]


SHAPES = """
    //- a.go
    package p
    type Shape interface { Area() float64; Name() string }
    type Square struct{}
    func (Square) Area() float64 { return 0 }
    func (Square) Name() string { return "" }
    type Wrong struct{}
    func (Wrong) Area() int { return 0 }
    func (Wrong) Name() string { return "" }
    type Base struct{}
    func (Base) Name() string { return "" }
    type Circle struct{ Base }
    func (*Circle) Area() float64 { return 0 }
    type Holder struct{ Shape }
    func show(s Shape) { s.Name() }
    func measure(h Holder) { h.Area() }
"""


def test_interface_calls_are_possible_calls_of_the_types_that_satisfy_it():
    assert callees(SHAPES, "show") == ["repo.Shape.Name", "repo.Square.Name?", "repo.Base.Name?"]
    assert callers(SHAPES, "Circle.Area") == ["repo.measure?"]
    assert callers(SHAPES, "Wrong.Name") == []


def test_a_variable_contains_its_initial_value_and_a_conversion_is_no_call():
    text = """
        //- a.go
        package p
        type ID int
        func load() int { return 0 }
        var first = ID(load())
    """
    assert callers(text, "load") == ["repo.first"]
    assert callees(text, "first") == ["repo.load"]


def test_an_embedded_field_leads_to_its_type():
    check_definition("""
        //- a.go
        package p
        type B struct{}
        //   ^
        type A struct{ $0B }
    """)


def test_outline_and_an_unclosed_call():
    assert outline("""
        //- a.go
        package p
        const ( A = iota; _; B )
        type T struct { x, y int }
        type I interface { M(a int) }
        func (t *T) M(a int) {
            local := g(
        }
        func last() {}
    """) == [
        *("constant A", "constant B", "struct T", "  field x", "  field y"),
        *("interface I", "  method M", "method M", "function last"),
    ]


@pytest.mark.parametrize(
    "body",
    [
        lambda count: "b" + ".Add(1)" * count,
        lambda count: "x := b\n" + "x = x.Add(x)\n" * count,
        lambda count: "if a {}" + " else if b.Ok() { g() }" * count,
        lambda count: "_ = " + " + ".join(["b.N"] * count),
        lambda count: "_ = Table{" + "{Key: b.N},\n" * count + "}",
        lambda count: "_ = T" + "{Key: " * count + "1" + "}" * count,
        lambda count: ", ".join(f"v{n:03}" for n in range(count)) + f" := g({'b, ' * count})",
    ],
    ids=["chain", "rebinding", "else-if", "sum", "table", "nested-literal", "results"],
)
def test_facts_grow_in_step_with_the_source(body):
    texts = (f"package p\nfunc f() {{\n{body(count)}\n}}\n" for count in (100, 400))
    small, large = (Facts(extract(GO, text.encode())) for text in texts)
    assert not large.problem
    assert large.size < 5 * small.size


def test_an_outline_shows_the_receiver_and_that_is_a_target():
    text = """
        //- a.go
        package p
        type Stack[T any] struct{}
        func (s *Stack[T]) Push() {}
        func (Stack[T]) Len() {}
        func f(s Stack[int]) { s.Push() }
    """
    nodes = Fixture(text).ask(lambda navigator: navigator.outline("a.go")).items
    shown = [document_symbol(node, range(27))["name"] for node in nodes]
    assert shown == ["Stack", "(*Stack[T]).Push", "(Stack[T]).Len", "f"]
    assert where_used(text, shown[1]) == where_used(text, "Stack.Push") == ["a.go:5 call resolved"]
