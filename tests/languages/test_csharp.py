"""C#: namespaces, projects, members, and the types that flow through expressions."""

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
from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.languages.csharp import CSHARP
from ragnav_lsp.languages.extraction.run import extract

STORE = """
    //- src/Cart.cs
    namespace Store;
    class Cart {
        public int Total { get; set; }
        public void $0Add(int n) { this.Check(); }
        void Check() {}
    }
    //- src/Shop.cs
    using Store;
    class Shop { void Buy(Cart c, int Add) { c?.Add(Add); } }
"""


def test_the_outline():
    assert outline(STORE) == ["class Cart", "  property Total", "  method Add", "  method Check"]


def test_names_are_qualified_by_namespace_and_may_be_spelled_by_path():
    assert callees(STORE) == ["Store.Cart.Check"]
    assert callers(STORE) == ["Shop.Buy"]
    for target in ("Store.Cart.Add", "src.Cart.Cart.Add"):
        assert where_used(STORE, target) == ["src/Shop.cs:2 call resolved"]


def test_a_file_may_hold_several_namespaces():
    assert callers("""
        //- a.cs
        namespace A.B { class One { public static void $0Go() {} } }
        namespace A.C { namespace D { class Two { void Run() { B.One.Go(); } } } }
    """) == ["A.C.D.Two.Run"]


def test_a_type_is_found_by_enclosing_namespaces_and_every_using():
    check_references("""
        //- Cart.cs
        namespace Shop.Model { public class $0Cart { public static int Size; } }
        namespace Other { public class Cart {} }
        //- a.cs
        using Shop.Model;
        using Basket = Shop.Model.Cart;
        //                        ^
        class A { Cart a; Basket b; global::Shop.Model.Cart c; Other.Cart d; }
        //        ^       ^                            ^
        //- b.cs
        namespace Shop.Model.Inner; class B { Cart a; Model.Cart b; }
        //                                    ^             ^
        //- c.cs
        namespace Shop { using Model; class C { int a = Cart.Size; } }
        //                                              ^
        //- d.cs
        using Other;
        class D { Cart a; }
        //- e.cs
        class E { Cart fromALibrary; }
    """)


def test_using_static_brings_members():
    check_references("""
        //- Tax.cs
        namespace Shop; static class Tax { public static int $0Rate() => 1; }
        //- a.cs
        using static Shop.Tax;
        class A { int a = Rate(); }
        //                ^
        class B { int Rate() => 2; int Twice() => Rate(); }
    """)


def test_global_usings_hold_throughout_their_project_only():
    check_references("""
        //- Core/Core.csproj
        <Project />
        //- Core/Cart.cs
        namespace Core; public class $0Cart {}
        //- Web/Web.csproj
        <Project><ProjectReference Include="..\\Core\\Core.csproj" /></Project>
        //- Web/Usings.cs
        global using Core;
        global using Basket = Core.Cart;
        //                         ^
        //- Web/a.cs
        class A { Cart a; Basket b; }
        //        ^       ^
        //- Api/Api.csproj
        <Project><ItemGroup><Using Include="Core" /></ItemGroup></Project>
        //- Api/b.cs
        class B { Cart a; }
        //        ^
        //- Tool/Tool.csproj
        <Project />
        //- Tool/c.cs
        class C { Cart a; Basket b; }
    """)


def test_projects_keep_their_own_types_of_one_name():
    check_references("""
        //- A/A.csproj
        <Project />
        //- A/Startup.cs
        partial class $0Startup {}
        //- A/Program.cs
        var app = new Startup();
        //            ^
        //- B/B.csproj
        <Project />
        //- B/Startup.cs
        partial class Startup {}
        //- B/Program.cs
        var app = new Startup();
    """)


def test_a_project_file_that_cannot_be_read_is_a_gap():
    answer = Fixture("""
        //- A.csproj
        <Project>
        //- a.cs
        class Cart {}
    """).ask(lambda navigator: navigator.where_used("Cart"))
    assert [(gap.kind, gap.files) for gap in answer.gaps] == [("settings", ["A.csproj"])]


def test_types_of_one_name_differ_by_their_number_of_parameters():
    check_references("""
        //- Result.cs
        class $0Result { public static int Ok; }
        //- Generic.cs
        class Result<T> { int a = Result.Ok; }
        //                        ^
        //- a.cs
        class A { Result a; Result<int> b; Result<Result> c; }
        //        ^                               ^
    """)


def test_the_parts_of_a_partial_class_share_members_and_bases():
    check_references("""
        //- Base.cs
        class Base { protected void $0Save() {} }
        //- Form.cs
        partial class Form { void A() { Save(); this.Save(); } }
        //                              ^            ^
        //- Form.Designer.cs
        partial class Form : Base { class Inner { void B(Form f) { f.Save(); } } }
        //                                                           ^
    """)
    check_definition("""
        //- a.cs
        partial class Form { partial void Loaded(); void A() { $0Loaded(); } }
        //                                ^
        //- b.cs
        partial class Form { partial void Loaded() {} }
        //                                ^
    """)


