"""Rule v3.0: which definitions and guides are stops, their order, and the knowledge around them."""

import json

import pytest
from markers import Fixture

from ragnav_lsp import Navigator

SHOP = Fixture('''
    #- README.md
    # Shop
    A small shop that sells tea to people who pay by card.
    #- docs/carriers.md
    # Carriers
    Parcels go by post.

    ```sh
    # Adding a carrier
    ```

    ## Adding a carrier
    Derive from `Carrier`.
    #- docs/taxes.rst
    Taxes
    =====

    Changing a tax rate
    -------------------

    Edit the table.
    #- CHANGELOG.md
    # Adding a carrier
    Adding a carrier is quicker. Carrier, carrier.
    #- shop/web.py
    from flask import Flask
    from shop.steps import proceed
    app = Flask(__name__)
    @app.post("/refunds")
    def ask_for_refund():
        """Takes a customer's form. It is not checked here."""
        return proceed()
    #- shop/steps.py
    from shop.bank import pay_refund
    def proceed():
        return pay_refund()
    def unrelated(): ...
    #- shop/bank.py
    REFUND_DAYS = 14
    # Sends a refund to the card.
    def pay_refund():
        return note_refund()
    def note_refund():
        """Writes the refund in the books."""
    #- shop/carriers.py
    class Carrier:
        """Derive from it to add a carrier."""
    #- shop/templates/refund.html
    {% block refund %}Your refund is paid: refund, refund.{% endblock %}
    #- tests/test_refund.py
    from shop.bank import pay_refund
    def test_refund_is_paid():
        pay_refund()
''')
QUESTION = "what happens to a refund"


def stops(intent, fixture=SHOP, **options):
    nodes = fixture.ask(lambda navigator: navigator.route(intent, **options)).nodes
    return [node for node in nodes if node.kind == "file"]


def test_it_is_the_default():
    assert SHOP.ask(lambda navigator: navigator.route(QUESTION)).meta.rule_version == "v3.0"


def test_a_question_follows_execution_through_a_step_that_has_none_of_its_words():
    assert [(stop.symbol, stop.reason) for stop in stops(QUESTION)][:4] == [
        (
            "ask_for_refund",
            "Takes a customer's form; handles POST /refunds; leads to proceed; "
            'matched "refund" in the name',
        ),
        ("proceed", 'Called by ask_for_refund at line 7; matched "refund" in the text'),
        (
            "pay_refund",
            'Sends a refund to the card; called by proceed at line 3; matched "refund" in the name',
        ),
        (
            "note_refund",
            "Writes the refund in the books; called by pay_refund at line 4; "
            'matched "refund" in the name',
        ),
    ]


def test_a_step_needs_no_word_of_the_question():
    chain = Fixture("""
        #- door.py
        from hall import cross
        def open_parcel(): cross()
        #- hall.py
        from desk import open_parcel_flap
        def cross(): open_parcel_flap()
        #- desk.py
        def open_parcel_flap(): ...
    """)
    symbols = [stop.symbol for stop in stops("how is a parcel opened", chain)]
    assert symbols == ["open_parcel", "cross", "open_parcel_flap"]


def test_a_helper_off_the_way_is_no_stop():
    desk = Fixture("""
        #- desk.py
        from kit import COLOURS, translate
        def stamp_parcel(): translate(COLOURS); weigh_parcel()
        def weigh_parcel(): ...
        #- kit.py
        COLOURS = ["red"]
        def translate(text): ...
    """)
    symbols = [stop.symbol for stop in stops("how is a parcel stamped", desk)]
    assert symbols == ["stamp_parcel", "weigh_parcel"]


def test_tests_templates_and_unrelated_code_are_no_stops():
    route = stops(QUESTION)
    assert {stop.id for stop in route} == {"shop/web.py", "shop/steps.py", "shop/bank.py"}
    assert "unrelated" not in [stop.symbol for stop in route]


def test_a_task_starts_at_the_best_match():
    assert stops("fix pay_refund")[0].symbol == "pay_refund"


def test_the_implementations_of_one_method_are_one_stop():
    body = "    def export(self):\n" + "        self.rows.sort()\n" * 8
    files = "".join(
        f"#- formats/kind{number}.py\nfrom base import Format\nclass Kind{number}(Format):\n{body}"
        for number in range(9)
    )
    formats = Fixture(f"#- base.py\nclass Format:\n    def export(self): ...\n{files}")
    route = stops("how does export work", formats)
    assert len([stop for stop in route if stop.id != "base.py" and "." in stop.symbol]) == 1


