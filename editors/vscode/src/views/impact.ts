// What the uncommitted changes, or one symbol, reach, and the tests to run.

import type { Pages } from "../pages";
import { reveal } from "../places";
import type { Impact, Reached } from "../results";
import type { Server } from "../server";
import { count, sourceOf } from "../text";
import { gapNote, gapRows } from "./gaps";
import { placeLabel, type Row, Tree } from "./tree";

const PAGE = 200;

export class ImpactView {
  readonly tree = new Tree("ragnav.impact");
  private question?: object;

  constructor(
    private readonly server: Server,
    private readonly pages: Pages,
  ) {}

  async refresh(): Promise<void> {
    if (this.question) await this.show(this.question);
  }

  async show(question: object, limit = PAGE): Promise<void> {
    const impact = await this.server.ask<Impact>("impact", { ...question, limit });
    if (impact.symbol && !impact.definitions.length) throw new Error("There is no definition of this project under the cursor.");
    this.question = question;
    const { root } = impact;
    const reached = (item: Reached, label: string, ...notes: string[]): Row => ({
      label,
      description: [placeLabel(item), ...notes, ...(item.certainty === "possible" ? ["possible"] : [])].join(" · "),
      tooltip: [...item.chain].reverse().join("\n→ "),
      open: () => reveal(root, item),
    });
    const affected = impact.affected.filter(({ via }) => via !== "deleted").map((item) => reached(item, short(item.symbol), item.via));
    const more: Row = { label: "Show more", icon: "ellipsis", open: () => this.show(question, impact.total) };
    const inGaps = new Set(impact.gaps?.flatMap(({ files }) => files));
    const sections: Record<string, Row[]> = {
      "Left pointing at a deleted definition": impact.affected
        .filter(({ via }) => via === "deleted")
        .map((item) => ({ ...reached(item, item.text.trim()), icon: "error" })),
      Changed: impact.changed.map((item) => ({
        label: short(item.symbol),
        description: `${placeLabel(item)} · ${item.change}`,
        open: item.change === "deleted" ? undefined : () => reveal(root, item),
      })),
      Tests: impact.tests.map((item) => ({ ...reached(item, item.names.join(" › ") || "The whole file"), icon: "beaker" })),
      Affected: impact.truncated ? [...affected, more] : affected,
      "Decisions and learnings": impact.records.map((record) => ({
        label: record.title,
        description: record.kind,
        open: () => this.pages.open(root, record.fetch_ref, record.id),
      })),
      "Not analysed": impact.skipped_files
        .filter(({ file }) => !inGaps.has(file))
        .map(({ file, reason }) => ({ label: file, description: reason, tooltip: reason, icon: "warning" })),
    };
    const rows = Object.entries(sections).flatMap(([label, children]) => (children.length ? [{ label, children }] : []));
    const extent = impact.truncated ? `Cut short: ${impact.affected.length} of ${impact.total}` : String(impact.total);
    const summary = `${extent} affected, ${count(impact.tests.length, "test")}. A static estimate.`;
    const message = (impact.changed.length ? summary : "No definition has changed.") + gapNote(impact);
    await this.tree.show([...gapRows(impact), ...rows], sourceOf(impact), message);
  }
}

function short(symbol: string): string {
  return symbol.split(".").slice(-2).join(".");
}
