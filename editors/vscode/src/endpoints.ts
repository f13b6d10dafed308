// Lists the HTTP endpoints in a picker, which filters by method, path and handler.

import * as vscode from "vscode";
import { reveal } from "./places";
import type { Endpoints, Place } from "./results";
import type { Server } from "./server";
import { count, partsOf, plain } from "./text";
import { notes } from "./views/rows";

const LIMIT = 10_000;

export function requestLine({ methods, path }: Endpoints["items"][number]): string {
  return `${methods.join(", ") || "ANY"} ${path}`;
}

export async function pickEndpoint(server: Server, root: string): Promise<void> {
  const { items, total, truncated, skipped_files } = await server.ask<Endpoints>("endpoints", { root, limit: LIMIT });
  const choices: (vscode.QuickPickItem & { place: Place })[] = [
    ...items.map((endpoint) => ({
      label: plain(requestLine(endpoint)),
      description: plain(notes(partsOf(endpoint.symbol).slice(0, 2).reverse().join(endpoint.symbol.includes("::") ? "::" : "."), `${endpoint.file}:${endpoint.line}`)),
      place: endpoint,
    })),
    ...skipped_files.map(({ file, reason }) => ({
      label: `$(warning) Not seen: ${plain(file)}`,
      description: plain(reason),
      place: { file, line: 1, column: 1 },
    })),
  ];
  if (!choices.length) {
    void vscode.window.showInformationMessage("No endpoint was found in the frameworks that RagNav knows.");
    return;
  }
  const title = `${truncated ? `The first ${items.length} of ` : ""}${count(total, "endpoint")}`;
  const chosen = await vscode.window.showQuickPick(choices, { title, matchOnDescription: true, placeHolder: "A method, a path or a handler" });
  if (chosen) await reveal(root, chosen.place);
}