def test_overloads_are_one_stop_that_leads_on():
    printer = Fixture("""
        #- Printer.java
        class Printer {
            void printLabel() { printLabel(1); }
            void printLabel(int copies) { printLabel(copies, "A6"); }
            void printLabel(int copies, String size) { Tray.feed(); }
        }
        #- Tray.java
        class Tray {
            static void feed() {}
        }
    """)
    symbols = [stop.symbol for stop in stops("what happens when I call printLabel", printer)]
    assert symbols[:2] == ["Printer.printLabel", "Tray.feed"]
    assert symbols.count("Printer.printLabel") == 1


def test_a_caller_is_found_in_a_file_that_has_no_word_of_the_question():
    till = Fixture("""
        #- till.py
        from drawer import settle
        def close_day(): settle()
        #- drawer.py
        def settle():
            "Counts the coins."
    """)
    symbols = [stop.symbol for stop in stops("where are coins counted", till)]
    assert sorted(symbols) == ["close_day", "settle"]


def test_how_do_i_leads_to_the_type_that_the_examples_share():
    examples = "".join(
        f"#- tools/{name}.ts\nimport {{ enlist }} from '../kit';\n"
        f"export function {name}Tool() {{ return enlist({{ title: '{name}' }}); }}\n"
        for name in ("pen", "brush", "eraser")
    )
    kit = Fixture(
        "#- kit.ts\nimport { Spec } from './spec';\nexport function enlist(spec: Spec) {}\n"
        f"#- spec.ts\nexport interface Spec {{ title: string }}\n{examples}"
    )
    assert {"enlist", "Spec"} <= {stop.symbol for stop in stops("how do I add a tool", kit)}


def test_an_everyday_word_finds_the_word_of_the_code():
    files = "#- jobs.py\ndef teardown_worker(): ...\n#- staff.py\ndef hire_worker(): ...\n"
    first = stops("where is a worker cleaned up", Fixture(files))[0]
    assert first.symbol == "teardown_worker"
    assert first.reason == 'Matched "worker", "teardown" for "cleaned" in the name'


def test_the_word_that_was_asked_beats_its_synonym():
    files = "#- a.py\ndef purge_order(): ...\n#- b.py\ndef erase_order(): ...\n"
    assert stops("where is an order erased", Fixture(files))[0].symbol == "erase_order"


def test_the_words_of_a_phrase_lose_their_own_synonyms():
    files = Fixture("#- keys.py\ndef hmac(): ...\n#- door.py\ndef register(): ...\n")
    assert [stop.symbol for stop in stops("how does signing up work", files)] == ["register"]
    assert [stop.symbol for stop in stops("how does signing work", files)] == ["hmac"]


def test_a_task_is_taken_by_its_own_words():
    assert stops("erase", Fixture("#- a.py\ndef purge(): ...\n")) == []


def test_an_asynchronous_twin_is_a_stop_only_on_request():
    store = Fixture("""
        #- store.py
        class Store:
            def save(self): ...
            async def asave(self): ...
        class AsyncStore:
            async def save(self): ...
    """)
    assert [stop.symbol for stop in stops("how does saving work", store)] == ["Store.save", "Store"]
    assert "AsyncStore.save" in [stop.symbol for stop in stops("how does async saving work", store)]


def test_a_name_that_merely_starts_with_a_is_no_twin():
    files = Fixture("#- disk.py\ndef mount(): ...\ndef amount(): ...\n")
    assert stops("where is the amount", files)[0].symbol == "amount"


def test_a_twin_in_an_example_is_no_stop():
    twins = "def save(): ...\nasync def asave(): ...\n"
    files = Fixture(f"#- store.py\n{twins}#- examples/demo.py\n{twins}")
    assert {stop.id for stop in stops("how does async saving work", files)} == {"store.py"}


def test_the_variants_for_two_platforms_are_one_stop():
    variants = "".join(
        f"#- bell_{system}.go\npackage bell\nfunc RingBell() {{}}\n"
        for system in ("linux", "windows")
    )
    assert [stop.symbol for stop in stops("how does a bell ring", Fixture(variants))] == [
        "RingBell"
    ]


def test_a_stop_follows_its_best_caller():
    post = Fixture("""
        #- desk.py
        from scales import weigh_parcel
        from van import ship_parcel
        def take_parcel():
            audit()
            ship_parcel()
        def audit():
            "Looks at a parcel."
            weigh_parcel(); print(); len()
        #- van.py
        from scales import weigh_parcel
        def ship_parcel(): weigh_parcel(); print()
        #- scales.py
        def weigh_parcel(): ...
    """)
    route = stops("how is a parcel shipped", post)
    assert route[-1].symbol == "weigh_parcel"
    assert route[-1].reason.startswith("Called by ship_parcel")


