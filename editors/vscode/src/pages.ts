// Shows a page of Markdown, rendered, with links that open the repository's files and its folders' overviews.
//
// The text comes from the repository, so its HTML stays text and no image or script of it is loaded.

import MarkdownIt from "markdown-it";
import * as vscode from "vscode";
import { picture } from "./picture";
import { reveal, uriOf } from "./places";
import type { Overview } from "./results";
import type { Server } from "./server";
import { messageOf, plain, shortened } from "./text";

const TITLE_WIDTH = 40;
const PLACE = /^(.+?)(?:(?::|#L)(\d+)(?:[:,](\d+))?(?:-L?\d+)?|#.*)?$/s;

const renderer = new MarkdownIt().disable("image");
const escapeHtml = (text: string) => renderer.utils.escapeHtml(text);

// The server writes a place as `path:line`, and a folder as `path/`.
renderer.renderer.rules.code_inline = (tokens, index) => {
  const text = escapeHtml(tokens[index]?.content ?? "");
  const isPlace = /^[^:]+:\d+(:\d+)?$|^(?!\/|.* \/).+\/$/.test(text) && tokens[index - 1]?.type !== "link_open";
  return isPlace ? `<a href="#" data-place="${text}"><code>${text}</code></a>` : `<code>${text}</code>`;
};

// Mermaid's own library is far larger than this extension, so an overview brings its picture ready drawn.
const renderFence = renderer.renderer.rules.fence!;
renderer.renderer.rules.fence = (tokens, index, options, page: { picture?: string }, self) =>
  (tokens[index]?.info === "mermaid" && page.picture) || renderFence(tokens, index, options, page, self);

/** Links back to the overviews of the folders that hold `path`. */
function foldersAbove(path: string): string {
  const names = path.split("/");
  const links = names.map((_, depth) => {
    const folder = names.slice(0, depth).join("/") || ".";
    return `<a href="#" data-place="${escapeHtml(folder)}/">${escapeHtml(names[depth - 1] ?? "Whole repository")}</a>`;
  });
  return path && `<nav>${links.join(" › ")}</nav>`;
}

export class Pages implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private root = "";

  constructor(
    private readonly server: Server,
    private readonly media: vscode.Uri,
  ) {}

  async fetch(root: string, ref: string, title: string): Promise<void> {
    const { markdown } = await this.server.ask<{ markdown: string }>("fetch", { root, ref });
    this.show(root, title, markdown);
  }

  async overview(root: string, folder?: string): Promise<void> {
    const { path, markdown, arrows } = await this.server.ask<Overview>("overview", { root, path: folder });
    const body = renderer.render(markdown, { picture: picture(arrows, escapeHtml) });
    this.display(root, path ? `Overview of ${path}` : "Overview", foldersAbove(path) + body);
  }

  /** `verbatim` follows the Markdown unrendered, so that no part of it can be hidden. */
  show(root: string, title: string, markdown: string, verbatim = ""): void {
    this.display(root, title, renderer.render(markdown) + (verbatim && `<pre class="verbatim">${escapeHtml(verbatim)}</pre>`));
  }

  private display(root: string, title: string, html: string): void {
    const panel = (this.panel ??= this.createPanel());
    const [style, script] = ["page.css", "page.js"].map((name) => panel.webview.asWebviewUri(vscode.Uri.joinPath(this.media, name)).toString());
    const { cspSource } = panel.webview;
    this.root = root;
    panel.title = plain(shortened(title, TITLE_WIDTH));
    panel.webview.html = `<!DOCTYPE html>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${cspSource}; script-src ${cspSource}">
      <link rel="stylesheet" href="${style}">
      <script src="${script}"></script>
      <main>${html}</main>`;
    panel.reveal(undefined, true);
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private createPanel(): vscode.WebviewPanel {
    const where = { viewColumn: vscode.ViewColumn.Active, preserveFocus: true };
    const options = { enableScripts: true, enableFindWidget: true, retainContextWhenHidden: true, localResourceRoots: [this.media] };
    const panel = vscode.window.createWebviewPanel("ragnav.page", "RagNav", where, options);
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage((link: string) =>
      this.follow(link).catch((error) => vscode.window.showErrorMessage(plain(`RagNav: ${messageOf(error)}`))),
    );
    return panel;
  }

  private async follow(link: string): Promise<void> {
    if (/^https?:\/\//.test(link)) return void (await vscode.env.openExternal(vscode.Uri.parse(link)));
    const [, file = "", line = 1, column = 1] = PLACE.exec(link) ?? [];
    const uri = uriOf(this.root, file);
    const entry = await vscode.workspace.fs.stat(uri).then(undefined, () => undefined);
    if (!entry) throw new Error(`${file} is not a file of this repository.`);
    if (entry.type & vscode.FileType.Directory) await this.overview(this.root, file);
    else await reveal(this.root, { file, line: Number(line), column: Number(column) });
  }
}
