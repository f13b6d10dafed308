// The packaged extension in one window, in restricted mode until tests are run. The tests run in order.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { after, before, test } from "node:test";
import { Host } from "./host.mjs";
import { Project } from "./project.mjs";
import { until } from "./window.mjs";

const FRESH = "RagNav: Graph (index FRESH)";
const DECISION = "The tax rate is whole.";
const OUTLINE = ["Till", "total", "checkout"];

const host = new Host();
const project = new Project(path.join(host.folder, "corner shop"));
let ui;

before(async () => {
  await host.start({ "ragnav.autoIndex": false, "outline.showVariables": false, "outline.problems.enabled": false });
  ui = await host.open(project.root);
});
after(() => host.stop());

function scenario(name, steps) {
  test(name, async () => {
    try {
      await steps();
    } catch (error) {
      const folder = process.env.TEST_SCREENSHOTS;
      if (folder) await ui.page.screenshot({ path: path.join(folder, `${name.replace(/\W+/g, "-")}.png`) });
      throw error;
    }
  });
}

async function fromStatusItem(action) {
  await ui.statusItem().click();
  await ui.pick(action);
}

async function fold(...titles) {
  for (const title of titles) {
    const header = ui.pane(title).locator(".pane-header");
    if ((await header.getAttribute("aria-expanded")) === "true") await header.click({ position: { x: 10, y: 10 } });
  }
}

async function stops() {
  return (await ui.rows("Route")).filter((row) => /^\d+\./.test(row));
}

async function restart() {
  const previous = host.serverId();
  await fromStatusItem("Restart Server");
  await until(() => host.serverId() === previous, false);
  await until(() => ui.status(), FRESH);
}

async function expectOutline() {
  await ui.openFile("till.py");
  await ui.command("Focus on Outline View");
  await until(() => ui.rows("Outline"), OUTLINE);
}

async function expectDefinitionAndReferences() {
  await ui.openFile("till.py", 6, 23);
  await ui.page.keyboard.press("F12");
  await until(() => ui.cursor(), "tax.py:1:5");
  await ui.command("References: Find All References");
  await until(() => ui.texts(".sidebar .message"), ["3 results in 2 files"]);
}

async function expectOneWorkspaceSymbol(query = "checkout", row = /^checkout [^,]*till\.py$/) {
  // An earlier command may yet take the focus, which closes the picker.
  await until(async () => {
    await ui.search(`#${query}`);
    return until(() => ui.texts(".quick-input-list .monaco-list-row"), row, 10_000);
  }, row);
  await ui.page.keyboard.press("Escape");
}

async function expectImplementationsAndSubtypes(results) {
  await ui.openFile("pay.py", 2, 10);
  await ui.command("References: Find All Implementations");
  await until(() => ui.texts(".sidebar .message"), [results]);
  await ui.openFile("pay.py", 1, 8);
  await ui.command("Types: Show Type Hierarchy");
  await until(() => ui.texts(".sidebar .monaco-list-row"), /^Payment[^,]*,Card[^,]*$/);
}

async function callers() {
  await ui.openFile("till.py", 5, 10);
  await ui.command("Calls: Show Call Hierarchy");
  return () => ui.texts(".sidebar .monaco-list-row");
}

scenario("the status item tells the state and rebuilds", async () => {
  await until(() => ui.status(), "RagNav: Live scan (index UNKNOWN): complete, but slower");
  await fromStatusItem("Rebuild Index");
  await until(() => ui.status(), FRESH);
  project.write("shop/new.py", "NEW = 1\n");
  project.commit();
  await until(() => ui.status(), "RagNav: Live scan (index STALE): complete, but slower");
  assert.match(await ui.statusItem().getAttribute("aria-label"), /commit|HEAD/);
  host.configure({ "ragnav.autoIndex": true });
  await until(() => ui.status(), FRESH);
});

scenario("the status item restarts and shows the log", async () => {
  await restart();
  await fromStatusItem("Show Log");
  await until(() => ui.texts(".panel .view-line"), /Server by PATH/);
  await ui.command("View: Toggle Panel Visibility");
});

