// The status bar item: where answers come from, and why.

import * as vscode from "vscode";
import type { Status } from "./results";
import { count, plain, sourceOf } from "./text";

const ICONS = { FRESH: "check", STALE: "history", UNKNOWN: "question" };

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("ragnav.status", vscode.StatusBarAlignment.Right);
  private readonly folders = new Map<string, Status>();
  private readonly following = vscode.window.onDidChangeActiveTextEditor(() => this.draw());
  private explanation = "";

  constructor() {
    this.item.name = "RagNav";
    this.item.command = "ragnav.editor.showMenu";
    this.item.show();
  }

  /** The status of the active file's folder, or else of the first folder. */
  get current(): Status | undefined {
    const file = `${vscode.window.activeTextEditor?.document.uri.toString()}`;
    const holding = [...this.folders].filter(([root]) => file.startsWith(`${root}/`));
    return holding.sort(([a], [b]) => b.length - a.length)[0]?.[1] ?? [...this.folders.values()][0];
  }

  starting(): void {
    this.folders.clear();
    this.show("$(loading~spin) RagNav", "The server is starting.");
  }

  failed(problem: string): void {
    this.folders.clear();
    this.show("$(error) RagNav: stopped", problem, "statusBarItem.errorBackground");
  }

  update(status: Status): void {
    this.folders.set(vscode.Uri.parse(status.root).toString(), status);
    this.draw();
  }

  async showMenu(): Promise<void> {
    const actions = [
      { label: "$(sync) Rebuild Index", command: "rebuild" },
      { label: "$(debug-restart) Restart Server", command: "restart" },
      { label: "$(output) Show Log", command: "showLog" },
    ];
    const chosen = await vscode.window.showQuickPick(actions, { title: plain(this.explanation) });
    if (chosen) await vscode.commands.executeCommand(`ragnav.editor.${chosen.command}`);
  }

  dispose(): void {
    this.item.dispose();
    this.following.dispose();
  }

  private draw(): void {
    const status = this.current;
    if (!status) return;
    const icon = status.indexing ? "sync~spin" : ICONS[status.freshness_state];
    const skipped = status.skipped_files.length ? `, ${status.skipped_files.length} skipped` : "";
    this.show(
      `$(${icon}) RagNav: ${status.freshness_state} · ${status.indexing ? "indexing" : sourceOf(status)}`,
      `${status.reason} ${count(status.files, "file")}${skipped}.`,
    );
  }

  private show(text: string, explanation: string, background?: string): void {
    this.item.text = text;
    this.item.tooltip = this.explanation = explanation;
    this.item.backgroundColor = background ? new vscode.ThemeColor(background) : undefined;
  }
}
