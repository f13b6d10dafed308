"""Kotlin, as far as imports and declared types go, and how it and Java see each other."""

from markers import Fixture, callees, callers, check_references, outline, where_used

from ragnav_lsp import Navigator

CART = """
    //- Cart.kt
    package shop
    class Cart(val total: Int) {
        fun $0add(n: Int) { check() }
        private fun check() {}
    }
    class Till {
        fun add(n: Int) {}
    }
    //- Shop.kt
    package shop
    fun buy(c: Cart?, add: Int) {
        c?.add(add)
    //     ^
        val till = Till()
        till.add(add)
    }
"""


def test_the_outline():
    assert outline(CART)[:4] == ["class Cart", "  field total", "  method add", "  method check"]


def test_a_member_is_found_by_the_type_of_its_receiver():
    check_references(CART, possible="always")
    assert callers(CART) == ["shop.buy"]
    assert callees(CART) == ["shop.Cart.check"]


def test_a_top_level_function_is_found_by_import_and_from_java():
    check_references("""
        //- Trim.kt
        @file:JvmName("Texts")
        package text
        fun $0clip(s: String): String = s
        //- Other.kt
        package farm
        fun clip(s: String): String = s
        fun go() = clip("a")
        //- Main.kt
        package app
        import text.clip as cut
        //          ^
        fun go() = cut("a")
        //         ^
        //- Use.java
        import text.Texts;
        class Use { String cut = Texts.clip("a") + farm.OtherKt.clip("b"); }
        //                             ^
    """)


def test_a_name_in_a_string_template():
    assert (
        where_used("""
        //- Cart.kt
        val $0total = 1
        fun show() = "total is $total, or ${total + 1}"
    """)
        == ["Cart.kt:2 read resolved"] * 2
    )


def test_extensions_and_companions():
    check_references("""
        //- Cart.kt
        class Cart(val $0total: Int) {
            companion object {
                fun empty(): Cart = Cart(total = 0)
                //                       ^
            }
        }
        fun Cart.twice(): Cart = Cart(total + this.total)
        //                            ^            ^
        //- Shop.kt
        fun buy(total: Int) = Cart.empty().twice().total + total
        //                                         ^
    """)


def test_what_an_ordinary_lambda_is_given_is_only_possible():
    assert where_used("""
        //- Cart.kt
        class Cart {
            fun $0add() {}
        }
        //- Shop.kt
        fun buy(carts: List<Cart>, cart: Cart) {
            carts.forEach { it.add() }
            cart.apply { add() }
            for (each in carts) each.add()
        }
    """) == ["Shop.kt:3 call resolved", "Shop.kt:4 call resolved", "Shop.kt:2 call possible"]


def test_a_smart_cast_may_reach_a_subtype():
    assert where_used("""
        //- Shapes.kt
        open class Shape
        class Ring : Shape() {
            fun $0roll() {}
        }
        fun go(shape: Shape) {
            if (shape is Ring) shape.roll()
        }
    """) == ["Shapes.kt:6 call possible"]


def test_kotlin_sees_java():
    cart = """
        //- Cart.java
        class Cart { private int total; int $0getTotal() { return total; } }
        //- shop.kt
        fun buy() {
            print(Cart().total)
            //           ^
        }
    """
    check_references(cart)
    assert callers(cart, "Cart") == ["buy"]


def test_java_sees_kotlin():
    check_references("""
        //- Cart.kt
        class Cart(var $0total: Int)
        //- Shop.java
        class Shop { void buy(Cart cart) { cart.setTotal(cart.getTotal()); } }
        //                                      ^             ^
    """)


def test_a_primary_constructor_on_a_line_of_its_own():
    check_references("""
        //- Cart.kt
        class Cart(builder: Builder) {
            val total = builder.total
            //                  ^
            class Builder
            internal constructor(internal val $0total: Int) : Any() {
                fun build() = Cart(this)
            }
            companion object {
                fun builder() = Builder(0)
            }
        }
    """)


