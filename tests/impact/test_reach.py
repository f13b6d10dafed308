"""Impact reaches what runs, leaves what does not, and says where it had to guess wide."""

import pytest
from markers import Fixture, ask_both

from ragnav_lsp import limits
from ragnav_lsp.fronts import impact_report
from ragnav_lsp.workspace.word_index import WordIndex

SITE = """
    #- settings.py
    ROOT_URLCONF = "urls"
    MIDDLEWARE = ["guard.check"]
    #- guard.py
    def check(get_response): return get_response
    #- views.py
    from django.shortcuts import redirect, render
    def ping(request): return render(request, "ping.html")
    def pong(request): return redirect("ping")
    def idle(request): ...
    #- templates/ping.html
    <a href="{% url 'pong' %}">pong</a>
    #- urls.py
    from django.urls import path
    import views
    urlpatterns = [
        path("ping/", views.ping, name="ping"),
        path("pong/", views.pong, name="pong"),
        path("idle/", views.idle),
    ]
    #- test_site.py
    from django.test import TestCase
    class Site(TestCase):
        def test_ping(self): self.client.get("/ping/")
        def test_pong(self): self.client.get("/pong/")
        def test_follow(self): self.client.get("/pong/", follow=True)
        def test_unread(self): self.client.get(self.anywhere())
    #- test_plain.py
    def test_plain(): ...
"""


@pytest.fixture
def impact(repo):
    """The impact of a target or, given `path, old, new`, of that edit."""

    def ask(text, *given):
        files = Fixture(text).files
        repo.write(files).commit()
        if len(given) == 1:
            return ask_both(repo.root, lambda navigator: navigator.impact(*given))
        path, old, new = given
        assert old in files[path]
        repo.write({path: files[path].replace(old, new)})
        return ask_both(repo.root, lambda navigator: navigator.impact())

    return ask


def selected(result):
    return sorted(test.names[-1] if test.names else test.file for test in result.tests)


def gaps(result):
    return [gap.kind for gap in result.gaps]


def test_a_handler_is_run_by_requests_and_by_redirects_that_are_followed(impact):
    result = impact(SITE, "views.ping")
    assert (selected(result), gaps(result)) == (["test_follow", "test_ping"], [])
    assert [endpoint.path for endpoint in result.endpoints] == ["/ping/"]
    assert "- `/ping/`: `ping`" in impact_report.report(result, impact_report.MARKDOWN)


def test_a_link_on_a_page_runs_nothing(impact):
    assert selected(impact(SITE, "views.pong")) == ["test_follow", "test_pong"]


def test_a_changed_template_reaches_the_tests_of_its_view(impact):
    result = impact(SITE, "templates/ping.html", ">pong", ">back")
    assert selected(result) == ["test_follow", "test_ping"]


def test_a_handler_that_no_test_requests_is_a_dead_end(impact):
    result = impact(SITE, "views.idle")
    assert (selected(result), gaps(result)) == (["test_unread"], ["dead_end"])
    assert [definition.name for definition in result.untested] == ["idle"]


def test_what_the_settings_name_selects_every_test(impact):
    result = impact(SITE, "guard.check")
    assert (selected(result), gaps(result)) == (["test_plain.py", "test_site.py"], ["dead_end"])


FACTORY = """
    #- app.py
    from fastapi import FastAPI
    def create():
        app = FastAPI()
        @app.get("/me")
        def me(): return 1
        @app.get("/health")
        def health(): return 2
        @app.get("/idle")
        def idle(): return 3
        return app
    #- test_app.py
    import pytest
    from fastapi.testclient import TestClient
    from app import create
    @pytest.fixture
    def client(): return TestClient(create())
    def test_me(client): client.get("/me")
    def test_health(client): client.get("/health")
"""


@pytest.mark.parametrize(
    ("body", "expected", "kinds"),
    [("return 1", ["test_me"], []), ("return 3", ["test_health", "test_me"], ["dead_end"])],
)
def test_making_an_application_does_not_run_its_handlers(impact, body, expected, kinds):
    result = impact(FACTORY, "app.py", body, "return 0")
    assert (selected(result), gaps(result)) == (expected, kinds)


def test_a_dependency_in_an_alias_runs_for_the_handlers_that_have_it(impact):
    text = """
        #- app.py
        from typing import Annotated
        from fastapi import Depends, FastAPI
        app = FastAPI()
        def current_user(): ...
        User = Annotated[str, Depends(current_user)]
        @app.get("/me")
        def me(user: User): ...
        @app.get("/health")
        def health(): ...
        #- test_app.py
        from fastapi.testclient import TestClient
        from app import app
        def test_me(): TestClient(app).get("/me")
        def test_health(): TestClient(app).get("/health")
    """
    assert selected(impact(text, "current_user")) == ["test_me"]


