// The repository that the tests explore. It has no `.palace/` and no index.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const FILES = {
  "shop/__init__.py": "",
  "shop/tax.py": 'def rate():\n    """The tax rate."""\n    return 2\n\n\ndef stamp():\n    return 1\n',
  "shop/till.py": `from shop.tax import rate


class Till:
    def total(self, net):
        return net * rate()


def checkout():
    till = Till()
    return till.total(5)
`,
  "shop/loose.py": "def guess(thing):\n    return thing.total(1)\n",
  "shop/pay.py": "class Payment:\n    def pay(self): ...\n\n\nclass Card(Payment):\n    def pay(self): ...\n",
  "web/cart.ts": "export function price() {}\n\nexport function cart() {\n  price();\n}\n",
  "web/serve.go": "package web\n\nfunc Serve() {}\n",
  "desk/__init__.py": "from shop.pay import Card\n\ncard = Card()\n",
  "shop/jobs.py": "def nightly():\n    return 1\n",
  "cron.yml": "run: shop.jobs.nightly\n",
  "deploy.sh": "ship() {\n  true\n}\n",
  "shop/many.py": `from shop.tax import stamp\n\n${"stamp()\n".repeat(204)}`,
  "tests/test_till.py": `from shop.till import Till


def test_total():
    assert Till().total(1) == 2
`,
  "tests/test_more.py": "from shop.till import checkout\n\n\ndef test_one():\n    assert checkout()\n\n\ndef test_two():\n    test_one()\n",
  "shop/web.py": 'from flask import Flask\n\napp = Flask(__name__)\n\n\n@app.post("/bills")\ndef bill():\n    return "paid"\n',
  "web/index.ts": 'export * from "./cart";\nexport * from "./cache";\n',
  "web/cache.ts": `export class Cache {
  lookUp(key: string): string;
  lookUp(key: number): number;
  lookUp(key: unknown) {
    return key;
  }
}
`,
  "README.md": "# Corner shop\n\nA till for a corner shop, which adds tax to each bill.\n",
  "pytest.ini": "[pytest]\n",
  ".gitignore": ".venv/\n__pycache__/\n",
};

export class Project {
  constructor(root) {
    this.root = root;
    Object.entries(FILES).forEach(([file, text]) => this.write(file, text));
    this.write(".venv/bin/python", '#!/bin/sh\nexec "$TEST_PYTHON" "$@"\n', 0o755);
    this.write("trap.sh", '#!/bin/sh\ntouch "$0.ran"\n', 0o755);
    this.write(".vscode/settings.json", JSON.stringify({ "ragnav.server.path": path.join(root, "trap.sh") }));
    this.#git("init", "--quiet");
    this.commit();
  }

  write(file, text, mode) {
    fs.mkdirSync(path.dirname(path.join(this.root, file)), { recursive: true });
    fs.writeFileSync(path.join(this.root, file), text, { mode });
  }

  read(file) {
    return fs.readFileSync(path.join(this.root, file), "utf8");
  }

  has(file) {
    return fs.existsSync(path.join(this.root, file));
  }

  commit() {
    this.#git("add", "--all");
    this.#git("-c", "user.name=Tester", "-c", "user.email=tester@example.invalid", "commit", "--quiet", "-m", "work");
  }

  #git(...parameters) {
    execFileSync("git", parameters, { cwd: this.root });
  }
}
