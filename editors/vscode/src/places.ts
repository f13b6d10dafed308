// Between the editor's positions and the server's places.

import * as vscode from "vscode";
import type { Place } from "./results";

export function uriOf(root: string, file: string): vscode.Uri {
  return vscode.Uri.joinPath(vscode.Uri.parse(root), file);
}

export function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !["file", "untitled"].includes(editor.document.uri.scheme)) throw new Error("Open a file first.");
  return editor;
}

export function cursorTarget(): object {
  const { document, selection } = activeEditor();
  const { line, character } = selection.active;
  return { uri: document.uri.toString(), position: { line, character } };
}

/** The active file as the server names it in the folder `root`. */
export function activePath(root: string): string {
  const folder = `${vscode.Uri.parse(root).path.replace(/\/$/, "")}/`;
  const { path } = activeEditor().document.uri;
  if (!path.toLowerCase().startsWith(folder.toLowerCase())) throw new Error("This file is in no workspace folder.");
  return path.slice(folder.length);
}

export async function reveal(root: string, place: Place): Promise<void> {
  const document = await vscode.workspace.openTextDocument(uriOf(root, place.file));
  const line = document.lineAt(Math.min(place.line, document.lineCount) - 1);
  const position = new vscode.Position(line.lineNumber, [...line.text].slice(0, place.column - 1).join("").length);
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(position, position), preview: true });
}