def test_super_reaches_a_later_base_and_no_subclass(impact):
    text = """
        #- test_a.py
        import unittest
        class Mixin:
            def setUp(self): super().setUp()
        class Base(unittest.TestCase):
            def setUp(self): super().setUp()
        class Changed(Base):
            def setUp(self): super().setUp()
        class Mixed(Mixin, Changed):
            def test_mixed(self): ...
        class Other(Base):
            def test_other(self): ...
    """
    assert selected(impact(text, "Changed.setUp")) == ["Mixed"]


def test_reflection_and_a_member_that_is_declared_again(impact):
    text = """
        #- a.py
        class Order:
            def refund(self): ...
        class Spy(Order):
            refund: Mock
        def export(order):
            return [getattr(order, name) for name in ("refund", "id")]
        #- test_a.py
        from a import Order, Spy, export
        def test_spy(spy: Spy): spy.refund()
        def test_export(order): export(order)
        def test_made(): Order()
    """
    assert selected(impact(text, "Order.refund")) == ["test_export", "test_spy"]


GO = """
    //- go.mod
    module shop
    //- tax/tax.go
    package tax
    type Fault struct{}
    func (Fault) Error() string { return "fault" }
    func Check() error { return Fault{} }
    func Rate() int { return 1 }
    //- tax/tax_test.go
    package tax
    var limit = 1
    func TestCheck(t *testing.T) { Check() }
    //- till/till_test.go
    package till
    import "shop/tax"
    func show(err error) string { return err.Error() }
    func TestShow(t *testing.T) { tax.Rate(); show(nil) }
"""


def test_a_call_on_a_librarys_interface_does_not_run_every_implementation(impact):
    assert selected(impact(GO, "Fault.Error")) == ["TestCheck"]


def test_a_go_test_file_has_no_importers(impact):
    assert selected(impact(GO, "tax/tax_test.go", "= 1", "= 2")) == ["tax/tax_test.go"]


IMPORTING = """
    #- a.py
    import json
    def f(): return json.dumps(1)
    def g(): ...
    #- test_a.py
    import a
    def test_f(): a.f()
    def test_g(): a.g()
"""


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("import csv\ndef f(): return csv", "test_f"),
        ("import json, signals\ndef f(): return json", "test_a.py"),
        ("import ujson as json\ndef f(): return json", "test_a.py"),
    ],
)
def test_an_import_that_only_serves_changed_code_is_part_of_it(impact, new, expected):
    result = impact(IMPORTING, "a.py", "import json\ndef f(): return json", new)
    assert expected in selected(result)
    assert ("test_a.py" in selected(result)) == (expected == "test_a.py")


def test_a_change_that_reaches_much_selects_everything_and_says_so(impact, monkeypatch):
    monkeypatch.setattr(limits, "IMPACT_SYMBOLS", 1)
    result = impact(IMPORTING + "    #- test_b.py\n    def test_b(): ...\n", "a.f")
    assert {"test_a.py", "test_b.py"} <= set(selected(result))
    assert (gaps(result), result.truncated, result.untested) == (["budget"], True, [])


def test_the_word_index_keeps_every_file_that_has_the_name():
    texts = {"a": b"author__name", "b": "größe = $el".encode(), "c": b"authors"}
    index = WordIndex(texts)
    for _ in range(50):
        narrowed = [list(index.candidates(name)) for name in ("author", "größe", "$el", "_")]
    assert narrowed == [["a"], ["b"], ["b"], ["a", "b", "c"]]


OWN_ROUTES = """
    #- text.py
    def first(): ...
    def second(): ...
    def shared(): ...
    def unread(): ...
    #- conftest.py
    import flask, pytest, text
    @pytest.fixture
    def app():
        app = flask.Flask(__name__)
        @app.route("/shared")
        def shared(): return text.shared()
        return app
    #- test_routes.py
    import flask, text
    def test_first(app):
        @app.route("/page")
        def page(): return text.first()
        app.test_client().get("/page")
    def test_second(app):
        @app.route("/page")
        def page(): return text.second()
        @app.route("/shared")
        def hidden(): return text.second()
        app.test_client().get("/page")
    def test_shared(app):
        app.test_client().get("/shared")
    def test_unread(app, visit):
        @app.route("/unread")
        def page(): return text.unread()
        visit(app)
"""


@pytest.mark.parametrize("name", ["first", "second", "shared", "unread"])
def test_a_route_that_a_test_declares_serves_that_test(impact, name):
    assert selected(impact(OWN_ROUTES, f"text.{name}")) == [f"test_{name}"]


