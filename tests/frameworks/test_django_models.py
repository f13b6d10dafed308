"""The types that Django's ORM makes, and the fields that strings and keywords name."""

import textwrap

import pytest
from marked_uses import check_uses
from markers import check_definition, check_references, where_used

SHOP = """
#- shop/__init__.py
#- shop/models.py
from django.conf import settings
from django.db import models
class BookQuerySet(models.QuerySet):
    def cheap(self): return self.filter(price__lt=5)
class BookManager(models.Manager):
    def get_queryset(self): return BookQuerySet(self.model)
    def newest(self): return self.order_by("-id").first()
class Author(models.Model):
    def label(self): ...
class Book(models.Model):
    author = models.ForeignKey("Author", models.CASCADE)
    sequel = models.OneToOneField("self", models.CASCADE, related_name="prequel")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="books")
    price = models.IntegerField()
    objects = BookManager()
    shelf = BookQuerySet.as_manager()
    stock = models.Manager.from_queryset(BookQuerySet)()
    def la$0bel(self): ...
class Review(models.Model):
    book = models.ForeignKey(to="shop.Book", on_delete=models.CASCADE)
    cited = models.ManyToManyField(Book, related_name="citations")
    def label(self): ...
"""
IMPORTS = """
#- shop/use.py
from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from .models import Author, Book, Review
def use(request, author: Author, review: Review, books: QuerySet[Book]):
"""


@pytest.mark.parametrize(
    "book",
    [
        "Book.objects.get(pk=1)",
        "Book.objects.newest()",
        "Book.objects.all().cheap()[0]",
        "Book.shelf.cheap().cheap().last()",
        "Book.stock.cheap().first()",
        "Book.objects.get_or_create(price=1)[0]",
        "list(Book.objects.filter()[:3])[0]",
        "next(each for each in books.cheap())",
        "get_object_or_404(Book, pk=1)",
        "get_object_or_404(author.book_set.all(), pk=1)",
        "author.book_set.newest()",
        "review.book.sequel.prequel",
        "review.cited.first()",
        "review.book.citations.get().book",
        "request.user.books.first()",
        "get_user_model().objects.get().books.first()",
        "apps.get_model('shop', 'Book').objects.first()",
        "Paginator(books, 9).page(1)[0]",
    ],
)
def test_an_expression_gives_an_instance_of_its_model(book):
    use = f"    {book}.label()\n    review.book.author.label()\n"
    assert where_used(SHOP + IMPORTS + use) == ["shop/use.py:8 call resolved"]


def test_the_user_model_comes_from_the_settings():
    check_references("""
        #- settings.py
        AUTH_USER_MODEL = "people.Member"
        #- accounts/apps.py
        from django.apps import AppConfig
        class Config(AppConfig):
            label = "people"
        #- accounts/models.py
        from django.conf import settings
        from django.contrib.auth.models import AbstractUser
        from django.db import models
        class Member(AbstractUser):
            def gr$0eet(self): ...
        class Post(models.Model):
            by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
        def view(request):
            request.user.greet(), Post().by.greet(), Member.objects.create_user().greet()
            #            ^^^^^              ^^^^^                                 ^^^^^
    """)


def test_a_setting_is_used_through_django_conf():
    check_references("""
        #- site/settings.py
        INSTALLED_APPS = []
        PAGE$0_SIZE = 3
        #- other.py
        PAGE_SIZE = 4
        #- views.py
        from django.conf import settings
        print(settings.PAGE_SIZE)
        #              ^^^^^^^^^
    """)


def test_the_names_made_from_a_relation_are_uses_of_it():
    check_references("""
        #- shop/models.py
        from django.db import models
        class Author(models.Model): ...
        class Book(models.Model):
            aut$0hor = models.ForeignKey(Author, models.CASCADE)
        class Post(models.Model):
            author = models.ForeignKey(Author, models.CASCADE)
        #- shop/use.py
        from .models import Author, Book, Post
        Book(author_id=1).author_id, Post().author_id
        #    ^^^^^^^^^    ^^^^^^^^^
        Author().book_set, Author().post_set
        #        ^^^^^^^^
        Author.objects.filter(book=1, post=2).prefetch_related("book_set")
        #                     ^^^^                              ^^^^^^^^
    """)


