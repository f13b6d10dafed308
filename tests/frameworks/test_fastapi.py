from markers import callees, callers, check_references

APP = """
    #- deps.py
    from typing import Annotated, Any
    from fastapi import Depends
    class User:
        def gr$0eet(self): ...
    def get_user():
        yield User()
    CurrentUser = Annotated[User, Depends(get_user)]
    Anyone = Annotated[Any, Depends(get_user)]
    #- routes.py
    import deps
    from typing import Annotated
    from fastapi import APIRouter, Depends
    from deps import Anyone, CurrentUser, User, get_user
    router = APIRouter()
    def by_default(get_user=Depends(get_user)):
        get_user.greet()
        #        ^^^^^
    def annotated(user: Annotated[object, Depends(deps.get_user)]):
        user.greet()
        #    ^^^^^
    def by_alias(user: CurrentUser): ...
    def by_vague_alias(user: Anyone):
        user.greet()
        #    ^^^^^
    @router.get("/", dependencies=[Depends(get_user)])
    def guarded(): ...
    def by_class(user: User = Depends()): ...
    def by_annotated_class(user: Annotated[User, Depends()]): ...
"""


def test_a_dependency_gives_the_parameter_its_type():
    check_references(APP)


def test_a_dependency_is_called_for_each_function_that_has_it():
    handlers = ("by_default", "annotated", "by_alias", "by_vague_alias", "guarded")
    assert set(callers(APP, "deps.get_user")) == {"deps", *(f"routes.{name}" for name in handlers)}
    assert callees(APP, "by_alias") == callees(APP, "guarded") == ["deps.get_user"]


def test_depends_alone_calls_the_annotated_class():
    assert callees(APP, "by_class") == callees(APP, "by_annotated_class") == ["deps.User"]
