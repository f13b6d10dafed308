// A tree view of rows. Each of our views only says what its rows are.

import * as vscode from "vscode";
import { reveal } from "../places";
import type { Place, Use } from "../results";

export interface Row {
  label: string | vscode.TreeItemLabel;
  description?: string;
  tooltip?: string;
  icon?: string;
  file?: vscode.Uri;
  open?: () => unknown;
  /** A function is called when the row is first expanded. A list starts expanded. */
  children?: Row[] | (() => Promise<Row[]>);
}

export const OPEN_ROW = "ragnav.editor.openRow";

export class Tree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private rows: Row[] = [];
  private readonly parents = new WeakMap<Row, Row>();
  private readonly view: vscode.TreeView<Row>;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(private readonly id: string) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this });
  }

  async show(rows: Row[], description: string, message?: string): Promise<void> {
    this.rows = rows;
    this.view.description = description;
    this.view.message = message;
    this.changed.fire();
    await vscode.commands.executeCommand("setContext", `${this.id}.filled`, true);
    await vscode.commands.executeCommand(`${this.id}.focus`);
  }

  /**
   * Shows `message` until the work is done. That also takes the welcome text away in good time:
   * a message that replaces it is given no room, and scrolls out of sight.
   */
  async during<T>(message: string, work: Promise<T>): Promise<T> {
    const before = this.view.message;
    this.view.message = message;
    try {
      return await work;
    } catch (error) {
      this.view.message = before;
      throw error;
    }
  }

  async select(row: Row): Promise<void> {
    if (this.view.visible) await this.view.reveal(row);
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { None, Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(row.label, !row.children ? None : Array.isArray(row.children) ? Expanded : Collapsed);
    item.description = row.description;
    item.tooltip = row.tooltip;
    item.resourceUri = row.file;
    item.iconPath = row.file ? vscode.ThemeIcon.File : row.icon && new vscode.ThemeIcon(row.icon);
    item.command = row.open && { command: OPEN_ROW, title: "Open", arguments: [row] };
    return item;
  }

  async getChildren(row?: Row): Promise<Row[]> {
    if (!row) return this.rows;
    const children = typeof row.children === "function" ? await row.children() : (row.children ?? []);
    children.forEach((child) => this.parents.set(child, row));
    return children;
  }

  getParent(row: Row): Row | undefined {
    return this.parents.get(row);
  }

  dispose(): void {
    this.view.dispose();
  }
}

export function placeLabel(place: Place): string {
  return `${place.file.slice(place.file.lastIndexOf("/") + 1)}:${place.line}`;
}

/** A line of code with the name highlighted, which opens at the use. */
export function useRow(root: string, use: Use, description: string): Row {
  const before = [...use.text].slice(0, use.column - 1).join("");
  const shown = before.trimStart().length > 18 ? `…${before.slice(-14)}` : before.trimStart();
  const rest = use.text.slice(before.length);
  const name = /^[\p{L}\p{N}_$#]*/u.exec(rest)?.[0] ?? "";
  return {
    label: { label: shown + rest, highlights: [[shown.length, shown.length + name.length]] },
    description: use.certainty === "possible" ? `${description} · possible` : description,
    tooltip: `${use.file}:${use.line}: ${use.role} in ${use.container} (${use.certainty})`,
    open: () => reveal(root, use),
  };
}

export function groupBy<T>(items: T[], key: (item: T) => string): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    if (!groups.get(key(item))?.push(item)) groups.set(key(item), [item]);
  }
  return [...groups.values()];
}