scenario("a workspace does not choose the executable", async () => {
  await until(() => ui.texts(".statusbar-item"), /Restricted Mode/);
  assert.equal(project.has("trap.sh.ran"), false);
});

scenario("a decision that is recorded, reviewed and approved is a stop at once", async () => {
  await ui.openFile("tax.py");
  await ui.command("RagNav: Record a Learning");
  await ui.answer("about shop/tax.py", "Receipts $(zap) fade.");
  await until(() => ui.notifications(), /Proposed the learning “Receipts \$\u200b\(zap\) fade\.”/);
  await ui.command("Notifications: Clear All Notifications");
  await ui.command("RagNav: Record a Decision");
  await ui.answer("about shop/tax.py", `${DECISION} <b>Really</b>`);
  await ui.press("Review");
  await until(() => ui.renderedText(), /^Proposed decision.*The tax rate is whole\. <b>Really<\/b>/s);
  await ui.pick("Edit");
  await until(() => ui.editorText(), /status: proposed/);
  await ui.command("RagNav: Review Proposals…");
  await ui.pick(DECISION);
  await ui.pick("Approve");
  await until(() => ui.notifications(), /The decision “The tax rate is whole.*” is approved/);
  await ui.command("RagNav: Find a Route…");
  await ui.answer("Find a route", "tax rate");
  await until(stops, /\d\. The tax rate is whole\. decision/);
  await ui.command("RagNav: Review Proposals…");
  await ui.pick("Receipts");
  await ui.pick("Reject");
  await until(() => ui.notifications(), /The learning “Receipts.*” is rejected/);
  await ui.command("Notifications: Clear All Notifications");
});

scenario("a route can be read, stepped through, and survives a reload", async () => {
  const isCutOff = (rows) => rows.some((row) => row.scrollWidth > row.clientWidth);
  const reasons = ui.pane("Route").locator('.monaco-list-row[aria-level="2"] .monaco-icon-label-container');
  assert.ok(await reasons.count());
  assert.equal(await reasons.evaluateAll(isCutOff), false);
  await ui.click(ui.row("Route", /^\d\. The tax rate/), () => ui.tab(), /^The tax rate is whole/);
  await until(() => ui.renderedText(), /<b>Really<\/b>/);
  await ui.click(ui.row("Route", /^\d\. rate/), () => ui.cursor(), "tax.py:1:5");
  await ui.command("RagNav: Previous Stop");
  await until(async () => (await ui.tab()) === "tax.py", false);
  const before = await stops();
  await Promise.all([ui.page.waitForEvent("load"), ui.command("Developer: Reload Window")]);
  await until(stops, before);
  await until(() => ui.status(), FRESH);
  await ui.command("RagNav: Next Stop");
  await until(() => ui.cursor(), "tax.py:1:5");
});

scenario("the overview, the endpoints and the records lead to their files", async () => {
  const link = (text) => ui.rendered().locator("a", { hasText: text }).first();
  await ui.command("RagNav: Show Overview");
  await until(() => ui.renderedText(), /A till for a corner shop/);
  await until(() => ui.rendered().locator("svg .arrow").allTextContents(), ["desk uses shop"]);
  await ui.click(ui.rendered().locator("svg a", { hasText: "desk/" }), () => ui.tab(), "Overview of desk");
  await ui.click(link("Whole repository"), () => ui.tab(), "Overview");
  await ui.click(link(/^shop\/$/), () => ui.tab(), "Overview of shop");
  await ui.click(link("shop/web.py:7"), () => ui.cursor(), "web.py:7:1");
  await ui.command("RagNav: Show Decisions and Learnings");
  assert.doesNotMatch(await until(() => ui.renderedText(), /The tax rate is whole/), /Receipts/);
  await ui.click(link("shop/tax.py"), () => ui.tab(), "tax.py");
  await ui.command("RagNav: Go to Endpoint…");
  await ui.pick("POST /bills");
  await until(() => ui.cursor(), "web.py:7:5");
  await ui.command("RagNav: Show Impact of Symbol");
  await until(() => ui.rows("Impact"), /Endpoints 1,POST \/bills bill · web.py:7/);
  await ui.command("RagNav: Clear Impact");
  await fold("Impact");
});

