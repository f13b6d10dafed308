"""Java: packages, classes, generics, lambdas and overloads."""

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

CART = """
    //- src/main/java/shop/Cart.java
    package shop;
    public class Cart {
        private int total;
        Cart() {}
        public void $0add(int n) { check(); }
        private void check() {}
    }
    //- src/test/java/shop/Shop.java
    package shop;
    class Shop { void buy(Cart c, int add) { c.add(add); Math.add(1); /* add */ } }
    //                                         ^
"""


def test_the_outline():
    assert outline(CART) == [
        *("class Cart", "  field total", "  constructor Cart", "  method add", "  method check")
    ]


def test_a_package_spans_source_folders():
    check_references(CART, possible="always")
    assert callers(CART) == ["shop.Shop.buy"]
    assert callees(CART) == ["shop.Cart.check"]


@pytest.mark.parametrize(
    "target", ["Cart.add", "shop.Cart.add", "src.main.java.shop.Cart.Cart.add"]
)
def test_a_target_is_spelled_by_package_or_by_path(target):
    result = Fixture(CART).ask(lambda navigator: navigator.where_used(target))
    assert [each.symbol for each in result.definitions] == ["shop.Cart.add"]
    assert result.total == 1


def test_every_form_of_import():
    check_references("""
        //- a/Tax.java
        package a;
        public class Tax { public static class Rule { public static int $0rate() { return 1; } } }
        //- b/Tax.java
        package b;
        class Tax { static class Rule { static int rate() { return 2; } } }
        //- b/Single.java
        package b;
        import a.Tax;
        class Single { int n = Tax.Rule.rate(); }
        //                              ^
        //- b/Shadowed.java
        package b;
        import a.*;
        class Shadowed { int n = Tax.Rule.rate() + a.Tax.Rule.rate(); }
        //                                                    ^
        //- c/Star.java
        package c;
        import a.Tax.*;
        class Star { int n = Rule.rate(); }
        //                        ^
        //- c/Static.java
        package c;
        import static a.Tax.Rule.rate;
        //                       ^
        class Static { int n = rate(); }
        //                     ^
        //- c/StaticStar.java
        package c;
        import static a.Tax.Rule.*;
        class StaticStar { int n = rate(); }
        //                         ^
    """)


def test_of_two_modules_that_declare_a_class_the_nearer_counts():
    check_definition("""
        //- one/src/app/Main.java
        package app;
        class Main {}
        //- two/src/app/Main.java
        package app;
        class Main {}
        //    ^
        //- two/test/app/Use.java
        package app;
        class Use { $0Main main; }
    """)


def test_a_variable_hides_no_method_and_a_method_no_field():
    check_references("""
        //- Base.java
        class Base { String text; String $0text() { return text; } }
        //- Page.java
        class Page extends Base {
            int text;
            String show(String text) { return text + text() + this.text; }
            //                                       ^
        }
    """)


def test_a_local_is_in_scope_only_after_its_declaration():
    check_references("""
        //- Base.java
        class Base { Object $0item; }
        //- Page.java
        class Page extends Base {
            void show(Object any) {
                use(item);
                //  ^
                if (any instanceof String item) { use(item); } else { use(item); }
                //                                                        ^
                int item = 1;
                use(item);
            }
        }
    """)


def test_inner_and_anonymous_classes_see_their_own_members_first():
    check_references("""
        //- Outer.java
        class Outer {
            void $0run() {}
            class Inner { void go() { run(); } }
            //                        ^
            Object job = new Other() { void go() { run(); Outer.this.run(); } };
            //                                                       ^
        }
        class Other { void run() {} }
    """)


def test_types_flow_through_generics_var_lambdas_and_references():
    check_references(
        """
        //- Door.java
        class Door { Door $0next() { return null; } }
        class Row { Row next() { return null; } }
        class Box<T> { T held; T get() { return held; } }
        interface Visit<T> { void on(T item); }
        //- Hall.java
        import java.util.*;
        import java.util.stream.Collectors;
        class Hall extends Box<Door> {
            void each(Visit<Door> visit) {}
            <T extends Door> void go(T t, Map<String, List<Door>> all, Row[] rows, Door... more) {
                get().next(); held.next(); t.next(); more[0].next(); rows[0].next();
                //    ^            ^         ^               ^
                for (var entry : all.entrySet()) entry.getValue().get(0).next();
                //                                                       ^
                each(door -> door.next());
                //                ^
                Visit<Row> other = row -> row.next();
                all.get("").stream().map(Door::next).map(d -> { return d.next(); })
                //                             ^                         ^
                    .collect(Collectors.toList()).get(0).next();
                //                                       ^
                new Scanner("").next();
            }
        }
        """,
        possible="always",
    )