def test_classes_whose_bodies_are_on_one_line():
    check_references("""
        //- Cart.kt
        class Cart { fun $0total() = 1; companion object { fun of(): Cart = Cart() } }
        class Bill { fun total() = "{ }" }
        enum class Size { BIG, SMALL }
        fun pay(bill: Bill) = Cart.of().total() + bill.total()
        //                              ^
    """)


def test_a_member_that_the_declared_type_lacks_is_possible():
    assert where_used("""
        //- Cart.kt
        class Cart(val $0total: Int)
        fun of(any: Any, unknown: Lib) {
            if (any is Cart) print(any.total)
            print(listOf(unknown.map { it }).first().total)
        }
    """) == ["Cart.kt:3 read possible", "Cart.kt:4 read possible"]


def test_a_file_may_end_in_a_half_typed_annotation(tmp_path):
    with Navigator(tmp_path, only_buffers=True) as navigator:
        for ending in ("@", "@Test", "@Test(a, b"):
            navigator.set_buffer("a.kt", "class Till\nval till = Till()\n" + ending)
            assert navigator.outline("a.kt").items[0].symbol.name == "Till"


def test_dollar_strings_guards_and_context_parameters_parse():
    text = """
        //- Till.kt
        class Log { fun no$0te(text: String) = true }
        context(log: Log)
        fun open() = log.note("a")
        //               ^^^^
        class Till(val own: Log) {
            context(log: Log, rows: List<Int>) val size get() = log.note("b")
            //                                                      ^^^^
            fun schema() = $$"{ $ref: ${note}, $${own.note(name)} }"
            //                                        ^^^^
            fun pick(item: Any) = when (item) {
                is String if own.note(item) -> 1
                //               ^^^^
                is List<*> if item.any { it == 1 } -> 2
                else if own.note("c") -> if (own.note("d")) 3 else 4
                //          ^^^^                 ^^^^
                else -> 5
            }
        }
    """
    check_references(text)
    assert outline(text)[2:4] == ["function open", "class Till"]
    fixture = Fixture(text)
    assert not fixture.ask(lambda navigator: navigator.where_used("size")).gaps


def test_a_call_after_a_prefix_operator():
    assert where_used(
        """
        //- Till.kt
        fun isOpen(hour: Int) = true
        fun check() = !isOpen(1)
        """,
        "isOpen",
    ) == ["Till.kt:2 call resolved"]


def test_a_lambdas_receiver_may_have_a_property_and_copy_writes_one():
    text = """
        //- Till.kt
        class Clerk { fun greet() {} }
        data class Till(val clerk: Clerk)
        fun open() = buildTill { clerk.greet() }
        fun relieve(till: Till) = till.copy(clerk = Clerk())
    """
    assert where_used(text, "clerk") == ["Till.kt:4 write resolved", "Till.kt:3 read possible"]
    assert where_used(text, "greet") == ["Till.kt:3 call possible"]


def test_annotations_on_types_accessors_and_constructors():
    check_references("""
        //- Till.kt
        annotation class Ma$0rk
        class Till<@Mark T> @Mark constructor(val rows: List<@Mark Int>, val f: @Mark () -> Unit) {
        //          ^^^^     ^^^^                             ^^^^               ^^^^
            val size: @Mark Int?
            //         ^^^^
                @Mark get() = 1
            //   ^^^^
        }
    """)


def test_scope_functions_give_their_lambda_its_subject():
    check_references("""
        //- Till.kt
        class Till { var na$0me = "" }
        class Shop(val name: String) {
            fun open(till: Till) {
                till.apply { name = this@Shop.name }
                //           ^^^^
                with(till) { this.name + name }
                //                ^^^^   ^^^^
                till.let { it.name + name }
                //            ^^^^
                till.also { other -> run { other.name + name } }
                //                               ^^^^
            }
        }
    """)
