"""Rust: modules, namespaces, traits, the flow of types, macros and tests."""

import textwrap

import pytest
from markers import (
    Fixture,
    callees,
    callers,
    check_definition,
    check_references,
    check_spans,
    outline,
    where_used,
)

from ragnav_lsp import Navigator
from ragnav_lsp.languages.extraction.run import extract
from ragnav_lsp.languages.rust import RUST

MANIFEST = '//- Cargo.toml\n[package]\nname = "my-shop"\n'


def crate(text):
    """A package, whose first file is `src/lib.rs`."""
    return f"{MANIFEST}//- src/lib.rs{textwrap.dedent(text)}"


def test_the_outline():
    assert outline("""
        //- cart.rs
        pub struct Cart { total: u32 }
        pub enum Kind { Plain, Gift { note: String }, Pair(u8, u8) }
        impl Cart {
            const MAX: u8 = 1;
            pub fn total(&self) -> u32 { let local = 1; self.total }
        }
        mod tax;
        mod inner { macro_rules! log { () => {} } }
    """) == [
        *("struct Cart", "  field total", "enum Kind", "  constant Plain", "  constant Gift"),
        *("    field note", "  constant Pair", "constant MAX", "method total"),
        *("namespace tax", "namespace inner", "  function log"),
    ]


def test_use_trees_renames_globs_and_reexports():
    check_references(
        crate("""
        mod tax;
        pub mod till;
        pub use tax::{rates::{self, rate as vat}};
        //                          ^^^^
        //- src/tax/mod.rs
        pub mod rates;
        //- src/tax/rates.rs
        pub fn $0rate() {}
        mod tests { use super::*; fn t() { rate() } }
        //                                 ^^^^
        mod other { fn rate() {} fn t() { rate(); super::super::rates::rate() } }
        //                                                             ^^^^
        //- src/till.rs
        use crate::*;
        fn f(rate: u8) { vat(); rates::rate(); rate; }
        //               ^^^           ^^^^
        //- examples/demo.rs
        fn main() { my_shop::vat(); ::my_shop::rates::rate(); other::rate() }
        //                   ^^^                      ^^^^
        """)
    )


def test_a_module_is_its_declaration_and_its_file():
    text = crate("""
        #[path = "rates.rs"] mod $0tax;
        mod till;
        //- src/rates.rs
        pub fn rate() {}
        //- src/till.rs
        fn f() { crate::tax::rate() }
    """)
    assert where_used(text, "tax") == ["src/till.rs:1 read resolved"]
    fixture = Fixture(text)
    spans = fixture.ask(lambda navigator: navigator.definition(fixture.cursor)).items
    assert [span.path for span in spans] == ["src/rates.rs"]


def test_a_glob_takes_no_private_item():
    check_definition(
        crate("""
        mod a { fn pick() {} }
        mod b { pub fn pick() {} }
        //             ^^^^
        use a::*; use b::*;
        fn f() { $0pick() }
        """)
    )


def test_path_attributes_and_every_cfg():
    check_definition(
        crate("""
        #[cfg_attr(unix, path = "os/unix.rs")]
        #[cfg_attr(windows, path = "os/windows.rs")]
        mod sys;
        fn f() { sys::$0open() }
        //- src/os/unix.rs
        pub fn open() {}
        //     ^^^^
        //- src/os/windows.rs
        pub use super::fallback::open;
        //- src/fallback.rs
        pub fn open() {}
        //     ^^^^
        """).replace("mod sys;", "mod sys; mod fallback;")
    )


def test_a_workspace_with_inherited_and_renamed_dependencies():
    check_references("""
        //- Cargo.toml
        [workspace]
        members = ["*"]
        [workspace.dependencies]
        money = { path = "core", package = "shop-core" }
        //- core/Cargo.toml
        [package]
        name = "shop-core"
        version.workspace = true
        [lib]
        path = "core.rs"
        //- core/core.rs
        pub struct $0Price;
        //- web/Cargo.toml
        [package]
        name = "web"
        [target.'cfg(unix)'.dependencies]
        money.workspace = true
        //- web/src/main.rs
        fn f(_: money::Price, _: shop_core::Price) {}
        //             ^^^^^
    """)


