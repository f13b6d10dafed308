"""Which handler a request reaches. `#> a b?` ends a line that surely reaches `a`, and maybe `b`."""

import re

from markers import Fixture, callees, callers, check_definition, where_used


def check_requests(text):
    """Asks where every handler is used. No line without a mark may link to one."""
    fixture = Fixture(text)
    expected = {
        (path, number, handler)
        for path, source in fixture.files.items()
        for number, line in enumerate(source.split("\n"), 1)
        for handler in line.partition("#>")[2].split()
    }
    actual = set()

    def links(navigator):
        handlers = {item.id: item for item in navigator.endpoints().items}.values()
        results = [navigator.where_used(each.id, roles=["link"]) for each in handlers]
        items = [item for result in results for item in result.items]
        for handler, result in zip(handlers, results, strict=True):
            name = re.sub(r"^[a-z_.]*\.", "", handler.symbol)
            for item in result.items:
                actual.add((item.file, item.line, name + "?" * (item.certainty == "possible")))
        results[0].items = items
        return results[0]

    fixture.ask(links)
    assert sorted(actual) == sorted(expected)


def endpoints(text, query=""):
    items = Fixture(text).ask(lambda navigator: navigator.endpoints(query)).items
    return [f"{','.join(item.methods) or '*'} {item.path} {item.name}" for item in items]


DJANGO = r"""
    #- site/urls.py
    from django.urls import include, path
    urlpatterns = [
        path("shop/", include("shop.urls")),
        path("old/", include("shop.urls", namespace="old")),
    ]
    #- shop/urls.py
    from django.contrib.auth.decorators import login_required
    from django.urls import include, path, re_path
    from shop import views
    app_name = "shop"
    by_code = [path("", views.by_code), path("<int:n>/", login_required(views.page), name="page")]
    urlpatterns = [
        path("cart/", views.Cart.as_view(), name="cart"),
        path("<uuid:code>/", include(by_code)),
        path("<slug:slug>/", views.by_slug),
    ]
    urlpatterns += [re_path(r"^year/(?P<year>\d{4})\.csv$", views.export, name="export")]
    #- shop/views.py
    from django.views import View
    class Posting:
        def post(self, request): ...
    class Editing(Posting): ...
    class Cart(Editing, View):
        def get(self, request): ...
    def by_code(request, code): ...
    def by_slug(request, slug): ...
    def page(request, code, n): ...
    class Export(View):
        def get(self, request, year): ...
    export = Export.as_view()
"""


def test_django_requests_by_path():
    check_requests(
        DJANGO
        + """
    #- shop/tests.py
    class Test:
        def setUp(self):
            self.url = f"/shop/{self.item.code}/"
        def test(self, thing):
            self.client.get("/shop/cart/?a=1")  #> Cart.get
            self.client.post("/old/cart/")  #> Posting.post
            self.client.get("/shop/socks/")  #> by_slug
            self.client.get(self.url)  #> by_code
            self.client.get(self.url + "2/")  #> page
            self.client.get("/shop/%s/%d/" % (self.item.code, 2))  #> page
            self.client.get("/shop/{}/".format(self.item.slug))  #> by_slug
            self.client.get(f"/shop/{thing}/")  #> by_code? by_slug?
            self.client.get("/shop/year/2020.csv")  #> Export.get
            self.client.get("/shop/year/20.csv")
            self.client.get("/shop/cart")  #> Cart.get?
            self.client.get(thing.url)
            self.client.get(f"/{thing}")
            self.factory.get("/shop/cart/")
    """
    )


def test_django_requests_by_name():
    check_requests(
        DJANGO
        + """
    #- shop/tests.py
    from django.shortcuts import redirect
    from django.urls import reverse
    def test(client):
        client.post(reverse("shop:cart"))  #> Posting.post
        url = reverse("old:page", args=[1, 2])  #> page
        client.get(url + "?full=1")  #> page
        reverse("shop:cart")  #> Cart.get? Posting.post?
        redirect("shop:cart")  #> Cart.get
        reverse("cart")
        visit(client, "shop:cart")  #> Cart.get
        Page.objects.get(url="/shop/cart/")
    def visit(client, name):
        url = reverse(name)
        client.get(url)
    """
    )


