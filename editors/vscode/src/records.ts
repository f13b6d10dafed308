// Records decisions and learnings, and reviews the proposed ones.

import * as vscode from "vscode";
import { activePath, reveal } from "./places";
import type { Result, TeamRecord } from "./results";
import type { Server } from "./server";
import { plain } from "./text";

export async function record(server: Server, root: string, kind: "decision" | "learning"): Promise<void> {
  const scopePath = activePath(root);
  const content = await vscode.window.showInputBox({
    title: plain(`A ${kind} about ${scopePath}`),
    prompt: "It is saved as a proposal under .palace/records/, and reaches routes once it is approved.",
    ignoreFocusOut: true,
  });
  if (!content?.trim()) return;
  const stored = await server.ask<TeamRecord>("store", { root, content, kind, scope: "file", scopePath });
  if (stored.message) void vscode.window.showWarningMessage(plain(stored.message));
  void vscode.window.showInformationMessage(`Proposed the ${kind} ${stored.id}.`, "Review").then((chosen) => {
    return chosen && vscode.commands.executeCommand("ragnav.editor.review");
  });
}

export async function review(server: Server, root: string | undefined): Promise<void> {
  const proposals = await server.ask<Result & { items: TeamRecord[] }>("proposals", { root });
  if (!proposals.items.length) {
    void vscode.window.showInformationMessage("No proposal awaits a verdict.");
    return;
  }
  const choices = proposals.items.map((proposal) => ({
    label: plain(proposal.content.replace(/\s+/g, " ")),
    detail: plain([proposal.kind, proposal.scope_path, proposal.created_by].filter(Boolean).join(" · ")),
    proposal,
  }));
  const proposal = (await vscode.window.showQuickPick(choices, { title: "Proposals" }))?.proposal;
  if (!proposal) return;
  // A verdict covers the whole text, so it is on the screen when the verdict is asked for.
  await reveal(proposals.root, { file: proposal.file, line: 1, column: 1 });
  const verdict = await vscode.window.showQuickPick(["Approve", "Reject"], {
    title: plain(`The ${proposal.kind} ${proposal.id}`),
    ignoreFocusOut: true,
  });
  if (!verdict) return;
  const decided = await server.ask<TeamRecord>(verdict.toLowerCase(), { root: proposals.root, id: proposal.id });
  void vscode.window.showInformationMessage(plain(`The ${decided.kind} ${decided.id} is ${decided.status}.`));
}