def test_a_broken_manifest_gives_a_gap():
    fixture = Fixture("//- Cargo.toml\n[package\n//- src/lib.rs\nfn pay() {}\nfn f() { pay() }")
    result = fixture.ask(lambda navigator: navigator.where_used("pay"))
    assert [use.line for use in result.items] == [2]
    assert [(gap.kind, gap.files) for gap in result.gaps] == [("settings", ["Cargo.toml"])]


NAMESPACES = """
    mod log { pub fn on() {} }
    fn log() {}
    macro_rules! log { () => {} }
    struct S { log: u8 }
    impl S { fn log(&self) {} }
    fn a() { log::on() }
    fn b() { log() }
    fn c() { log!() }
    fn d(s: S) { s.log; }
    fn e(s: S) { s.log() }
"""


@pytest.mark.parametrize("line", range(1, 6))
def test_one_name_in_each_namespace(line):
    (use,) = where_used(crate(NAMESPACES), f"src/lib.rs:{line}:{[5, 4, 14, 12, 13][line - 1]}")
    assert use.startswith(f"src/lib.rs:{line + 5} ") and use.endswith("resolved")


def test_a_binding_starts_after_its_value():
    check_references("""
        //- a.rs
        fn f($0x: Option<u8>) {
            if let Some(x) = x { g(x) }
            //               ^
            match x { Some(x) | Ok(x) => x, None => x }
            //    ^                                 ^
            let x = x; x; fn inner() { x }
            //      ^
        }
    """)


FLOWS = [
    "fn f(x: &mut Box<Item>) { x.price() }",
    "fn f(x: std::sync::Arc<std::sync::Mutex<Item>>) { x.lock().unwrap().price() }",
    "fn f(x: Wrapper) { x.price() }",
    "fn f(x: Wrapper) { x.0.price() }",
    "fn f(x: anyhow::Result<Option<Item>>) { x?.unwrap().price() }",
    "fn f(x: &[Item]) { for (_, item) in x.iter().rev().enumerate() { item.price() } }",
    "fn f(x: Vec<Wrapper>) { x.iter().map(|w| &w.0).filter(|item| item.price()) }",
    "fn f(x: Vec<Vec<Item>>) { x.iter().flatten().for_each(|item| item.price()) }",
    "fn f(x: Vec<Item>) { let y: Vec<_> = x.into_iter().collect(); y[0].price() }",
    "fn f(x: std::collections::HashMap<u8, Item>) { for (_, v) in &x { v.price() } }",
    "fn f(x: Slot<Item>) { match x { Slot::Full { held } => held.price(), _ => () } }",
    "fn f(x: Slot<Item>) { let Slot::Pair(_, second) = x else { return }; second.price() }",
    "fn f(x: Items) { for item in x { item.price() } }",
    "fn f(x: Items) { x.last().map(Item::price) }",
    "fn f(x: impl IntoIterator<Item = Item>) { x.into_iter().any(|item| item.price()) }",
    "fn f<T>(x: T) where T: Into<Item> { x.into().price() }",
    "fn f() { with(|item| item).price() }",
    "fn f() { let mut all = Vec::new(); all.push(Item); all[0].price() }",
    "fn f(y: bool) { let x = if y { None } else { Some(Item) }; x.unwrap().price() }",
    "async fn get() -> Item { Item } async fn f() { get().await.clone().price() }",
    "fn f(x: Option<Item>) { assert!(matches!(x, Some(item) if item.price())) }",
    "fn f(x: Result<Item, ()>) { attempt!(x).price() }",
    "thread_local!(static ONE: Item = Item); fn f() { ONE.with(|item| item.price()) }",
    "fn f(x: std::pin::Pin<&mut Wrapper>) { x.project().0.price() }",
    "fn f() { make!().price() }",
    "fn f(x: Item) { custom!(key => x.price(); other) }",
]