def test_a_list_of_patterns_that_is_wrapped_in_place():
    check_requests("""
    #- urls.py
    from django.conf import settings
    from django.urls import include, path
    def home(request): ...
    def login(request): ...
    urlpatterns = [path("home/", home, name="home")]
    urlpatterns = [path("app/", include((urlpatterns, "app")))]
    urlpatterns += [path("login/", login, name="login")]
    if settings.PREFIX:
        urlpatterns = [path(settings.PREFIX, include(urlpatterns))]
    #- tests.py
    from django.urls import reverse
    client.get("/app/home/")  #> home
    client.get("/home/")
    client.get("/login/")  #> login
    reverse("app:home")  #> home
    reverse("login")  #> login
    """)


def test_the_table_of_a_django_project():
    assert endpoints(DJANGO, "/shop/") == [
        "GET /shop/cart/ get",
        "POST /shop/cart/ post",
        "GET /shop/year/{year}.csv get",
        "* /shop/{code}/ by_code",
        "* /shop/{code}/{n}/ page",
        "* /shop/{slug}/ by_slug",
    ]
    assert endpoints(DJANGO, "GET /old/year/1999.csv") == ["GET /old/year/{year}.csv get"]


def test_rest_framework_viewsets():
    project = """
    #- urls.py
    from django.urls import include, path
    from rest_framework.routers import DefaultRouter
    from views import Books
    router = DefaultRouter()
    router.register("books", Books)
    urlpatterns = [path("api/", include(router.urls))]
    urlpatterns.append(path("count/", Books.as_view({"get": "count"})))
    #- views.py
    from rest_framework import viewsets
    from rest_framework.decorators import action
    from models import Book
    class Books(viewsets.ReadOnlyModelViewSet):
        queryset = Book.objects.all()
        def create(self, request): ...
        def count(self, request): ...
        @action(detail=False)
        def recent(self, request): ...
        @action(detail=True, methods=["post"], url_path="lend-out")
        def lend_out(self, request, pk): ...
        @lend_out.mapping.delete
        def take_back(self, request, pk): ...
    #- tests.py
    from django.urls import reverse
    def test(client):
        client.post("/api/books/")  #> Books Books.create
        client.get("/api/books/recent/")  #> Books Books.recent
        client.get("/api/books/3/")  #> Books
        client.delete("/api/books/3/")
        client.delete("/api/books/3/lend-out/")  #> Books Books.take_back
        client.post(reverse("book-lend-out", args=[3]))  #> Books Books.lend_out
        client.get("/count/")  #> Books Books.count
    """
    check_requests(project)
    assert "GET /api/books/{pk}/ Books" in endpoints(project)


def test_flask_takes_the_most_specific_route():
    check_requests("""
    #- web.py
    from flask import Blueprint, redirect, url_for
    from flask.views import MethodView
    from flask_restful import Api, Resource
    main = Blueprint("main", __name__, url_prefix="/unused")
    @main.route("/<name>", methods=["GET", "POST"])
    def project(name):
        return redirect(url_for(".about"))  #> about
    @main.get("/about")
    def about(): ...
    class Notes(MethodView):
        def put(self): ...
    main.add_url_rule("/notes", view_func=Notes.as_view("notes"))
    api = Blueprint("api", __name__, url_prefix="/api")
    class Bill(Resource):
        def get(self, id): ...
        def delete(self, id): ...
    Api(api).add_resource(Bill, "/bills/<int:id>")
    #- run.py
    from flask import Flask
    from web import api, main
    def add_blueprints(app):
        app.register_blueprint(main, url_prefix="/site")
        app.register_blueprint(api)
    def create_app():
        app = Flask(__name__)
        add_blueprints(app)
        return app
    #- test_web.py
    from flask import url_for
    def test(app):
        with app.test_client() as browser:
            browser.get("/site/about")  #> about
            browser.post("/site/about")  #> project
            browser.put(url_for("main.notes"))  #> Notes.put
            browser.delete("/api/bills/3")  #> Bill.delete
            browser.get("/api/bills/three")
            browser.get("/unused/about")
    """)


