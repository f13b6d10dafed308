"""Implementations, supertypes and subtypes."""

from markers import Fixture, check_spans

from ragnav_lsp import Navigator


def check_implementation(text):
    check_spans(text, Navigator.implementation)


def step(text, question):
    fixture = Fixture(text)
    return [one.name for one in fixture.ask(lambda n: question(n, fixture.cursor)).items]


PYTHON = """
    #- base.py
    class Root: ...
    class Job(Root, dict):
        def run(self): ...
    #- jobs.py
    from base import Job as Task
    class Mail(Task): ...
    class Batch(list[Task]): ...
    class Urgent(Mail):
        def run(self): ...
    class Unrelated:
        def run(self): ...
"""


def test_python_classes_one_step_at_a_time():
    text = PYTHON.replace("class Job", "class $0Job")
    assert step(text, Navigator.types_at) == ["Job"]
    assert step(text, Navigator.supertypes) == ["Root"]
    assert step(text, Navigator.subtypes) == ["Mail"]
    assert step(PYTHON.replace("def run", "def $0run", 1), Navigator.types_at) == []


def test_a_class_is_implemented_at_every_depth():
    check_implementation("""
        #- a.py
        class $0A(C): ...
        class B(A): ...
        #     ^
        class C(B): ...
        #     ^
    """)


def test_a_call_leads_to_the_method_and_its_overrides():
    check_implementation("""
        #- a.py
        class A:
            def run(self): ...
            #   ^^^
        class B(A): ...
        class C(B):
            def run(self): ...
            #   ^^^
        class D:
            def run(self): ...
        def f(a: A): a.$0run()
    """)


def test_a_function_is_its_own_implementation():
    check_implementation("""
        #- a.py
        def f(): ...
        #   ^
        $0f()
    """)


GO = """
    //- go.mod
    module m
    //- api/api.go
    package api
    import "io"
    type Named interface { Name() string }
    type Store interface {
        Named
        io.Closer
        Put(key []byte, values ...any) error
    }
    //- disk/disk.go
    package disk
    type base struct{}
    func (base) Name() string { return "" }
    func (base) Put(k []uint8, v ...interface{}) (err error) { return }
    type Disk struct{ *base }
    func (Disk) Close() error { return nil }
    type Fewer struct{ base }
    type Other struct{ base }
    func (Other) Close() error { return nil }
    func (Other) Put(key string, values ...any) error { return nil }
"""


def test_go_types_satisfy_interfaces_by_names_and_signatures():
    assert step(GO.replace("type Store", "type $0Store"), Navigator.subtypes) == ["Disk"]
    named = step(GO.replace("type Named", "type $0Named"), Navigator.subtypes)
    assert named == ["Store", "base", "Disk", "Fewer", "Other"]
    assert step(GO.replace("type Disk", "type $0Disk"), Navigator.supertypes) == ["Named", "Store"]
    assert step(GO.replace("type Other", "type $0Other"), Navigator.supertypes) == ["Named"]


def test_go_implementations_lead_both_ways():
    check_implementation("""
        //- a.go
        package p
        type I interface { $0M(); N() }
        type half struct{}
        func (half) M() {}
        //          ^
        type whole struct{ half }
        func (whole) N() {}
        type lone struct{}
        func (lone) M() {}
    """)
    check_implementation("""
        //- a.go
        package p
        type I interface { M() }
        //                 ^
        type T int
        func (T) $0M() {}
    """)
