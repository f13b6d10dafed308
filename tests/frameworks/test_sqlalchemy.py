from marked_uses import check_uses
from markers import callers, check_definition, check_references

CLASSIC = """
    #- app/db.py
    from flask_sqlalchemy import SQLAlchemy
    db = SQLAlchemy()
    #- app/shelf.py
    from app.db import db
    class Shelf(db.Model):
        id = db.Column(db.Integer)
        books = db.relationship("Book", backref="shelf")
        loans = db.relationship("Book", lazy="dynamic")
        def label(self): ...
"""


def test_a_relationship_holds_the_model_that_its_string_names():
    check_references(
        CLASSIC
        + """
    #- app/book.py
    from app.db import db
    class Book(db.Model):
        shelf_id = db.Column(db.Integer, db.ForeignKey("shelf.id"))
        def la$0bel(self): ...
    #- app/use.py
    from app.shelf import Shelf
    shelf = Shelf.query.filter_by(id=1).first()
    shelf.label()
    for book in shelf.books:
        book.label(), book.shelf.label()
        #    ^^^^^
    shelf.loans.order_by().first().label()
    #                              ^^^^^
    """,
        possible="always",
    )


def test_a_backref_is_a_field_of_the_other_model():
    check_references("""
        #- models.py
        from sqlalchemy.orm import backref, declarative_base, relationship
        Base = declarative_base()
        class Shelf(Base): ...
        class Book(Base):
            shelf = relationship(Shelf, backref=backref("bo$0oks"))
        #- use.py
        from models import Book, Shelf
        Shelf(books=[]).books, Book().books
        #     ^^^^^     ^^^^^
    """)


def test_a_query_class_knows_its_model():
    check_references(
        """
        #- models.py
        from flask_sqlalchemy import SQLAlchemy
        from flask_sqlalchemy.query import Query
        db = SQLAlchemy()
        class Live(Query):
            def newest(self):
                return self.filter().first()
        class Book(db.Model):
            query_class = Live
            def la$0bel(self): ...
        Book.query.filter().newest().label()
        #                            ^^^^^
        [book.label() for book in Book.query.limit(1)]
        #     ^^^^^
        db.session.get(Book, 1).label(), db.get_or_404(Book, 1).label()
        #                       ^^^^^                           ^^^^^
        db.session.scalars(db.select(Book)).one().label()
        #                                         ^^^^^
    """
    )


def test_a_session_or_a_plain_query_is_not_our_get():
    check_references(
        """
        #- models.py
        from flask_sqlalchemy import SQLAlchemy
        from flask_sqlalchemy.query import Query
        db = SQLAlchemy()
        class Book(db.Model):
            class Live(Query):
                def g$0et(self, key): ...
            query_class = Live
        class Shelf(db.Model): ...
        Book.query.get(1), Shelf.query.get(1), db.session.get(Book, 1)
        #          ^^^
    """,
        possible="always",
    )


def test_statements_carry_their_model_through_sessions():
    check_uses("""
        #- models.py
        from sqlalchemy import select, update
        from sqlalchemy.ext.asyncio import async_sessionmaker
        from sqlalchemy.orm import DeclarativeBase, Mapped, Session, relationship, validates
        class Base(DeclarativeBase): ...
        class Book(Base):
            ti$0tle: Mapped[str]
            @validates("title")
            #           ^^^^^
            def check(self, key, value): ...
        class Shelf(Base):
            title: Mapped[str]
            books: Mapped[list["Book"]] = relationship(order_by="Book.title")
            #                                                         ^^^^^
        def synchronous(session: Session):
            session.query(Book).filter_by(title="").one().title
            #                             ^^^^^           ^^^^^
            session.query(Shelf).filter_by(title="").join(Book).filter_by(title="")
            #                                                             ^^^^^
            for shelf, book in session.execute(select(Shelf, Book)):
                shelf.title, book.title, shelf.books[0].title
                #                 ^^^^^                 ^^^^^
            update(Book).where().values(title="")
            #                           ^^^^^
        async def asynchronous():
            async with async_sessionmaker()() as session:
                (await session.execute(select(Book).where())).scalars().first().title
                #                                                               ^^^^^
    """)


