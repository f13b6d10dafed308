"""Templates and the Python that renders them."""

import textwrap

import pytest
from markers import Fixture, callees, callers, check_definition, check_references, where_used

MODELS = """\
#- jobs/models.py
class Job:
    def la$0bel(self): ...
    def next(self): return Job()
class Run:
    def label(self): ...
"""
IMPORTS = """\
from django.shortcuts import render
from django.template import loader
from django.template.response import TemplateResponse
from django.views import generic
from flask import render_template
from jobs.models import Job, Run
"""
PAGE = "jobs/templates/jobs/job_detail.html"


def project(views, page="{{ job.label }}\n{{ run.label }}", more=""):
    views = textwrap.dedent(views).replace("NAME", '"jobs/job_detail.html"')
    return f"{MODELS}#- jobs/views.py\n{IMPORTS}{views}\n#- {PAGE}\n{page}\n{textwrap.dedent(more)}"


@pytest.mark.parametrize(
    "views",
    [
        'def show(request): return render(request, NAME, {"job": Job(), "run": Run()})',
        "def show(): return render_template(NAME, job=Job(), **dict(run=Run()))",
        "def show(): return loader.render_to_string(NAME, context=dict(job=Job(), run=Run()))",
        "def show(request, job: Job, run: Run): return TemplateResponse(request, NAME, locals())",
        """
        def show(request):
            template = loader.get_template(NAME)
            return template.render({"job": Job()} | {"run": Run()})
        """,
        """
        def show(request, short):
            context = {"job": Run(), "run": Job()}
            context = {}
            context["job"] = Job()
            context.update(run=Run())
            name = "other.html" if short else NAME
            return render(request, name, context)
        """,
        """
        def page(name, **context): return render_template(name, run=Run(), **context)
        def show(): return page(NAME, job=Job())
        """,
        """
        def base_context(): return {"job": Job()}
        def show(request): return render(request, NAME, {**base_context(), "run": Run()})
        """,
        """
        class Mixin:
            def get_context_data(self, **kwargs):
                return super().get_context_data(run=Run(), **kwargs)
        class Show(Mixin, generic.TemplateView):
            template_name = NAME
            def get_context_data(self, **kwargs):
                context = super().get_context_data(**kwargs)
                context["job"] = Job()
                return context
        """,
        """
        class Show(generic.DetailView):
            model = Job
            extra_context = {"run": Run()}
        """,
        """
        show = generic.TemplateView.as_view(
            template_name=NAME, extra_context={"job": Job(), "run": Run()}
        )
        """,
        """
        @register.inclusion_tag(NAME)
        def card(job: Job): return {"job": job, "run": Run()}
        register = Library()
        """,
    ],
)
def test_the_context_gives_the_type(views):
    assert where_used(project(views)) == [f"{PAGE}:1 call resolved"]


def test_a_variable_that_no_view_is_seen_to_give_is_possible():
    views = "def show(request, extra): return render(request, NAME, {'run': Run(), **extra})"
    assert where_used(project(views)) == [f"{PAGE}:1 call possible"]


def test_types_go_through_loops_filters_keys_includes_and_parents():
    views = "def show(): return render_template(NAME, jobs=[Job()], by_name={'a': Job()})"
    page = textwrap.dedent("""\
        {% extends "base.html" %}
        {% for job in jobs|reverse %}{{ job.next.label }}{% include "row.html" %}{% endfor %}
        #                                        ^^^^^
        {% with jobs|first as one %}{{ one.next().label() }}{{ jobs.0.label }}{% endwith %}
        #                                         ^^^^^               ^^^^^
        {% for name, job in by_name.items %}{{ job.label }}{% endfor %}{{ by_name.a.label }}
        #                                          ^^^^^                            ^^^^^""")
    more = """
        #- templates/base.html
        {{ jobs[0].label }}
        #          ^^^^^
        #- templates/row.html
        {{ job.label }}
        #      ^^^^^
    """
    check_references(project(views, page, more))


