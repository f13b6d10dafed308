// Callers or callees as a tree that grows one level with each expansion.

import type { Lineage, Place } from "../results";
import type { Server } from "../server";
import { Snapshot } from "../snapshot";
import { Target } from "../target";
import { gapNote, gapRows } from "./gaps";
import { groupBy, named, useRow } from "./rows";
import { type Content, type Row, Tree } from "./tree";

type Direction = "upstream" | "downstream";

const LIMIT = 500;
const WORDS = { upstream: "callers", downstream: "callees" };
const TITLES = { upstream: "Callers", downstream: "Callees" };

export class LineageView {
  readonly tree = new Tree("ragnav.lineage");
  private direction: Direction = "upstream";
  private target?: Target;

  constructor(private readonly server: Server) {}

  flip(): Promise<void> {
    return this.show(this.direction === "upstream" ? "downstream" : "upstream", this.target);
  }

  async show(direction: Direction, target = Target.atCursor()): Promise<void> {
    if (!(await this.tree.show(() => this.load(direction, target)))) return;
    this.direction = direction;
    this.target = target;
  }

  clear(): Promise<void> {
    this.target = undefined;
    return this.tree.clear();
  }

  private async load(direction: Direction, target: Target): Promise<Content> {
    const result = await target.ask<Lineage>(this.server, "lineage", { direction, limit: LIMIT });
    const snapshot = new Snapshot(result.root);
    const rows = result.definitions.map((start): Row => {
      const items = result.items.filter(({ parent }) => parent === start.id);
      return {
        ...named(start),
        tooltip: start.symbol,
        icon: direction === "upstream" ? "call-incoming" : "call-outgoing",
        open: snapshot.opener(start),
        children: this.rows({ ...result, items }, direction, [start.symbol]),
      };
    });
    return { result, rows, message: `${TITLES[direction]} of ${result.symbol}.${gapNote(result)}` };
  }

  /** `above` are the symbols on the way here. One that comes again is not expanded. */
  private rows(result: Lineage, direction: Direction, above: string[]): Row[] {
    const { root } = result;
    const snapshot = new Snapshot(root);
    const rows = groupBy(result.items, (item) => item.definition).map((sites): Row => {
      const [first] = sites;
      const { symbol, kind, certainty } = first;
      const recursive = above.includes(symbol);
      const isEnd = recursive || kind === "module";
      const place = placeOf(first.definition);
      const target = new Target(snapshot.of(place.file), place, { root, symbol });
      const calls = sites.length > 1 ? sites.map((site) => useRow(snapshot, site, `line ${site.line}`)) : [];
      const expand = async () => {
        if (isEnd) return calls;
        const deeper = await target.ask<Lineage>(this.server, "lineage", { direction, limit: LIMIT });
        return [...calls, ...this.rows(deeper, direction, [...above, symbol])];
      };
      return {
        ...named(first, sites.length > 1 && `${sites.length} calls`, recursive && "recursive", certainty === "possible" && "possible"),
        tooltip: `${symbol}\n${first.text.trim()}`,
        icon: certainty === "possible" ? "question" : `symbol-${kind}`,
        open: snapshot.opener(first),
        children: isEnd && !calls.length ? undefined : expand,
      };
    });
    if (result.truncated) rows.push({ label: `Cut short at ${LIMIT} calls`, icon: "warning" });
    const gaps = gapRows(result);
    const nothing = { label: "", description: `no ${WORDS[direction]}${gaps.length ? " in what was analysed" : ""}` };
    return [...(rows.length ? rows : [nothing]), ...gaps];
  }
}

/** A definition's id is `path:line:column`, or a module's path alone. */
function placeOf(id: string): Place {
  const [, file = id, line = 1, column = 1] = /^(.*):(\d+):(\d+)$/s.exec(id) ?? [];
  return { file, line: Number(line), column: Number(column) };
}