OVERLOADS = """
    //- Pad.java
    class Shape {}
    class Ring extends Shape {}
    class Pad {
        void put(Object any) {}
        void put(Shape shape) {}
        void put(long number) {}
        void put(Integer boxed) {}
        void put(String text) {}
        void put(java.net.URL url) {}
        void put(Runnable job) {}
        void put(String text, Shape... more) {}
        void go(Pad pad, char letter, java.util.List<Ring> rings) { pad.$0put(%s); }
    }
"""


@pytest.mark.parametrize(
    ("arguments", "chosen"),
    [
        ("pad", "Object any"),
        ("true", "Object any"),
        ("rings.get(0)", "Shape shape"),
        ("letter + 1", "long number"),
        ("Integer.valueOf(1)", "Integer boxed"),
        ('1 + "a"', "String text"),
        ('new java.net.URL("")', "java.net.URL url"),
        ("() -> {}", "Runnable job"),
        ('"a", new Ring(), null', "String text, Shape... more"),
    ],
)
def test_the_most_specific_overload_is_chosen(arguments, chosen):
    fixture = Fixture(OVERLOADS % arguments)
    (span,) = fixture.ask(lambda navigator: navigator.definition(fixture.cursor)).items
    assert f"put({chosen})" in fixture.files["Pad.java"].split("\n")[span.line]


def test_a_call_that_several_overloads_may_take_is_only_possible():
    pad = """
        //- Pad.java
        class Pad {
            void $0put(String text) {}
            void put(int number) {}
            void go(lib.Source source) { put(source.next()); }
            //                           ^
        }
    """
    assert where_used(pad) == ["Pad.java:4 call possible"]
    check_references(pad, possible="auto")


def test_a_method_reference_takes_the_overload_that_suits():
    check_references("""
        //- Pad.java
        import java.util.function.*;
        class Pad {
            String $0text() { return ""; }
            void text(String given) {}
            Function<Pad, String> read = Pad::text;
            //                                ^
            Consumer<String> write = this::text;
        }
    """)


def test_a_library_base_may_have_other_overloads():
    assert where_used("""
        //- Pads.java
        class Pads extends lib.Base {
            void $0add(Pads other) {}
            void go() { add(1); add(this, 2); }
            void run() { add(this); }
        }
    """) == ["Pads.java:4 call resolved"]


def test_a_constructor_is_used_by_the_calls_that_choose_it():
    check_references("""
        //- Pad.java
        class Pad {
            $0Pad(int width) {}
            Pad() { this(1); }
            //      ^
            Pad(String text) { this(); }
        }
        //- Wide.java
        class Wide extends Pad {
            Wide() { super(2); new Pad(3); new Pad("a"); }
            //       ^             ^
        }
    """)


SINKS = """
    //- Sink.java
    interface Sink<T> { void put(T item); void put(T item, int times); }
    //- Log.java
    class Log implements Sink<String> {
        public void $0put(String item) {}
        public void put(String item, int times) {}
    }
    //- Base.java
    abstract class Base implements Sink<String> {
        void once() { put("a"); }
        void twice(Sink<String> sink) { sink.put("a", 2); }
        void other(Sink<String> sink) { sink.put("a"); }
    }
"""


def test_a_call_through_an_interface_may_reach_only_the_same_overload():
    assert callers(SINKS) == ["Base.other?"]
    assert callees(SINKS, "Base.twice") == ["Sink.put", "Log.put?"]


def test_a_bare_call_may_reach_an_override():
    assert callers("""
        //- Base.java
        abstract class Base { abstract void step(); void run() { step(); } }
        //- Walk.java
        class Walk extends Base { void $0step() {} }
    """) == ["Base.run?"]


