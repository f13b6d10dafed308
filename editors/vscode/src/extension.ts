// Wires the server, the views and the commands together.
//
// The client registers the server's own `ragnav.*` commands, so ours are `ragnav.editor.*`.

import * as vscode from "vscode";
import { pickEndpoint } from "./endpoints";
import { Locator } from "./locate";
import { Pages } from "./pages";
import { pathIn } from "./places";
import { RecordCommands } from "./records";
import { Server } from "./server";
import { FileSnapshot, followRenames } from "./snapshot";
import { StatusItem } from "./status";
import { Target } from "./target";
import { messageOf, plain } from "./text";
import { ImpactView } from "./views/impact";
import { LineageView } from "./views/lineage";
import { RouteView } from "./views/route";
import type { Row, Tree } from "./views/tree";
import { UsesView } from "./views/uses";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("RagNav", { log: true });
  const status = new StatusItem();
  const root = (): string => {
    const uri = status.current?.root ?? vscode.workspace.workspaceFolders?.[0]?.uri.toString();
    if (!uri) throw new Error("Open a folder first.");
    return uri;
  };
  const locator = new Locator(context, log);
  const server = (running = new Server(locator, status, log));
  const pages = new Pages(server, vscode.Uri.joinPath(context.extensionUri, "media"));
  const records = new RecordCommands(server, pages);
  const route = new RouteView(server, pages, context.workspaceState);
  const lineage = new LineageView(server);
  const uses = new UsesView(server);
  const impact = new ImpactView(server, pages, root);

  const showOverview = (folder?: vscode.Uri) => {
    const base = (folder && vscode.workspace.getWorkspaceFolder(folder)?.uri.toString()) ?? root();
    return pages.overview(base, (folder && pathIn(base, folder)) || undefined);
  };
  const commands: Record<string, (argument: never) => unknown> = {
    showMenu: () => status.showMenu(),
    rebuild: () => server.ask("buildGraph", { root: root() }),
    restart: () => server.restart(),
    showLog: () => log.show(),
    install: () => locator.install().then(() => server.restart()),
    showOverview: () => showOverview(),
    showFolderOverview: showOverview,
    showEndpoints: () => pickEndpoint(server, root()),
    route: () => route.ask({ root: root() }),
    routeHere: () => route.ask({ root: root(), scope: "file", scopePath: pathIn(root()) }),
    previousStop: () => route.step(-1),
    nextStop: () => route.step(1),
    clearRoute: () => route.clear(),
    showCallers: () => lineage.show("upstream"),
    showCallees: () => lineage.show("downstream"),
    flipLineage: () => lineage.flip(),
    clearLineage: () => lineage.clear(),
    showUses: () => uses.show(Target.atCursor()),
    showUsesAt: ({ uri, position }: { uri: string; position: vscode.Position }) =>
      uses.show(new Target(new FileSnapshot(vscode.Uri.parse(uri)), position)),
    filterUses: () => uses.filter(),
    clearUses: () => uses.clear(),
    showImpact: () => impact.show({ root: root() }),
    showImpactHere: () => impact.show(Target.atCursor()),
    refreshImpact: () => impact.tree.refresh(),
    runTests: () => impact.run(),
    copyTestCommand: () => impact.copyCommand(),
    copyReport: () => impact.copyReport(),
    clearImpact: () => impact.clear(),
    recordDecision: () => records.propose(root(), "decision"),
    recordLearning: () => records.propose(root(), "learning"),
    review: () => records.review(root()),
    showRecords: (lens?: { root?: string; path?: string }) => records.list(lens?.root ?? root(), lens?.path),
    openRow: (row: Row) => row.open?.(),
    runRow: (row: Row) => row.run?.(),
  };
  context.subscriptions.push(
    log,
    status,
    pages,
    route.tree,
    lineage.tree,
    uses.tree,
    impact.tree,
    followRenames(),
    ...refreshOnFileChanges([lineage.tree, uses.tree, impact.tree]),
    status.onDidMoveHead(() => impact.tree.invalidate()),
    vscode.workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === "file" && impact.tree.invalidate()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("ragnav.server.path")) void server.restart();
    }),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`ragnav.editor.${name}`, async (argument: never) => {
        try {
          await run(argument);
        } catch (error) {
          void vscode.window.showErrorMessage(plain(`RagNav: ${messageOf(error)}`));
        }
      }),
    ),
  );
  void server.restart();
  route.restore().catch((error) => log.warn(`The last route is not restored: ${messageOf(error)}`));
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}

function refreshOnFileChanges(trees: Tree[]): vscode.Disposable[] {
  const watcher = vscode.workspace.createFileSystemWatcher("**");
  const changed = ({ path }: vscode.Uri) => {
    if (!/\/\.(git|llmc)\//.test(path)) trees.forEach((tree) => tree.invalidate());
  };
  return [watcher, watcher.onDidChange(changed), watcher.onDidCreate(changed), watcher.onDidDelete(changed)];
}
