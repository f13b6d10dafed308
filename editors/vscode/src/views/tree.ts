// A tree view of rows. Each of our views only says how to get its rows, and the tree keeps them current.

import * as vscode from "vscode";
import type { Result } from "../results";
import { messageOf, sourceOf } from "../text";

export interface Row {
  label: string | vscode.TreeItemLabel;
  description?: string;
  tooltip?: string;
  icon?: string;
  file?: vscode.Uri;
  open?: () => unknown;
  /** Runs the row's tests. */
  run?: () => unknown;
  /** A function is called when the row is first expanded. A list starts expanded. */
  children?: Row[] | (() => Row[] | Promise<Row[]>);
}

export interface Content {
  result: Result;
  rows: Row[];
  message?: string;
}

type Load = () => Promise<Content>;

const REFRESH_DELAY_MS = 700;

export class Tree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private content?: Content;
  private message?: string;
  /** Of the question whose answer is shown. */
  private load?: Load;
  /** Of the newest question. It differs from `load` while that one awaits its answer. */
  private latest?: Load;
  private questions = 0;
  private isStale = false;
  private isRefreshing = false;
  private hasBeenRead = false;
  private timer?: NodeJS.Timeout;
  private readonly parents = new WeakMap<Row, Row>();
  private readonly ids = new WeakMap<Row, string>();
  private readonly view: vscode.TreeView<Row>;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(private readonly id: string) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this, showCollapseAll: true });
    this.view.onDidChangeVisibility(() => void this.refreshIfStale());
  }

  /** Shows the answer to a new question. Gives false if a newer question has overtaken it. */
  async show(load: Load, takesFocus = true): Promise<boolean> {
    this.latest = load;
    // This takes the welcome text away in good time: a message that replaces it is given no room.
    if (!this.content) this.view.message = "Looking…";
    const content = await load().catch((error) => {
      if (this.latest === load) {
        this.latest = this.load;
        this.view.message = this.message;
        if (this.isStale) this.invalidate();
      }
      throw error;
    });
    if (this.latest !== load) return false;
    this.load = load;
    this.questions++;
    // A file may have changed after the server took the question.
    if (this.isStale) this.invalidate();
    await this.draw(content);
    // A view that is there from the start, but collapsed, would open to only a few rows.
    await vscode.commands.executeCommand("setContext", `${this.id}.used`, true);
    if (takesFocus) await vscode.commands.executeCommand(`${this.id}.focus`);
    return true;
  }

  async clear(): Promise<void> {
    this.load = this.latest = undefined;
    await this.draw(undefined);
  }

  /** Asks the same question again. Expanded rows stay expanded. */
  async refresh(): Promise<void> {
    const { load } = this;
    if (!load) return;
    try {
      const content = await load();
      const isSame = JSON.stringify(content.result) === JSON.stringify(this.content?.result);
      if (this.load === load && !isSame) await this.draw(content);
    } catch (error) {
      if (this.load === load) await this.draw(undefined, messageOf(error));
    }
  }

  /** Refreshes once the changes pause and the view is in sight. */
  invalidate(): void {
    this.isStale = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refreshIfStale(), REFRESH_DELAY_MS);
  }

  async select(row: Row): Promise<void> {
    if (this.view.visible) await this.view.reveal(row);
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { None, Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(row.label, !row.children ? None : Array.isArray(row.children) ? Expanded : Collapsed);
    item.id = this.ids.get(row);
    item.description = row.description;
    item.tooltip = row.tooltip;
    item.resourceUri = row.file;
    item.contextValue = row.run && "runnable";
    item.iconPath = row.file ? vscode.ThemeIcon.File : row.icon && new vscode.ThemeIcon(row.icon);
    item.command = row.open && { command: "ragnav.editor.openRow", title: "Open", arguments: [row] };
    return item;
  }

  async getChildren(row?: Row): Promise<Row[]> {
    this.hasBeenRead = true;
    const children = !row ? this.content?.rows : typeof row.children === "function" ? await row.children() : row.children;
    const seen = new Map<string, number>();
    for (const child of children ?? []) {
      const label = typeof child.label === "string" ? child.label : child.label.label;
      seen.set(label, (seen.get(label) ?? 0) + 1);
      this.ids.set(child, `${row ? this.ids.get(row) : this.questions}/${label}#${seen.get(label)}`);
      if (row) this.parents.set(child, row);
    }
    return children ?? [];
  }

  getParent(row: Row): Row | undefined {
    return this.parents.get(row);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.view.dispose();
  }

  private async refreshIfStale(): Promise<void> {
    if (!this.isStale || !this.view.visible || this.isRefreshing || this.latest !== this.load) return;
    [this.isStale, this.isRefreshing] = [false, true];
    await this.refresh();
    this.isRefreshing = false;
    if (this.isStale) this.invalidate();
  }

  private async draw(content: Content | undefined, message = content?.message): Promise<void> {
    this.content = content;
    this.view.description = content && sourceOf(content.result);
    this.view.message = this.message = message;
    // VS Code delays the event. If it arrives during a view's first reading, rows lose their children.
    if (this.hasBeenRead) this.changed.fire();
    await vscode.commands.executeCommand("setContext", `${this.id}.filled`, Boolean(this.load));
  }
}
