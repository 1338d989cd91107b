// The report's data, as src/data.rs writes it, unpacked and laid out from top to bottom.
import { displayName, visible } from "page/format.js";

/**
 * @typedef {{name: string, category: ?string, color: ?number}} StyleData
 * @typedef {{kind: "nested" | "overlapping" | "marks", numbers: number[], payloads: string[]}} RowData
 * @typedef {{thread: ?string, tid: number, domain: ?string, rows: RowData[]}} TrackData
 * @typedef {{name: string, domain: ?string, samples: number[][]}} CounterData
 * @typedef {{command: string, host: string, pid: number, rank: ?number, tracks: TrackData[],
 *   counters: CounterData[]}} ProcessData
 * @typedef {{name: string, domain: ?string, figures: number[]}} SummaryRow
 * @typedef {{startUnixMs: number, window: number[], ranges: number, marks: number,
 *   grain: ?number, notes: string[], summary: SummaryRow[], styles: StyleData[],
 *   processes: ProcessData[]}} Report
 *
 * @typedef {{name: string, category: ?string, fill: string, ink: string}} Style
 * @typedef {{top: number, height: number, label: string, domain: string, place: string}} Band
 * @typedef {Band & {kind: "process"}} ProcessRow
 * @typedef {Band & {kind: "counter", samples: number[][], low: number, high: number}} CounterRow
 * @typedef {Band & {kind: RowData["kind"], isFirst: boolean, starts: Float64Array,
 *   ends: Float64Array, offsets: Uint32Array, payloadIndexes: Uint32Array, data: RowData}} SpanRow
 * @typedef {ProcessRow | CounterRow | SpanRow} Row
 * @typedef {{row: SpanRow, index: number}} SpanRef
 * @typedef {{rows: Row[], styles: Style[], height: number, from: number, to: number}} Model
 */

export const FLAGS = { open: 1, cut: 2, otherNames: 4, merged: 8, payload: 16 };
const FLAG_BITS = 5;
const HEIGHTS = { process: 26, nested: 20, overlapping: 20, marks: 16, counter: 44, gap: 8 };

/** For events with no colour of their own. Muted, so that a program's colours stand out. */
const PALETTE = [0x8fb3d9, 0x9cc5a1, 0xe0b98a, 0xc3a6d6, 0xdba3a3, 0x8cc7c4, 0xc9c487, 0xa9b0e0, 0xd6a8c4, 0xa8b8c4];

/**
 * @param {StyleData} style
 * @param {Map<string, number>} turns which palette colour each name has been dealt
 * @returns {Style}
 */
function styleOf({ name, category, color }, turns) {
  if (color === null && !turns.has(name)) turns.set(name, turns.size);
  const argb = color ?? PALETTE[(turns.get(name) ?? 0) % PALETTE.length];
  const [red, green, blue] = [16, 8, 0].map((shift) => (argb >>> shift) & 255);
  // Many programs write 0xRRGGBB and mean it to be opaque.
  const alpha = (argb >>> 24 || 255) / 255;
  const isLight = 0.299 * red + 0.587 * green + 0.114 * blue > 140;
  return {
    name: displayName(name),
    category: category && visible(category),
    fill: `rgb(${red} ${green} ${blue} / ${alpha})`,
    ink: alpha < 0.5 ? "" : isLight ? "#14181d" : "#ffffff",
  };
}

/** @param {RowData} data */
function unpack(data) {
  const { numbers } = data;
  const lengthAt = (/** @type {number} */ at) => (numbers[at + 2] & FLAGS.merged ? 6 : 3);
  let count = 0;
  for (let at = 0; at < numbers.length; at += lengthAt(at)) count++;
  const [starts, ends] = [new Float64Array(count), new Float64Array(count)];
  const [offsets, payloadIndexes] = [new Uint32Array(count), new Uint32Array(count)];
  for (let index = 0, at = 0, time = 0, payloads = 0; index < count; index++, at += lengthAt(at)) {
    starts[index] = time += numbers[at];
    ends[index] = time += numbers[at + 1];
    offsets[index] = at;
    payloadIndexes[index] = payloads;
    if (numbers[at + 2] & FLAGS.payload) payloads++;
  }
  return { kind: data.kind, starts, ends, offsets, payloadIndexes, data };
}

/**
 * @param {SpanRow} row
 * @param {number} index
 */
export function styleIndex(row, index) {
  return row.data.numbers[row.offsets[index] + 2] >> FLAG_BITS;
}

/**
 * @param {SpanRow} row
 * @param {number} index
 */
export function spanAt(row, index) {
  const { numbers, payloads } = row.data;
  const at = row.offsets[index];
  const [length, flags] = [numbers[at + 1], numbers[at + 2]];
  const isMerged = flags & FLAGS.merged;
  return {
    flags,
    count: isMerged ? numbers[at + 3] : 1,
    busy: isMerged ? numbers[at + 4] : length,
    longest: isMerged ? numbers[at + 5] : length,
    payload: flags & FLAGS.payload ? payloads[row.payloadIndexes[index]] : null,
  };
}

/**
 * The first position from `low` at which `isReached` holds, given that it then goes on holding.
 * @param {number} low
 * @param {number} high
 * @param {(position: number) => boolean} isReached
 */
export function firstWhere(low, high, isReached) {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isReached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * @param {Report} report
 * @returns {Model}
 */
export function modelOf(report) {
  /** @type {Row[]} */
  const rows = [];
  let bottom = 0;
  const band = (/** @type {number} */ height) => ({ top: (bottom += height) - height, height });

  for (const { command, host, pid, rank, tracks, counters } of report.processes) {
    const ranked = rank === null ? "" : `rank ${rank} · `;
    const process = visible(`${ranked}${command} · pid ${pid} on ${host}`);
    rows.push({ kind: "process", ...band(HEIGHTS.process), label: process, domain: "", place: "" });
    for (const track of tracks) {
      bottom += HEIGHTS.gap / 2;
      const label = visible(track.thread ?? `thread ${track.tid}`);
      const place = ranked + label + (track.thread === null ? "" : ` (${track.tid})`);
      const names = { label, place, domain: visible(track.domain ?? "") };
      for (const [at, data] of track.rows.entries()) {
        rows.push({ ...band(HEIGHTS[data.kind]), ...names, ...unpack(data), isFirst: at === 0 });
      }
      bottom += HEIGHTS.gap / 2;
    }
    for (const { name, domain, samples } of counters) {
      const low = samples.reduce((least, sample) => Math.min(least, sample[2]), 0);
      const high = samples.reduce((most, sample) => Math.max(most, sample[3]), 0);
      const names = { label: displayName(name), domain: visible(domain ?? ""), place: process };
      rows.push({ kind: "counter", ...band(HEIGHTS.counter), ...names, samples, low, high });
    }
  }
  const [from, to] = report.window;
  const turns = new Map();
  const styles = report.styles.map((style) => styleOf(style, turns));
  return { rows, styles, height: bottom, from, to: Math.max(to, from + 1) };
}
