// Records decisions and learnings, reviews the proposed ones, and lists the approved ones.

import * as vscode from "vscode";
import type { Pages } from "./pages";
import { pathIn, reveal } from "./places";
import type { Records, TeamRecord } from "./results";
import type { Server } from "./server";
import { escaped, plain, shortened, titleOf } from "./text";
import { notes } from "./views/rows";

export class RecordCommands {
  constructor(
    private readonly server: Server,
    private readonly pages: Pages,
  ) {}

  async propose(root: string, kind: "decision" | "learning"): Promise<void> {
    const scopePath = pathIn(root);
    const content = await vscode.window.showInputBox({
      title: plain(`A ${kind} about ${scopePath}`),
      prompt: "It is saved as a proposal under .palace/records/, and reaches routes once it is approved.",
      ignoreFocusOut: true,
    });
    if (!content?.trim()) return;
    const stored = await this.server.ask<TeamRecord>("store", { root, content, kind, scope: "file", scopePath });
    if (stored.message) void vscode.window.showWarningMessage(plain(stored.message));
    if (await vscode.window.showInformationMessage(plain(`Proposed the ${described(stored)}.`), "Review")) {
      await this.review(root, stored.id);
    }
  }

  /** Asks for a verdict on the proposal `id`, or on one that the user picks. */
  async review(root: string, id?: string): Promise<void> {
    const { items, problems } = await this.server.ask<Records>("proposals", { root });
    problems.forEach(({ file, line, message }) => void vscode.window.showWarningMessage(plain(`${file}:${line}: ${message}`)));
    if (!items.length) {
      void vscode.window.showInformationMessage("No proposal awaits a verdict.");
      return;
    }
    const choices = items.map((proposal) => ({
      label: plain(titleOf(proposal.content)),
      detail: plain(notes(proposal.kind, proposal.scope_path, proposal.created_by)),
      proposal,
    }));
    const proposal = items.find((item) => item.id === id) ?? (await vscode.window.showQuickPick(choices, { title: "Proposals" }))?.proposal;
    if (!proposal) return;
    // A verdict covers the whole text, so it is on the screen when the verdict is asked for.
    this.pages.show(root, titleOf(proposal.content), `# Proposed ${proposal.kind}\n\n${byline(proposal)}`, proposal.content);
    const verdict = await vscode.window.showQuickPick(["Approve", "Reject", "Edit"], {
      title: plain(`The ${described(proposal)}`),
      ignoreFocusOut: true,
    });
    if (!verdict) return;
    if (verdict === "Edit") return reveal(root, { file: proposal.file, line: 1, column: 1 });
    const decided = await this.server.ask<TeamRecord>(verdict.toLowerCase(), { root, id: proposal.id });
    this.pages.dispose();
    void vscode.window.showInformationMessage(plain(`The ${described(decided)} is ${decided.status}.`));
  }

  /** Shows the approved records: all, or those that bear on `path`. */
  async list(root: string, path?: string): Promise<void> {
    const { items, problems = [] } = await this.server.ask<Records>("records", { root, path });
    const title = path ? `Records on ${path}` : "Decisions and learnings";
    const sections = items.map((record) => {
      const rest = record.content.trim().split("\n").slice(1).join("\n");
      return `## ${escaped(titleOf(record.content))}\n\n${byline(record)}\n\n${rest}`;
    });
    const unread = problems.map(({ file, line, message }) => `Not read: ${link(file, line)}: ${escaped(message)}`);
    const none = "None is approved yet. Propose one with **RagNav: Record a Decision for This File…**";
    this.pages.show(root, title, [`# ${escaped(title)}`, ...(sections.length ? sections : [none]), ...unread].join("\n\n"));
  }
}

function described(record: TeamRecord): string {
  return `${record.kind} “${shortened(titleOf(record.content), 60)}”`;
}

function link(file: string, line = 1, label = file): string {
  return `[${escaped(label)}](<${encodeURIComponent(file)}#L${line}>)`;
}

function byline({ kind, scope, scope_path, created_by, file }: TeamRecord): string {
  const subject = scope === "file" ? link(scope_path) : scope === "room" ? `the room ${escaped(scope_path)}` : "the repository";
  return notes(`A ${kind} about ${subject}`, created_by && `by ${escaped(created_by)}`, link(file, 1, "its file"));
}