scenario("lenses open our views, and a hover has the decisions", async () => {
  const lens = (text) => ui.page.locator(".codelens-decoration a", { hasText: text });
  await ui.openFile("web.py");
  await ui.click(lens("POST /bills"), () => ui.message("Where Used"), /uses? of \S*bill /);
  await fold("Where Used");
  await ui.openFile("tax.py");
  await ui.click(lens(DECISION), () => ui.tab(), "Records on shop/tax.py");
  await ui.openFile("till.py", 6, 23);
  await until(async () => {
    // VS Code asks for highlights when the cursor moves, and never again while it rests.
    await ui.page.keyboard.press("ArrowRight");
    await ui.page.keyboard.press("ArrowLeft");
    const highlights = () => ui.page.locator(".wordHighlight, .wordHighlightStrong").count();
    await until(highlights, 2, 5000);
  }, undefined);
  await until(() => ui.hover(), /def.rate\(\).*The tax rate\..*Decisions that apply:.*The tax rate is whole/s);
  await ui.page.keyboard.press("Escape");
});

scenario("a route starts from the current file", async () => {
  await ui.openFile("till.py");
  await ui.command("RagNav: Find a Route from This File…");
  await ui.answer("Find a route", "checkout");
  await until(() => ui.rows("Route"), /\d\. checkout till\.py:9/);
});

scenario("no code action doubles the views", async () => {
  await ui.openFile("tax.py", 1, 6);
  await until(async () => {
    await ui.page.keyboard.press("Control+.");
    await ui.page.getByText("No code actions available").first().waitFor({ timeout: 2000 });
  }, undefined);
});

scenario("lineage expands on demand and jumps to call sites", async () => {
  await ui.command("RagNav: Clear Route");
  await until(() => ui.pane("Route").innerText(), /Ask what you want to understand/);
  await fold("Route");
  await ui.openFile("tax.py", 1, 6);
  await ui.command("RagNav: Show Callers");
  await until(() => ui.rows("Lineage"), ["rate tax.py:1", "total Till · till.py:6"]);
  await ui.row("Lineage", "total").locator(".monaco-tl-twistie").click();
  await ui.row("Lineage", "checkout").click();
  await until(() => ui.cursor(), "till.py:11:17");
  await ui.command("RagNav: Show Callees");
  await until(() => ui.rows("Lineage"), ["total Till · till.py:5", "rate till.py:6"]);
  await ui.command("RagNav: Switch between Callers and Callees");
  await until(() => ui.rows("Lineage"), /checkout till.py:11.*test_total test_till.py:5/);
});

scenario("where-used says that it was cut short", async () => {
  await ui.openFile("tax.py", 6, 6);
  await ui.command("RagNav: Where Used");
  await until(() => ui.message("Where Used"), /^Cut short: 200 of 205 uses of \S*stamp\.$/);
  // A click is lost if it comes while the view is still being laid out.
  await until(async () => {
    const message = await ui.message("Where Used");
    if (message.startsWith("Cut short")) {
      const more = ui.row("Where Used", "Show more");
      await ((await more.isVisible()) ? more : ui.row("Where Used", "many.py")).click({ timeout: 5000 });
      await ui.page.waitForTimeout(1000);
    }
    return message;
  }, /^205 uses of \S*stamp in 1 file\.$/);
});

scenario("where-used groups by file and filters", async () => {
  const toggle = async (filter) => {
    await ui.command("RagNav: Filter Uses…");
    await ui.pick(filter);
    await ui.press(/^OK$/);
  };
  const resolved = ["till.py shop · 1", "return till.total(5) call"];
  const possible = ["loose.py shop · 1", "return thing.total(1) call · possible"];
  const tests = ["test_till.py tests · 1", "assert Till().total(1) == 2 call"];
  const rows = async () => (await ui.rows("Where Used")).sort();
  await ui.openFile("till.py", 5, 10);
  await ui.command("RagNav: Where Used");
  await until(rows, [...resolved, ...possible, ...tests].sort());
  await toggle("tests");
  await until(rows, [...resolved, ...possible].sort());
  await toggle("possible hits");
  await until(() => ui.rows("Where Used"), resolved);
  await ui.row("Where Used", "till.total(5)").click();
  await until(() => ui.cursor(), "till.py:11:17");
  await ui.openFile("tax.py", 1, 6);
  await ui.command("RagNav: Where Used");
  await until(() => ui.rows("Where Used"), /import rate import/);
  await toggle("imports");
  await until(() => ui.rows("Where Used"), ["till.py shop · 1", "return net * rate() call"]);
  assert.match(await ui.message("Where Used"), /without imports, tests, possible hits/);
});

