"""C++: namespaces, classes, declared types and overloads."""

from markers import Fixture, callees, callers, check_references, check_spans, outline, where_used

from ragnav_lsp.navigator import Navigator

CART = """
    //- cart.cpp
    #include "cart.h"
    namespace shop {
    void Cart::$0add(int n) { check(); }
    void Cart::check() {}
    }
    //- cart.h
    namespace shop { class Cart { void add(int count = 1); void check(); int total; }; }
    namespace maths { class Cart { void add(int n); }; }
    //- shop.cpp
    #include "cart.h"
    void buy(shop::Cart *c, maths::Cart d, int add) { c->add(); std::add(1); d.add(add); }
    //                                                   ^
"""


def test_a_method_and_its_definition_are_one_symbol():
    check_references(CART)
    assert outline(CART) == ["namespace shop", "  method add", "  method check"]
    assert callers(CART) == ["buy"]
    assert callees(CART) == ["shop::Cart::check"]
    assert where_used(CART, "shop::Cart::add") == ["shop.cpp:2 call resolved"]


def test_every_way_into_a_namespace():
    check_references("""
        //- a.h
        namespace app::text { inline namespace v2 { int $0trim(); } }
        int trim();
        //- a.cc
        #include "a.h"
        namespace t = app::text;
        int a() { return t::trim() + ::app::text::v2::trim() + trim() + ::trim(); }
        //                  ^                         ^
        int b() { using app::text::trim; return trim(); }
        //                         ^            ^
        namespace app { using namespace text; int c() { return trim(); } }
        //                                                     ^
    """)


def test_types_flow_through_the_standard_library():
    check_references("""
        //- a.cc
        struct Node { int $0id; };
        struct Edge { int id; };
        using namespace std;
        typedef map<string, Node*> Index;
        int f(vector<Node*>* all, Index index, unique_ptr<Edge> edge) {
          for (auto& [name, node] : index) node->id = edge->id;
          //                                     ^
          Index::iterator place = index.find("a");
          auto made = std::make_shared<Node>();
          return (*all)[0]->id + place->second->id + made->id;
          //                ^                   ^          ^
        }
    """)


def test_templates_and_inherited_members():
    check_references("""
        //- a.cc
        struct Node { int $0id; Node(int id) : id(id) {} };
        //                                   ^
        template <class T> struct Box { T* operator->(); T get(); };
        struct Leaf : Node { int f(Box<Leaf> box); };
        int Leaf::f(Box<Leaf> box) { return id + this->id + box->id + box.get().id; }
        //                                  ^          ^         ^              ^
    """)


def test_overloads_are_separate_symbols():
    check_references("""
        //- a.h
        struct Node {};
        void put(int n);
        void put(Node* node, bool now = true);
        void put(const char* text);
        //- a.cc
        #include "a.h"
        void $0put(Node* node, bool now) {}
        void f(Node node) { put(1); put("a"); put(&node); put(&node, false); }
        //                                    ^           ^
    """)


def test_an_argument_of_unknown_type_makes_each_overload_possible():
    assert where_used("""
        //- a.cc
        void $0put(int n) {}
        void put(const char* text) {}
        void f() { put(outside()); }
    """) == ["a.cc:3 call possible"]


def test_each_way_to_run_a_constructor():
    assert callers("""
        //- a.cc
        struct Lock { Lock(); Lock(int n); };
        Lock::$0Lock(int n) {}
        void a(int n) { Lock held(n); }
        void b() { new Lock(1); }
        void c() { Lock held{1}; }
        void d() { Lock idle; }
        struct Spin : Lock { Spin() : Lock(1) {} };
    """) == ["a", "b", "c", "Spin::Spin"]


SHAPES = """
    //- a.h
    struct Shape { virtual int area() = 0; int id(); };
    struct Square : Shape { int area() override; int id(); };
    //- a.cc
    #include "a.h"
    int Square::area() { return 1; }
    int f(Shape& shape) { return shape.area() + shape.id(); }
"""


def test_only_a_virtual_call_may_reach_an_override():
    assert callers(SHAPES, "Square::area") == ["f?"]
    assert callers(SHAPES, "Square::id") == []


def test_an_override_is_listed_once_at_its_definition():
    check_spans(
        SHAPES.replace("virtual int area", "virtual int $0area").replace(
            "{ return 1; }", "{ return 1; }\n    //          ^"
        ),
        Navigator.implementation,
    )


def test_a_test_has_the_members_of_its_fixture():
    assert callers("""
        //- cart_test.cc
        struct CartTest { void $0fill(); };
        TEST_F(CartTest, Totals) { fill(); }
        TEST(Other, Totals) { fill(); }
    """) == ["CartTest::Totals"]


def test_macros_around_members_hide_none():
    assert outline("""
        //- a.h
        class LIB_DEPRECATED("old") Box {
          Q_OBJECT
          LIB_INLINE Box(int size) : size_(size) {}
          LIB_INLINE ~Box() {}
          std::vector<int> items_ GUARDED_BY(lock_);
        };
    """) == ["class Box", "  constructor Box", "  method ~Box", "  field items_"]


def test_a_name_may_be_a_member_of_a_base_that_is_a_template_parameter():
    assert where_used("""
        //- a.cc
        struct Policy { void $0check(); };
        template <class Base> struct Checked : Base { void run() { check(); } };
    """) == ["a.cc:2 call possible"]


def test_an_operator_has_a_gap_for_the_calls_that_are_not_spelled():
    fixture = Fixture("""
        //- a.cc
        struct Money { bool operator == (Money other); int operators(); };
        bool f(Money a) { return a == a; }
    """)
    (gap,) = fixture.ask(lambda navigator: navigator.where_used("Money::operator==")).gaps
    assert (gap.kind, gap.files) == ("unanalysed", ["a.cc"])
    assert not fixture.ask(lambda navigator: navigator.where_used("Money::operators")).gaps


def test_a_sum_need_not_have_the_type_of_its_first_term():
    assert where_used("""
        //- a.cc
        void put(char letter);
        void pu$0t(int number);
        void run(char digit) { put(digit - '0'); }
    """) == ["a.cc:3 call possible"]
