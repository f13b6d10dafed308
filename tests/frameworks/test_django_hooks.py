"""What Django and its REST framework call for us counts as called."""

from markers import callees, callers, check_definition, check_references, where_used


def test_a_forms_cleaner_is_run_by_validation_and_handed_over_with_its_class():
    fixture = """
        #- forms.py
        from django import forms
        class Named:
            def clean_na$0me(self): ...
        class Signup(Named, forms.Form):
            LIMIT = 3
        class Other(Signup):
            def clean_name(self): ...
        #- views.py
        from forms import Other, Signup
        def signup(data):
            return Signup(data).is_valid(), Signup.LIMIT
        def other(data):
            return Other(data).is_valid()
        class Page:
            form_class = Signup
    """
    assert where_used(fixture) == ["views.py:3 link resolved", "views.py:7 read resolved"]
    assert callers(fixture) == ["views.signup", "views.Page"]


def test_a_views_hook_is_called_from_where_the_view_is_routed_and_a_helper_is_not():
    fixture = """
        #- views.py
        from django.views.generic import ListView
        class Jobs(ListView):
            def get_queryset(self): ...
            def helper(self): ...
        #- urls.py
        import views
        jobs = views.Jobs.as_view()
    """
    assert where_used(fixture, "Jobs.get_queryset") == ["urls.py:2 read resolved"]
    assert where_used(fixture, "Jobs.helper") == []


def test_a_views_get_is_guessed_only_on_what_is_named_like_a_view():
    assert where_used("""
        #- views.py
        from django.views import View
        class Page(View):
            def g$0et(self, request): ...
        def run(view, options):
            options.get("a")
            view.get(None)
    """) == ["views.py:6 call possible"]


def test_a_create_on_the_objects_of_an_unknown_model_is_not_ours():
    assert where_used("""
        #- app.py
        import django
        class Factory:
            def cre$0ate(self): ...
        def run(model, maker):
            model.objects.create()
            maker.create()
    """) == ["app.py:6 call possible"]


MODEL_SIGNALS = """
    #- shop/models.py
    from django.db import models
    class Order(models.Model):
        def total(self): ...
    class Note(models.Model):
        def total(self): ...
    #- shop/signals.py
    from django.db.models import signals
    from django.dispatch import receiver
    @receiver(signals.post_save, sender="shop.Order")
    def saved(sender, instance, **more): instance.total()
    def deleted(sender, instance, **more): ...
    signals.pre_delete.connect(deleted, "shop.Order")
    #- shop/use.py
    from .models import Note, Order
    def place(): Order.objects.create()
    def change(order: Order): order.save()
    def drop(): Order.objects.filter(pk=1).delete()
    def note(): Note().save(), Note().delete()
    async def later(): await Order.objects.aget_or_create()
"""


def test_a_model_signal_is_sent_by_saving_or_deleting_its_sender():
    assert where_used(MODEL_SIGNALS, "saved") == [
        "shop/signals.py:3 read resolved",
        "shop/use.py:2 link resolved",
        "shop/use.py:3 link resolved",
        "shop/use.py:6 link resolved",
    ]
    assert callers(MODEL_SIGNALS, "deleted") == ["shop.signals", "shop.use.drop"]


def test_a_receivers_instance_is_one_of_its_sender():
    assert where_used(MODEL_SIGNALS, "Order.total") == ["shop/signals.py:4 call resolved"]
    assert where_used(MODEL_SIGNALS, "Note.total") == []


def test_a_signal_of_ours_joins_send_and_receiver_both_ways():
    fixture = """
        #- signals.py
        import django.dispatch
        paid = django.dispatch.Signal()
        sent = django.dispatch.Signal()
        #- mail.py
        from django.dispatch import receiver
        from signals import paid
        @receiver([paid])
        def thank(sender, **more): ...
        #- till.py
        import signals
        def pay(): signals.paid.send(sender=None)
        def ship(): signals.sent.send(sender=None)
    """
    assert callers(fixture, "thank") == ["mail", "till.pay"]
    assert callees(fixture, "pay") == ["mail.thank"]
    assert callees(fixture, "ship") == []