scenario("an empty answer says what was not seen", async () => {
  await ui.openFile("jobs.py", 1, 6);
  await ui.command("RagNav: Show Callers");
  await until(() => ui.rows("Lineage"), /^nightly jobs.py:1,no callers in what was analysed,Not seen: .*nightly/);
  await ui.command("References: Find All References");
  await until(() => ui.notifications(), /No uses found in what was analysed\. Not seen: .*cron\.yml/);
  await ui.command("Notifications: Clear All Notifications");
  await ui.openFile("jobs.py", 1, 6);
  await ui.command("RagNav: Where Used");
  await until(() => ui.message("Where Used"), /^0 uses of .* There may be more: not everything was analysed\.$/);
  await until(async () => {
    const file = ui.row("Where Used", /^cron\.yml$/);
    await ((await file.isVisible()) ? file : ui.row("Where Used", "Not seen")).click({ timeout: 5000 });
    await ui.page.waitForTimeout(500);
    return ui.tab();
  }, "cron.yml");
});

scenario("views keep to their symbol through edits and a rename", async () => {
  const original = project.read("shop/till.py");
  await ui.openFile("till.py", 5, 10);
  await ui.command("RagNav: Where Used");
  await ui.command("RagNav: Show Callers");
  await until(() => ui.rows("Lineage"), /^total Till · till.py:5,checkout till.py:11/);
  await ui.openFile("till.py", 3, 1);
  await ui.page.keyboard.insertText("\n\ndef neighbour(): ...\n\n\n\n\n");
  await ui.click(ui.row("Lineage", "checkout"), () => ui.cursor(), "till.py:18:17");
  await ui.command("RagNav: Switch between Callers and Callees");
  await until(() => ui.rows("Lineage"), ["total Till · till.py:12", "rate till.py:13"]);
  await ui.command("RagNav: Filter Uses…");
  await ui.pick("tests");
  await ui.press(/^OK$/);
  await until(() => ui.message("Where Used"), /^2 uses of \S*total in 2 files/);
  await ui.openFile("till.py");
  await ui.command("File: Revert File");
  project.write("shop/till.py", original.replaceAll("total", "amount"));
  await until(() => ui.rows("Lineage"), ["amount Till · till.py:5", "rate till.py:6"]);
  project.write("shop/till.py", original);
  await until(() => ui.rows("Lineage"), ["total Till · till.py:5", "rate till.py:6"]);
  await ui.command("RagNav: Clear Lineage");
  await until(() => ui.pane("Lineage").innerText(), /Put the cursor on a function/);
});

scenario("impact follows a change, nearest code first, with tests by file", async () => {
  const original = project.read("shop/tax.py");
  await ui.command("RagNav: Show Impact of Changes");
  await until(() => ui.message("Impact"), "No definition has changed.");
  await fold("Route", "Lineage", "Where Used");
  try {
    project.write("shop/tax.py", original.replace("return 2", "return 3"));
    const rows = String(await until(() => ui.rows("Impact"), /^Changed 1,rate tax.py:1 · modified,Decisions and learnings 1,The tax rate/));
    assert.match(rows, /,Affected code \d,total Till · till.py:6 · call,checkout till.py:11 · call,/);
    assert.match(rows, /,Tests 3,test_till.py tests · 1,test_more.py tests · 2/);
    await ui.click(ui.row("Impact", "checkout"), () => ui.cursor(), "till.py:11:17");
    project.write("shop/tax.py", original.replace("def rate", "def levy"));
    await until(() => ui.rows("Impact"), /^Left pointing at a deleted definition 2,from shop.tax import rate till.py:1,/);
  } finally {
    project.write("shop/tax.py", original);
  }
  await until(() => ui.message("Impact"), "No definition has changed.");
  await ui.openFile("jobs.py", 1, 6);
  await ui.command("RagNav: Show Impact of Symbol");
  await until(() => ui.message("Impact"), /nightly: 0 tests to run\..* There may be more/);
  await until(() => ui.rows("Impact"), /^Not seen: .*nightly/);
});

