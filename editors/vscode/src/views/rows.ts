// Rows and labels that several views share. A narrow view cuts off the end, so the name comes first.

import { uriOf } from "../places";
import type { Place, Use } from "../results";
import type { Snapshot } from "../snapshot";
import { partsOf } from "../text";
import type { Row } from "./tree";

/** About what fits in a side bar of the default width, one level down. */
const LINE_WIDTH = 36;

export function placeLabel(place: Place): string {
  return `${place.file.slice(place.file.lastIndexOf("/") + 1)}:${place.line}`;
}

export function notes(...parts: (string | number | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

/** A definition's own name, then its class, its place and the `more` notes. */
export function named(item: Place & { symbol: string; kind: string }, ...more: (string | false)[]): Row {
  const [name = "", holder] = partsOf(item.symbol);
  const isMember = ["method", "constructor", "property", "field"].includes(item.kind);
  return {
    label: item.kind === "module" ? item.symbol : name,
    description: notes(isMember && holder, placeLabel(item), ...more),
  };
}

export function fileRow(root: string, file: string, size: number): Row {
  const slash = file.lastIndexOf("/");
  return { label: file.slice(slash + 1), description: notes(file.slice(0, Math.max(slash, 0)), size), file: uriOf(root, file) };
}

/** A sentence as rows, since a tree does not wrap. */
export function wrapped(text: string, open?: Row["open"]): Row[] {
  const lines = text.match(new RegExp(`\\S.{0,${LINE_WIDTH - 1}}(?=\\s|$)|\\S{1,${LINE_WIDTH}}`, "gu")) ?? [];
  return lines.map((line) => ({ label: "", description: line, tooltip: text, open }));
}

/** A line of code with the name highlighted, which opens at the use. */
export function useRow(snapshot: Snapshot, use: Use, description: string): Row {
  const before = [...use.text].slice(0, use.column - 1).join("");
  const shown = before.trimStart().length > 18 ? `…${before.slice(-14)}` : before.trimStart();
  const rest = use.text.slice(before.length);
  const name = /^[\p{L}\p{N}_$#]*/u.exec(rest)?.[0] ?? "";
  return {
    label: { label: shown + rest, highlights: [[shown.length, shown.length + name.length]] },
    description: notes(description, use.certainty === "possible" && "possible"),
    tooltip: `${use.file}:${use.line}: ${use.role} in ${use.container} (${use.certainty})`,
    open: snapshot.opener(use),
  };
}

export function groupBy<T>(items: T[], key: (item: T) => string): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    if (!groups.get(key(item))?.push(item)) groups.set(key(item), [item]);
  }
  return [...groups.values()];
}
