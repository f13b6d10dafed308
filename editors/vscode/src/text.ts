// Keeps text from the repository from turning into links, icons or commands.

import type { Result } from "./results";

const ZERO_WIDTH_SPACE = "\u200b";

/** For notifications, quick picks and the status bar, which read `[a](b)` and `$(icon)`. */
export function plain(text: string): string {
  return text.replace(/([\]$])\(/g, `$1${ZERO_WIDTH_SPACE}(`);
}

/** For Markdown of our own, in which the text must stay text. */
export function escaped(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

/** A record's first line, without a heading's marks. */
export function titleOf(content: string): string {
  return content.trim().split("\n", 1).join().replace(/^#+\s*/, "").trim();
}

/** The parts of a qualified name, last first. A handler that is named `GET /a.json` stays whole. */
export function partsOf(symbol: string): string[] {
  return symbol.split(/(?<! \/.*)(?:::|\.)/).reverse();
}

export function shortened(text: string, width: number): string {
  return text.length > width ? `${text.slice(0, width - 1)}…` : text;
}

export function sourceOf({ source, freshness_state }: Result): string {
  return source === "RAG_GRAPH" ? `Graph (index ${freshness_state})` : `Live scan (index ${freshness_state}): complete, but slower`;
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
