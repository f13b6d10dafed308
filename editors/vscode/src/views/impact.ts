// What the uncommitted changes, or one symbol, reach, and the tests to run. It follows the edits.

import * as vscode from "vscode";
import { requestLine } from "../endpoints";
import type { Pages } from "../pages";
import type { Impact, Reached, TestCommand } from "../results";
import type { Server } from "../server";
import { Snapshot } from "../snapshot";
import { Target } from "../target";
import { commandLines, mayRunTests, runTests } from "../tests";
import { count } from "../text";
import { gapNote, gapRows } from "./gaps";
import { fileRow, groupBy, named, notes, placeLabel } from "./rows";
import { type Content, type Row, Tree } from "./tree";

const PAGE = 200;

/** A symbol, or the changes in a folder. */
type Subject = Target | { root: string };

export class ImpactView {
  readonly tree = new Tree("ragnav.impact");
  private subject?: Subject;

  constructor(
    private readonly server: Server,
    private readonly pages: Pages,
    private readonly root: () => string,
  ) {}

  async show(subject: Subject, limit = PAGE): Promise<void> {
    if (await this.tree.show(() => this.load(subject, limit))) this.subject = subject;
  }

  clear(): Promise<void> {
    this.subject = undefined;
    return this.tree.clear();
  }

  /** Runs the tests of what is shown, or else of the changes. `only` is a file, or a file and the names of a test. */
  async run(...only: string[]): Promise<void> {
    if (!(await mayRunTests())) return;
    const impact = await this.ask({ only: only.join("::") || undefined });
    await runTests(impact.root, commandsOf(impact));
  }

  async copyCommand(): Promise<void> {
    await copy(commandLines(commandsOf(await this.ask())), "test command");
  }

  async copyReport(): Promise<void> {
    const { markdown } = await this.ask({ markdown: true });
    if (!markdown) throw new Error("This server gives no report. Install a newer one.");
    await copy(markdown, "report");
  }

  private ask(options: object = {}, subject = this.subject ?? { root: this.root() }): Promise<Impact> {
    if (subject instanceof Target) return subject.ask<Impact>(this.server, "impact", options);
    return this.server.ask<Impact>("impact", { ...subject, ...options });
  }

  private async load(subject: Subject, limit: number): Promise<Content> {
    const impact = await this.ask({ limit }, subject);
    const { root } = impact;
    const snapshot = new Snapshot(root);
    const broken = impact.affected.filter(({ via }) => via === "deleted");
    const affected = impact.affected
      .filter(({ via, test }) => via !== "deleted" && !test)
      .map((item): Row => ({ ...reached(snapshot, item), ...named(item, item.via, item.certainty === "possible" && "possible") }));
    const more: Row = { label: "Show more", icon: "ellipsis", open: () => this.show(subject, impact.total) };
    const untested = new Set(impact.untested.map(({ id }) => id));
    const inGaps = new Set(impact.gaps?.flatMap(({ files }) => files));
    const sections: Row[] = [
      section(
        "Left pointing at a deleted definition",
        broken.map((item) => ({ ...reached(snapshot, item), label: item.text.trim(), description: placeLabel(item), icon: "error" })),
      ),
      section(
        "Changed",
        impact.changed.map((item) => ({
          ...named(item, item.change !== "given" && item.change, untested.has(item.id) && "no test reaches it"),
          icon: untested.has(item.id) ? "warning" : undefined,
          open: item.change === "deleted" ? undefined : snapshot.opener(item),
        })),
      ),
      section(
        "Decisions and learnings",
        impact.records.map(({ title, kind, fetch_ref }) => ({
          label: title,
          description: kind,
          open: () => this.pages.fetch(root, fetch_ref, title),
        })),
      ),
      section(
        "Endpoints",
        impact.endpoints.map((item) => ({ label: requestLine(item), description: notes(item.name, placeLabel(item)), open: snapshot.opener(item) })),
      ),
      impact.truncated ? section("Affected code", [...affected, more], `first ${affected.length}`) : section("Affected code", affected),
      { ...section("Tests", this.testRows(impact, snapshot), `${impact.tests.length}`), run: () => this.run() },
      section(
        "Not analysed",
        impact.skipped_files
          .filter(({ file }) => !inGaps.has(file))
          .map(({ file, reason }) => ({ label: file, description: reason, tooltip: reason, icon: "warning" })),
      ),
    ].filter(({ children }) => children?.length);
    const about = impact.symbol ?? count(impact.changed.length, "change");
    const summary = `${about}: ${count(impact.tests.length, "test")} to run. A static estimate.`;
    const cut = impact.truncated ? ` Cut short: ${impact.affected.length} of ${impact.total} affected.` : "";
    const message = (impact.changed.length ? summary + cut : "No definition has changed.") + gapNote(impact);
    return { result: impact, rows: [...gapRows(impact), ...sections], message };
  }

  private testRows({ root, tests }: Impact, snapshot: Snapshot): Row[] {
    return groupBy(tests, (test) => test.file).map((inFile) => {
      const rows = inFile.map(
        (test): Row => ({
          ...reached(snapshot, test),
          label: test.names.at(-1) ?? "The whole file",
          description: notes(test.names.slice(0, -1).join(" › "), test.certainty === "possible" && "possible"),
          icon: "beaker",
          run: () => this.run(test.file, ...test.names),
        }),
      );
      return { ...fileRow(root, inFile[0].file, inFile.length), children: () => rows, run: () => this.run(inFile[0].file) };
    });
  }
}

function section(label: string, children: Row[], size = `${children.length}`): Row {
  return { label, description: size, children };
}

function reached(snapshot: Snapshot, item: Reached): Pick<Row, "tooltip" | "open"> {
  return { tooltip: [...item.chain].reverse().join("\n→ "), open: snapshot.opener(item) };
}

function commandsOf({ commands, tests }: Impact): TestCommand[] {
  if (!commands.length) throw new Error(tests.length ? "No runner is known for these tests." : "No test is reached.");
  return commands;
}

async function copy(text: string, what: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage(`Copied the ${what}.`, 5000);
}
