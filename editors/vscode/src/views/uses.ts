// Where-used, grouped by file, with its filters.

import * as vscode from "vscode";
import { cursorTarget, uriOf } from "../places";
import type { Uses } from "../results";
import type { Server } from "../server";
import { count, sourceOf } from "../text";
import { groupBy, type Row, Tree, useRow } from "./tree";

const PAGE = 200;
const FILTERS = ["imports", "tests", "possible hits"];
const OTHER_ROLES = ["call", "read", "write", "inherit", "type", "string"];

export class UsesView {
  readonly tree = new Tree("ragnav.uses");
  private shown = new Set(FILTERS);
  private target?: object;

  constructor(private readonly server: Server) {}

  async filter(): Promise<void> {
    const choices = FILTERS.map((label) => ({ label, picked: this.shown.has(label) }));
    const chosen = await vscode.window.showQuickPick(choices, { title: "Include", canPickMany: true });
    if (!chosen) return;
    this.shown = new Set(chosen.map(({ label }) => label));
    if (this.target) await this.show(this.target);
  }

  async show(target = cursorTarget(), limit = PAGE): Promise<void> {
    const found = await this.server.ask<Uses>("whereUsed", {
      ...target,
      limit,
      roles: this.shown.has("imports") ? undefined : OTHER_ROLES,
      tests: this.shown.has("tests"),
      possible: this.shown.has("possible hits"),
    });
    if (!found.definitions.length) throw new Error("There is no definition of this project under the cursor.");
    this.target = target;
    const files = groupBy(found.items, (use) => use.file);
    const rows = files.map((uses): Row => {
      const { file } = uses[0];
      return {
        label: file.slice(file.lastIndexOf("/") + 1),
        description: [file.slice(0, Math.max(file.lastIndexOf("/"), 0)), uses.length].filter(Boolean).join(" · "),
        file: uriOf(found.root, file),
        children: uses.map((use) => useRow(found.root, use, use.role)),
      };
    });
    if (found.truncated) rows.push({ label: "Show more", icon: "ellipsis", open: () => this.show(target, limit * 5) });
    const extent = found.truncated
      ? `Cut short: ${found.items.length} of ${count(found.total, "use")} of ${found.symbol}`
      : `${count(found.total, "use")} of ${found.symbol} in ${count(files.length, "file")}`;
    const hidden = FILTERS.filter((filter) => !this.shown.has(filter));
    await this.tree.show(rows, sourceOf(found), `${extent}${hidden.length ? `, without ${hidden.join(", ")}` : ""}.`);
  }
}