def test_the_settings_call_middleware_functions_and_an_apps_ready():
    fixture = """
        #- settings.py
        INSTALLED_APPS = ["shop"]
        MIDDLEWARE = ["shop.web.Timer"]
        TEMPLATES = [{"OPTIONS": {"context_processors": ["shop.web.brand"]}}]
        #- shop/__init__.py
        #- shop/apps.py
        from django.apps import AppConfig
        class Shop(AppConfig):
            def ready(self): ...
        #- shop/web.py
        class Timer:
            def __call__(self, request): ...
            def helper(self): ...
        def brand(request): ...
    """
    for called in ("Timer.__call__", "brand", "Shop.ready"):
        assert callers(fixture, called) == ["settings"]
    assert callers(fixture, "Timer.helper") == []


COMMANDS = """
    #- shop/management/commands/purge.py
    from django.core.management import BaseCommand
    class Command(BaseCommand):
        def handle(self): ...
    #       ^^^^^^
    #- shop/management/commands/load.py
    from django.core.management import BaseCommand
    class Command(BaseCommand):
        def handle(self): ...
    #- nightly.py
    from django.core.management import call_command
    call_command("pu$0rge")
    call_command("load")
"""


def test_call_command_runs_the_command_of_that_name():
    check_definition(COMMANDS)
    assert where_used(COMMANDS, "purge.Command.handle") == [
        "nightly.py:2 link resolved",
        "shop/management/commands/purge.py:2 read resolved",
    ]


def test_an_admin_calls_its_actions_and_columns():
    fixture = """
        #- admin.py
        from django.contrib import admin
        def publish(modeladmin, request, queryset): ...
        class Posts(admin.ModelAdmin):
            actions = [publish, "hide"]
            list_display = ["state"]
            def hide(self, request, queryset): ...
            def state(self, obj): ...
    """
    for called in ("publish", "Posts.hide", "Posts.state"):
        assert callers(fixture, called) == ["admin.Posts"]


API = """
    #- models.py
    from django.db import models
    class Team(models.Model):
        def title(self): ...
    class Job(models.Model):
        team = models.ForeignKey(Team, models.CASCADE)
    #- api.py
    from rest_framework import serializers, viewsets
    from models import Job
    class JobSerializer(serializers.ModelSerializer):
        owner = serializers.SerializerMethodField()
        label = serializers.CharField(source="team.title")
        class Meta:
            model = Job
        def get_owner(self, job): return job.team.title()
        def get_helper(self): ...
        def validate_team(self, team): ...
    class Jobs(viewsets.ModelViewSet):
        serializer_class = JobSerializer
        def perform_create(self, serializer): serializer.save().team.title()
        def retrieve(self, request): return self.get_serializer(self.get_object()).data
    def check(data): return JobSerializer(data=data).is_valid()
"""


def test_a_serializers_methods_are_run_by_data_and_by_validation():
    assert where_used(API, "get_owner") == [
        "api.py:4 read resolved",
        "api.py:12 read resolved",
        "api.py:14 link resolved",
    ]
    assert callers(API, "validate_team") == ["api.Jobs", "api.check"]
    assert where_used(API, "get_helper") == []


def test_serializers_and_viewsets_know_their_model():
    assert where_used(API, "Team.title") == [
        "api.py:5 read resolved",
        "api.py:8 call resolved",
        "api.py:13 call resolved",
    ]


def test_a_serializer_lists_fields_of_its_model():
    check_references("""
        #- models.py
        from django.db import models
        class Job(models.Model):
            d$0ue = models.DateField()
        #- api.py
        from rest_framework import serializers
        from models import Job
        class Jobs(serializers.ModelSerializer):
            class Meta:
                model = Job
                fields = ["id", "due"]
                #                ^^^
                read_only_fields = ("due",)
                #                    ^^^
    """)
