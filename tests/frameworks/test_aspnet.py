"""ASP.NET Core's routes and requests, and the types that its services and Entity Framework give."""

import pytest
from markers import Fixture, where_used


def endpoints(text):
    answer = Fixture(text).ask(lambda navigator: navigator.endpoints())
    return sorted(f"{'|'.join(e.methods) or 'ANY'} {e.path} {e.name}" for e in answer.items)


ORDERS = """
    //- Api/Base.cs
    using Microsoft.AspNetCore.Mvc;
    static class Paths { public const string Root = "api"; }
    [ApiController, Route(Paths.Root + "/[controller]")]
    public abstract class Base : ControllerBase { [HttpGet("ping")] public void Ping() {} }
    //- Api/Orders.cs
    using Microsoft.AspNetCore.Mvc;
    public class OrdersController : Base {
        [HttpGet] public void List() {}
        [HttpGet("{id:int:min(1)}")] public void $0Show(int id) {}
        [HttpGet("{name}")] public void Show(string name) {}
        [HttpPut, HttpPost, Route("[action]/{page=1}")] public void SaveAsync() {}
        [HttpDelete("/purge")] public void Purge() {}
        [NonAction] public void Helper() {}
        void Hidden() {}
    }
"""


def test_attributes_make_routes_with_inherited_prefixes_and_actions():
    assert endpoints(ORDERS) == [
        "DELETE /purge Purge",
        "GET /api/Orders List",
        "GET /api/Orders/ping Ping",
        "GET /api/Orders/{id} Show",
        "GET /api/Orders/{name} Show",
        "PUT|POST /api/Orders/Save/{page} SaveAsync",
    ]


def test_a_request_reaches_its_action_in_any_letter_case():
    assert where_used(
        ORDERS
        + """
    //- Tests/OrdersTests.cs
    class OrdersTests {
        async Task Go(HttpClient client, int id) {
            await client.GetAsync("/api/orders/7");
            await client.GetFromJsonAsync<Order>($"/api/Orders/{id}?full=1");
            var request = new HttpRequestMessage(HttpMethod.Get, "/api/orders/" + 7 * id);
            await client.GetAsync("/api/orders/ping");
            await client.GetAsync("/api/orders/latest");
            await client.DeleteAsync("/api/orders/7");
        }
    }
    """
    ) == [
        "Tests/OrdersTests.cs:3 link resolved",
        "Tests/OrdersTests.cs:4 link resolved",
        "Tests/OrdersTests.cs:5 link possible",
    ]


def test_a_controller_with_no_route_follows_its_project_s_convention():
    assert endpoints("""
        //- Program.cs
        var app = WebApplication.CreateBuilder().Build();
        app.MapControllerRoute(name: "default", pattern: "{controller=Home}/{action=Index}/{id?}");
        //- Home.cs
        public class HomeController : Controller {
            public void Index() {}
            [HttpPost, ActionName("Send")] public void Contact() {}
            public override void OnActionExecuting(Context context) {}
        }
    """) == [
        "ANY / Index",
        "ANY /Home Index",
        "ANY /Home/Index/{id} Index",
        "POST /Home/Send/{id} Contact",
    ]


def test_minimal_apis_compose_groups_across_methods():
    assert endpoints("""
        //- Program.cs
        var app = WebApplication.CreateBuilder().Build();
        app.MapGet("/health", Todos.Health);
        var api = app.MapGroup("/api").RequireAuthorization();
        api.MapGroup("todos").WithTags("todo").MapTodos();
        app.MapAdmin();
        //- Todos.cs
        static class Todos {
            public static void MapTodos(this RouteGroupBuilder group) {
                group.MapPut("/{id:int?}", Update).WithName("update");
            }
            public static void MapAdmin(this IEndpointRouteBuilder app) {
                app.MapGroup("admin").MapDelete("cache", Clear);
            }
            public static void Health() {} static void Update() {} static void Clear() {}
        }
    """) == ["DELETE /admin/cache Clear", "GET /health Health", "PUT /api/todos/{id} Update"]


def test_a_lambda_is_named_for_its_route():
    text = """
        //- Program.cs
        var app = WebApplication.CreateBuilder().Build();
        app.MapGroup("/api").MapGet("rate.json", (Tax tax) => tax.Rate());
        class Tax { public int Rate() => 1; }
    """
    assert endpoints(text) == ["GET /api/rate.json GET /rate.json"]
    answer = Fixture(text).ask(lambda navigator: navigator.where_used("Tax.Rate"))
    assert [use.container for use in answer.items] == ["GET /rate.json"]


@pytest.mark.parametrize(
    "code",
    [
        "services.GetRequiredService<Line>().Pay();",
        "options.Value.Pay();",
        "(await db.Orders.AsNoTracking().FirstAsync(order => true)).Lines[0].Pay();",
        "db.Set<Order>().Include(order => order.Lines).ThenInclude(line => line.Pay());",
        "model.Entity<Order>().HasMany(o => o.Lines).WithOne().HasForeignKey(l => l.Pay());",
    ],
)
def test_types_flow_through_services_and_queries(code):
    assert where_used(f"""
        //- Web.csproj
        <Project Sdk="Microsoft.NET.Sdk.Web"><ImplicitUsings>enable</ImplicitUsings></Project>
        //- a.cs
        using Microsoft.EntityFrameworkCore; using Microsoft.Extensions.Options;
        class Line {{ public int $0Pay() => 0; }} class Order {{ public List<Line> Lines; }}
        class Db : DbContext {{ public DbSet<Order> Orders; }}
        class A(IServiceProvider services, IOptions<Line> options, Db db, ModelBuilder model) {{
            async void Go() {{ {code} }}
        }}
    """) == ["a.cs:5 call resolved"]


def test_accept_verbs_with_a_route_and_urls_that_are_constructed():
    text = """
        //- Cart.cs
        using Microsoft.AspNetCore.Mvc;
        [Route("api")]
        public class CartController : ControllerBase {
            [AcceptVerbs("GET", "PUT", Route = "cart/{id}")] public void Sh$0ow(int id) {}
        }
        //- Tests.cs
        class Tests {
            static readonly Uri Host = new("http://localhost"), Api = new Uri(Host, "api/");
            void Run(HttpClient client, int id) {
                client.GetAsync(new Uri("/api/cart/1", UriKind.Relative));
                client.GetAsync(new Uri(Api, $"cart/{id}"));
                client.GetAsync(string.Format("/api/{1}/{0:D}", id, "cart"));
                client.GetAsync(String.Join("/", "/api", "cart", id));
                client.GetAsync(string.Concat("/api/cart/", id));
                client.GetAsync(new Uri(Api, "stock/1"));
            }
        }
    """
    assert endpoints(text) == ["GET|PUT /api/cart/{id} Show"]
    assert where_used(text) == [f"Tests.cs:{line} link resolved" for line in range(4, 9)]