def test_an_abstract_model_gives_each_subclass_its_reverse_name():
    check_references("""
        #- models.py
        from django.db import models
        from model_utils.models import TimeStampedModel
        class Team(TimeStampedModel):
            name = models.CharField()
        class Owned(models.Model):
            team = models.ForeignKey(Team, models.CASCADE, related_name="%(class)ss")
            class Meta:
                abstract = True
        class Car(Owned):
            def st$0art(self): ...
        class Boat(Owned):
            def start(self): ...
        Team.objects.get().cars.get().start(), Team().boats.get().start()
        #                             ^^^^^
    """)


JOBS = """
#- jobs/models.py
from django.db import models
class Job(models.Model):
    d$0ue = models.DateTimeField()
class Run(models.Model):
    job = models.ForeignKey(Job, models.CASCADE)
    due = models.DateTimeField()
#- jobs/use.py
from django import forms
from django.contrib import admin
from django.db.models import F, Max, Q
from django.shortcuts import get_object_or_404; from django_stubs_ext import WithAnnotations
from .models import Job, Run
"""


@pytest.mark.parametrize(
    "code",
    [
        "{}.objects.filter(due__date__lt=1)",
        "{}.objects.exclude(Q(pk=1) | ~Q(due=None))",
        "{}.objects.annotate(last=Max('due'))",
        "{}.objects.order_by(F('due').desc())",
        "{}.objects.values('id').order_by('-due')",
        "{}.objects.update_or_create(pk=1, defaults={{'due': 1}})",
        "{}().save(update_fields=['due'])",
        "{}().arefresh_from_db(fields=['due'])",
        "{}.objects.alatest('due')",
        "{}.objects.aaggregate(Max('due'))",
        "{}.objects.abulk_update(rows, ['due'])",
        "{}.objects.bulk_create(rows, update_fields=['due'])",
        "{}.objects.in_bulk(keys, field_name='due')",
        "{}.objects.annotate(day=Trunc('due', 'due'))",
        "{}.objects.annotate(rank=Window(Rank(), partition_by='due'))",
        "class D{0}(admin.ModelAdmin[{0}]):\n  @admin.display(ordering='-due')\n  def late(): ...",
        "class S{0}(admin.ModelAdmin[{0}]):\n  sortable_by = ['due']",
        "get_object_or_404({}, due=1)",
        "class Form{0}(forms.ModelForm):\n  class Meta:\n    model = {0}\n    fields = ['due']",
        "@admin.register({0})\nclass Admin{0}(admin.ModelAdmin):\n  list_display = ('id', 'due')",
        "class Ad{0}(admin.ModelAdmin):\n  ordering = ['-due']\nadmin.site.register({0}, Ad{0})",
        "class I{0}(admin.TabularInline):\n model = {0}\n fieldsets = [(0, {{'fields': ['due']}})]",
        "class Ty{0}(admin.ModelAdmin[{0}]):\n  list_filter = ['due']",
        "def of{0}(row: WithAnnotations[{0}, dict]): row.due",
        "class Late{0}({0}):\n  class Meta:\n    indexes = [Index(fields=['due'])]",
    ],
)
def test_a_field_is_named_for_one_model_only(code):
    line = 6 + code[: code.index("due")].count("\n")
    (use,) = where_used(f"{JOBS}{code.format('Job')}\n{code.format('Run')}")
    assert use.startswith(f"jobs/use.py:{line} ") and use.endswith(" resolved")


def test_a_lookup_on_an_unknown_queryset_is_possible_and_a_dict_has_none():
    code = """
        def late(rows, options: dict):
            rows.filter(due__lt=1)
            options.update(due=1)
            return Q(due=2)
        from django.db.models import Model
        def of_any(model: type[Model]): model.objects.filter(due=3)
    """
    assert where_used(JOBS + textwrap.dedent(code)) == [
        "jobs/use.py:8 read possible",
        "jobs/use.py:10 read possible",
        "jobs/use.py:12 read possible",
    ]


