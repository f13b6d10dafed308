local t = require("driver")

t.write("shop/web.py", { "from flask import Flask", "app = Flask(__name__)", '@app.post("/bills")', "def bill(): ..." })
t.edit("README.md")
vim.cmd("RagNav overview")
t.expect(t.name, "ragnav://page")
t.shows("A till for a corner shop")
t.press_on("shop/web.py:4", "<CR>")
t.equal(t.place(), { "shop/web.py", 4, 1 })

vim.cmd("RagNav endpoints")
t.shows("1 endpoint  ")
t.press_on("POST   /bills  web.bill  shop/web.py:4", "<CR>")
t.equal(t.place(), { "shop/web.py", 4, 5 })
