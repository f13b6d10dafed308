"""Routes and requests in JavaScript and Go."""

from markers import Fixture, callers, where_used


def requests(text):
    """The line of each request that reaches the symbol at the cursor, with `?` if it only may."""
    uses = (use.split() for use in where_used(text))
    links = [(place, certainty) for place, role, certainty in uses if role == "link"]
    lines = {path: content.split("\n") for path, content in Fixture(text).files.items()}
    return sorted(
        lines[path][int(number) - 1].rpartition("// ")[2] + "?" * (certainty == "possible")
        for place, certainty in links
        for path, number in [place.split(":")]
    )


EXPRESS = """
    //- server/items.js
    const wrap = require("async-wrapper")
    const up$0date = wrap(async (req, res) => {})
    module.exports = { update, read(req, res) {} }
    //- server/routes.js
    const router = require("express").Router()
    const items = require("./items")
    router.put("/all", items.read)
    router.route("/:id").get(items.read).put(auth(), items.update)
    module.exports = router
    //- server/app.js
    const express = require("express")
    const app = express()
    app.use("/api/items", cors(), require("./routes"))
"""


def test_fetch_and_supertest_reach_express():
    assert requests(
        EXPRESS
        + """
    //- web/fetch.ts
    const ROOT = "/api"
    fetch(`${ROOT}/items/${id}?full=1`, { method: "PUT" }) // template
    const url = ROOT + "/items/" + id, options = { method: "put" }
    fetch(url, options) // variables
    fetch(`${process.env.API}/items/3`, { method: "PUT" }) // unknown base
    fetch("/api/items/3") // other method
    fetch("/api/items/all", { method: "PUT" }) // earlier route
    fetch("https://elsewhere.org/api/items/3", { method: "PUT" }) // other site
    fetch(anything, { method: "PUT" }) // unreadable
    function send(path: string, init?: RequestInit) { return fetch(ROOT + path, { ...init }) }
    send("/items/3", { method: "PUT" }) // helper
    send("/items/3") // helper with other method
    //- server/app.test.js
    const request = require("supertest")
    request(app).put("/api/items/3").send({}) // supertest
    """
    ) == ["helper", "supertest", "template", "unknown base?", "variables"]


def test_the_optional_parts_of_express_5():
    text = """
        //- app.js
        const express = require("express"), app = express()
        function users(req, res) {}
        function files(req, res) {}
        app.get("/users{/:id}", users)
        app.get("/files/{*rest}", files)
        //- use.js
        fetch("/users") // all
        fetch("/users/3") // one
        fetch("/files/a/b") // nested
    """
    assert requests(text.replace("users(", "us$0ers(")) == ["all", "one"]
    assert requests(text.replace("files(", "fi$0les(")) == ["nested"]


def test_clients_have_a_base_url():
    assert requests(
        EXPRESS
        + """
    //- web/client.ts
    import axios from "axios"
    export const shop = axios.create({ baseURL: "/api/" })
    export const other = axios.create({ baseURL: "/other" })
    axios.defaults.baseURL = "/api/items"
    //- web/use.ts
    import axios from "axios"
    import createClient from "openapi-fetch"
    import { shop, other } from "./client"
    shop.put(`/items/${id}`, body) // instance
    shop({ url: "/items/3", method: "put" }) // options
    other.put("/items/3") // other base
    axios.put("/3") // default
    createClient({ baseUrl: "/api" }).PUT("/items/{id}", {}) // openapi-fetch
    class ItemsApi { update(id) {
      this.request({ path: `/items/{id}`.replace("{id}", id), method: "PUT" }) // generator
    } }
    function update(id) {
      const localVarPath = `/api/items/{id}`.replace("{id}", id) // generator for axios
      const localVarRequestOptions = { method: 'PUT', ...options }
    }
    """
    ) == ["default", "generator for axios?", "generator?", "instance", "openapi-fetch", "options"]


def test_express_routers_in_a_table_and_as_parameters():
    assert requests("""
        //- app.js
        import express, { Router } from "express"
        const app = express()
        const cats = Router().get("/:id", showCat), dogs = Router()
        function addRoutes(router) { router.get("/:id", showDog) }
        addRoutes(dogs)
        const rows = [{ path: "/cats", router: cats }, { path: "/dogs", router: dogs }]
        rows.forEach((row) => app.use(row.path, row.router))
        function showCat() {}
        function show$0Dog() {}
        fetch("/cats/1") // cat
        fetch("/dogs/1") // dog
    """) == ["dog"]


def test_callers_lead_from_the_database_to_the_button():
    assert callers(
        """
        //- server.js
        import express from "express"
        function ins$0ert() {}
        const app = express()
        app.post("/orders", (req, res) => insert())
        app.get("/orders", (req, res) => {})
        //- Till.vue
        <script setup>
        function pay() { fetch("/orders", { method: "POST" }) }
        function list() { fetch("/orders") }
        </script>
        <template><button @click="pay" /></template>
        """,
        depth=3,
    ) == ["server.POST /orders", ">Till.pay", ">>Till"]


def test_nestjs_controllers_under_the_global_prefix():
    assert requests("""
        //- main.ts
        import { NestFactory } from "@nestjs/core"
        const app = await NestFactory.create(AppModule)
        app.setGlobalPrefix("api")
        //- cats.ts
        import { Controller, Get } from "@nestjs/common"
        @Controller("cats")
        export class Cats {
          @Get() all() {}
          @Get("new") form() {}
          @Get(":id")
          @Header("a", "b")
          o$0ne() {}
        }
        //- use.ts
        fetch("/api/cats/1") // one
        fetch("/api/cats/new") // form
        fetch("/api/cats") // all
    """) == ["one"]