def test_a_property_may_have_the_name_of_its_type():
    check_references("""
        //- a.cs
        class Color { public static Color Red; public Color Dim() => this; }
        class Pen {
            public Color $0Color { get; set; }
            void Reset(Color other) { Color = Color.Red; Color.Dim(); }
        //                            ^                  ^
        }
    """)


def test_initialisers_patterns_and_with_name_properties():
    check_references("""
        //- a.cs
        record Line(int $0Count);
        class Order { public Line First { get; } public int Count; }
        class A {
            void Go(Line line, Order order, object any) {
                var a = line with { Count = 1 };
        //                          ^
                var b = new Order { Count = 1, First = { Count = 2 } };
        //                                               ^
                List<Line> c = [new(1) { Count = 2 }, new Line(Count: 3)];
        //                               ^                     ^
                if (any is Line { Count: 1 } or Order { First.Count: 2, Count: 3 }) {}
        //                        ^                           ^
                var d = new Dictionary<int, Line> { [1] = new(1) { Count = 2 } };
        //                                                         ^
            }
        }
    """)


def test_a_nullable_struct_has_its_own_value():
    check_references("""
        //- a.cs
        struct Money { public int $0Value; }
        class A {
            int Go(Money? m) => m.Value.Value + m?.Value + (m is { Value: 1 } ? 1 : 0);
        //                              ^          ^               ^
        }
    """)


def test_an_event_is_used_like_a_field():
    check_references("""
        //- a.cs
        class Args { public int $0Code; }
        class Door { public event EventHandler<Args> Opened; }
        class A { void Go(Door door) { door.Opened += (_, e) => Log(e.Code); } }
        //                                                            ^
    """)


def test_an_attribute_is_used_without_its_suffix():
    check_references("""
        //- Slow.cs
        class $0SlowAttribute : Attribute { public string Why; }
        //- a.cs
        class A { [Slow(Why = "io")] void Go() {} [SlowAttribute] int Slow; int b = Slow; }
        //         ^                               ^
        //- b.cs
        class B { [Slow] void Go() {} }
        //         ^
    """)


@pytest.mark.parametrize(
    "code",
    [
        "foreach (var each in all) each.Pay();",
        "foreach (var (_, each) in byId) each.Pay();",
        "byId[1].Pay();",
        "if (byId.TryGetValue(1, out var hit)) hit.Pay();",
        "(await repo.Find(1).ConfigureAwait(false)).Pay();",
        "all.Where(o => o != null).OrderBy(o => 1).First().Pay();",
        "all.Select(o => new { Inner = o }).ToList().ForEach(x => x.Inner.Pay());",
        "all.GroupBy(o => 1).SelectMany(g => g).ToArray()[0]?.Pay();",
        "all.ToDictionary(o => 1).Values.Single().Pay();",
        "var q = from o in all let p = o group p by 1 into g select g.First().Pay();",
        "(from o in all join p in all on 1 equals 1 select p).Last().Pay();",
        "(int n, Order order) pair = default; pair.order.Pay();",
        "var (_, second) = (1, all[0]); second.Pay();",
        "Func<Order, int> f = o => o.Pay();",
        "Make<Order>().Pay();",
        "Same(all[0]).Pay();",
        "(any as Order ?? new Order()).Pay();",
        "if (any is Order order) order.Pay();",
        "switch (any) { case Other o: break; case Order o: o.Pay(); break; }",
        "(any switch { int => all[0], _ => null }).Pay();",
        "(all[0] + all[1]).Pay();",
        "new[] { all[0] }[0].Pay();",
        "Order Local() => null; Local().Pay();",
        "Current.Pay();",
        "repo.Query(o => o.Pay() > 0);",
        "foreach (var each in repo) each.Pay();",
    ],
)
def test_types_flow(code):
    assert where_used(f"""
        //- a.cs
        class Order {{
            public int $0Pay() => 0;
            public static Order operator +(Order a, Order b) => a;
        }}
        class Other {{ public int Pay() => 0; }}
        class Repo<T> {{
            public Task<T> Find(int id) => null;
            public void Query(Expression<Func<T, bool>> test) {{}}
            public IEnumerator<T> GetEnumerator() => null;
        }}
        class Base<T> {{ protected T Current {{ get; }} }}
        //- b.cs
        class A : Base<Order> {{
            T Make<T>() => default; T Same<T>(T item) => item;
            async void Go(List<Order> all, Dictionary<int, Order> byId, Repo<Order> repo,
                object any) {{ {code} }}
        }}
    """) == ["b.cs:4 call resolved"]


