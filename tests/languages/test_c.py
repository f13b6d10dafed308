"""C: includes, linkage, fields by type, and the preprocessor."""

import pytest
from markers import callees, callers, check_definition, check_references, outline, where_used

CART = """
    //- cart.c
    #include "cart.h"
    struct cart { int total; };
    static void check(void) {}
    void $0add(struct cart *c) { check(); }
    //- cart.h
    void add(struct cart *c);
    //- shop.c
    #include "cart.h"
    static void check(void) {}
    void buy(struct cart *c) { add(c); { int add = 1; add++; } }
    //                         ^
"""


def names(found):
    return [symbol.rpartition(".")[2] for symbol in found]


def test_the_outline():
    assert outline(CART) == ["struct cart", "  field total", "function check", "function add"]


def test_a_prototype_and_its_definition_are_one_symbol():
    check_references(CART)
    assert names(callers(CART)) == ["buy"]
    assert names(callees(CART)) == ["check"]


def test_a_target_is_its_own_name_or_spelled_by_path():
    assert where_used(CART, "add") == where_used(CART, "cart.add") == ["shop.c:3 call resolved"]


def test_definition_goes_past_the_prototype():
    check_definition("""
        //- src/main.c
        #include <shop/tax.h>
        int main(void) { return $0rate(); }
        //- include/shop/tax.h
        int rate(void);
        //- lib/tax.c
        #include "shop/tax.h"
        int rate(void) { return 1; }
        //  ^
    """)


def test_a_static_function_stays_in_its_file():
    check_references(
        """
        //- a.c
        static int check(void);
        int a(void) { return check(); }
        //                   ^
        int $0check(void) { return 1; }
        //- b.c
        int b(void) { return check(); }
        """,
        possible="always",
    )


def test_two_programs_keep_their_own_function():
    check_references("""
        //- a.c
        void $0usage(void) {}
        int main(void) { usage(); }
        //               ^
        //- b.c
        void usage(void) {}
        int main(void) { usage(); }
    """)


def test_an_extern_needs_no_header():
    check_references("""
        //- a.c
        int $0count = 0;
        //- b.c
        extern int count;
        int b(void) { return count; }
        //                   ^
        //- c.c
        int c(void) { extern int count; return count; }
        //                                     ^
    """)


def test_a_call_with_no_declaration_in_sight_is_possible():
    assert where_used("""
        //- compat.c
        int $0strlcpy(void) { return 0; }
        //- a.c
        #include <string.h>
        void a(void) { strlcpy(); }
    """) == ["a.c:2 call possible"]


def test_a_field_goes_by_the_type_of_its_receiver():
    check_references("""
        //- a.h
        typedef struct list List, *ListPointer;
        struct list { union { int $0size; }; List *next; List *(*copy)(void); };
        typedef struct { int size; List items[2]; } Box;
        //- a.c
        #include "a.h"
        int f(ListPointer p, Box *b, void *raw) {
          return b->size + p->next->size + b->items[1].size + (*p).size + (p + 1)->size
          //                        ^                  ^           ^               ^
            + ((List *)raw)->size + p->copy()->size;
          //                 ^                 ^
        }
    """)


def test_designated_initialisers():
    check_references("""
        //- a.c
        struct point { int $0x; };
        struct other { int x; };
        struct line { struct point from, to[2]; };
        struct line a = { .from = { .x = 1 }, .to[0].x = 2 }, b = { { .x = 3 } };
        //                           ^               ^                 ^
        struct other c = { .x = 1 };
        struct point d[] = { { .x = 1 }, [3] = { .x = 2 } };
        //                      ^                 ^
        void f(void) { use((struct point){ .x = 1 }); }
        //                                  ^
    """)


def test_a_tag_is_apart_from_a_function_of_its_name():
    check_references("""
        //- a.c
        struct $0info { int n; };
        int info(struct info *info);
        //              ^
        int f(void) { return info(0); }
    """)


def test_a_struct_and_its_typedef_are_one_symbol():
    check_references("""
        //- api.h
        typedef struct State State;
        //             ^
        //- state.c
        #include "api.h"
        struct $0State { int n; };
        //- user.c
        #include "api.h"
        State *current;
        //^
    """)


def test_an_enumerator_inside_a_struct_is_in_scope_outside():
    check_references("""
        //- a.h
        struct job { enum { $0IDLE } state; };
        //- a.c
        #include "a.h"
        int f(void) { return IDLE; }
        //                   ^
    """)


def test_a_macro_is_a_symbol():
    check_references("""
        //- a.h
        #define $0API extern
        API int size(void);
        //^
        #if defined(API) /* API */
        //          ^
        #define TWICE(API) API API
        #define PUBLIC API
        //             ^
        #endif
        //- b.c
        #define API static
        API int other(void);
    """)


def test_what_only_a_macro_would_settle_is_possible():
    assert where_used("""
        //- a.c
        struct state { int $0top; };
        #define TOP(s) ((s)->top)
        #define STATE(p) ((struct state *)(p))
        int f(void *p) { return STATE(p)->top; }
    """) == ["a.c:2 read possible", "a.c:4 read possible"]


def test_every_branch_counts_even_a_fragment():
    assert names(
        callers("""
        //- a.c
        int $0ready(void);
        void first(void) {
        #ifdef FAST
          if (1) {
        #else
          if (ready()) {
        #endif
          }
        }
        #ifndef FAST
        void second(void) {}
        #else
        void second(void) { ready(); }
        #endif
    """)
    ) == ["first", "second"]


def test_a_loop_that_a_macro_makes_is_no_function():
    text = """
        //- a.c
        void $0visit(int n) {}
        void all(void) { int n; for_each(n, list) { visit(n); } }
    """
    assert outline(text) == ["function visit", "function all"]
    assert names(callers(text)) == ["all"]


def test_a_macro_body_has_calls():
    assert names(
        callers("""
        //- a.c
        static void $0log_at(int line) {}
        #define LOG(x) log_at(__LINE__) /* log_at */
    """)
    ) == ["LOG"]


def test_an_export_macro_does_not_hide_a_class():
    assert outline("""
        //- a.h
        LIB_EXTERN_C_BEGIN
        class LIB_API Node { int size(); };
        LIB_API Node* make(int size);
    """) == ["class Node", "  method size", "function make"]


@pytest.mark.parametrize(
    "prototype",
    [
        "LIB_API int (size) (char *text);",
        "LIB_API(int) size(char *text);",
        "LIB_API const char *LIB_CALL size(char *text);",
        "extern count_t WINAPI\n    size(char *text);",
        'LIB_DEPRECATED("use length")\nint size(char *text);',
    ],
)
def test_a_prototype_among_macros(prototype):
    files = f'//- a.h\n{prototype}\n//- a.c\n#include "a.h"\nint f(void) {{ return size(0); }}'
    assert outline(files) == ["function size"]
    assert where_used(files, "size") == ["a.c:2 call resolved"]


def test_a_header_may_use_the_keywords_of_cpp_as_names():
    check_references("""
        //- list.h
        struct list { struct list *$0next; int class; void *private; };
        static inline void add(struct list *new, struct list *head) {
          new->next = head->next;
          //   ^            ^
        }
    """)
