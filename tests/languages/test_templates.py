"""What a template means by itself and with other templates, in Django's dialect and in Jinja's."""

import pytest
from markers import check_definition, check_references, outline, where_used

from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.languages import language_of
from ragnav_lsp.languages.extraction.run import extract
from ragnav_lsp.languages.templates import TEMPLATES


@pytest.mark.parametrize(
    "path", ["templates/a.html", "a/jinja2/b/c.txt", "mail_templates/docs/a.xml", "a.conf.j2"]
)
def test_a_template_is_known_by_its_suffix_or_its_folder(path):
    assert language_of(path) is TEMPLATES


@pytest.mark.parametrize(
    "path", ["index.html", "docs/ref/templates/api.txt", "templates/a.yaml", "mytemplates/a.html"]
)
def test_other_pages_are_no_templates(path):
    assert language_of(path) is None


def test_only_code_that_runs_counts():
    assert where_used(
        """
        #- job.py
        class Job:
            def la$0bel(self): ...
        #- templates/a.html
        <label>job.label {{ "job.label" }} {{ label }} {{ job|label }}</label>
        {# {{ job.label }} #}{% comment "why" %}{{ job.label }}{% endcomment %}
        {% raw %}{{ job.label }}{% endraw %}{% verbatim %}{{ job.label }}{% endverbatim %}
        {% if x|default:job.label|upper %}
        {{- {"a": {"b": job.label()}} -}}
        {% custom one key=job.label as two %}
        {{ jobs|map(attribute="label") }}
        {% regroup jobs by label as groups %}
        """
    ) == [f"templates/a.html:{line} call possible" for line in range(4, 9)]


def test_a_tag_that_is_not_closed_spares_the_rest():
    check_references("""
        #- templates/a.html
        {% set to$0tal = 1 %}
        <p>{{ price("a </p>
        é😀 {{ total }}
        #      ^^^^^
        {% if total
        #     ^^^^^
        {{ total }}
        #  ^^^^^
    """)


def test_a_variable_ends_with_its_tag():
    check_references("""
        #- templates/a.html
        {% for key, ro$0w in row.items() if row %}{{ row }}
        #                                 ^^^      ^^^
        {% with row=row.next %}{{ row }}{% endwith %}
        #           ^^^
        {% empty %}{{ row }}{% endfor %}{{ row }}
    """)


def test_a_macro_is_followed_through_imports_and_parents():
    check_references("""
        #- templates/forms.html
        {% macro fi$0eld(name, size=20) %}{{ name }}{% endmacro %}
        {% call(row) field("a") %}{% endcall %}
        #            ^^^^^
        #- templates/base.html
        {% import "forms.html" as forms with context %}
        #- templates/page.html
        {% extends "base.html" %}{% block body %}{{ forms.field("b") }}{% endblock %}
        #                                                 ^^^^^
        #- templates/other.jinja
        {% from "forms.html" import field as input %}
        #                           ^^^^^    ^^^^^
        {{ input(name="c") }}
        #  ^^^^^
    """)


def test_an_included_template_sees_the_variables_around_the_tag():
    check_definition("""
        #- templates/list.html
        {% for job in jobs %}{% include "row.html" %}{% endfor %}
        #      ^^^
        {% include "row.html" with job=first only %}
        #                          ^^^
        {% with job=last %}{% include "row.html" only %}{% endwith %}
        #- templates/row.html
        {{ j$0ob }}
    """)


def test_the_uses_of_a_template():
    files = """
        #- a/templates/shop/base.html
        {% include "shop/base.html" %}
        #- a/templates/shop/page.html
        {% extends "shop/base.html" if full else "bare.html" %}
        {% include "./base.html" %}{% include "other/base.html" %}
        #- b/templates/shop/base.html
        {% extends "shop/base.html" %}
        #- b/templates/list.html
        {% extends "shop/base.html" %}
    """
    assert where_used(files, "a/templates/shop/base.html") == [
        "a/templates/shop/page.html:1 link resolved",
        "a/templates/shop/page.html:2 link resolved",
        "b/templates/shop/base.html:1 link resolved",
        "b/templates/list.html:1 link possible",
    ]


def test_only_macros_are_listed():
    assert outline("""
        #- templates/a.html
        {% set title = 1 %}{% block body %}{% macro field(name) %}{% endmacro %}{% endblock %}
    """) == ["function field"]


@pytest.mark.parametrize("text", [b"{{ " + b"(" * 5000, b"{% for a in b %}" * 5000], ids=len)
def test_a_template_that_nests_too_deep_is_skipped_with_the_reason(text):
    assert "nests more than" in Facts(extract(TEMPLATES, text)).problem
