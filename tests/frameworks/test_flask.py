import pytest
from markers import callers, check_definition, check_references


def test_g_holds_what_any_file_assigns():
    check_references(
        """
        #- models.py
        class Shop:
            def cl$0ose(self): ...
        class Till:
            def close(self): ...
        #- hooks.py
        import flask
        from flask import g
        from models import Shop, Till
        def load():
            shop = Shop()
            g.shop = shop
            flask.g.till = Till()
        #- views.py
        from flask import g
        g.shop.close(), g.get("shop").close(), g.till.close()
        #      ^^^^^                  ^^^^^
    """,
        possible="always",
    )


def test_definition_of_a_member_of_g():
    check_definition("""
        #- hooks.py
        from flask import g
        def load(): g.shop = 1
        #             ^^^^
        def other(g): g.shop = 2
        #- views.py
        from flask import g
        g.sh$0op
    """)


@pytest.mark.parametrize(
    ("base", "loader"), [("UserMixin", ""), ("object", "@manager.user_loader")]
)
def test_current_user_is_the_loaded_user(base, loader):
    check_references(f"""
        #- users.py
        from flask_login import UserMixin
        class User({base}):
            def gr$0eet(self): ...
        {loader}
        def load(key): return User()
        #- views.py
        from flask_login import current_user
        current_user.greet()
        #            ^^^^^
    """)


def test_hooks_and_commands_count_as_called():
    text = """
        #- web.py
        from flask import Flask
        app = Flask(__name__)
        @app.before_request
        def connect(): ...
        @app.cli.command("seed")
        def seed(): ...
        def missing(error): ...
        def create():
            app.register_error_handler(404, missing)
        @staticmethod
        def unused(): ...
    """
    called = {name: callers(text, name) for name in ("connect", "seed", "missing", "unused")}
    assert called == {"connect": ["web"], "seed": ["web"], "missing": ["web.create"], "unused": []}


def test_clients_and_their_responses_are_not_ours():
    check_references(
        """
        #- api.py
        class Orders:
            def po$0st(self): ...
        #- check.py
        import httpx, requests
        from flask import Flask
        Flask("").test_client().post("/").json["a"].post()
        requests.Session().post("/").json().post()
        async def send(client: httpx.AsyncClient, anything):
            await client.post("/"), anything.post()
            #                                ^^^^
    """,
        possible="always",
    )


def test_an_unknown_receiver_is_a_view_only_if_it_is_spelled_like_one():
    check_references(
        """
        #- api.py
        from flask.views import MethodView
        class Orders(MethodView):
            def g$0et(self): ...
        def dispatch(view, row, client):
            view.get(), row.get("total"), client.get("/")
            #    ^^^
    """,
        possible="always",
    )


def test_a_mapping_of_the_request_is_not_ours():
    check_references(
        """
        #- store.py
        import flask
        class Store:
            def g$0et(self, key): ...
        def read(request):
            request.cookies.get("a"), request.store.get("a")
            #                                       ^^^
    """,
        possible="always",
    )


def test_current_user_may_be_the_anonymous_one():
    check_references("""
        #- users.py
        from flask_login import AnonymousUserMixin, UserMixin, current_user
        class User(UserMixin):
            def may(self): ...
        class Guest(AnonymousUserMixin):
            def m$0ay(self): ...
        current_user.may()
        #            ^^^
    """)
