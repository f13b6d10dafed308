// Where-used, grouped by file, with its filters.

import * as vscode from "vscode";
import { cursorTarget, uriOf } from "../places";
import type { Uses } from "../results";
import type { Server } from "../server";
import { count, sourceOf } from "../text";
import { gapNote, gapRows } from "./gaps";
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
    const result = await this.server.ask<Uses>("whereUsed", {
      ...target,
      limit,
      roles: this.shown.has("imports") ? undefined : OTHER_ROLES,
      tests: this.shown.has("tests"),
      possible: this.shown.has("possible hits"),
    });
    if (!result.definitions.length) throw new Error("There is no definition of this project under the cursor.");
    this.target = target;
    const files = groupBy(result.items, (use) => use.file);
    const rows = files.map((uses): Row => {
      const { file } = uses[0];
      return {
        label: file.slice(file.lastIndexOf("/") + 1),
        description: [file.slice(0, Math.max(file.lastIndexOf("/"), 0)), uses.length].filter(Boolean).join(" · "),
        file: uriOf(result.root, file),
        children: uses.map((use) => useRow(result.root, use, use.role)),
      };
    });
    if (result.truncated) rows.push({ label: "Show more", icon: "ellipsis", open: () => this.show(target, limit * 5) });
    const extent = result.truncated
      ? `Cut short: ${result.items.length} of ${count(result.total, "use")} of ${result.symbol}`
      : `${count(result.total, "use")} of ${result.symbol} in ${count(files.length, "file")}`;
    const hidden = FILTERS.filter((filter) => !this.shown.has(filter));
    const message = `${extent}${hidden.length ? `, without ${hidden.join(", ")}` : ""}.${gapNote(result)}`;
    await this.tree.show([...gapRows(result), ...rows], sourceOf(result), message);
  }
}
