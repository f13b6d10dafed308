"""A call of a method that Lombok generates is a use of its field."""

from markers import check_definition, check_references


def test_accessors_are_uses_of_their_field():
    check_references(
        """
        //- Wine.java
        import lombok.*;
        @Data @With class Wine { private int $0year; }
        @Getter class Cellar { private Wine best; private int year; }
        //- Use.java
        class Use extends Wine {
            int age(Cellar cellar, java.time.LocalDate today) {
                cellar.getBest().withYear(1).setYear(this.getYear());
                //               ^           ^            ^
                return today.getYear() - cellar.getYear() - getYear();
                //                                          ^
            }
        }
        """,
        possible="always",
    )


def test_a_written_method_is_not_generated():
    check_definition("""
        //- Wine.java
        @lombok.Data class Wine {
            boolean isDry;
            boolean isDry() { return true; }
            //      ^
            boolean of(Wine wine) { wine.setDry(true); return wine.$0isDry(); }
        }
    """)


def test_builders_keep_their_type_through_inherited_and_singular_methods():
    check_references("""
        //- Drink.java
        import lombok.experimental.*;
        @SuperBuilder class Drink { String name; }
        //- Wine.java
        import lombok.*;
        import lombok.experimental.*;
        @SuperBuilder(toBuilder = true) @Getter @Accessors(fluent = true)
        class Wine extends Drink { @Singular java.util.List<String> $0grapes; }
        //- Use.java
        class Use {
            Object make() { return Wine.builder().name("a").grape("b").build().grapes(); }
            //                                              ^                  ^
            Object copy(Wine wine) { return wine.toBuilder().grapes(null); }
            //                                               ^
        }
    """)
