// Turns the server's places into the editor's, and back.

import { isAbsolute } from "node:path";
import * as vscode from "vscode";
import type { Place } from "./results";

/** What a library defines lies outside the root, and is named by its whole path. */
export function uriOf(root: string, file: string): vscode.Uri {
  return isAbsolute(file) ? vscode.Uri.file(file) : vscode.Uri.joinPath(vscode.Uri.parse(root), file);
}

export function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !["file", "untitled"].includes(editor.document.uri.scheme)) throw new Error("Open a file first.");
  return editor;
}

/** A file, by default the active one, as the server names it in the folder `root`. */
export function pathIn(root: string, { path } = activeEditor().document.uri): string {
  const folder = `${vscode.Uri.parse(root).path.replace(/\/$/, "")}/`;
  if (!`${path}/`.toLowerCase().startsWith(folder.toLowerCase())) throw new Error("This file is in no workspace folder.");
  return path.slice(folder.length);
}

export async function showAt(uri: vscode.Uri, position: vscode.Position): Promise<void> {
  await vscode.window.showTextDocument(uri, { selection: new vscode.Range(position, position), preview: true });
}

/** For a place that was given just now. A view's rows go through a `Snapshot`. */
export async function reveal(root: string, place: Place): Promise<void> {
  const document = await vscode.workspace.openTextDocument(uriOf(root, place.file));
  const line = document.lineAt(Math.min(place.line, document.lineCount) - 1);
  await showAt(document.uri, new vscode.Position(line.lineNumber, [...line.text].slice(0, place.column - 1).join("").length));
}
