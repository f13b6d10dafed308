// The packaged extension in one window, in restricted mode. The tests run in order.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { after, before, test } from "node:test";
import { Host } from "./host.mjs";
import { Project } from "./project.mjs";
import { until } from "./window.mjs";

const FRESH = "RagNav: FRESH · graph";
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

async function expectOneWorkspaceSymbol() {
  await ui.search("#checkout");
  await until(() => ui.texts(".quick-input-list .monaco-list-row"), /^checkout [^,]*till\.py$/);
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
  await until(() => ui.status(), "RagNav: UNKNOWN · live scan");
  await fromStatusItem("Rebuild Index");
  await until(() => ui.status(), FRESH);
  project.write("shop/new.py", "NEW = 1\n");
  project.commit();
  await until(() => ui.status(), "RagNav: STALE · live scan");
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

scenario("a route lists its stops and steps through them", async () => {
  await ui.command("RagNav: Find a Route…");
  await ui.answer("Find a route", "tax rate");
  const stops = async () => (await ui.rows("Route")).filter((row) => /^\d\./.test(row)).slice(0, 3);
  await until(stops, ["1. tax room", "2. The tax rate is whole. decision", "3. tax.py:1 rate"]);
  assert.match((await ui.rows("Route"))[1], /tax/);
  await ui.command("RagNav: Next Stop");
  await until(() => ui.editorText(), /What the state takes/);
  await until(() => ui.cursor(), "Rooms.md:3:1");
  await ui.page.keyboard.press("Control+Alt+n");
  await until(() => ui.editorText(), /\[Run\]\(command\u200b:workbench.*<b>bold<\/b>/s);
  await ui.command("RagNav: Next Stop");
  await until(() => ui.cursor(), "tax.py:1:5");
  await ui.command("RagNav: Previous Stop");
  await until(() => ui.tab(), "whole.md");
});

scenario("a route starts from the current file", async () => {
  await ui.openFile("till.py");
  await ui.command("RagNav: Find a Route from This File…");
  await ui.answer("Find a route", "checkout");
  await until(() => ui.rows("Route"), /\d\. till\.py:9 checkout/);
});

scenario("no code action doubles the views", async () => {
  await ui.openFile("tax.py", 1, 6);
  await until(async () => {
    await ui.page.keyboard.press("Control+.");
    await ui.page.getByText("No code actions available").first().waitFor({ timeout: 2000 });
  }, undefined);
});

scenario("lineage expands on demand and jumps to call sites", async () => {
  await ui.openFile("tax.py", 1, 6);
  await ui.command("RagNav: Show Callers");
  await until(() => ui.rows("Lineage"), ["rate tax.py:1", "Till.total till.py:6"]);
  await ui.row("Lineage", "Till.total").locator(".monaco-tl-twistie").click();
  await ui.row("Lineage", "checkout").click();
  await until(() => ui.cursor(), "till.py:11:17");
  await ui.command("RagNav: Show Callees");
  await until(() => ui.rows("Lineage"), ["total till.py:5", "rate till.py:6"]);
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
    const file = ui.row("Where Used", "cron.yml");
    await ((await file.isVisible()) ? file : ui.row("Where Used", "Not seen")).click({ timeout: 5000 });
    await ui.page.waitForTimeout(500);
    return ui.tab();
  }, "cron.yml");
});

scenario("impact lists what a change reaches, and the tests", async () => {
  const file = path.join(project.root, "shop/tax.py");
  const original = fs.readFileSync(file, "utf8");
  await ui.command("RagNav: Show Impact of Changes");
  await until(() => ui.message("Impact"), "No definition has changed.");
  for (const title of ["Route", "Lineage", "Where Used"]) await ui.pane(title).locator(".pane-header").click({ position: { x: 10, y: 10 } });
  // The file is open, and its buffer stands for it until the editor has read it again.
  const refreshed = (read) => async () => {
    await ui.command("RagNav: Refresh Impact");
    await ui.page.waitForTimeout(500);
    return read();
  };
  const rows = refreshed(() => ui.rows("Impact"));
  try {
    fs.writeFileSync(file, original.replace("return 2", "return 3"));
    await until(rows, /^Changed,tax.rate tax.py:1 · modified,Tests,test_total test_till.py:4,Affected,Till.total till.py:6 · call,/);
    await until(async () => {
      await ui.row("Impact", "till.checkout").click();
      return ui.cursor();
    }, "till.py:11:17");
    fs.writeFileSync(file, original.replace("def rate", "def levy"));
    await until(rows, /^Left pointing at a deleted definition,from shop.tax import rate till.py:1,/);
  } finally {
    fs.writeFileSync(file, original);
  }
  await until(refreshed(() => ui.message("Impact")), "No definition has changed.");
  await ui.openFile("till.py", 5, 10);
  await ui.command("RagNav: Show Impact of Symbol");
  await until(() => ui.message("Impact"), "3 affected, 1 test. A static estimate.");
  await ui.openFile("jobs.py", 1, 6);
  await ui.command("RagNav: Show Impact of Symbol");
  await until(() => ui.message("Impact"), /^0 affected, 0 tests\..* There may be more/);
  await until(() => ui.rows("Impact"), /^Not seen: .*nightly/);
  await ui.pane("Impact").locator(".pane-header").click({ position: { x: 10, y: 10 } });
});

for (const [kind, verdict, status] of [
  ["Decision", "Approve", "approved"],
  ["Learning", "Reject", "rejected"],
]) {
  scenario(`a ${kind.toLowerCase()} is recorded and ${status}`, async () => {
    const text = `${kind} on $(zap) receipts`;
    await ui.openFile("till.py");
    await ui.command(`RagNav: Record a ${kind}`);
    await ui.answer("about shop/till.py", text);
    await until(() => project.record(text), /status: proposed.*scope_path: shop\/till.py/s);
    await ui.command("RagNav: Review Proposals…");
    await ui.pick(`${kind} on $\u200b(zap) receipts`);
    await ui.pick(verdict);
    await until(() => project.record(text), new RegExp(`kind: ${kind.toLowerCase()}\nstatus: ${status}`));
  });
}

scenario("alone, every standard feature is on", async () => {
  await expectOutline();
  await expectDefinitionAndReferences();
  await expectOneWorkspaceSymbol();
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
  await ui.page.locator(".squiggly-warning").first().waitFor({ state: "attached" });
  await expectDefinitionAndReferences();
  await expectOneWorkspaceSymbol();
  await expectOutline();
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

scenario("a missing server says how to get it", async () => {
  fs.rmSync(host.launcher);
  await fromStatusItem("Restart Server");
  await until(() => ui.notifications(), ["ragnav-lsp is not on PATH. Install it, or set ragnav.server.path."]);
  await ui.press("Install");
  await ui.answer("Install ragnav-lsp from", "ragnav-lsp");
  await until(() => ui.texts(".quick-input-message"), /a bare name is unsafe/);
  await ui.answer("Install ragnav-lsp from", process.env.TEST_WHEEL);
  await until(() => ui.status(), FRESH);
});

scenario("the setting chooses the server before all else", async () => {
  host.configure({ "ragnav.server.path": "/no/such/server" });
  await until(() => ui.notifications(), /ragnav\.server\.path is \/no\/such\/server, which is not an executable/);
  await until(() => ui.status(), "RagNav: stopped");
  host.configure({ "ragnav.server.path": process.env.TEST_RAGNAV_LSP });
  await until(() => ui.status(), FRESH);
});
