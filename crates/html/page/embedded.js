// The trace in an exported page. It answers as the server would, from one tile of everything.
import { keyOf, summarise } from "page/figures.js";
import { FLAGS, LANES, Tile, firstWhere } from "page/tile.js";

/**
 * @import { Row } from "page/tile.js"
 * @import { Found, Outline, ProcessData, RowKey, Source, Span, Step } from "page/types.js"
 * @import { Summary, Table, TileRequest, TrackData } from "page/types.js"
 * @typedef {{outline: Outline, summaries: Partial<Record<Table, Summary>>}} Report
 * @typedef {{row: Row, track: TrackData, process: ProcessData}} PlacedRow
 */

/** @param {string} base64 */
function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/**
 * @param {string} report
 * @param {string} tile
 */
export async function openEmbedded(report, tile) {
  return new Embedded(await unpack(report).json(), new Tile(await unpack(tile).arrayBuffer()));
}

/** @implements {Source} */
class Embedded {
  /**
   * @param {Report} report
   * @param {Tile} whole
   */
  constructor(report, whole) {
    this.isServed = false;
    this.report = report;
    this.whole = whole;
    /** @type {PlacedRow[]} */
    this.rows = report.outline.processes.flatMap((process) =>
      process.tracks.flatMap((track) => {
        const rows = whole.rows(track.id).sort((left, right) => left.lane - right.lane);
        return rows.map((row) => ({ row, track, process }));
      }),
    );
    this.query = "";
    /** @type {Found} */
    this.found = { count: 0, rows: [] };
  }

  async outline() {
    return this.report.outline;
  }

  /** @param {TileRequest} request */
  async tile({ query }) {
    if (query) this.mark(query);
    return this.whole;
  }

  /**
   * @param {Table} table
   * @param {?Span} span
   */
  async summary(table, span) {
    const { summaries } = this.report;
    return span ? summarise(this.rows, table, span) : (summaries[table] ?? { rows: [], omitted: 0 });
  }

  /** @param {string} query */
  async search(query) {
    this.mark(query);
    return this.found;
  }

  /**
   * Notes in each row what matches. src/search.rs has the same rules.
   * @param {string} query
   */
  mark(query) {
    if (query === this.query) return;
    const text = query.toLowerCase();
    const holds = (/** @type {?string} */ other) => Boolean(other?.toLowerCase().includes(text));
    const { styles, payloads } = this.whole;
    const foundStyles = styles.map(({ name, group, category }) => holds(name) || holds(group) || holds(category));
    const foundPayloads = payloads.map(holds);
    const isInteger = /^[\d-]+$/.test(text);
    /** @type {Map<string, RowKey & {count: number}>} */
    const counts = new Map();
    const counterOf = (/** @type {RowKey} */ { name, domain, rank, isMark }) => {
      const row = { name, domain, rank, isMark, count: 0 };
      if (!counts.has(keyOf(row))) counts.set(keyOf(row), row);
      return counts.get(keyOf(row)) ?? row;
    };
    for (const { row, track, process } of this.rows) {
      const isAllFound =
        holds(track.domain) ||
        holds(track.thread) ||
        text === `thread ${track.tid}` ||
        text === `rank ${process.rank ?? ""}`;
      const before = new Uint32Array(row.length + 1);
      /** @type {Map<number, number>} */
      const byStyle = new Map();
      for (let at = 0; at < row.length; at++) {
        const [flags, style] = [row.flags[at], row.styles[at]];
        const isFound =
          isAllFound ||
          foundStyles[style] ||
          (flags & FLAGS.textPayload && foundPayloads[row.values[at]]) ||
          (flags & FLAGS.integerPayload && isInteger && String(row.values[at]).includes(text));
        // Of a run with several names, only the longest call is known to have this one.
        const count = !isFound ? 0 : flags & FLAGS.otherNames && !isAllFound ? 1 : row.count(at);
        before[at + 1] = before[at] + count;
        if (count > 0) byStyle.set(style, (byStyle.get(style) ?? 0) + count);
      }
      row.matchesBefore = byStyle.size > 0 ? before : null;
      const place = { domain: track.domain, rank: process.rank, isMark: row.lane === LANES.marks };
      for (const [style, count] of byStyle) counterOf({ ...place, name: styles[style].group }).count += count;
    }
    // The summary has counted the calls that were merged away too.
    const { names, ranks = names } = this.report.summaries;
    for (const row of (this.report.outline.grain > 0 && ranks?.rows) || []) {
      if (holds(row.name) || holds(row.domain)) counterOf(row).count = Math.max(counterOf(row).count, row.figures[0]);
    }
    this.query = query;
    const rows = [...counts.values()];
    this.found = { count: rows.reduce((sum, { count }) => sum + count, 0), rows };
  }

  /** @type {Source["step"]} */
  async step(query, from, forward) {
    this.mark(query);
    const rows = this.rows.map(({ row }) => row);
    // Of matches that start together, each is visited once, in the order of the rows.
    const isOwn = (/** @type {Row} */ row) => row.track === from.track && row.lane === from.lane;
    let own = rows.findIndex((row) => isOwn(row) && row.ends[row.firstFrom(from.start)] === from.end);
    if (own < 0) own = rows.findIndex(isOwn);
    /** @type {(row: Row, order: number) => number} The first span that comes after `from`. */
    const cut = (row, order) => {
      const isTieBefore = own < 0 ? !forward : order < own || (order === own && forward);
      return row.firstFrom(isTieBefore ? Math.floor(from.start) + 1 : from.start);
    };
    const step = nearestMatch(rows, cut, forward) ?? nearestMatch(rows, (row) => (forward ? 0 : row.length), forward);
    const held = rows.reduce((sum, row) => sum + row.matches(0, row.length), 0);
    return step && held < this.found.count ? { ...step, position: null } : step;
  }
}

/**
 * The first match from each row's cut on, or the last before it.
 * @param {Row[]} rows
 * @param {(row: Row, order: number) => number} cut
 * @param {boolean} forward
 * @returns {?Step}
 */
function nearestMatch(rows, cut, forward) {
  /** @type {?{row: Row, index: number, order: number}} */
  let best = null;
  for (const [order, row] of rows.entries()) {
    const wanted = row.matches(0, cut(row, order)) + Number(forward);
    const index = firstWhere(0, row.length, (at) => row.matches(0, at + 1) >= wanted);
    if (wanted === 0 || index === row.length) continue;
    if (!best || row.starts[index] < best.row.starts[best.index] === forward) best = { row, index, order };
  }
  if (!best) return null;
  const { row, index, order } = best;
  const start = row.starts[index];
  let position = 1;
  for (const [at, other] of rows.entries()) {
    position += other.matches(0, at === order ? index : other.firstFrom(at < order ? start + 1 : start));
  }
  return { call: { track: row.track, lane: row.lane, start, end: row.ends[index] }, position };
}
