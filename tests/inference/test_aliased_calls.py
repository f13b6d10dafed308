from markers import where_used

APP = """
    #- auth.py
    class Auth:
        def check(self): ...
    class App:
        def __init__(self, given):
            self.auth = Auth()
            self.fixed = self.auth.check
            self.either = given or self.auth.check
            self.replaced = self.auth.check
    #- use.py
    from auth import App
    app = App(None)
    app.fixed()
    app.either()
    app.replaced()
    app.replaced = print
"""


def test_a_call_of_a_stored_method_is_sure_if_nothing_else_is_stored_there():
    assert where_used(APP, "Auth.check", roles=["call"]) == [
        "use.py:3 call resolved",
        "use.py:4 call possible",
        "use.py:5 call possible",
    ]
