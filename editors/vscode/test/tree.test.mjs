// Orders of events that a real editor gives only by chance. The test holds the answers and the clock.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const source = fileURLToPath(new URL("../src/views/tree.ts", import.meta.url));
const [bundle] = buildSync({ entryPoints: [source], bundle: true, format: "cjs", external: ["vscode"], write: false }).outputFiles;

/** A tree on the little of VS Code's API that it needs. `view.changes` counts its change events. */
function createTree() {
  const view = { visible: true, changes: 0, onDidChangeVisibility() {} };
  const vscode = {
    window: { createTreeView: () => view },
    commands: { async executeCommand() {} },
    EventEmitter: class {
      fire = () => view.changes++;
    },
  };
  const module = {};
  new Function("module", "require", bundle.text)(module, () => vscode);
  return { tree: new module.exports.Tree("view"), view };
}

const answer = (label) => ({ result: { label, source: "RAG_GRAPH", freshness_state: "FRESH" }, rows: [{ label }], message: label });

/** A question that stays open each time it is asked, until the test settles it. */
function heldQuestion() {
  const asked = [];
  return { asked, load: () => new Promise((resolve, reject) => asked.push({ resolve, reject })) };
}

async function passTime(context) {
  context.mock.timers.runAll();
  await settled();
}

test("an edit while a question waits refreshes the new answer", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const { tree, view } = createTree();
  await tree.show(async () => answer("old"));
  const { asked, load } = heldQuestion();
  const shown = tree.show(load);
  tree.invalidate();
  await passTime(context);
  asked[0].resolve(answer("before the edit"));
  await shown;
  await passTime(context);
  asked[1]?.resolve(answer("after the edit"));
  await settled();
  assert.equal(view.message, "after the edit");
});

test("a failure that overtook another question leaves no waiting message", async () => {
  const { tree, view } = createTree();
  void tree.show(heldQuestion().load);
  await assert.rejects(tree.show(() => Promise.reject(new Error("no server"))));
  assert.equal(view.message, undefined);
});

test("no change is announced before the view's first reading", async () => {
  const { tree, view } = createTree();
  await tree.show(async () => answer("first"));
  assert.equal(view.changes, 0);
  await tree.getChildren();
  await tree.show(async () => answer("second"));
  assert.equal(view.changes, 1);
});