def test_what_a_library_hands_back_by_generics_is_possible():
    assert where_used("""
        //- a.cs
        class Order { public void $0Pay() {} }
        class A : Page<Order> {
            void Go(Container box, Cache<Order> cache, Stream stream) {
                box.Resolve<Order>().Pay();
                cache.Latest.Pay();
                Model.Pay();
                stream.Owner.Pay();
            }
        }
    """) == [f"a.cs:{line} call possible" for line in (4, 5, 6)]


def test_an_extension_method_needs_its_namespace_and_a_receiver_that_suits():
    check_references("""
        //- Extras.cs
        namespace Extras;
        static class Carts {
            public static void $0Shrink<T>(this IEnumerable<T> items) where T : Cart {}
        }
        //- Model.cs
        class Cart {} class Photo {}
        class Album : List<Cart> { public void Shrink() {} }
        class Rack : List<Cart> { public void Shrink(int by) {} }
        //- a.cs
        using Extras;
        class A {
            void Go(Cart[] carts, Photo[] photos, Album album, Rack rack) {
                carts.Shrink(); photos.Shrink(); album.Shrink(); rack.Shrink();
        //            ^                                               ^
                Carts.Shrink(carts);
        //            ^
            }
        }
        //- b.cs
        class B { void Go(Cart[] carts) { carts.Shrink(); } }
    """)


def test_an_extension_of_a_library_type_is_found_on_what_a_library_returns():
    check_references("""
        //- Setup.cs
        static class Setup { public static void $0AddShop(this IServices services) {} }
        //- Program.cs
        var builder = Host.CreateBuilder();
        builder.Services.AddShop();
        //               ^
        builder.Services.AddMail(options => {}).AddShop();
        //                                      ^
    """)


def test_an_extension_block_adds_members():
    check_references("""
        //- a.cs
        class Cart { public int Size; }
        static class Carts { extension(Cart cart) { public bool $0IsEmpty => cart.Size == 0; } }
        class A { bool Go(Cart cart) => cart.IsEmpty; }
        //                                   ^
    """)


def test_a_private_member_of_a_base_hides_nothing():
    check_references("""
        //- a.cs
        class Base { int Limit; }
        class Outer { const int $0Limit = 1; class Inner : Base { int a = Limit; } }
        //                                                              ^
    """)


def test_every_branch_of_a_conditional_is_read():
    check_references("""
        //- a.cs
        class A {
            static bool $0Ready() => true;
        #if WINDOWS
            void Open() { Ready(); }
        //                ^
        #else
            void Open() { Ready(); }
        //                ^
        #endif
            void Close() {
        #if FAST
                if (Ready()) {
        //          ^
        #elif SLOW
                if (!Ready()) {
        //           ^
        #endif
                }
            }
            bool After => Ready();
        //                ^
        }
    """)


def test_a_keyword_may_be_a_name_and_a_label_is_none():
    check_references("""
        //- a.cs
        class A { int @$0event, done; string Go() => $"{@event:event}" + nameof(@event); }
        //                                             ^                       ^
    """)
    check_references("""
        //- a.cs
        class A { int $0done; void Go() { goto done; done: done++; } }
        //                                               ^
    """)


HIERARCHY = """
    //- a.cs
    interface IStore<T> { void $0Put(T item); void Put(); }
    class Disk : IStore<int> { public virtual void Put(int item) {} public void Put() {} }
        //                                         ^
    class Fast : Disk { public override void Put(int item) {} }
        //                                   ^
    class Net : IStore<int> { void IStore<int>.Put(int item) {} public void Put(int item) {} }
        //                                     ^
    class User { void Go(IStore<int> store) { store.Put(1); } }
"""


def test_implementations_match_signatures_and_explicit_ones_win():
    check_spans(HIERARCHY, Navigator.implementation)


def test_a_call_through_an_interface_may_reach_an_override():
    assert callers(HIERARCHY, "Fast.Put") == ["User.Go?"]


def test_a_method_that_only_hides_another_is_not_dispatched_to():
    text = """
        //- a.cs
        class Base { public virtual void Step() {} void Run() { Step(); } }
        class Hides : Base { public new void Step() {} }
        class Overrides : Base { public override void Step() {} }
    """
    assert callers(text, "Hides.Step") == []
    assert callers(text, "Overrides.Step") == ["Base.Run?"]


@pytest.mark.parametrize(
    "write",
    [
        lambda count: "".join(f"class C{n} : C{n + 1} {{ int a; }}\n" for n in range(count)),
        lambda count: "class A { object a = b" + ".Next(1)" * (count // 4) + "; }",
        lambda count: "class A { int a = b" + " + c" * count + "; }",
        lambda count: "class A { void Go() { if (a) b();" + " else if (a) b();" * count + "} }",
    ],
)
def test_facts_grow_linearly(write):
    small, large = (extract(CSHARP, write(count).encode()) for count in (100, 1000))
    assert not Facts(large).problem
    assert len(large) < 13 * len(small)
