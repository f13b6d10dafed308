from marked_uses import check_uses
from markers import callers, check_definition, check_references, where_used


def test_a_fixture_serves_its_folder_until_it_is_overridden():
    check_uses("""
        #- tests/conftest.py
        import pytest
        @pytest.fixture
        def wal$0let(): ...
        #- tests/test_pay.py
        import pytest
        from unittest import mock
        def test_pay(wallet): ...
        #            ^^^^^^
        def helper(wallet): ...
        def test_default(wallet=1): ...
        @mock.patch("os.getcwd")
        def test_mocked(wallet): ...
        @pytest.mark.parametrize("size, wallet", [])
        def test_given(size, wallet): ...
        @pytest.mark.parametrize("wallet", [], indirect=True)
        def test_indirect(wallet): ...
        #                 ^^^^^^
        @pytest.mark.usefixtures("wallet")
        #                         ^^^^^^
        def test_marked(request):
            request.getfixturevalue("wallet")
            #                        ^^^^^^
        class TestOwn:
            @pytest.fixture
            def wallet(self): ...
        class TestInherited(TestOwn):
            def test_pay(self, wallet): ...
        #- tests/games/conftest.py
        import pytest
        @pytest.fixture
        def wallet(wallet): ...
        #          ^^^^^^
        #- tests/games/test_play.py
        def test_play(wallet): ...
        #- other/test_far.py
        def test_far(wallet): ...
    """)


def test_fixtures_that_are_renamed_imported_or_in_a_plugin():
    text = """
        #- support/money.py
        import pytest
        @pytest.fixture(name="wallet")
        def make_wallet(): ...
        @pytest.fixture
        def purse(): ...
        #- support/plugin.py
        import pytest
        @pytest.fixture
        def bank(): ...
        #- support/installed.py
        import pytest
        @pytest.fixture
        def vault(): ...
        #- conftest.py
        from support.money import make_wallet, purse as bag
        pytest_plugins = ["support.plugin"]
        #- tests/test_pay.py
        def test_pay(wallet, bag, bank, vault): ...
    """
    for name in ("make_wallet", "purse", "bank"):
        assert callers(text, name) == ["tests.test_pay.test_pay"]
    assert where_used(text, "vault") == ["tests/test_pay.py:1 link possible"]


def test_definition_of_a_requested_fixture():
    check_definition("""
        #- conftest.py
        import pytest
        @pytest.fixture
        def wallet(): ...
        #   ^^^^^^
        #- test_pay.py
        import pytest
        pytestmark = pytest.mark.usefixtures("wal$0let")
    """)


def test_a_parameter_has_what_its_fixture_returns_or_yields():
    check_references(
        """
        #- bank.py
        class Wallet:
            def g$0et(self): ...
        #- conftest.py
        import pytest
        from bank import Wallet
        @pytest.fixture
        def wallet(): return Wallet()
        @pytest.fixture
        def opened(wallet, request):
            request.cls.opened = wallet
            yield wallet
        @pytest.fixture
        def table(request):
            request.cls.table = {}
        #- test_pay.py
        import pytest
        def test_pay(wallet, opened, client):
            wallet.get(), opened.get(), client.get("/").json().get("a")
            #      ^^^           ^^^
        @pytest.mark.usefixtures("opened", "table")
        class Base: ...
        class TestPay(Base):
            def test_pay(self):
                self.opened.get(), self.table.get("a")
                #           ^^^
    """,
        possible="always",
    )


def test_an_override_may_serve_the_fixtures_above_it():
    text = """
        #- conftest.py
        import pytest
        @pytest.fixture
        def size(): ...
        @pytest.fixture
        def wallet(size): ...
        #- test_big.py
        import pytest
        @pytest.fixture
        def si$0ze(): ...
        def test_big(wallet): ...
    """
    assert where_used(text) == ["conftest.py:5 link possible"]


def test_autouse_and_computed_names():
    text = """
        #- test_pay.py
        import pytest
        @pytest.fixture(autouse=True)
        def clock(): ...
        @pytest.fixture(autouse=False)
        def wallet(): ...
        @pytest.mark.parametrize("name", ["wallet"])
        def test_pay(name, request):
            request.getfixturevalue(name)
    """
    assert where_used(text, "clock") == ["test_pay.py:2 link resolved"]
    assert where_used(text, "wallet") == ["test_pay.py:6 link possible"]


def test_raises_gives_the_exception():
    check_references("""
        #- test_pay.py
        import pytest
        class Declined(Exception):
            rea$0son = ""
        def test_pay():
            with pytest.raises(Declined) as caught: ...
            caught.value.reason
            #            ^^^^^^
    """)
