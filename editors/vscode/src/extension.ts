// Wires the server, the views and the commands together.
//
// The client registers the server's own `ragnav.*` commands, so ours are `ragnav.editor.*`.

import * as vscode from "vscode";
import { Locator } from "./locate";
import { PAGE_SCHEME, Pages } from "./pages";
import { activePath, cursorTarget } from "./places";
import { record, review } from "./records";
import { Server } from "./server";
import { StatusItem } from "./status";
import { messageOf, plain } from "./text";
import { ImpactView } from "./views/impact";
import { LineageView } from "./views/lineage";
import { RouteView } from "./views/route";
import type { Row } from "./views/tree";
import { UsesView } from "./views/uses";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("RagNav", { log: true });
  const status = new StatusItem();
  const locator = new Locator(context.globalStorageUri, log);
  const server = (running = new Server(locator, status, log));
  const pages = new Pages(server);
  const route = new RouteView(server, pages);
  const lineage = new LineageView(server);
  const uses = new UsesView(server);
  const impact = new ImpactView(server, pages);

  const root = (): string => {
    const uri = status.current?.root ?? vscode.workspace.workspaceFolders?.[0]?.uri.toString();
    if (!uri) throw new Error("Open a folder first.");
    return uri;
  };
  const commands: Record<string, (row: Row) => unknown> = {
    showMenu: () => status.showMenu(),
    rebuild: () => server.ask("buildGraph", { root: root() }),
    restart: () => server.restart(),
    showLog: () => log.show(),
    install: async () => (await locator.install()) && server.restart(),
    route: () => route.ask({ root: root() }),
    routeHere: () => route.ask({ root: root(), scope: "file", scopePath: activePath(root()) }),
    previousStop: () => route.step(-1),
    nextStop: () => route.step(1),
    showCallers: () => lineage.show("upstream"),
    showCallees: () => lineage.show("downstream"),
    flipLineage: () => lineage.flip(),
    showUses: () => uses.show(),
    filterUses: () => uses.filter(),
    showImpact: () => impact.show({ root: root() }),
    showImpactHere: () => impact.show(cursorTarget()),
    refreshImpact: () => impact.refresh(),
    recordDecision: () => record(server, root(), "decision"),
    recordLearning: () => record(server, root(), "learning"),
    review: () => review(server, root()),
    openRow: (row) => row.open?.(),
  };
  context.subscriptions.push(
    log,
    status,
    route.tree,
    lineage.tree,
    uses.tree,
    impact.tree,
    vscode.workspace.registerTextDocumentContentProvider(PAGE_SCHEME, pages),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("ragnav.server.path")) void server.restart();
    }),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`ragnav.editor.${name}`, async (row: Row) => {
        try {
          await run(row);
        } catch (error) {
          void vscode.window.showErrorMessage(plain(`RagNav: ${messageOf(error)}`));
        }
      }),
    ),
  );
  void server.restart();
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
