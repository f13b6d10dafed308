// Callers or callees as a tree that grows one level with each expansion.

import { cursorTarget, reveal } from "../places";
import type { Definition, Lineage } from "../results";
import type { Server } from "../server";
import { sourceOf } from "../text";
import { gapRows } from "./gaps";
import { groupBy, placeLabel, type Row, Tree, useRow } from "./tree";

type Direction = "upstream" | "downstream";

const LIMIT = 500;
const WORDS = { upstream: "callers", downstream: "callees" };

export class LineageView {
  readonly tree = new Tree("ragnav.lineage");
  private direction: Direction = "upstream";
  private target?: object;

  constructor(private readonly server: Server) {}

  flip(): Promise<void> {
    return this.show(this.direction === "upstream" ? "downstream" : "upstream", this.target);
  }

  async show(direction: Direction, target = cursorTarget()): Promise<void> {
    const result = await this.server.ask<Lineage>("lineage", { ...target, direction, limit: LIMIT });
    const start: Definition | undefined = result.definitions[0];
    if (!start) throw new Error("There is no definition of this project under the cursor.");
    this.direction = direction;
    this.target = target;
    const top: Row = {
      label: start.name,
      description: placeLabel(start),
      tooltip: start.symbol,
      icon: direction === "upstream" ? "call-incoming" : "call-outgoing",
      open: () => reveal(result.root, start),
      children: this.rows(result, direction, [start.id]),
    };
    await this.tree.show([top], `${WORDS[direction]} · ${sourceOf(result)}`);
  }

  /** `above` are the definitions on the way here. One that comes again is not expanded. */
  private rows(result: Lineage, direction: Direction, above: string[]): Row[] {
    const { root } = result;
    const rows = groupBy(result.items, (item) => item.definition).map((sites): Row => {
      const [first] = sites;
      const recursive = above.includes(first.definition);
      const notes = [placeLabel(first), sites.length > 1 && `${sites.length} calls`, recursive && "recursive"];
      const expand = async () => {
        const request = { root, symbol: first.definition, direction, limit: LIMIT };
        const isEnd = recursive || first.kind === "module";
        const deeper = isEnd ? [] : this.rows(await this.server.ask("lineage", request), direction, [...above, first.definition]);
        return [...(sites.length > 1 ? sites.map((site) => useRow(root, site, `line ${site.line}`)) : []), ...deeper];
      };
      return {
        label: shortName(first.symbol, first.kind),
        description: [...notes, first.certainty === "possible" && "possible"].filter(Boolean).join(" · "),
        tooltip: `${first.symbol}\n${first.text.trim()}`,
        icon: first.certainty === "possible" ? "question" : `symbol-${first.kind}`,
        open: () => reveal(root, first),
        children: sites.length === 1 && (recursive || first.kind === "module") ? undefined : expand,
      };
    });
    if (result.truncated) rows.push({ label: `Cut short at ${LIMIT} calls`, icon: "warning" });
    const gaps = gapRows(result);
    const nothing = { label: "", description: `no ${WORDS[direction]}${gaps.length ? " in what was analysed" : ""}` };
    return [...(rows.length ? rows : [nothing]), ...gaps];
  }
}

function shortName(symbol: string, kind: string): string {
  const isMember = ["method", "constructor", "property", "field"].includes(kind);
  return kind === "module" ? symbol : symbol.split(".").slice(isMember ? -2 : -1).join(".");
}
