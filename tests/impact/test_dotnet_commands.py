"""Which .NET tests a change reaches, and the command that selects them."""

from markers import Fixture, ask_both

SOURCES = """
    //- Core/Core.csproj
    <Project />
    //- Core/Tax.cs
    namespace Shop;
    public class Tax { public static int Rate() => 1; }
    //- Checks/Checks.csproj
    <Project><PackageReference Include="Microsoft.NET.Test.Sdk" /></Project>
    //- Checks/Contract.cs
    namespace Shop.Checks;
    public class SlowAttribute : FactAttribute {}
    public abstract class Contract { [Slow] public void Holds() { Tax.Rate(); } }
    //- Checks/Carts.cs
    namespace Shop.Checks;
    public class Carts : Contract {
        [Fact] public void Unrelated() {}
        public class Empty { [Theory, InlineData(1)] public void IsFree(int n) { Tax.Rate(); } }
    }
    //- Checks/Tills.cs
    namespace Shop.Checks;
    public class Tills {
        [SetUp] public void Open() { Tax.Rate(); }
        [Test] public void Rings() {}
    }
    public class Desks {
        public Desks() { Tax.Rate(); }
        [Fact] public void Sells() {}
    }
"""


def test_dotnet_runs_the_reached_tests_of_a_project(repo):
    files = Fixture(SOURCES).files
    repo.write(files).commit()
    repo.write({"Core/Tax.cs": files["Core/Tax.cs"].replace("1", "2")})
    (command,) = ask_both(repo.root, lambda navigator: navigator.impact()).commands
    *program, selection = command.argv
    assert (command.cwd, program) == ("Checks", ["dotnet", "test", "Checks.csproj", "--filter"])
    assert sorted(selection.split("|")) == [
        f"FullyQualifiedName~Shop.Checks.{name}"
        for name in ("Carts+Empty.IsFree", "Carts.Holds", "Desks.", "Tills.")
    ]


def test_code_in_a_test_project_is_test_code_whatever_its_path():
    answer = Fixture(SOURCES).ask(lambda navigator: navigator.where_used("Tax.Rate", tests=False))
    assert answer.items == []
