from markers import where_used


def test_a_field_calls_its_validator():
    text = """
        #- forms.py
        from wtforms import Form, StringField
        class Login(Form):
            name = StringField()
        class Signup(Login):
            def validate_name(self, field): ...
            def validate_age(self, field): ...
    """
    assert where_used(text, "validate_name") == ["forms.py:3 link resolved"]
    assert where_used(text, "validate_age") == []
