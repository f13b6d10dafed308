// Shows what a fetch_ref leads to, as Markdown source: nothing in a record is ever rendered.

import * as vscode from "vscode";
import type { Server } from "./server";
import { withoutCommands } from "./text";

export const PAGE_SCHEME = "ragnav";

export class Pages implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {}

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.toString()) ?? "";
  }

  /** Opens the page at the heading or list item of `room`, if there is one. */
  async open(root: string, ref: string, title: string, room = ""): Promise<void> {
    const { markdown } = await this.server.ask<{ markdown: string }>("fetch", { root, ref });
    const uri = vscode.Uri.from({ scheme: PAGE_SCHEME, path: `/${title.replace(/[\\/]/g, " ")}.md` });
    this.texts.set(uri.toString(), withoutCommands(markdown));
    this.changed.fire(uri);
    const line = markdown.split("\n").findIndex((text) => room && /^(?:##+|-) `?(.+?)\/?`?(?::|$)/.exec(text)?.[1] === room);
    const start = new vscode.Position(Math.max(line, 0), 0);
    await vscode.window.showTextDocument(uri, { preview: true, selection: new vscode.Range(start, start) });
  }
}