def test_types_flow_to_a_method():
    text = crate("""
        pub struct Item;
        impl Item { fn $0price(&self) {} }
        struct Other; impl Other { fn price(&self) {} }
        struct Wrapper(Item);
        impl std::ops::Deref for Wrapper { type Target = Item; }
        enum Slot<T> { Full { held: T }, Pair(u8, T) }
        struct Items; impl Iterator for Items { type Item = Item; }
        fn with<F: FnOnce(Item) -> R, R>(f: F) -> R {}
        macro_rules! attempt { ($e:expr) => { match $e { Ok(v) => v, Err(e) => return } } }
        macro_rules! make { () => {{ let item = $crate::Item; item }} }
        fn no(o: Other, p: &std::path::Path) { o.price(); p.price() }
    """)
    uses = where_used(text.rstrip() + "\n" + "\n".join(FLOWS))
    assert all(use.endswith("resolved") for use in uses), uses
    assert [FLOWS[int(use.split(":")[1].split()[0]) - 12] for use in uses] == FLOWS


TRAITS = crate("""
    pub trait Scale { fn weigh(&self); fn twice(&self) { self.weigh() } }
    pub trait Fine: Scale {}
    pub struct Spring; impl Fine for Spring {}
    impl Scale for Spring { fn weigh(&self) {} }
    impl Scale for std::fs::File { fn weigh(&self) {} }
    pub struct Judge;
    impl Judge { fn weigh(&self) {} }
    fn bound<S: Fine + Send>(s: S) { s.weigh() }
    fn object(s: Box<dyn Scale>) { s.weigh() }
    fn concrete(s: Spring) { s.weigh(); s.twice() }
    fn qualified(s: Spring) { <Spring as Scale>::weigh(&s) }
    fn foreign(f: std::fs::File) { f.weigh() }
    fn inherent(j: Judge) { j.weigh() }
""")


def test_lineage_through_a_trait():
    def short(names):
        return sorted(name.rpartition("::")[2] for name in names)

    assert short(callers(TRAITS, "Scale::weigh")) == [
        *("bound", "concrete", "foreign", "object", "qualified", "twice")
    ]
    assert short(callers(TRAITS, "Spring::weigh")) == [
        *("bound?", "concrete", "object?", "qualified", "twice?")
    ]
    assert short(callers(TRAITS, "Judge::weigh")) == ["inherent"]
    assert short(callers(TRAITS, "Scale::twice")) == ["concrete"]
    assert "foreign" in short(callers(TRAITS, "File::weigh"))
    assert sorted(callees(TRAITS, "object")) == [
        *("my_shop::File::weigh?", "my_shop::Scale::weigh", "my_shop::Spring::weigh?")
    ]


def test_implementations_of_a_trait_and_of_its_method():
    text = crate("""
        pub trait Scale { fn weigh(&self); }
        mod spring; mod impls;
        //- src/spring.rs
        pub struct Spring;
        //         ^^^^^^
        impl Spring { fn weigh(&self) {} }
        //- src/impls.rs
        use crate::spring::Spring as Coil;
        impl crate::Scale for Coil { fn weigh(&self) {} }
    """)
    check_spans(text.replace("Scale {", "$0Scale {"), Navigator.implementation)
    unmarked = text.replace("//         ^^^^^^\n", "").replace("weigh(&self);", "$0weigh(&self);")
    check_spans(f"{unmarked}//{' ' * 30}^^^^^", Navigator.implementation)


def test_a_pointer_that_forwards_a_trait_leads_to_its_target():
    check_definition(
        crate("""
        use std::pin::Pin;
        trait Flush { fn flush_all(self: Pin<&mut Self>); }
        impl<P: Flush> Flush for Pin<P> { fn flush_all(self: Pin<&mut Self>) {} }
        struct File;
        impl Flush for File { fn flush_all(self: Pin<&mut Self>) {} }
        //                       ^^^^^^^^^
        fn f(file: Pin<&mut File>) { file.$0flush_all() }
        """)
    )


def test_arguments_choose_among_impls():
    text = crate("""
        pub struct Name;
        impl From<&str> for Name { fn $0from(_: &str) -> Self { Name } }
        impl From<u8> for Name { fn from(_: u8) -> Self { Name } }
        fn a() { Name::from("a"); }
        fn b() { Name::from(1); String::from("a"); }
        fn c() { Name::from(elsewhere::get().value); }
    """)
    assert where_used(text) == ["src/lib.rs:4 call resolved", "src/lib.rs:6 call possible"]


