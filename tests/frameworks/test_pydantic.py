from marked_uses import check_uses
from markers import callers


def test_constructors_copies_and_validators_name_a_field():
    check_uses("""
        #- models.py
        from pydantic import BaseModel, TypeAdapter, field_validator
        class Book(BaseModel):
            ti$0tle: str
            @field_validator("title", mode="before")
            #                 ^^^^^
            @classmethod
            def strip(cls, value): ...
        class Shelf(BaseModel):
            title: str
        TypeAdapter(list[Book]).validate_json("")[0].title
        #                                            ^^^^^
        #- use.py
        from models import Book, Shelf
        Book.model_validate({}).title, Shelf.model_validate({}).title
        #                       ^^^^^
        Book.model_construct(title="").model_copy(update={"title": ""}).title
        #                    ^^^^^                         ^^^^^        ^^^^^
        Book.model_validate({}).model_copy(update=dict(title=""))
        #                                              ^^^^^
        Book(title="é").model_dump(exclude={"title"})
        #    ^^^^^                           ^^^^^
    """)


def test_version_1():
    check_uses("""
        #- models.py
        from pydantic.v1 import BaseModel, validator
        class Book(BaseModel):
            ti$0tle: str
        class Novel(Book):
            @validator("title")
            #           ^^^^^
            def strip(cls, value): ...
        Novel.parse_obj({}).copy(update={"title": ""}).title
        #                                 ^^^^^        ^^^^^
    """)


def test_validators_count_as_called():
    text = """
        #- models.py
        from typing import Annotated
        from pydantic import AfterValidator, BaseModel, model_validator
        def even(number): ...
        class Book(BaseModel):
            pages: Annotated[int, AfterValidator(even)]
            @model_validator(mode="after")
            def check(self): ...
    """
    assert callers(text, "check") == callers(text, "even") == ["models.Book"]