scenario("tests run from impact, once the workspace is trusted and the changes are saved", async () => {
  await ui.openFile("tax.py", 3, 13);
  await ui.page.keyboard.insertText(" + 0");
  await ui.command("RagNav: Show Impact of Changes");
  await until(() => ui.message("Impact"), "1 change: 3 tests to run. A static estimate.");
  await ui.command("RagNav: Copy Test Command");
  await until(() => ui.clipboard(), /^python -m pytest tests\/test_till.py::test_total tests\/test_more.py::test_one /);
  await ui.command("RagNav: Copy Impact Report");
  await until(() => ui.clipboard(), /\*\*Changed\*\*.*rate/s);
  await ui.command("RagNav: Run Affected Tests");
  await until(() => ui.notifications(), /the workspace must be trusted first/);
  await ui.command("Notifications: Clear All Notifications");
  await ui.command("Workspaces: Manage Workspace Trust");
  await ui.press(/^Trust/);
  await until(async () => /Restricted Mode/.test(await ui.texts(".statusbar-item")), false);
  await ui.page.locator(".modal-editor-header .codicon-close").click();
  await ui.command("RagNav: Run Affected Tests");
  await ui.press("Save and Run");
  await until(() => ui.terminalText(), /3 passed/);
  assert.match(project.read("shop/tax.py"), /return 2 \+ 0/);
  await ui.click(ui.row("Impact", "test_more.py"), () => ui.rows("Impact"), /test_one,test_two/);
  // `test_two` calls it, and is not run.
  await ui.row("Impact", "test_one").hover();
  await ui.row("Impact", "test_one").locator(".codicon-run").click();
  await until(() => ui.terminalText(), /test_more\.py \. .*1 passed/s);
  await ui.command("View: Toggle Panel Visibility");
  await ui.pane("Impact").hover();
  await ui.click(ui.pane("Impact").locator(".codicon-collapse-all"), () => ui.rows("Impact"), /^Changed 1,.*Affected code \d,Tests 3$/);
  await fold("Impact");
  assert.equal(project.has("trap.sh.ran"), false);
});

scenario("alone, every standard feature is on", async () => {
  await expectOutline();
  await expectDefinitionAndReferences();
  await expectOneWorkspaceSymbol();
  await expectOneWorkspaceSymbol("Till.total", /^Till\.total [^,]*till\.py$/);
  await expectOneWorkspaceSymbol("tax.rate", /^tax\.rate [^,]*tax\.py$/);
  await until(await callers(), /^total Till,checkout.*,test_total/);
  await expectImplementationsAndSubtypes("1 result in 1 file");
});

scenario("other languages are served too", async () => {
  await ui.openFile("cart.ts", 1, 18);
  await ui.command("RagNav: Show Callers");
  await until(() => ui.rows("Lineage"), ["price cart.ts:1", "cart cart.ts:4"]);
  await ui.command("Focus on Outline View");
  await until(() => ui.rows("Outline"), ["price", "cart"]);
  await ui.openFile("serve.go");
  await until(() => ui.rows("Outline"), ["Serve"]);
  await ui.openFile("deploy.sh");
  await until(() => ui.rows("Outline"), ["ship"]);
  await expectOutline();
});

scenario("beside the built-in TypeScript server, a symbol has one row", async () => {
  await ui.openFile("index.ts");
  await until(() => ui.statusItem().getAttribute("aria-label"), /left to vscode\.typescript-language-features/);
  // Only that server writes the brackets.
  await expectOneWorkspaceSymbol("price", /^price\(\) [^,]*cart\.ts$/);
  await expectOneWorkspaceSymbol("lookUp", /^lookUp\(\) [^,]*cache\.ts$/);
});