FASTAPI = """
    #- config.py
    class Settings:
        API: str = "/api/v1"
    settings = Settings()
    #- items.py
    from fastapi import APIRouter
    def make_router():
        router = APIRouter(prefix="/items")
        @router.get("/{id}")
        def read(id): load(id)
        @router.get("/hidden")
        def hidden(): ...
        @router.put("/{id}")
        def update(id): ...
        return router
    def load(id): ...
    loose = APIRouter()
    @loose.get("/health")
    def health(): ...
    #- main.py
    from fastapi import FastAPI
    from config import settings
    from items import make_router
    app = FastAPI()
    app.include_router(make_router(), prefix=settings.API)
"""


def test_fastapi_takes_the_first_route():
    check_requests(
        FASTAPI
        + """
    #- test_items.py
    import httpx, requests
    from config import settings
    def test(client, id, base, method):
        client.put(f"{settings.API}/items/{id}")  #> update
        client.get("/api/v1/items/hidden")  #> read
        client.request("PUT", "/api/v1/items/3")  #> update
        client.request(method, "/api/v1/items/3")  #> read? update?
        client.get("/v2/health")  #> health?
        requests.get(f"{base}/items/3")  #> read?
        requests.get("http://localhost:8000/api/v1/items/3")  #> read
        requests.get("https://api.github.com/api/v1/items/3")
        remote = httpx.Client(base_url="https://api.github.com")
        remote.get("/api/v1/items/3")
        for url in ["/api/v1/items/3", "/nowhere"]:
            client.put(url)  #> update
    """
    )


def test_a_helper_requests_what_each_caller_passes():
    check_requests(
        FASTAPI
        + """
    #- base.py
    class Base:
        def send(self, url, method="GET"):
            return self.client.request(method, "/api/v1" + url)
        def save(self, url):
            return self.send(url, method="PUT")
    #- test_items.py
    from base import Base
    class TestItems(Base):
        def test_read(self):
            self.send("/items/3")  #> read
        def test_update(self):
            url = "/items/3"
            self.save(url)  #> update
            self.save(f"{url}?full=1")  #> update
            self.unrelated("/api/v1/items/3")
    """
    )


def test_a_parametrized_path():
    check_requests(
        FASTAPI
        + """
    #- test_items.py
    import pytest
    @pytest.mark.parametrize("path,status", [("/api/v1/items/1", 200), ("/health", 200)])
    class TestGet:
        def test(self, client, path, status):
            client.get(path)  #> read health?
    """
    )


def test_a_url_that_grows_or_comes_from_a_fixture():
    check_requests(
        FASTAPI
        + """
    #- conftest.py
    import pytest
    @pytest.fixture
    def item_url(item):
        return f"/api/v1/items/{item.id}"
    #- test_items.py
    def test(client, item_url):
        client.put(item_url)  #> update
        url = "/api/v1/items/"
        client.get(url)
        url += "3"
        if item_url:
            url += "?full=1"
        client.get(url)  #> read
    """
    )


def test_of_two_applications_the_nearer_is_meant():
    check_requests("""
    #- blog/main.py
    from fastapi import FastAPI
    app = FastAPI()
    @app.get("/status")
    def blog_status(): ...
    #- shop/main.py
    from fastapi import FastAPI
    app = FastAPI()
    @app.get("/status")
    def shop_status(): ...
    @app.get("/{page}")
    def shop_page(page): ...
    #- shop/test_main.py
    client.get("/status")  #> shop_status
    #- test_all.py
    client.get("/status")  #> blog_status? shop_status?
    client.get("/anything")  #> shop_page?
    """)