def test_definition_from_the_middle_of_a_lookup():
    check_definition("""
        #- models.py
        from django.db import models
        class Job(models.Model):
            due_at = models.DateTimeField()
        #   ^^^^^^
        class Run(models.Model):
            job = models.ForeignKey(Job, models.CASCADE)
        Run.objects.filter(job__due$0_at__gt=1)
    """)


def test_a_later_part_of_a_lookup_is_not_the_first_models_field():
    assert not where_used("""
        #- models.py
        from django.db import models
        class Job(models.Model):
            due = models.DateTimeField()
        class Run(models.Model):
            job = models.ForeignKey(Job, models.CASCADE)
            d$0ue = models.DateTimeField()
            class Meta:
                ordering = ["job__due"]
    """)


def test_a_manager_knows_the_model_that_declares_it():
    check_references("""
        #- managers.py
        from django.db import models
        class Late(models.QuerySet):
            def late(self): return self.filter(due=0)
            #                                  ^^^
        class Jobs(models.Manager.from_queryset(Late)): ...
        #- models.py
        from django.db import models
        from managers import Jobs
        class Job(models.Model):
            d$0ue = models.DateTimeField()
            objects = Jobs()
        Job.objects.late().get().due
        #                        ^^^
    """)


def test_forms_views_and_admins_know_their_model():
    check_references("""
        #- app.py
        from django import forms
        from django.contrib import admin
        from django.db import models
        from django.views import generic
        class Job(models.Model):
            def st$0art(self): ...
        class JobForm(forms.ModelForm):
            class Meta:
                model = Job
        JobForm().save().start(), JobForm().instance.start()
        #                ^^^^^                       ^^^^^
        class Edit(generic.UpdateView):
            form_class = JobForm
            def form_valid(self, form):
                form.save().start(), self.object.start(), self.get_queryset()[0].start()
                #           ^^^^^                ^^^^^                           ^^^^^
        @admin.register(Job)
        class JobAdmin(admin.ModelAdmin):
            def state(self, obj): return obj.start()
            #                                ^^^^^
            def restart(self, request, queryset): queryset.first().start()
            #                                                      ^^^^^
    """)


def test_the_frameworks_own_get_is_no_guess_at_ours():
    assert where_used("""
        #- app.py
        from django import forms
        from django.db import models
        from django.test import TestCase
        class Store:
            def g$0et(self): ...
        class Job(models.Model):
            extra = models.JSONField()
        class Form(forms.Form):
            def clean(self): return self.cleaned_data.get("a"), super().clean().get("a")
        class Test(TestCase):
            def test(self): self.client.get("/").get("Location")
        def view(request):
            request.GET.get("a"), request.session.get("a"), Job.objects.get().extra.get("a")
            request.added_by_middleware.get()
    """) == ["app.py:14 call possible"]


def test_relations_and_form_factories_name_fields():
    check_uses("""
        #- shop/models.py
        from django.db import models
        from django.db.models import Q
        class Author(models.Model):
            co$0de = models.CharField(unique=True)
        class Book(models.Model):
            code = models.CharField()
            author = models.ForeignKey("Author", models.CASCADE, to_field="code")
            #                                                              ^^^^
            editor = models.ForeignKey(Author, limit_choices_to={"code__gt": ""})
            #                                                     ^^^^
            readers = models.ManyToManyField(Author, limit_choices_to=~Q(code=""))
            #                                                            ^^^^
        #- shop/forms.py
        from django import forms
        from .models import Author, Book
        forms.modelform_factory(Author, fields=["code"], labels=dict(code=""))
        #                                        ^^^^                ^^^^
        forms.modelformset_factory(model=Author, exclude=("code",))
        #                                                  ^^^^
        forms.inlineformset_factory(Author, Book, fields=["code"])
        forms.ModelChoiceField(Author.objects.all(), to_field_name="code")
        #                                                           ^^^^
    """)
