// Keeps text from the repository from turning into links, icons or commands.

import type { Result } from "./results";

const ZERO_WIDTH_SPACE = "\u200b";

/** For notifications, quick picks and the status bar, which read `[a](b)` and `$(icon)`. */
export function plain(text: string): string {
  return text.replace(/([\]$])\(/g, `$1${ZERO_WIDTH_SPACE}(`);
}

/** For a Markdown document, in which the editor would make these schemes clickable. */
export function withoutCommands(markdown: string): string {
  return markdown.replace(/(command|vscode[\w-]*):(?=\S)/gi, `$1${ZERO_WIDTH_SPACE}:`);
}

export function sourceOf(result: Result): string {
  return result.source === "RAG_GRAPH" ? "graph" : "live scan";
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