PLUGINS = """
    //- go.mod
    module shop
    //- core/core.go
    package core
    type Plugin interface { Start() }
    func Run(plugin Plugin) { plugin.Start() }
    //- core/core_test.go
    package core
    func TestRun(t *testing.T) { Run(nil) }
    //- mail/mail.go
    package mail
    type Mail struct{}
    func (Mail) Start() {}
    //- mail/mail_test.go
    package mail
    func TestIdle(t *testing.T) {}
    //- all/all.go
    package all
    import _ "shop/mail"
    //- site/site_test.go
    package site
    import (
        _ "shop/all"
        "shop/core"
    )
    func TestSite(t *testing.T) { core.Run(nil) }
"""


def test_a_go_test_runs_only_the_packages_that_it_is_linked_with(impact):
    assert selected(impact(PLUGINS, "Mail.Start")) == ["TestSite"]


def test_registering_a_filter_does_not_run_it(impact):
    text = """
        #- shop.py
        import flask
        def money(cents): ...
        def create():
            app = flask.Flask(__name__)
            app.jinja_env.filters["euro"] = money
            return app
        def page(): return flask.render_template("page.html")
        #- templates/page.html
        {{ 1 | euro }}
        #- test_shop.py
        import shop
        def test_created(): shop.create()
        def test_page(): shop.page()
    """
    assert selected(impact(text, "money")) == ["test_page"]


def broken(result):
    return [(each.file, each.line) for each in result.affected if each.via == "deleted"]


def test_a_deleted_validator_affects_its_model_and_breaks_no_other_decorator(impact):
    text = """
        #- models.py
        from pydantic import BaseModel, field_validator
        class Order(BaseModel):
            @field_validator("a")
            def check_a(cls, value): ...
            @field_validator("b")
            def check_b(cls, value): ...
        #- test_models.py
        from models import Order
        def test_order(): Order()
        def test_other(): ...
    """
    gone = '    @field_validator("a")\n    def check_a(cls, value): ...\n'
    result = impact(text, "models.py", gone, "")
    assert (broken(result), selected(result)) == ([], ["test_order"])


def test_the_module_stands_for_a_deleted_decorator_though_a_function_starts_the_file(impact):
    text = """
        #- receivers.py
        def unrelated(): ...
        from django.db.models.signals import post_save
        from django.dispatch import receiver
        @receiver(post_save)
        def thank(sender): ...
    """
    result = impact(text, "receivers.py", "@receiver(post_save)\ndef thank(sender): ...\n", "")
    assert [(each.symbol, each.via) for each in result.affected] == [("receivers", "hook")]


def test_a_signal_may_be_sent_when_its_receiver_is_deleted(impact):
    text = """
        #- signals.py
        from django.dispatch import Signal
        paid = Signal()
        def pay(): paid.send(None)
        #- receivers.py
        from django.dispatch import receiver
        from signals import paid
        @receiver(paid)
        def thank(sender): ...
        #- test_signals.py
        from signals import pay
        def test_pay(): pay()
    """
    result = impact(text, "receivers.py", "@receiver(paid)\ndef thank(sender): ...\n", "")
    assert (broken(result), selected(result)) == ([], ["test_pay"])


def test_a_request_for_a_deleted_handler_is_broken_even_in_an_edited_file(repo):
    files = Fixture(SITE).files
    repo.write(files).commit()
    repo.write(
        {
            "views.py": files["views.py"].replace("def pong", "def gone"),
            "urls.py": files["urls.py"].replace('path("pong/", views.pong, name="pong"),', ""),
            "test_site.py": "\n" + files["test_site.py"],
        }
    )
    result = ask_both(repo.root, lambda navigator: navigator.impact())
    assert broken(result) == [("templates/ping.html", 1), ("test_site.py", 5), ("test_site.py", 6)]


def test_two_overrides_that_are_reached_together_both_have_their_callers(impact):
    text = """
        #- senders.py
        def sign(): ...
        class Sender:
            def send(self): ...
        class Mail(Sender):
            def send(self): sign()
        class Text(Sender):
            def send(self): sign()
        def alert(sender: Sender): sender.send()
        #- test_senders.py
        from senders import Mail, Text, alert
        def test_alert(): alert(Mail())
        def test_names(): Mail.__name__, Text.__name__
    """
    assert selected(impact(text, "sign")) == ["test_alert"]


