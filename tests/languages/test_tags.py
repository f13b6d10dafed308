"""The languages whose names are matched by scope and spelling."""

import pytest
from markers import callees, callers, check_references, outline, where_used

from ragnav_lsp.languages.tags import TAGGED

PROJECTS = {
    "ruby": """
        #- cart.rb
        class Cart
          attr_reader :total
          def initialize; @items = []; end
          def $0add(n); check; end
          def check; @items; end
        end
        #- shop.rb
        def buy(c); add = 1; c.add(add); end
        #                      ^
    """,
    "php": """
        //- Cart.php
        <?php
        class Cart {
            private int $total;
            function $0add($n) { $this->check(); }
            function check() {}
        }
        //- shop.php
        <?php
        function buy($c, $add) { $c->add($add); add(); return $c->add; }
        //                           ^
    """,
    "lua": """
        //- cart.lua
        local M = {}
        local function check() end
        function M.$0add(n) check() end
        //- shop.lua
        local cart = require("cart")
        function buy(add) cart.add(add) end
        --                     ^
    """,
    "bash": """
        #- cart.sh
        TOTAL=0
        $0add() { check; }
        check() { local n=1; }
        #- shop.sh
        buy() { local add=1; add "$add"; echo add; }
        #                    ^
    """,
}
OUTLINES = {
    "ruby": "class Cart,  property total,  constructor initialize,  field @items,  method add,"
    "  method check",
    "php": "class Cart,  field total,  method add,  method check",
    "lua": "variable M,function check,method add",
    "bash": "variable TOTAL,function add,function check",
}
each = pytest.mark.parametrize("language", [language.name for language in TAGGED])


def names(found):
    return [symbol.rpartition(".")[2] for symbol in found]


@each
def test_the_outline(language):
    assert outline(PROJECTS[language]) == OUTLINES[language].split(",")


@each
def test_references_cross_files_and_respect_scopes(language):
    check_references(PROJECTS[language], possible="auto")


@each
def test_a_use_in_another_file_is_only_possible(language):
    assert [use.split(" ", 1)[1] for use in where_used(PROJECTS[language])] == ["call possible"]
    assert names(callers(PROJECTS[language])) == ["buy?"]


@each
def test_a_call_within_the_file_is_resolved(language):
    assert names(callees(PROJECTS[language])) == ["check"]


def test_names_never_link_unrelated_languages():
    check_references(
        """
        //- a.lua
        function $0start() end
        //- b.c
        void run(void) { start(); }
        //- c.py
        start()
        """,
        possible="always",
    )


def test_ruby_new_runs_initialize():
    assert names(
        callers("""
        #- a.rb
        class A
          def $0initialize; end
        end
        #- b.rb
        def make; A.new; end
    """)
    ) == ["make?"]


def test_a_ruby_qualifier_rules_out_all_but_its_ancestors():
    check_references(
        """
        #- finder.rb
        module Finder
          def $0find; end
        end
        #- models.rb
        class Record; extend Finder; end
        class User < Record; end
        class Mailer; end
        #- app.rb
        User.find; Mailer.find; Outside.find; anything.find
        #    ^                                         ^
        """,
        possible="auto",
    )


def test_a_php_qualifier_rules_out_all_but_its_ancestors():
    check_references(
        """
        //- Record.php
        <?php class Record { static function $0find() {} }
        //- models.php
        <?php class User extends Record {} class Mailer extends Outside {}
        //- app.php
        <?php User::find(); Mailer::find();
        //          ^
        """,
        possible="auto",
    )


def test_a_lua_table_with_the_name_rules_out_the_others():
    check_references(
        """
        //- a.lua
        Cart = {}
        function Cart.$0new() end
        Till = {}
        function Till.new() end
        //- b.lua
        Cart.new(); Till.new()
        --   ^
        """,
        possible="auto",
    )


def test_a_ruby_symbol_may_name_a_method():
    text = """
        #- till.rb
        class Till
          before_action :open
          def open; end
          def run(tills)
            tills.each(&:open)
            report(open:, other: 1)
            report(open: 1)
          end
          delegate(*%i[open close])
        end
    """
    lines = sorted(int(use.split()[0].split(":")[1]) for use in where_used(text, "open"))
    assert lines == [2, 5, 6, 9]


def test_a_promoted_php_parameter_stands_for_its_field():
    assert where_used("""
        //- till.php
        <?php class Till {
            function __construct(private int $si$0ze) {}
            function measure() { return $this->size; }
        }
    """) == ["till.php:3 read resolved"]