def test_a_macros_parameters_have_the_types_that_its_calls_pass():
    views = "def show(): return render_template(NAME, job=Job(), run=Run())"
    page = "{% import 'cards.html' as cards %}{{ cards.card(job, other=run) }}"
    more = """
        #- templates/cards.html
        {% macro card(item, other) %}{{ item.label() }}
        {{ other.label() }}{{ card(item.next(), other) }}{% endmacro %}
        {% macro unused(item) %}{{ item.label() }}{% endmacro %}
    """
    assert where_used(project(views, page, more)) == [
        "templates/cards.html:1 call resolved",
        "templates/cards.html:3 call possible",
    ]


def test_a_name_of_which_only_the_suffix_is_known_counts_for_templates_with_no_other_use():
    views = """\
        def exact(request): return render(request, NAME)
        def any_page(request, page): return render(request, f"{page}.html")
    """
    files = project(views, more="#- templates/about.html")
    assert where_used(files, PAGE) == ["jobs/views.py:7 link resolved"]
    assert where_used(files, "about.html") == ["jobs/views.py:8 link possible"]


def test_context_processors_reach_every_template():
    more = """
        #- settings.py
        TEMPLATES = [{"OPTIONS": {"context_processors": ["jobs.views.current"]}}]
    """
    views = """
        def current(request): return {"job": Job()}
        @app.context_processor
        def inject(): return dict(run=Run())
    """
    assert where_used(project(views, more=more)) == [f"{PAGE}:1 call resolved"]


def test_a_variable_leads_to_its_key():
    check_definition("""
        #- views.py
        from django.shortcuts import render
        def show(request): return render(request, "a.html", {"total": 1})
        #                                                     ^^^^^
        #- templates/a.html
        {{ to$0tal }}
    """)


def test_a_name_leads_to_its_template():
    fixture = Fixture("""
        #- views.py
        from django.shortcuts import render
        def show(request): return render(request, "shop/a.ht$0ml")
        #- templates/shop/a.html
        #- templates/a.html
    """)
    answer = fixture.ask(lambda navigator: navigator.definition(fixture.cursor))
    assert [span.path for span in answer.items] == ["templates/shop/a.html"]


def test_a_name_that_is_built_or_passed_to_unknown_code_is_possible():
    views = """\
        def exact(request): return render(request, NAME)
        def built(request, kind): return render(request, f"jobs/{kind}_detail.html")
        def joined(kind): return "jobs/" + kind + "_detail.html"
        def passed(): return send(NAME)
        def other(kind): return send(f"runs/{kind}.html")
    """
    assert where_used(project(views), "jobs/job_detail.html") == [
        "jobs/views.py:7 link resolved",
        *(f"jobs/views.py:{line} link possible" for line in (8, 9, 10)),
    ]


def test_lineage_passes_through_templates():
    views = "def show(request): return render(request, NAME, {'job': Job()})"
    more = "#- templates/row.html\n{{ job.label }}"
    files = project(views, "{% include 'row.html' %}", more)
    page = "jobs.templates.jobs.job_detail"
    assert callers(files, depth=3) == ["templates.row", f">{page}", ">>jobs.views.show"]
    assert ">>jobs.models.Job.label" in callees(files, "show", depth=3)


def test_the_impact_of_a_template_reaches_the_tests_of_its_views():
    views = "def show(request): return render(request, NAME)"
    more = "#- tests/test_show.py\nfrom jobs.views import show\ndef test_show(): show(None)"
    result = Fixture(project(views, more=more)).ask(lambda navigator: navigator.impact(PAGE))
    assert [test.id for test in result.tests] == ["tests/test_show.py::test_show"]