INLINE = '''
    #- shop/templatetags/prices.py
    from django import template
    register = template.Library()
    @register.filter
    def euro(cents): ...
    @register.simple_tag
    def total(): ...
    #- shop/templates/cart.html
    {% load prices %}{% total %}
    #- test_tags.py
    from django.template import Template
    def test_filter(): Template("""é
        {% load prices %}{{ 1|euro }}""").render({})
    def test_tag(): Template("{% load total from prices %}{% total %}").render({})
    def test_include(): Template("{% include 'cart.html' %}").render({})
    def test_other(): Template("{{ total }}{# 1|euro #}").render({})
'''


def test_a_template_in_a_string_runs_its_tags_and_includes(impact):
    assert selected(impact(INLINE, "prices.total")) == ["test_include", "test_tag"]


def test_a_filter_in_a_string_is_a_use_at_its_own_place(repo):
    repo.write(Fixture(INLINE).files).commit()
    uses = ask_both(repo.root, lambda navigator: navigator.where_used("euro")).items
    assert [(use.line, use.column, use.role) for use in uses] == [(3, 27, "string")]


def test_making_a_user_sends_its_signal(impact):
    text = """
        #- models.py
        from django.contrib.auth.models import User
        from django.db.models.signals import post_save
        from django.dispatch import receiver
        @receiver(post_save, sender=User)
        def add_profile(sender, instance, **kwargs): ...
        #- test_users.py
        from django.contrib.auth.models import User
        def test_made(): User.objects.create_user("name")
        def test_read(): User.objects.all()
    """
    assert selected(impact(text, "add_profile")) == ["test_made"]


def test_a_librarys_hook_stays_one_when_an_override_calls_it(impact):
    text = """
        #- feeds.py
        from syndication import Feed
        class Base(Feed):
            def get_object(self): ...
        class Public(Base):
            def get_object(self): return super().get_object()
        class Private(Base): ...
        #- test_feeds.py
        from feeds import Private
        def test_private(): Private()()
    """
    assert selected(impact(text, "Base.get_object")) == ["test_private"]


def test_a_delete_that_cascades_sends_the_signal(impact):
    text = """
        #- models.py
        from django.db import models
        from django.db.models.signals import post_delete
        from django.dispatch import receiver
        class Shop(models.Model): ...
        class Brand(models.Model): ...
        class Shelf(models.Model):
            shop = models.ForeignKey(Shop, models.CASCADE)
        class Photo(models.Model):
            shelf = models.ForeignKey("Shelf", on_delete=models.CASCADE)
            brand = models.ForeignKey(Brand, on_delete=models.PROTECT)
        @receiver(post_delete, sender=Photo)
        def remove_file(sender, instance, **kwargs): ...
        #- test_models.py
        from models import Brand, Shop
        def test_shop(): Shop.objects.all().delete()
        def test_brand(): Brand.objects.all().delete()
    """
    assert selected(impact(text, "remove_file")) == ["test_shop"]


def test_a_plugins_hook_is_a_dead_end_that_selects_its_importers(impact):
    text = """
        #- hooks.py
        from plugins import implements
        def greet(): ...
        @implements
        def on_start(): greet()
        #- test_hooks.py
        import hooks
        def test_start(): ...
        #- test_other.py
        def test_other(): ...
    """
    result = impact(text, "greet")
    assert (selected(result), gaps(result)) == (["test_hooks.py"], ["dead_end"])


def test_exporting_a_function_by_name_does_not_run_it(impact):
    text = """
        //- till.js
        function pay() {}
        function count() {}
        module.exports = { pay, tally: count }
        //- pay.test.js
        const till = require("./till")
        test("pays", () => till.pay())
        //- tally.test.js
        const { tally } = require("./till")
        test("tallies", () => tally())
    """
    assert selected(impact(text, "till.js:2:10")) == ["tallies"]


@pytest.mark.parametrize(
    ("base", "expected"),
    [("schemas.Extension", (["test_loaded.py"], ["dead_end"])), ("enum.Enum", ([], []))],
)
def test_a_library_may_find_its_unnamed_subclass(impact, base, expected):
    text = f"""
        #- extensions.py
        import enum, schemas
        class Token({base}):
            def describe(self): ...
        #- test_loaded.py
        import extensions
        def test_schema(): ...
    """
    result = impact(text, "describe")
    assert (selected(result), gaps(result)) == expected


def test_a_patch_runs_a_viewsets_update(impact):
    text = """
        #- urls.py
        from rest_framework import routers, viewsets
        class Books(viewsets.ModelViewSet):
            def update(self, request, **kwargs): ...
        router = routers.DefaultRouter()
        router.register("books", Books, basename="book")
        urlpatterns = router.urls
        #- test_books.py
        def test_patch(client): client.patch("/books/1/")
        def test_put(client): client.put("/books/1/")
        def test_get(client): client.get("/books/1/")
    """
    assert selected(impact(text, "Books.update")) == ["test_patch", "test_put"]