def test_an_annotation_names_a_model_that_is_not_imported():
    check_uses("""
        #- book.py
        from sqlmodel import SQLModel
        class Book(SQLModel, table=True):
            sh$0elf: int
        #- shelf.py
        from sqlmodel import Relationship, Session, SQLModel, select
        class Shelf(SQLModel, table=True):
            books: list["Book"] = Relationship(back_populates="shelf")
            #                                                  ^^^^^
        def first(session: Session):
            return session.exec(select(Shelf)).one().books[0].shelf
            #                                                 ^^^^^
    """)


def test_definition_of_a_model_in_a_string():
    check_definition("""
        #- a/models.py
        from sqlalchemy.orm import DeclarativeBase
        class Book(DeclarativeBase): ...
        #     ^^^^
        #- a/shelf.py
        from sqlalchemy.orm import DeclarativeBase, relationship
        class Shelf(DeclarativeBase):
            books = relationship("Bo$0ok")
        #- b/models.py
        from sqlalchemy.orm import DeclarativeBase
        class Book(DeclarativeBase): ...
    """)


def test_hybrid_properties_declared_attributes_and_enum_columns():
    check_references("""
        #- models.py
        import enum
        from sqlalchemy import Column, Enum
        from sqlalchemy.ext.hybrid import hybrid_property
        from sqlalchemy.orm import DeclarativeBase, declared_attr, relationship
        class State(enum.Enum):
            def la$0bel(self): ...
        class Book(DeclarativeBase):
            _state = Column(Enum(State))
            @hybrid_property
            def state(self): return self._state
        class Lent:
            @declared_attr
            def book(cls): return relationship("Book")
        class Loan(Lent, DeclarativeBase): ...
        Loan().book.state.label()
        #                 ^^^^^
    """)


def test_listeners_count_as_called():
    text = """
        #- events.py
        from sqlalchemy import event
        @event.listens_for(object, "before_insert")
        def stamp(): ...
        def audit(): ...
        def install():
            event.listen(object, "after_insert", audit)
    """
    assert callers(text, "stamp") == ["events"]
    assert callers(text, "audit") == ["events.install"]


def test_an_annotated_statement_gives_its_model():
    check_references("""
        #- models.py
        from sqlalchemy import Select
        from sqlalchemy.orm import DeclarativeBase, Session
        class Book(DeclarativeBase):
            def la$0bel(self): ...
        def read(session: Session, books: Select[tuple[Book]]):
            session.scalar(books).label(), session.execute(books).scalar_one().label()
            #                     ^^^^^                                        ^^^^^
    """)


def test_a_query_class_that_an_option_installs_stays_possible():
    check_references(
        """
        #- models.py
        from sqlalchemy.orm import DeclarativeBase, Query, sessionmaker
        class Live(Query):
            def g$0et(self, key): ...
        class Book(DeclarativeBase): ...
        sessionmaker(query_cls=Live)().query(Book).get(1)
        #                                          ^^^
        def read(query, row): query.get(1), row.get("title")
        #                           ^^^
    """,
        possible="always",
    )


def test_the_keys_of_an_update_are_fields():
    check_uses("""
        #- models.py
        from flask_sqlalchemy import SQLAlchemy
        db = SQLAlchemy()
        class Book(db.Model):
            ti$0tle = db.Column(db.String)
        class Shelf(db.Model):
            title = db.Column(db.String)
        #- views.py
        from models import Book, Shelf, db
        Book.query.filter_by(id=1).update({"title": ""}, synchronize_session=False)
        #                                   ^^^^^
        db.session.query(Book).join(Shelf).update(dict(title=""))
        #                                              ^^^^^
        Shelf.query.update({"title": ""})
        {}.update({"title": ""})
        #- statements.py
        from sqlalchemy import insert, update
        from models import Book
        update(Book).where(Book.id == 1).values({"title": ""})
        #                                         ^^^^^
        insert(Book).values([{"title": "a"}, {"title": "b"}])
        #                      ^^^^^           ^^^^^
    """)
