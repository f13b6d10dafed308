// What an answer could not see, as rows of a tree view.

import { reveal } from "../places";
import type { Gap } from "../results";
import { wrapped } from "./rows";
import type { Row } from "./tree";

/** One row for each gap, which expands to its whole message and its files. */
export function gapRows({ root, gaps = [] }: { root: string; gaps?: Gap[] }): Row[] {
  const fileRow = (file: string): Row => ({
    label: file,
    icon: "file",
    open: file.endsWith("/") ? undefined : () => reveal(root, { file, line: 1, column: 1 }),
  });
  return gaps.map(({ message, files }) => ({
    label: `Not seen: ${message}`,
    tooltip: message,
    icon: "warning",
    children: () => [...wrapped(message), ...files.map(fileRow)],
  }));
}

/** A sentence for a view's message, so that a count never stands alone when there is a gap. */
export function gapNote({ gaps }: { gaps?: Gap[] }): string {
  return gaps?.length ? " There may be more: not everything was analysed." : "";
}
