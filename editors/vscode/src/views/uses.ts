// Where-used, grouped by file, with its filters.

import * as vscode from "vscode";
import type { Uses } from "../results";
import type { Server } from "../server";
import { Snapshot } from "../snapshot";
import type { Target } from "../target";
import { count } from "../text";
import { gapNote, gapRows } from "./gaps";
import { fileRow, groupBy, useRow } from "./rows";
import { type Content, type Row, Tree } from "./tree";

const PAGE = 200;
const FILTERS = ["imports", "tests", "possible hits"];
const OTHER_ROLES = ["call", "read", "write", "inherit", "type", "string", "link"];

export class UsesView {
  readonly tree = new Tree("ragnav.uses");
  private shown = new Set(FILTERS);
  private target?: Target;

  constructor(private readonly server: Server) {}

  async filter(): Promise<void> {
    const choices = FILTERS.map((label) => ({ label, picked: this.shown.has(label) }));
    const chosen = await vscode.window.showQuickPick(choices, { title: "Include", canPickMany: true });
    if (!chosen) return;
    this.shown = new Set(chosen.map(({ label }) => label));
    if (this.target) await this.show(this.target);
  }

  async show(target: Target, limit = PAGE): Promise<void> {
    if (await this.tree.show(() => this.load(target, limit))) this.target = target;
  }

  clear(): Promise<void> {
    this.target = undefined;
    return this.tree.clear();
  }

  private async load(target: Target, limit: number): Promise<Content> {
    const result = await target.ask<Uses>(this.server, "whereUsed", {
      limit,
      roles: this.shown.has("imports") ? undefined : OTHER_ROLES,
      tests: this.shown.has("tests"),
      possible: this.shown.has("possible hits"),
    });
    const snapshot = new Snapshot(result.root);
    const files = groupBy(result.items, (use) => use.file);
    const rows = files.map(
      (uses): Row => ({
        ...fileRow(result.root, uses[0].file, uses.length),
        children: uses.map((use) => useRow(snapshot, use, use.role)),
      }),
    );
    if (result.truncated) rows.push({ label: "Show more", icon: "ellipsis", open: () => this.show(target, limit * 5) });
    const extent = result.truncated
      ? `Cut short: ${result.items.length} of ${count(result.total, "use")} of ${result.symbol}`
      : `${count(result.total, "use")} of ${result.symbol} in ${count(files.length, "file")}`;
    const hidden = FILTERS.filter((filter) => !this.shown.has(filter));
    const message = `${extent}${hidden.length ? `, without ${hidden.join(", ")}` : ""}.${gapNote(result)}`;
    return { result, rows: [...gapRows(result), ...rows], message };
  }
}
