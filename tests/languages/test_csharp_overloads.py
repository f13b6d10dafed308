"""C#: each overload is a symbol, and a call's arguments choose among them."""

import pytest
from markers import Fixture, check_references, where_used

TYPES = """
    class Animal {} class Dog : Animal {} enum Size { Big }
    struct Id { public static implicit operator Id(string text) => default; }
"""


@pytest.mark.parametrize(
    ("chosen", "others", "arguments"),
    [
        ("(int a)", "(long a)|(object a)|(byte a)", "1"),
        ("(long a)", "(double a)|(object a)|(string a)", "1"),
        ("(double a)", "(int a)|(float a)", "1 + 0.5"),
        ("(string a)", "(int a)|(object a)", '1 + "x"'),
        ("(Animal a)", "(object a)|(string a)", "new Dog()"),
        ("(Dog a)", "(Animal a)|(Size a)", "null"),
        ("(Size a)", "(int a)", "Size.Big | Size.Big"),
        ("(int? a)", "(int a)|(object a)", "(int?)1 + 1"),
        ("(int? a)", "(int a)|(long? a)", '"x"?.Length'),
        ("(int a)", "(int? a)|(long a)", '"x"?.Length ?? 0'),
        ("(Id a)", "(int a)|(Dog a)", '"x"'),
        ("(int a)", "(int a, int b = 0)|(params int[] a)", "1"),
        ("(params int[] a)", "(int a)|(int a, string b)", "1, 2"),
        ("(int b = 0, int c = 0)", "(int a)", "c: 1"),
        ("(out int a)", "(int a)|<T>(out T a)", "out var x"),
        ("(int a)", "<T>(T a)", "1"),
        ("<T>(T a)", "(long a)|(object a)", "1"),
        ("<T>(int a)", "(int a)", "<Dog>1"),
        ("<T>(List<T> a)", "<T>(IEnumerable<T> a)|<T>(T a)", "new List<Dog>()"),
        ("(IEnumerable<Animal> a)", "(IEnumerable<int> a)|(object a)", "new Dog[0]"),
        ("(Func<int, int> a)", "(Func<int> a)|(Action<int, int> a)", "x => x"),
        ("(Action a)", "(Func<int> a)", "() => {}"),
        ("(Func<Task> a)", "(Action a)", "async () => {}"),
        ("(Stream a)", "(Reader a)|(object a)", "new System.IO.Stream()"),
    ],
)
def test_the_best_overload_is_chosen(chosen, others, arguments):
    type_arguments, _, rest = arguments.partition(">") if arguments[0] == "<" else ("", "", "")
    call = f"F{type_arguments}>({rest})" if type_arguments else f"F({arguments})"
    declared = " ".join(f"void F{each} {{}}" for each in others.split("|"))
    assert where_used(f"""
    //- a.cs
    class A {{ void Go() {{ {call}; }} {declared} void $0F{chosen} {{}} }}
    {TYPES}""") == ["a.cs:1 call resolved"]


def test_an_argument_of_unknown_type_leaves_each_overload_possible():
    assert where_used("""
        //- a.cs
        class A { void $0F(int a) {} void F(string a) {} void Go() { F(Library.Get()); } }
    """) == ["a.cs:1 call possible"]


def test_a_method_of_a_derived_class_hides_better_ones_of_its_base():
    check_references("""
        //- a.cs
        class Base { public void F(int a) {} public void F(string a) {} }
        class Derived : Base { public void $0F(long a) {} }
        class A { void Go(Derived d) { d.F(1); d.F("x"); } }
        //                               ^
    """)


def test_an_overload_that_does_not_fit_may_be_a_library_base_class_s():
    check_references("""
        //- a.cs
        class Page : Controller { void $0View(int a) {} void Go() { View(1); View(); } }
        //                                                        ^
        class Plain { string ToString(int a) => ToString(); }
    """)


def test_a_delegate_type_chooses_among_the_overloads_of_a_method():
    check_references("""
        //- a.cs
        class A {
            void $0F(int a) {} void F(string a) {}
            void Go(List<int> all) { all.ForEach(F); Action<string> b = F; }
        //                                       ^
        }
    """)


def test_a_constructor_is_used_by_new_base_and_this():
    check_references("""
        //- Ticket.cs
        class Ticket { public $0Ticket(int seat) {} public Ticket() : this(1) {} }
        //                                                          ^
        class Child : Ticket { Child() : base(2) {} Child(int a) : base() {} }
        //                               ^
        //- Desk.cs
        class Desk {
            Ticket a = new Ticket(1), b = new(2), c = new(), d = new Ticket();
        //                 ^              ^
            Ticket Sell() { Keep(new(3)); return new(4); }
        //                       ^               ^
            void Keep(Ticket ticket) {}
        }
    """)


def test_a_named_argument_is_the_parameter_of_the_chosen_overload():
    fixture = Fixture("""
        //- a.cs
        class A {
            void F(int size) {}
            void F(string size) {}
            void Go() { F($0size: "x"); }
        }
    """)
    answer = fixture.ask(lambda navigator: navigator.definition(fixture.cursor))
    assert [span.line for span in answer.items] == [2]


def test_a_constant_too_large_for_an_int():
    check_references("""
        //- A.cs
        class A {
            void Ma$0sk(uint bits) {}
            void Mask(int bits) {}
            void Run() { Mask(0xFFFF_FFFF); Mask(2147483647); }
            //           ^^^^
        }
    """)
