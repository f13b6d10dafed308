// Keeps an answer's places true while their files are edited, changed on disk or renamed.
//
// A snapshot holds each file's lines as they were when the answer came, and compares them with today's.

import { diffArrays } from "diff";
import * as vscode from "vscode";
import { showAt, uriOf } from "./places";
import type { Place } from "./results";

const renames: { oldUri: vscode.Uri; newUri: vscode.Uri }[] = [];

export function followRenames(): vscode.Disposable {
  return vscode.workspace.onDidRenameFiles(({ files }) => renames.push(...files));
}

/** The lines of the open document, or else of the file. Undefined if there is neither. */
async function linesOf(uri: vscode.Uri): Promise<string[] | undefined> {
  const open = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
  try {
    const isUnsaved = open && (open.isDirty || open.isUntitled);
    const saved = isUnsaved ? "" : new TextDecoder().decode(await vscode.workspace.fs.readFile(uri));
    return (open?.getText() ?? saved).split(/\r\n|\r|\n/);
  } catch (error) {
    if (error instanceof vscode.FileSystemError) return undefined;
    throw error;
  }
}

/** Where a line has gone. A deleted one gets the line that took its place. */
function moved(line: number, before: string[], after: string[]): { line: number; isDeleted: boolean } {
  const changes = diffArrays(before, after);
  let [oldStart, newStart] = [0, 0];
  for (const [index, { added, removed, count }] of changes.entries()) {
    const offset = line - oldStart;
    if (!added && offset < count) {
      const next = changes[index + 1];
      const replacement = !removed ? count : next?.added ? next.count : 0;
      return { line: newStart + Math.min(offset, Math.max(replacement - 1, 0)), isDeleted: offset >= replacement };
    }
    if (!added) oldStart += count;
    if (!removed) newStart += count;
  }
  return { line, isDeleted: true };
}

export interface Located {
  uri: vscode.Uri;
  position: vscode.Position;
  isDeleted: boolean;
}

export class FileSnapshot {
  private readonly lines: Promise<string[] | undefined>;
  private readonly earlierRenames = renames.length;

  constructor(private readonly uri: vscode.Uri) {
    this.lines = linesOf(uri);
  }

  /** Where a position, or a result's place, is now. Undefined if the file is gone. */
  async locate(at: vscode.Position | Place): Promise<Located | undefined> {
    let { uri } = this;
    for (const { oldUri, newUri } of renames.slice(this.earlierRenames)) {
      if (`${uri.path}/`.startsWith(`${oldUri.path}/`)) uri = uri.with({ path: newUri.path + uri.path.slice(oldUri.path.length) });
    }
    const after = await linesOf(uri);
    if (!after) return undefined;
    const before = (await this.lines) ?? after;
    const oldLine = "column" in at ? at.line - 1 : at.line;
    const character = "column" in at ? [...(before[oldLine] ?? "")].slice(0, at.column - 1).join("").length : at.character;
    const { line, isDeleted } = moved(oldLine, before, after);
    const indent = (text = "") => text.length - text.trimStart().length;
    const position = new vscode.Position(line, Math.max(character + indent(after[line]) - indent(before[oldLine]), 0));
    return { uri, position, isDeleted };
  }
}

/** The files of one answer. */
export class Snapshot {
  private readonly files = new Map<string, FileSnapshot>();

  constructor(readonly root: string) {}

  of(file: string): FileSnapshot {
    const snapshot = this.files.get(file) ?? new FileSnapshot(uriOf(this.root, file));
    this.files.set(file, snapshot);
    return snapshot;
  }

  /** A function that opens the place, wherever it is by then. */
  opener(place: Place): () => Promise<void> {
    const snapshot = this.of(place.file);
    return async () => {
      const located = await snapshot.locate(place);
      if (!located) throw new Error(`${place.file} has been moved or deleted since this answer.`);
      await showAt(located.uri, located.position);
    };
  }
}