NEXT = """
    //- src/app/(shop)/api/items/[id]/route.ts
    import { NextResponse } from "next/server"
    export async function GET(request) {}
    export const DELETE = guarded(async (request) => {})
    //- src/app/api/items/new/route.ts
    export function GET() {}
    //- src/pages/api/tags/[...rest].ts
    export default function tags(req, res) { res.json([]) }
    //- src/use.ts
    fetch("/api/items/1") // read
    fetch("/api/items/new") // new
    fetch("/api/items/1", { method: "DELETE" }) // delete
    fetch("/api/tags/a/b", { method: "POST" }) // tags
"""


def test_next_route_files():
    assert requests(NEXT.replace("GET(request", "G$0ET(request")) == ["read"]
    assert requests(NEXT.replace("DELETE =", "DEL$0ETE =")) == ["delete"]
    assert requests(NEXT.replace("tags(", "ta$0gs(")) == ["tags"]


def test_the_names_of_next_files_may_have_hyphens():
    text = """
        //- pages/api/re-index.ts
        import type { NextApiRequest } from "next"
        export default function rebuild(req: NextApiRequest, res) {}
        //- pages/api/posts/[post-id]/index.ts
        export default function post(req, res) { res.json({}) }
        //- use.ts
        fetch("/api/re-index") // rebuild
        fetch("/api/posts/7") // post
    """
    assert requests(text.replace("rebuild(", "re$0build(")) == ["rebuild"]
    assert requests(text.replace("post(", "po$0st(")) == ["post"]


GO_REQUESTS = """
    //- go.mod
    module shop
    //- main_test.go
    package main
    import ("fmt"; "net/http"; "net/http/httptest")
    func send(method, path string) { httptest.NewRequest(method, path, nil) }
    func TestAll(id string, server *httptest.Server) {
        httptest.NewRequest(http.MethodGet, "/api/items/"+id, nil) // joined
        url := fmt.Sprintf("/api/items/%s", id)
        http.NewRequest("GET", url, nil) // formatted
        http.Get(server.URL + "/api/items/1") // server
        send("GET", "/api/items/1") // helper
        send("PUT", "/api/items/1") // other method
        send("GET", "/api/items/new") // more specific
    }
    //- main.go
    package main
"""
GO_REACHING = ["formatted", "helper", "joined", "server"]


def test_net_http_patterns():
    routes = """
    import "net/http"
    func show() http.HandlerFunc { return func(w http.ResponseWriter, r *http.Request) {} }
    type form struct{}
    func (form) ServeHTTP(w http.ResponseWriter, r *http.Request) {}
    func main() {
        api := http.NewServeMux()
        api.Handle("GET /items/{id}", show())
        api.Handle("GET /items/new", &form{})
        mux := http.NewServeMux()
        mux.Handle("/api/", http.StripPrefix("/api", api))
    }
    """
    assert requests(GO_REQUESTS + routes.replace("func show", "func sh$0ow")) == GO_REACHING
    assert requests(GO_REQUESTS + routes.replace("ServeH", "Ser$0veH")) == ["more specific"]


def test_chi_routers():
    routes = """
    import "github.com/go-chi/chi/v5"
    func sh$0ow() {}
    func form() {}
    func items() chi.Router {
        r := chi.NewRouter()
        r.With(auth).Get("/{id}", show)
        r.Get("/new", form)
        return r
    }
    func main() {
        r := chi.NewRouter()
        r.Route("/api", func(r chi.Router) {
            r.Group(func(r chi.Router) { r.Mount("/items", items()) })
        })
    }
    """
    assert requests(GO_REQUESTS + routes) == GO_REACHING


def test_gin_groups():
    routes = """
    import "github.com/gin-gonic/gin"
    func sh$0ow(c *gin.Context) {}
    func register(items *gin.RouterGroup) {
        items.GET("/:id", auth, show)
        items.GET("/new", func(c *gin.Context) {})
    }
    func main() {
        r := gin.Default()
        api := r.Group("/api")
        register(api.Group("/items"))
    }
    """
    assert requests(GO_REQUESTS + routes) == GO_REACHING


def test_urls_and_requests_that_are_constructed():
    assert requests("""
        //- server.js
        const express = require("express"), app = express()
        function a$0dd(req, res) {}
        const post = (path, handler) => app.post("/api" + path, handler)
        post("/cart", add)
        post("/inline", (req, res) => {})
        app.get("/api/cart", function list(req, res) {})
        //- client.js
        const API = "http://localhost:3000/api/", method = "POST"
        fetch(new URL("cart", API), { method }) // relative
        fetch(new URL("/api/cart", location.origin).href, { method }) // rooted
        fetch(new URL("/api/cart", "https://shop.org"), { method }) // elsewhere
        const url = new URL("/api/cart", API)
        fetch(url.toString(), { method }) // variable
        fetch(new Request("/api/cart", { method: "POST" })) // request
        fetch(new Request("/api/cart")) // get
        const request = new Request(url, { method })
        fetch(request) // kept
        fetch(["/api", "cart"].join("/"), { method }) // joined
    """) == ["joined", "kept", "relative", "request", "rooted", "variable"]


def test_a_go_handler_that_a_helper_routes():
    assert requests("""
        //- go.mod
        module shop
        //- main.go
        package main
        import ("net/http"; "net/url")
        func ca$0rt(w http.ResponseWriter, r *http.Request) {}
        func handle(path string, handler http.HandlerFunc) { http.HandleFunc(path, handler) }
        func main() {
            handle("/api/cart", cart)
            http.Get("/api/cart") // plain
            joined, _ := url.JoinPath("http://localhost", "api", "cart")
            http.Get(joined) // joined
        }
    """) == ["joined", "plain"]
