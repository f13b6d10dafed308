// The route: ordered stops with their reasons, and stepping through them. It is asked again after a reload.

import * as vscode from "vscode";
import type { Pages } from "../pages";
import type { Route, Stop } from "../results";
import type { Server } from "../server";
import { Snapshot } from "../snapshot";
import { partsOf } from "../text";
import { gapRows } from "./gaps";
import { notes, placeLabel, wrapped } from "./rows";
import { type Row, Tree } from "./tree";

const ICONS = { room: "folder", decision: "law", learning: "lightbulb", file: "file-code" };
const SAVED = "route";

interface Progress {
  question: { intent: string };
  /** The index of the stop that was opened last. */
  current: number;
}

export class RouteView {
  readonly tree = new Tree("ragnav.route");
  private stops: Row[] = [];
  private progress?: Progress;

  constructor(
    private readonly server: Server,
    private readonly pages: Pages,
    private readonly storage: vscode.Memento,
  ) {}

  async ask(where: object): Promise<void> {
    const intent = await vscode.window.showInputBox({
      title: "Find a route",
      prompt: "What do you want to understand or change?",
      placeHolder: "how are sessions expired",
      value: this.progress?.question.intent,
    });
    if (intent?.trim()) await this.show({ question: { intent, ...where }, current: -1 }, true);
  }

  async restore(): Promise<void> {
    const saved = this.storage.get<Progress>(SAVED);
    if (saved) await this.show(saved, false);
  }

  async clear(): Promise<void> {
    this.stops = [];
    await Promise.all([this.save(undefined), this.tree.clear()]);
  }

  async step(by: 1 | -1): Promise<void> {
    if (!this.progress) throw new Error("There is no route yet. Run “RagNav: Find a Route…” first.");
    const row = this.stops[this.progress.current + by];
    if (!row) {
      vscode.window.setStatusBarMessage(`This is the ${by > 0 ? "last" : "first"} stop.`, 3000);
      return;
    }
    await Promise.all([row.open?.(), this.tree.select(row)]);
  }

  private async show(progress: Progress, takesFocus: boolean): Promise<void> {
    let stops: Row[] = [];
    const isShown = await this.tree.show(async () => {
      const route = await this.server.ask<Route>("getRoute", progress.question);
      const snapshot = new Snapshot(route.root);
      stops = route.nodes.map((stop) => this.row(route, stop, snapshot, progress));
      const problems = route.problems.map(
        ({ file, line, message }): Row => ({
          label: `Not read: ${file}`,
          icon: "warning",
          children: wrapped(message, snapshot.opener({ file, line, column: 1 })),
        }),
      );
      return { result: route, rows: [...stops, ...problems, ...gapRows(route)], message: route.message || progress.question.intent };
    }, takesFocus);
    if (!isShown) return;
    this.stops = stops;
    await this.save(progress);
  }

  private async save(progress: Progress | undefined): Promise<void> {
    this.progress = progress;
    await this.storage.update(SAVED, progress);
  }

  private row(route: Route, stop: Stop, snapshot: Snapshot, progress: Progress): Row {
    const place = stop.kind === "file" ? stop.location : undefined;
    const title = stop.kind === "room" ? stop.id : (route.titles[stop.id] ?? stop.id);
    const visit = place ? snapshot.opener(place) : () => this.pages.fetch(route.root, stop.fetch_ref, title);
    const open = () => Promise.all([this.save({ ...progress, current: stop.order - 1 }), visit()]);
    // A heading of a document may hold dots too, but it has spaces.
    const [name, holder] = /\s/.test(stop.symbol ?? "") ? [stop.symbol] : partsOf(stop.symbol ?? "");
    return {
      label: `${stop.order}. ${place ? name || placeLabel(place) : title}`,
      description: place ? name && notes(holder, placeLabel(place)) : stop.kind,
      tooltip: [place ? stop.id : title, stop.symbol, stop.reason].filter(Boolean).join("\n"),
      icon: ICONS[stop.kind],
      open,
      children: wrapped(stop.reason, open),
    };
  }
}
