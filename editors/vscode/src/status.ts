// The status bar item: where answers come from and why, and whether a native server shares the work.

import * as vscode from "vscode";
import { LANGUAGE_IDS, nativeServer, setNativeServer } from "./languages";
import type { Status } from "./results";
import { count, plain, sourceOf } from "./text";

const MENU = "ragnav.editor.showMenu";

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("ragnav.status", vscode.StatusBarAlignment.Right);
  private readonly folders = new Map<string, Status>();
  private readonly subscriptions = [
    vscode.window.onDidChangeActiveTextEditor(() => this.draw()),
    vscode.workspace.onDidChangeConfiguration(() => this.draw()),
  ];
  private readonly moved = new vscode.EventEmitter<void>();
  /** A commit or a checkout, which no file event need tell of. */
  readonly onDidMoveHead = this.moved.event;
  private explanation = "";

  constructor() {
    this.item.name = "RagNav";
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

  /** With no folder open, the server has no status to send. */
  running(): void {
    if (!vscode.workspace.workspaceFolders?.length && !this.current) this.show("RagNav", "Open a folder to explore it.");
  }

  missing(problem: string): void {
    this.folders.clear();
    this.show("$(cloud-download) RagNav: Install Server", problem, "statusBarItem.warningBackground");
    this.item.command = "ragnav.editor.install";
  }

  failed(problem: string): void {
    this.folders.clear();
    this.show("$(error) RagNav: stopped", problem, "statusBarItem.errorBackground");
  }

  update(status: Status): void {
    const root = vscode.Uri.parse(status.root).toString();
    if (this.folders.get(root)?.head !== status.head) this.moved.fire();
    this.folders.set(root, status);
    this.draw();
  }

  async showMenu(): Promise<void> {
    const action = (label: string, command: string) => ({ label, run: () => vscode.commands.executeCommand(`ragnav.editor.${command}`) });
    const actions: (vscode.QuickPickItem & { run: () => unknown })[] = [
      action("$(book) Show Overview", "showOverview"),
      action("$(sync) Rebuild Index", "rebuild"),
      action("$(debug-restart) Restart Server", "restart"),
      action("$(output) Show Log", "showLog"),
      action("$(cloud-download) Install Server", "install"),
    ];
    const language = activeLanguage();
    if (language) {
      const isAlone = !nativeServer(language);
      const label = `$(arrow-swap) ${isAlone ? "Work Beside a Native Server" : "Work Alone"} in ${language}`;
      actions.push({ label, detail: sharing(language), run: () => setNativeServer(language, isAlone) });
    }
    await (await vscode.window.showQuickPick(actions, { title: plain(this.explanation) }))?.run();
  }

  dispose(): void {
    [this.item, ...this.subscriptions].forEach((disposable) => void disposable.dispose());
  }

  private draw(): void {
    const status = this.current;
    if (!status) return;
    const icon = status.indexing ? "sync~spin" : status.source === "RAG_GRAPH" ? "check" : "search";
    const skipped = status.skipped_files.length ? `, ${status.skipped_files.length} skipped` : "";
    this.show(
      `$(${icon}) RagNav: ${status.indexing ? "indexing" : sourceOf(status)}`,
      `${status.reason} ${count(status.files, "file")}${skipped}.`,
    );
    const language = activeLanguage();
    if (language) this.item.tooltip = `${this.explanation}\n${sharing(language)}`;
  }

  private show(text: string, explanation: string, background?: string): void {
    this.item.text = text;
    this.item.command = MENU;
    this.item.tooltip = this.explanation = explanation;
    this.item.backgroundColor = background ? new vscode.ThemeColor(background) : undefined;
  }
}

function activeLanguage(): string | undefined {
  return LANGUAGE_IDS.find((id) => id === vscode.window.activeTextEditor?.document.languageId);
}

function sharing(language: string): string {
  const native = nativeServer(language);
  return native
    ? `In ${language}, the outline, signatures and highlights are left to ${native}.`
    : `In ${language}, RagNav works alone and gives every feature.`;
}
