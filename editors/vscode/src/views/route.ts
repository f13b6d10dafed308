// The route: ordered stops with their reasons, and stepping through them.

import * as vscode from "vscode";
import type { Pages } from "../pages";
import { reveal } from "../places";
import type { Route, Stop } from "../results";
import type { Server } from "../server";
import { sourceOf } from "../text";
import { placeLabel, type Row, Tree } from "./tree";

const ICONS = { room: "folder", decision: "law", learning: "lightbulb", file: "file-code" };

export class RouteView {
  readonly tree = new Tree("ragnav.route");
  private rows: Row[] = [];
  private current = -1;
  private intent = "";

  constructor(
    private readonly server: Server,
    private readonly pages: Pages,
  ) {}

  async ask(where: object): Promise<void> {
    const intent = await vscode.window.showInputBox({
      title: "Find a route",
      prompt: "What do you want to understand or change?",
      placeHolder: "how are sessions expired",
      value: this.intent,
    });
    if (!intent?.trim()) return;
    this.intent = intent;
    const route = await this.tree.during("Finding a route…", this.server.ask<Route>("getRoute", { intent, ...where }));
    this.current = -1;
    this.rows = route.nodes.map((stop) => this.row(route, stop));
    await this.tree.show(this.rows, sourceOf(route), route.message || intent);
  }

  async step(by: 1 | -1): Promise<void> {
    if (!this.rows.length) throw new Error("There is no route yet. Run “RagNav: Find a Route…” first.");
    const row = this.rows[this.current + by];
    if (!row) {
      vscode.window.setStatusBarMessage(`This is the ${by > 0 ? "last" : "first"} stop.`, 3000);
      return;
    }
    await Promise.all([row.open?.(), this.tree.select(row)]);
  }

  private row(route: Route, stop: Stop): Row {
    const place = stop.kind === "file" ? stop.location : undefined;
    // The file comes first: stops often share a symbol, and a narrow view cuts off the rest.
    const name = place ? placeLabel(place) : stop.kind === "room" ? stop.id : (route.titles[stop.id] ?? stop.id);
    const open = () => {
      this.current = stop.order - 1;
      if (place) return reveal(route.root, place);
      const isRoom = stop.kind === "room";
      return this.pages.open(route.root, stop.fetch_ref, isRoom ? "Rooms" : stop.id, isRoom ? stop.id : "");
    };
    return {
      label: `${stop.order}. ${name}`,
      description: stop.kind === "file" ? stop.symbol : stop.kind,
      tooltip: [stop.id, stop.symbol, stop.reason].filter(Boolean).join("\n"),
      icon: ICONS[stop.kind],
      open,
      children: stop.reason.split("; ").map((clause) => ({ label: "", description: clause, tooltip: clause, open })),
    };
  }
}
