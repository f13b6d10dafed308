// The shapes of the server's results. Lines and columns count from 1, in characters.

export interface Result {
  root: string;
  source: "RAG_GRAPH" | "LOCAL_FALLBACK";
  freshness_state: "FRESH" | "STALE" | "UNKNOWN";
}

export interface SkippedFile {
  file: string;
  reason: string;
}

/** Something wrong with a room or a record. */
export interface Problem {
  file: string;
  line: number;
  message: string;
}

export interface Status extends Result {
  reason: string;
  indexing: boolean;
  head: string | null;
  files: number;
  skipped_files: SkippedFile[];
}

export interface Place {
  file: string;
  line: number;
  column: number;
}

export interface Definition extends Place {
  id: string;
  symbol: string;
  name: string;
  kind: string;
}

export interface Use extends Place {
  text: string;
  role: string;
  certainty: "resolved" | "possible";
  container: string;
  symbol: string;
  definition: string;
}

/** Something that an answer could not see. */
export interface Gap {
  kind: string;
  message: string;
  files: string[];
}

export interface Listing<Item> extends Result {
  symbol: string;
  items: Item[];
  truncated: boolean;
  definitions: Definition[];
  /** An older server sends none. */
  gaps?: Gap[];
}

export interface Uses extends Listing<Use> {
  total: number;
}

export type Lineage = Listing<Use & { kind: string; parent: string }>;

export interface Endpoints extends Result {
  items: (Definition & { methods: string[]; path: string })[];
  total: number;
  truncated: boolean;
  skipped_files: SkippedFile[];
}

export interface Stop {
  order: number;
  kind: "room" | "decision" | "learning" | "file";
  id: string;
  reason: string;
  fetch_ref: string;
  location?: Place;
  symbol?: string;
}

export interface Route extends Result {
  nodes: Stop[];
  titles: Record<string, string>;
  message: string;
  problems: Problem[];
}

export interface TeamRecord {
  id: string;
  kind: string;
  status: string;
  content: string;
  scope: string;
  scope_path: string;
  file: string;
  created_by: string;
  /** A warning, such as that git ignores the file. */
  message?: string;
}

export interface Records extends Result {
  items: TeamRecord[];
  problems: Problem[];
}

/** The package at `user` imports the one at `used`. */
export interface Arrow {
  user: string;
  used: string;
}

export interface Overview extends Result {
  path: string;
  markdown: string;
  arrows: Arrow[];
}

export interface TestCommand {
  runner: string;
  cwd: string;
  argv: string[];
}

export interface Reached extends Place {
  symbol: string;
  certainty: "resolved" | "possible";
  chain: string[];
  depth: number;
}

export interface Impact extends Result {
  symbol: string | null;
  definitions: Definition[];
  changed: (Definition & { change: string })[];
  affected: (Reached & { kind: string; via: string; text: string; test: boolean })[];
  tests: (Reached & { names: string[] })[];
  commands: TestCommand[];
  untested: Definition[];
  endpoints: Endpoints["items"];
  /** Only if it was asked for. */
  markdown?: string;
  records: { id: string; kind: string; title: string; fetch_ref: string }[];
  skipped_files: SkippedFile[];
  gaps?: Gap[];
  total: number;
  truncated: boolean;
}