def test_an_impl_for_a_foreign_type_takes_only_its_own_calls():
    check_references(
        crate("""
        pub struct Name;
        impl From<Name> for String { fn $0from(_: Name) -> Self { todo!() } }
        fn f() { String::from(Name); String::from("a"); }
        //               ^^^^
        """)
    )


def test_a_blanket_impl_counts_where_its_trait_is_in_scope():
    check_references(
        crate("""
        pub trait Loud { fn $0shout(&self) {} }
        impl<T: std::fmt::Display> Loud for T {}
        mod with { use super::Loud as _; fn f() { "a".shout() } }
        //                                            ^^^^^
        mod without { use other::Noisy; fn f() { "a".shout() } }
        """)
    )


def test_default_is_that_of_the_expected_type():
    check_references(
        crate("""
        struct Flags; struct App { flags: Flags, size: u8 }
        impl Default for Flags { fn $0default() -> Self { Flags } }
        fn f() { App { flags: Default::default(), size: Default::default() }; }
        //                             ^^^^^^^
        """)
    )


def test_fields_in_struct_expressions_and_patterns():
    check_references(
        crate("""
        struct A { $0size: u8 } struct B { size: u8 }
        impl A { fn new(size: u8) -> Self { Self { size } } }
        //                                         ^^^^
        fn f(A { size: s }: A, B { size }: B) { A { size: size }; }
        //       ^^^^                               ^^^^
        """)
    )


def test_format_strings_capture_variables():
    check_references(
        crate("""
        fn f($0width: usize) {
            println!("{width} {{width}} width");
            //         ^^^^^
            println!("{width}", width = 1);
            assert_eq!(a, "{width}", "{width:?}");
            //                         ^^^^^
        }
        """)
    )


def test_a_width_in_a_format_string_is_a_use():
    assert where_used('//- a.rs\nfn f($0n: usize) { print!("{:>n$}", 1) }') == [
        "a.rs:1 read resolved"
    ]


def test_macros_by_textual_scope_and_by_export():
    check_references(
        crate("""
        #[macro_use] mod macros;
        mod user; mod own;
        //- src/macros.rs
        #[macro_export]
        macro_rules! $0note { () => {} }
        //- src/user.rs
        fn f() { note!(); crate::note!() }
        //       ^^^^            ^^^^
        //- src/own.rs
        macro_rules! note { () => {} }
        fn f() { note!() }
        //- tests/a.rs
        #[macro_use] extern crate my_shop;
        fn f() { note!() }
        //       ^^^^
        //- tests/b.rs
        use other::note;
        fn f() { note!() }
        """)
    )


def test_items_in_a_macro_call_are_declared():
    check_references(
        crate("""
        cfg_if! { if #[cfg(unix)] { pub mod unix; } }
        lazy_static! { static ref ONE: unix::File = todo!(); }
        fn f() { ONE.close() }
        //           ^^^^^
        //- src/unix.rs
        pub struct File;
        impl File { pub fn $0close(&self) {} }
        """)
    )


def test_bitflags_declares_its_struct_and_constants():
    check_references(
        crate("""
        bitflags! { pub struct Mode: u8 { const $0READ = 1; const ALL = Self::READ.bits(); } }
        //                                                                  ^^^^
        fn f() { Mode::READ; other::Mode::READ; }
        //             ^^^^
        """)
    )


def test_a_type_that_depends_on_cfg_has_the_method_of_each():
    text = crate("""
        mod a { pub struct Lock; impl Lock { pub fn $0take(&self) {} } }
        mod b { pub struct Lock; impl Lock { pub fn take(&self) {} } }
        #[cfg(unix)] use a::Lock;
        #[cfg(not(unix))] use b::Lock;
        fn f(lock: Lock) { lock.take() }
    """)
    assert where_used(text) == ["src/lib.rs:5 call resolved"]


def test_a_name_that_a_macro_may_make_a_member_of_is_possible():
    text = crate("struct A;\nimpl A { fn $0is_set(&self) {} }\nfn f(a: A) { check!(a, is_set) }")
    assert where_used(text.replace("lib.rs", "lib.rs\n")) == ["src/lib.rs:3 read possible"]