scenario("a crashed server comes back three times, and then says how to fix it", async () => {
  for (let crashes = 0; crashes < 3; crashes++) {
    const previous = host.serverId();
    process.kill(previous, "SIGKILL");
    await until(() => host.serverId() === previous, false);
    await until(() => ui.status(), FRESH);
    await expectOutline();
  }
  await ui.command("Notifications: Clear All Notifications");
  process.kill(host.serverId(), "SIGKILL");
  await until(() => ui.status(), "RagNav: stopped");
  await until(() => ui.notifications(), /^ragnav-lsp keeps stopping\. The log has the cause/);
  await ui.press("Restart");
  await until(() => ui.status(), FRESH);
  await expectOutline();
});

scenario("beside a native server, nothing is doubled or hidden", async () => {
  await ui.command("Start the Native Server");
  await until(() => ui.texts(".statusbar-item"), /Native server running/);
  // Only the native server knows `thing` well enough to warn of it.
  await ui.openFile("loose.py");
  await fromStatusItem("Work Beside a Native Server in python");
  await ui.page.locator(".squiggly-warning").first().waitFor({ state: "attached" });
  await expectDefinitionAndReferences();
  await expectOneWorkspaceSymbol();
  await expectOutline();
  await ui.openFile("till.py", 6, 23);
  const hover = await until(() => ui.hover(), /\(function\)/);
  assert.equal(hover.match(/def.rate/g).length, 1);
  await ui.page.keyboard.press("Escape");
  // Of two equal providers of a call hierarchy, the one registered last would win.
  await restart();
  await expectOutline();
  await until(await callers(), /checkout ?\(till\.py\)/);
  // The native server counts the method itself, and has no type hierarchy: that one is ours.
  await expectImplementationsAndSubtypes("2 results in 1 file");
});

scenario("a server that cannot start says how to fix it", async () => {
  await ui.command("Notifications: Clear All Notifications");
  host.writeLauncher("echo 'No module named pygls' >&2; exit 1");
  await fromStatusItem("Restart Server");
  await until(() => ui.status(), "RagNav: stopped");
  await until(() => ui.notifications(), ["ragnav-lsp did not start. The log has the cause; reinstall it if that names a missing module."]);
  await ui.press("Show Log");
  await until(() => ui.texts(".panel .view-line"), /No module named pygls/);
});

scenario("a missing server is installed with one click", async () => {
  fs.rmSync(host.launcher);
  await fromStatusItem("Restart Server");
  await until(() => ui.status(), "RagNav: Install Server");
  await ui.command("Notifications: Clear All Notifications");
  await ui.statusItem().click();
  await until(() => ui.notifications(), /^Installed\. For the command line, run or link to .*bin\/ragnav-lsp/, 240_000);
  await until(() => ui.status(), FRESH);
});

scenario("the server that was installed is upgraded with the extension", async () => {
  const [wheel] = host.files("extensions", /\.whl$/);
  const [module] = host.files("user", /ragnav_lsp\/navigator\.py$/);
  // Another wheel of the same version, and an installed server that works only once it is replaced.
  fs.appendFileSync(wheel, "\0");
  fs.writeFileSync(module, "raise SystemExit(1)\n");
  await fromStatusItem("Restart Server");
  await until(() => ui.notifications(), /Upgrading ragnav-lsp/);
  await until(() => ui.status(), FRESH, 240_000);
  assert.match(fs.readFileSync(module, "utf8"), /class Navigator/);
});

scenario("the setting chooses the server before all else", async () => {
  host.configure({ "ragnav.server.path": "/no/such/server" });
  await until(() => ui.notifications(), /ragnav\.server\.path is \/no\/such\/server, which is not an executable/);
  await until(() => ui.status(), "RagNav: stopped");
  host.configure({ "ragnav.server.path": process.env.TEST_RAGNAV_LSP });
  await until(() => ui.status(), FRESH);
});

scenario("a window with no folder has a quiet status", async () => {
  await ui.page.goto(`${host.address}/?ew=true`);
  await until(() => ui.statusItem().getAttribute("aria-label"), /Open a folder to explore it/);
  assert.equal(await ui.status(), "RagNav");
  assert.deepEqual(await ui.notifications(), []);
});
