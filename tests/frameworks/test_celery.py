from markers import callees, callers

TASKS = """
    #- shop/__init__.py
    #- shop/tasks.py
    from celery import shared_task
    @shared_task
    def mail(): ...
    @shared_task(name="sweep-carts")
    def sweep(): ...
    #- shop/views.py
    from shop import tasks
    from shop.tasks import mail as send
    def now(): send.delay()
    def later(): tasks.mail.apply_async(countdown=1)
    def chained(): return send.s() | tasks.sweep.si()
    def by_name(app): app.send_task("shop.tasks.mail"), app.send_task("shop.tasks.sweep")
    def unrelated(mail): mail.delay()
    #- shop/settings.py
    BEAT = {"nightly": {"task": "sweep-carts", "schedule": 60}}
"""


def test_starting_a_task_calls_it():
    starters = {f"shop.views.{name}" for name in ("now", "later", "chained", "by_name")}
    assert set(callers(TASKS, "shop.tasks.mail")) == starters
    assert callees(TASKS, "now") == callees(TASKS, "by_name") == ["shop.tasks.mail"]


def test_a_task_with_a_name_has_only_that_name():
    assert set(callers(TASKS, "sweep")) == {"shop.views.chained", "shop.settings"}