@pytest.mark.parametrize(
    ("target", "name"),
    [
        ("my_shop::cart::Cart::add", "my_shop::cart::Cart::add"),
        ("my_shop::Cart::add", "my_shop::cart::Cart::add"),
        ("crate::cart::Cart::add", "my_shop::cart::Cart::add"),
        ("src.impl.basket.Cart.add", "my_shop::cart::Cart::add"),
        ("my_shop.cart.Cart.add", "my_shop::cart::Cart::add"),
        ("my_shop::cart", "my_shop::cart"),
        ("Priced::price", "my_shop::Priced::price"),
    ],
)
def test_a_target_is_a_rust_path_or_a_file_path(target, name):
    fixture = Fixture(
        crate("""
        #[path = "impl/basket.rs"] pub mod cart;
        pub use cart::Cart;
        trait Priced { fn price(&self); }
        impl<T: Priced> Priced for &T { fn price(&self) {} }
        //- src/impl/basket.rs
        pub struct Cart;
        impl Cart { pub fn add(&self) {} }
        """)
    )
    result = fixture.ask(lambda navigator: navigator.where_used(target))
    assert [each.symbol for each in result.definitions] == [name]


TESTED = crate("""
    pub fn parse_header() {}
    fn used() { parse_header() }
    #[cfg(not(test))] fn released() { parse_header() }
    #[tokio::test] async fn alone() { parse_header() }
    #[cfg(all(unix, test))]
    mod checks { fn parse_header_with_empty_line() { super::parse_header() } }
    #[cfg(test)] mod fakes;
    //- src/fakes.rs
    fn fake() { crate::parse_header() }
""")


def test_attributes_mark_tests():
    assert len(where_used(TESTED, "parse_header")) == 5
    assert where_used(TESTED, "parse_header", tests=False) == [
        *("src/lib.rs:2 call resolved", "src/lib.rs:3 call resolved")
    ]


def test_a_route_stops_at_a_marked_test_only_if_asked():
    def stop(intent):
        nodes = Fixture(TESTED).ask(lambda navigator: navigator.route(intent)).nodes
        return next(node.symbol for node in nodes if node.kind == "file")

    assert stop("parse a header with an empty line") == "parse_header"
    assert stop("the test to parse a header with an empty line").endswith("with_empty_line")


def test_a_call_of_an_override_is_a_possible_use_of_the_default():
    text = crate("""
        trait Scale { fn $0weigh(&self) {} }
        struct Spring; impl Scale for Spring { fn weigh(&self) {} }
        fn f(s: Spring) { s.weigh() }
    """)
    assert where_used(text) == ["src/lib.rs:3 call possible"]


def test_facts_grow_linearly():
    def size(count):
        chain = "fn f() { a" + ".map(|x| g(x))" * (count // 2) + "; }"
        items = (
            f"struct S{n}; impl T for S{n} {{ fn f(&self) {{ m!(a) }} }}" for n in range(count)
        )
        return len(extract(RUST, "\n".join([chain, *items]).encode()))

    assert size(800) < 12 * size(80)


def test_symbol_search_puts_marked_tests_last():
    text = crate("""
        #[cfg(test)] mod checks { fn parse() {} }
        pub struct Header;
        impl Header { pub fn parse() {} }
    """)
    answer = Fixture(text).ask(lambda navigator: navigator.symbols("parse"))
    assert [each.symbol for each in answer.items] == [
        *("my_shop::Header::parse", "my_shop::checks::parse")
    ]


def test_only_a_crate_that_depends_on_another_may_call_its_methods():
    assert where_used("""
        //- walk/Cargo.toml
        package.name = "walk"
        //- walk/src/lib.rs
        pub struct Walker;
        impl Walker { pub fn $0descend(&self) {} }
        //- glob/Cargo.toml
        package.name = "glob"
        //- glob/src/lib.rs
        fn f() { made!().descend() }
        macro_rules! down { ($x:expr) => { $x.descend() } }
        //- both/Cargo.toml
        package.name = "both"
        dependencies.walk.path = "../walk"
        //- both/src/lib.rs
        //- cli/Cargo.toml
        package.name = "cli"
        dependencies.both.path = "../both"
        //- cli/src/main.rs
        fn main() { made!().descend() }
    """) == ["cli/src/main.rs:1 call possible", "glob/src/lib.rs:2 call possible"]