def test_routers_that_include_each_other_and_patterns_that_are_invalid():
    assert endpoints("""
    #- urls.py
    from django.urls import include, path, re_path
    def view(request): ...
    urlpatterns = [path("a/", include("urls")), re_path("^(?P<n>[b-a])/(x+)+$", view), path()]
    """) == ["* /{n}/{arg} view"]


def test_lineage_and_definition_cross_a_request():
    project = (
        FASTAPI
        + """
    #- test_items.py
    def test_read(client):
        client.get("/api/v1/it$0ems/3")
    """
    )
    assert callers(project, "load", depth=2) == ["items.make_router.read", ">test_items.test_read"]
    assert callees(project, "test_read") == ["items.make_router.read"]
    check_definition(project.replace("load(id)\n", "load(id)\n        #   ^^^^\n", 1))


def test_registering_a_view_is_a_read():
    assert where_used(DJANGO, "by_slug") == ["shop/urls.py:9 read resolved"]


def test_urls_that_are_joined_or_opened():
    check_requests("""
        #- app.py
        from flask import Flask
        app = Flask(__name__)
        @app.get("/api/cart")
        def cart(): ...
        @app.post("/api/cart")
        def add(): ...
        @app.get("/api/items/<id>")
        def item(id): ...
        #- test_app.py
        import posixpath
        from urllib.parse import urljoin
        API = "http://localhost/api/"
        def test_all(client, id, server, archive):
            client.open("/api/cart")  #> cart
            client.open("/api/cart", method="POST")  #> add
            archive.open("/api/cart")
            client.get(urljoin(API, "cart"))  #> cart
            client.get(urljoin(API + "old", f"items/{id}"))  #> item
            client.get(urljoin(server.url, "/api/cart"))  #> cart
            client.get(urljoin(server.url, "cart"))  #> cart?
            client.get(urljoin("https://shop.org/", "/api/cart"))
            client.get("/".join(["/api", "items", str(id)]))  #> item
            client.get("".join((API, "cart")))  #> cart
            client.get(posixpath.join(API, "items", id))  #> item
    """)


def test_a_handler_that_a_helper_routes():
    check_requests("""
        #- routing.py
        def page(app, rule, view, methods=("GET",)):
            app.add_url_rule(rule, view_func=view, methods=methods)
        #- views.py
        def cart(): ...
        def pay(): ...
        def stock(): ...
        #- app.py
        from flask import Flask
        import views
        from routing import page
        app = Flask(__name__)
        page(app, "/cart", views.cart)
        page(app, "/cart", view=views.pay, methods=["POST"])
        def admin_page(name, view):
            app.add_url_rule("/admin/" + name, view_func=guarded(view))
        admin_page("stock", views.stock)
        #- test_app.py
        def test_all(client):
            client.get("/cart")  #> cart
            client.post("/cart")  #> pay
            client.get("/admin/stock")  #> stock
    """)


def test_each_call_of_a_helper_that_returns_patterns_has_its_own_prefix():
    check_requests("""
        #- crud.py
        from django.urls import path
        def crud(view, name):
            return [path("<int:pk>/", view.as_view(), name=name)]
        #- views.py
        from django.views import View
        class Book(View): ...
        class Author(View): ...
        #- urls.py
        from django.urls import include, path
        from crud import crud
        from views import Author, Book
        urlpatterns = [
            path("books/", include(crud(Book, "book"))),
            path("authors/", include(crud(Author, "author"))),
        ]
        #- test_urls.py
        from django.urls import reverse
        def test_all(client):
            client.get("/authors/1/")  #> Author
            client.get(reverse("book", args=[1]))  #> Book
    """)
