"""Which JUnit tests a change reaches, and the commands of Maven and Gradle that select them."""

from markers import Fixture, ask_both

SOURCES = """
    //- core/src/main/java/shop/Tax.java
    package shop;
    public class Tax { public static int rate() { return 1; } }
    //- app/src/test/java/shop/Contract.java
    package shop;
    abstract class Contract { @Test void holds() { Tax.rate(); } }
    //- app/src/test/java/shop/CartTest.java
    package shop;
    class CartTest extends Contract {
        @Test void unrelated() {}
        @Nested class Empty { @ParameterizedTest void isFree(int n) { Tax.rate(); } }
    }
    //- app/src/test/java/shop/TillTest.java
    package shop;
    class TillTest {
        @BeforeEach void open() { Tax.rate(); }
        @Test void rings() {}
    }
"""
SELECTED = ["shop.CartTest#holds", "shop.CartTest$Empty#isFree", "shop.TillTest", "shop.TillTest$*"]


def command_with(repo, build_files):
    files = Fixture(SOURCES).files
    repo.write(files | build_files).commit()
    path = "core/src/main/java/shop/Tax.java"
    repo.write({path: files[path].replace("1", "2")})
    (command,) = ask_both(repo.root, lambda navigator: navigator.impact()).commands
    return command


def test_maven_runs_one_module_of_its_build(repo):
    poms = {"pom.xml": "<module>app</module>", "app/pom.xml": "", "core/pom.xml": ""}
    command = command_with(repo, poms)
    assert (command.cwd, command.argv[:5]) == (".", ["mvn", "test", "-pl", "app", "-am"])
    assert sorted(command.argv[-1].removeprefix("-Dtest=").split(",")) == SELECTED


def test_gradle_runs_in_the_project_through_its_wrapper(repo):
    command = command_with(repo, {"settings.gradle": "include 'app', 'core'", "gradlew": ""})
    assert (command.cwd, command.argv[:2]) == ("app", ["../gradlew", "test"])
    assert sorted(command.argv[2:]) == sorted(f"--tests={s.replace('#', '.')}" for s in SELECTED)
