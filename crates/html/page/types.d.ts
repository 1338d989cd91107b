// The shapes that the modules share. The first ones are what the Rust side writes.

export interface TrackData {
  id: string;
  threadId: string;
  thread: string | null;
  tid: number;
  domain: string | null;
  /** The numbers of rows. */
  nested: number;
  overlapping: number;
  marks: number;
}

export interface CounterData {
  id: string;
  threadIds: string[];
  name: string;
  domain: string | null;
  unit: string | null;
  low: number;
  high: number;
  interpolation: "untilNext" | "sinceLast" | "linear" | "point";
}

export interface ProcessData {
  index: number;
  command: string;
  role: string | null;
  host: string;
  pid: number;
  rank: number | null;
  tracks: TrackData[];
  counters: CounterData[];
}

export interface Outline {
  startUnixMs: number;
  from: number;
  to: number;
  window: [from: number | null, to: number | null];
  isLive: boolean;
  ranges: number;
  marks: number;
  grain: number;
  isSketch: boolean;
  notes: string[];
  processes: ProcessData[];
}

export type Table = "names" | "tree" | "ranks";

export interface RowKey {
  name: string;
  domain: string | null;
  rank: number | null;
  isMark: boolean;
}

export interface SummaryRow extends RowKey {
  depth: number;
  isGrouped: boolean;
  /** Count, total, self, mean, median, p99, minimum and maximum. Marks have only the count. */
  figures: number[];
  colors: (number | null)[];
  longest: [track: string, start: number] | null;
}

export interface Summary {
  rows: SummaryRow[];
  omitted: number;
  hasTooManyNames?: boolean;
}

export interface Style {
  name: string;
  /** The name of its row in the summary. */
  group: string;
  category: string | null;
  color: number | null;
}

export type Kind = "nested" | "overlapping" | "marks";
export type Span = [from: number, to: number];

/** Lane 0 has a track's marks, 1 its overlapping ranges, and the rest its nested ones by depth. */
export interface CallRef {
  track: string;
  lane: number;
  start: number;
  end: number;
}

/** An event, or a run of merged ones. */
export interface Call extends CallRef {
  style: Style;
  flags: number;
  count: number;
  total: number;
  longest: number;
  self: number;
  payload: string | null;
  /** The ranges around it, outermost first. */
  path: string[];
}

/** How many events match a search: in all, and for each row of the summary by rank. */
export interface Found {
  count: number;
  rows: (RowKey & { count: number })[];
}

export interface Step {
  call: CallRef;
  /** From 1. It is unknown if some matches were merged away. */
  position: number | null;
}

export interface TileRequest {
  threads: string[];
  from: number;
  to: number;
  /** Events shorter than this may be merged. With 0, none is. */
  grain: number;
  query: string;
}

/** Where the page gets its trace from: its own file, or `nvtxide view`. */
export interface Source {
  /** Whether the trace can grow, and a tile holds only what was asked for. */
  isServed: boolean;
  outline(): Promise<Outline>;
  tile(request: TileRequest): Promise<import("page/tile.js").Tile>;
  summary(table: Table, span: Span | null): Promise<Summary>;
  search(query: string): Promise<Found>;
  /** With no track, `from` is only a time. */
  step(query: string, from: Omit<CallRef, "track"> & { track: string | null }, forward: boolean): Promise<Step | null>;
}