def test_records_enums_and_switches():
    check_references("""
        //- Point.java
        record Point(Side $0side) { Point { use(side); } }
        //                                    ^
        class Use { Object of(Point point) { return point.side(); } }
        //                                                ^
    """)
    check_references("""
        //- Side.java
        enum Side { $0LEFT { void turn() {} }, RIGHT }
        enum Key { LEFT }
        record Point(Side side) {}
        //- Use.java
        class Use {
            void of(Point point, Key key) {
                switch (point.side()) { case LEFT -> use(Side.LEFT); }
                //                           ^                ^
                switch (key) { case LEFT: break; }
            }
        }
    """)


def test_what_a_library_makes_from_our_class_may_be_ours():
    assert where_used("""
        //- Door.java
        class Door { void $0lock() {} void lock(int code) {} }
        //- Use.java
        class Use {
            void go(lib.Context context) {
                context.getBean(Door.class).lock();
                context.getBean(Door.class).lock(1);
                context.mutex().lock();
            }
        }
    """) == ["Use.java:3 call possible"]


def test_a_getter_with_no_use_points_to_the_templates_that_have_its_property():
    fixture = Fixture("""
        //- Vet.java
        class Vet { public int getSpecialties() { return 1; } }
        //- templates/vets.html
        <td th:text="${vet.specialties}"></td>
        //- messages_de.properties
        specialties=Fachgebiete
    """)
    result = fixture.ask(lambda navigator: navigator.where_used("Vet.getSpecialties"))
    assert [gap.files for gap in result.gaps] == [["templates/vets.html"]]


def test_an_implementation_has_the_same_parameter_types():
    check_spans(
        """
        //- Sink.java
        interface Sink<T> { void $0put(T item); }
        //- Log.java
        class Log implements Sink<String> {
            public void put(String item) {}
            //          ^
            public void put(int item) {}
            Object other = new Sink<Log>() { public void put(Log item) {} };
            //                                           ^
        }
        """,
        Navigator.implementation,
    )


def test_the_type_hierarchy():
    fixture = Fixture(SINKS.replace("$0", "").replace("interface Sink", "interface $0Sink"))
    subtypes = fixture.ask(lambda navigator: navigator.subtypes(fixture.cursor)).items
    assert sorted(each.name for each in subtypes) == ["Base", "Log"]


def test_a_method_of_two_unrelated_interfaces_may_be_either():
    assert where_used("""
        //- Both.java
        interface Left { int size(); }
        interface Right { int $0size(); }
        interface Both extends Left, Right {}
        class Use { int of(Both both) { return both.size(); } }
    """) == ["Both.java:4 call possible"]


def test_a_long_chain_of_overloaded_calls_is_resolved():
    chain = "class A { A $0add(int n) { return this; } A add(A a) { return a; } A all = this%s; }"
    uses = where_used("//- A.java\n" + chain % ("\n.add(1)" * 400), limit=1000)
    assert [use.partition(" ")[2] for use in uses] == ["call resolved"] * 400


def test_a_visitor_s_many_overloads_are_told_apart():
    others = "".join(f"class T{n} {{}} void visit(T{n} node) {{}} " for n in range(20))
    assert where_used(f"""
        //- A.java
        class A {{ {others} void visit(Object node) {{}}
            class Leaf {{}} class Twig extends Leaf {{}} void $0visit(Leaf node) {{}}
            void exact() {{ visit(new Leaf()); }}
            void derived() {{ visit(new Twig()); }}
            void others() {{ visit(new T3()); visit(this); }}
        }}
    """) == ["A.java:3 call resolved", "A.java:4 call resolved"]


def test_each_node_calls_its_own_overload_of_a_visitor_that_overrides_them_all():
    numbers = range(20)
    nodes = "".join(f"class T{n} {{ void accept(B b) {{ b.visit(this); }} }} " for n in numbers)
    methods = "".join(f"void visit(T{n} node) {{}} " for n in numbers)
    assert where_used(f"""
        //- A.java
        class A {{ {methods} void visit(Leaf node) {{}} }}
        class B extends A {{ {methods} void $0visit(Leaf node) {{}} }}
        {nodes}
        class Leaf {{ void accept(B b) {{ b.visit(this); }} }}
    """) == ["A.java:4 call resolved"]