@pytest.mark.parametrize(
    ("decorator", "statement", "use"),
    [
        ("@register.filter", "", "{{ a|money:2 }}"),
        ("@register.filter(name='cash')", "", "{{ a|cash }}"),
        ("", "register.filter('cash', money)", "{% filter cash %}"),
        ("@register.simple_tag(takes_context=True)", "", "{% money 1 as total %}"),
        ("", "register.tag(name='cash')(money)", "{% cash %}"),
        ("@app.template_filter('cash')", "", "{{ a|cash(2) }}"),
        ("@app.template_test()", "", "{% if a is money %}"),
        ("", "app.add_template_global(money, 'cash')", "{{ cash(1) }}"),
        ("", "app.jinja_env.filters['cash'] = money", "{{ a|cash }}"),
        ("", "env.globals.update(cash=money)", "{{ cash(1) }}"),
    ],
)
def test_a_registered_function_is_found_under_its_name_in_templates(decorator, statement, use):
    uses = where_used(f"""
        #- extras.py
        import flask
        register = Library()
        {decorator}
        def mo$0ney(value): ...
        {statement}
        #- templates/a.html
        {use}
        {{{{ a.money }}}} {{{{ a.cash }}}}
    """)
    assert [use for use in uses if "html" in use] == ["templates/a.html:1 call resolved"]


def test_the_library_that_is_loaded_decides():
    files = """
        #- a/templatetags/prices.py
        register = Library()
        @register.filter
        def da$0te(value): ...
        #- b/templatetags/other.py
        register = Library()
        @register.filter
        def date(value): ...
        #- templates/a.html
        {% load static prices %}{{ a|date }}
        #- templates/b.html
        {% load other %}{{ a|date }}
        #- templates/built_in.html
        {{ a|date }}
    """
    assert where_used(files) == ["templates/a.html:1 call resolved"]
    assert where_used(files, "a/templatetags/prices.py") == ["templates/a.html:1 link resolved"]


def test_a_function_that_is_registered_out_of_sight_is_possible():
    assert where_used("""
        #- extras.py
        def mo$0ney(value): ...
        #- templates/a.html
        {{ a|money }}
        {{ money(a) }}
        {{ money }}
    """) == ["templates/a.html:1 call possible", "templates/a.html:2 call possible"]


def test_a_template_is_a_gap_only_where_we_cannot_follow_it():
    fixture = Fixture("""
        #- job.py
        def label(): ...
        #- job.go
        package job
        func Title() {}
        #- templates/a.html
        {{ job.label }} {{ .Title }}
        #- templates/mako.html
        <%inherit file="base.html"/>${label()}
    """)
    for name, unseen in (("label", "templates/mako.html"), ("Title", "templates/a.html")):
        gaps = fixture.ask(lambda navigator, name=name: navigator.where_used(name)).gaps
        assert [gap.files for gap in gaps] == [[unseen]]


LINKED = """
    #- shop/urls.py
    from django.urls import path
    from shop import views
    urlpatterns = [path("pay/<int:n>/", views.pay, name="pay"), path("", views.home)]
    #- shop/views.py
    from django.shortcuts import render
    def pa$0y(request, n): ...
    def home(request): return render(request, "home.html")
    #- templates/home.html
    <a href="{% url "pay" 3 %}">
    <form method="post" action="/pay/{{ order.id }}/?next={{ back }}">
    <a href="https://elsewhere.org/pay/3/">/pay/3/</a>{# <a href="/pay/3/"> #}
    #- tests/test_home.py
    from shop.views import home
    def test_home(): home(None)
"""


def test_a_page_leads_to_handlers_by_name_and_by_path():
    uses = [use for use in where_used(LINKED) if "html" in use]
    assert uses == [f"templates/home.html:{line} link resolved" for line in (1, 2)]


def test_a_page_is_not_affected_by_the_handlers_that_it_points_to():
    result = Fixture(LINKED).ask(lambda navigator: navigator.impact("pay"))
    assert [step.file for step in result.affected if step.file.endswith(".html")] == []
    assert [definition.name for definition in result.untested] == ["pay"]