def test_a_suite_in_a_folder_of_its_own_gives_no_stops():
    files = "#- tests_e2e/helpers.py\ndef open_refund(): ...\n#- bank.py\ndef pay_refund(): ...\n"
    assert [stop.id for stop in stops(QUESTION, Fixture(files))] == ["bank.py"]


def test_a_phrasal_verb_means_the_name_that_joins_it():
    files = "#- audit.py\ndef logging(): ...\n#- door.py\ndef login(): ...\n"
    assert stops("how does logging in work", Fixture(files))[0].symbol == "login"


@pytest.mark.parametrize(
    ("intent", "path", "line", "heading"),
    [
        ("how do I add a carrier", "docs/carriers.md", 8, "Adding a carrier"),
        ("how can I change a tax rate?", "docs/taxes.rst", 4, "Changing a tax rate"),
    ],
)
def test_how_do_i_starts_at_a_section_of_a_guide(intent, path, line, heading):
    first = stops(intent)[0]
    assert (first.id, first.location.line, first.symbol) == (path, line, heading)


def test_an_unsaved_guide_is_seen():
    def ask(navigator):
        navigator.set_buffer("docs/carriers.md", "# Gift wrapping\nAsk at the till.\n")
        return navigator.route("how do I wrap a gift")

    assert [node.symbol for node in SHOP.ask(ask).nodes] == ["Gift wrapping"]


@pytest.mark.parametrize("intent", ["where do I start?", "give me an overview of this project"])
def test_where_do_i_start_leads_to_the_overview(intent):
    room, readme = SHOP.ask(lambda navigator: navigator.route(intent)).nodes
    assert readme.id == "README.md"
    page = SHOP.ask(lambda navigator: navigator.fetch(room.fetch_ref))
    assert "A small shop that sells tea" in page.markdown


def test_a_question_about_starting_something_is_no_call_for_the_overview():
    assert "pay_refund" in [stop.symbol for stop in stops("how do I start a refund")]


def test_a_package_opens_its_overview():
    room = SHOP.ask(lambda navigator: navigator.route(QUESTION)).nodes[0]
    assert (room.kind, room.fetch_ref) == ("room", "overview --path shop")
    assert "/refunds" in SHOP.ask(lambda navigator: navigator.fetch(room.fetch_ref)).markdown


def test_a_written_room_opens_its_own_page(repo):
    rooms = {
        f".palace/rooms/{name}.jsonc": json.dumps({"summary": summary, "entryPoints": [entry]})
        for name, summary, entry in [
            ("refunds", "Money back", "shop/bank.py"),
            ("tea", "Leaves", "."),
        ]
    }
    repo.write({**SHOP.files, **rooms})
    with Navigator(repo.root) as navigator:
        navigator.store("Pay within a week.", scope="room", scope_path="refunds", direct=True)
        page = navigator.fetch(navigator.route(QUESTION).nodes[0].fetch_ref).markdown
        assert "no such room" in navigator.fetch("explore_rooms --room gone").markdown
    assert page.startswith("# refunds\n\nMoney back")
    assert "Pay within a week." in page
    assert "pay_refund" in page
    assert "Leaves" not in page


def test_a_record_needs_a_telling_word_unless_it_is_on_the_file(repo):
    repo.write({f"app/part{number}.py": "def check(): ...\n" for number in range(8)})
    repo.write({"app/pause.py": "def pause_check(): ...\n"})
    with Navigator(repo.root) as navigator:
        navigator.store("Check the spelling of every page.", direct=True)
        telling = navigator.store("A pause lasts a day.", direct=True).id
        own = navigator.store("No clocks.", scope="file", scope_path="app/part1.py", direct=True).id

    def decisions(**options):
        with Navigator(repo.root) as navigator:
            result = navigator.route("how is a check paused", **options)
        return [node.id for node in result.nodes if node.kind == "decision"]

    assert decisions() == [telling]
    assert decisions(scope="file", scope_path="app/part1.py") == [own, telling]


def test_a_route_from_a_file_has_that_file():
    assert "shop/carriers.py" in [
        stop.id for stop in stops(QUESTION, scope="file", scope_path="shop/carriers.py")
    ]


@pytest.mark.parametrize("intent", ["quantum zebra", "how?", "   ", "?!"])
def test_an_intent_that_matches_nothing(intent):
    assert SHOP.ask(lambda navigator: navigator.route(intent)).message.startswith("Nothing matches")


@pytest.mark.parametrize("intent", [QUESTION, "refund", "how do I add a carrier"])
@pytest.mark.parametrize("limit", range(3))
def test_the_limit_holds(intent, limit):
    assert len(SHOP.ask(lambda navigator: navigator.route(intent, max_nodes=limit)).nodes) == limit
